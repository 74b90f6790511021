"""Picking things out of text, and putting things into it."""

import re
import statistics
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from hermes.loop.text import has
from hermes.tools.chores.numbers import is_missing, spelled

_MOMENT = r"\d{4}-\d\d-\d\d|\d+(?::\d\d)+"
_NUMBER = r"(?:(?<!\w)-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_PLACEHOLDER = re.compile(r"\{\{ *(.+?) *\}\}|\$?\{(.+?)\}|\[(.+?)\]|<(.+?)>|\$(\w+)|\b([A-Z_]+)\b")


def numbers_in(text: object) -> list[float]:
    """But for those in dates and times."""
    found = re.findall(f"{_MOMENT}|({_NUMBER})", str(text))
    return [
        (float if "." in number else int)(number.replace(",", "")) for number in found if number
    ]


def mean(values: Iterable[Any]) -> Any:
    """As in a spreadsheet, a missing value does not count."""
    return statistics.fmean(value for value in values if not is_missing(value))


def find(items: Iterable[Any], value: object) -> Any:
    """The first row with a cell of this value, or else the first row or line that has it."""
    rows = [(item, [*item.values()] if isinstance(item, dict) else [item]) for item in items]
    exact = (item for item, cells in rows if value in cells)
    partial = (item for item, cells in rows if any(has(cell, value) for cell in cells))
    for item in chain(exact, partial):
        return item
    raise LookupError(f"Nothing has {value!r}.")


def fill(template: str | list[str], values: Mapping[str, Any]) -> str:
    """With a value in place of each {name}, {{name}}, [name], <name>, $name or NAME."""
    given = {name.lower(): spelled(value) for name, value in values.items()}

    def value(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        if name.lower() not in given and found[0].endswith("}") and name.isidentifier():
            raise KeyError(name)
        return given.get(name.lower(), found[0])

    return _PLACEHOLDER.sub(value, template if isinstance(template, str) else "\n".join(template))
