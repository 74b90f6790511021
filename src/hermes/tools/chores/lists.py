"""Rows and lines: finding, ordering and changing them."""

import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from hermes.loop.text import has
from hermes.tools.chores.figures import numbers_in


def name_of(line: str) -> str:
    """Bo, of "- Bo: 72" or of "Bo 72"."""
    return re.sub(r"^\W*|\s*([:：=\t,]| - |\s\W?\d).*", "", line)


def value_of(line: object) -> str:
    return re.sub(r"^.*?(: +|：|\t| - | *= *)", "", str(line), count=1)


def pairs(lines: Iterable[str]) -> dict[str, Any]:
    found = {name_of(line): value_of(line) for line in lines if value_of(line) != line}
    is_numbers = all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", value) for value in found.values())
    return {name: numbers_in(value)[0] if is_numbers else value for name, value in found.items()}


def find(items: Iterable[Any], value: object) -> Any:
    """The first row with a cell of this value, or else the first row or line that has it."""
    rows = [(item, _cells(item)) for item in items]
    exact = (item for item, cells in rows if value in cells)
    partial = (item for item, cells in rows if any(has(cell, value) for cell in cells))
    for item in chain(exact, partial):
        return item
    raise LookupError(f"Nothing has {value!r}.")


def linked(found: Any, items: Iterable[Any]) -> Any:
    """The row or line whose name is in what was found."""
    known = " | ".join(map(str, _cells(found)))
    items = list(items)
    for column in range(len(_cells(items[0]))):
        for item in items:
            name = name_of(item) if isinstance(item, str) else str(_cells(item)[column])
            if name and has(known, name):
                return item
    raise LookupError(f"Nothing has {known}.")


def in_order(items: Iterable[Any], key: Callable[[Any], Any] | None = None) -> list[Any]:
    """As people sort: capitals do not matter, and 9 comes before 10."""

    def natural(item: Any) -> list[Any]:
        if isinstance(item, int | float):
            return ["", item]
        parts = re.split(r"(\d+)", str(item).casefold())
        return [int(part) if n % 2 else part for n, part in enumerate(parts)]

    return sorted((item for item in items if item != ""), key=key or natural)


def once_each(items: Iterable[Any], key: Callable[[Any], Any] = str) -> list[Any]:
    """The first of each. Empty lines stay."""
    found: dict[Any, Any] = {}
    for at, item in enumerate(items):
        found.setdefault(at if item == "" else (key(item),), item)
    return list(found.values())


def change(lines: list[Any], old: str, new: str, start: int = 0) -> None:
    lines[lines.index(old, start)] = new


def without(lines: list[Any], at: int) -> list[Any]:
    del lines[at]
    return lines


def _cells(item: Any) -> list[Any]:
    if isinstance(item, dict):
        return [*item.values()]
    return [*item] if isinstance(item, tuple) else [item]
