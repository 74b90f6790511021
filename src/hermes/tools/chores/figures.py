"""Picking numbers out of text, and reckoning with them."""

import math
import re
import statistics
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from hermes.tools.chores.numbers import is_missing, spelled

_MOMENT = r"\d{4}-\d\d-\d\d|\d+(?::\d\d)+"
_NUMBER = r"(?:(?<!\w)-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"


def numbers_in(text: object) -> list[float]:
    """But for those in dates and times."""
    found = re.findall(f"{_MOMENT}|({_NUMBER})", str(text))
    return [
        (float if "." in number else int)(number.replace(",", "")) for number in found if number
    ]


def last_number(text: object) -> float:
    """NaN if it has none, which passes no comparison."""
    return (numbers_in(text) or [math.nan])[-1]


def last_numbers(lines: Iterable[object]) -> list[float]:
    return [found[-1] for found in map(numbers_in, lines) if found]


def figure_in(text: str, words: Iterable[str]) -> float:
    """That on a line with one of these words, or else an amount of money, or else the last."""
    lines = [line for line in text.split("\n") if numbers_in(line)]
    named = [line for line in lines if any(word in line.lower() for word in words)]
    money = [line for line in lines if re.search(r"(?i)total|price|cost|amount|[$£€¥元价额]", line)]
    return last_number(
        ([line for line in named if line in money] or money or named or lines or [""])[-1]
    )


def is_known(value: object) -> bool:
    return not is_missing(value)


def mean(values: Iterable[Any]) -> Any:
    """As in a spreadsheet, a missing value does not count."""
    return statistics.fmean(value for value in values if not is_missing(value))


def cents(amount: Any) -> Any:
    return amount if is_missing(amount) else round(amount, 2)


def rounded(number: float, places: int) -> str:
    """Halves go up, as people round."""
    return str(Decimal(spelled(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def rescaled(text: str, scale: Callable[[float], float]) -> str:
    """With the last number of each line changed, to as many decimals as it had."""

    def scaled(found: re.Match[str]) -> str:
        value, places = cents(scale(float(found[0]))), len(found[0].partition(".")[2])
        return f"{value:.{places}f}" if round(value, places) == value else spelled(value)

    return re.sub(r"(?<![\d.])\d+(?:\.\d+)?(?=\D*?$)", scaled, text, flags=re.M)
