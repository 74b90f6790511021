"""What a query gives."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

MOST_CHARACTERS = 2_000_000


class Result(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    cut: bool = False
    notes: tuple[str, ...] = ()


def bounded(columns: Iterable[str], rows: Iterable[Sequence[Any]], most_rows: int) -> Result:
    kept: list[list[Any]] = []
    room = MOST_CHARACTERS
    for row in rows:
        cells = [f"({len(v)} bytes)" if isinstance(v, bytes) else v for v in row]
        room -= sum(len(str(cell)) for cell in cells)
        if len(kept) == most_rows or room < 0:
            return Result(list(columns), kept, cut=True)
        kept.append(cells)
    return Result(list(columns), kept)
