"""Telling what a text means by the cues in it. `training/fit.py` learns what each is worth."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

_FORMS = {
    "DATE": r"\d{4}-\d\d-\d\d",
    "TIME": r"\d+:\d\d",
    "ENDING": r"(?<![\w.])\.[a-z\d]{2,5}\b",
    "N": r"\d+(?:[.,]\d+)*",
}
_TOKEN = re.compile(
    "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items())
    + r"|\0(?P<mark>[A-Z]+)|[A-Za-z]+(?:'[a-z]+)?|\S",
    re.A,
)
_OPENERS = {"^", ".", ",", "?", ":", "-", "and", "then", "you", "so", "just", "，", "。"}


class Guess(NamedTuple):
    label: str
    chance: float


def tokens(text: str) -> list[str]:
    """Words and Chinese characters. A mark such as "\\0FILE" stands for what it hides."""
    return [
        found["mark"] or found.lastgroup or re.sub(r"(?<=...)e?s$", "", found[0].lower())
        for found in _TOKEN.finditer(text)
    ]


def cues(words: Sequence[str]) -> set[str]:
    pairs = list(pairwise(["^", *words, "$"]))
    return {
        *words,
        *map("_".join, pairs),
        *(f"^{word}" for before, word in pairs if before in _OPENERS),
        *(f"{word[:4]}-" for word in words if word[3:].islower()),
        *(f"-{word[-3:]}" for word in words if word[5:].islower()),
    }


@cache
def traits(label: str) -> list[str]:
    """Weights belong to these, so that "move name" shares what "copy name" has taught."""
    words = label.split()
    return [*words, "_".join(words) + "!"]


def guesses(table: str, found: Iterable[str], labels: Iterable[str]) -> list[Guess]:
    """The likeliest first."""
    rows, worth = weights(table), defaultdict[str, int](int)
    for cue in ("*", *found):
        for trait, weight in _entries(rows.get(cue, "")):
            worth[trait] += weight
    scores = {label: sum(map(worth.__getitem__, traits(label))) / 100 for label in labels}
    top = max(scores.values())
    odds = {label: math.exp(score - top) for label, score in scores.items()}
    whole = sum(odds.values())
    return [Guess(label, odds[label] / whole) for label in sorted(odds, key=lambda k: -odds[k])]


@cache
def _entries(row: str) -> list[tuple[str, int]]:
    entries = row.split()
    return list(zip(entries[::2], map(int, entries[1::2]), strict=True))


@cache
def weights(table: str) -> dict[str, str]:
    lines = (files(__package__) / "learned" / f"{table}.tsv").read_text("utf-8").split("\n")
    return dict(line.split("\t") for line in lines if line)
