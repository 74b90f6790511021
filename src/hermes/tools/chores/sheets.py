"""A table as a list of dicts, and back. A cell that was not changed is written as it stood."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from io import StringIO
from itertools import chain, islice, pairwise, repeat
from pathlib import Path
from typing import Any

from hermes.tables.cells import Reading, number, reading_of
from hermes.tables.layout import Row, Table, csv_rows, delimiter_of
from hermes.tools.chores.numbers import POINTS, Number, spelled, typed


class _Text(str):
    """Unlike a plain one, it can remember how it was written."""

    written: tuple[str, str]  # the dialect, and the spelling in it


class _Unnamed(str):
    """Such as c1, in a table without a header."""


class _Cells:
    """A table, and how each of its columns is to be read."""

    def __init__(self, rows: Iterable[Row], points: bool) -> None:
        self.table = table = Table(rows)
        self.body: list[list[Any]] = list(table.rows())
        self.names = table.names if table.headed else list(map(_Unnamed, table.names))
        columns = {name: {row[at] for row in self.body} for at, name in enumerate(self.names, 1)}
        self.readings = {name: reading_of(name, texts, points) for name, texts in columns.items()}
        marks = {
            point
            for name, texts in columns.items()
            if (point := POINTS.get(self.readings[name].form)) and point in "".join(texts)
        }
        self.point = "," if marks == {","} else "."
        for name, texts in columns.items() if self.point == "," else ():
            _, doubt, odd = reading_of(name, texts, points=False)
            if doubt.startswith("can mean") and number(odd, ","):  # the other columns settle it
                self.readings[name] = Reading("1.234,5")

    def records(self) -> list[dict[str, Any]]:
        value, names = cache(self._value), self.names  # most values repeat
        rows = (map(value, names, texts, self._written(line)) for line, *texts in self.body)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _written(self, line: int) -> Iterable[str]:
        return repeat("")

    def _value(self, name: str, text: str, written: str) -> Any:
        return typed(text.replace("\r\n", "\n"), name, self.readings[name])


def workbook(path: Path) -> list[dict[str, Any]]:
    from hermes.tools import sheets

    found = {
        name: _Cells(enumerate(([*map(sheets.spelled, row)] for row in rows), 1), points=True)
        for name, rows in sheets.sheets(path)
    }
    names = [name for name, cells in found.items() if cells.body]
    if len(names) > 1:
        raise ValueError(f"{path} has several sheets ({', '.join(names)}). Use openpyxl.")
    return found[names[0]].records() if names else []


class Sheet(_Cells):
    """The text of a .csv or .tsv file."""

    def __init__(self, text: str, kind: str) -> None:
        self._kind = kind
        self.delimiter = "\t" if kind == ".tsv" else delimiter_of(text)
        lines = StringIO(text, newline="").readlines()
        rows = dict(csv_rows(text, self.delimiter))
        # A row counts as one line, or what follows a cell of several could pass for the header.
        self._lines = ["".join(lines[a - 1 : b - 1]) for a, b in pairwise([*rows, len(lines) + 1])]
        self._rows = dict(enumerate(rows.values(), 1))
        super().__init__(self._rows.items(), points=self.delimiter == ",")
        self._dialect = self.delimiter + self.point
        self._special = re.compile(r'^[ "]|[\t\r\n]' if kind == ".tsv" else r'^ |["\r\n]')

    def replaced(self, given: Sequence[Any]) -> str:
        """With other rows. What stands above and below them, such as a title, stays."""
        names, rows = self._columns(given)
        width, shared = len(names or rows[0]), set(names) & set(self.names)
        if self.names and not shared and width != len(self.names):  # it is another table
            return Sheet("", self._kind).replaced(given)
        # By line: the header runs from `top` to `below`, and the rows from `first` to `end`.
        aside = dict(self.table.left_out)
        filled = (n for n, cells in self._rows.items() if n not in aside and "".join(cells).strip())
        top = next(filled, len(self._lines) + 1)
        below = top + 1 if self.names and self.table.headed else top
        first, end = (self.body[0][0], self.body[-1][0] + 1) if self.body else (below,) * 2
        if any(first < line < end for line in aside):
            raise ValueError("The table has totals or remarks among its rows. Replace text in it.")
        shifts = width < len(self.names) or any(
            names.index(name) != self.names.index(name) for name in shared
        )
        if shifts and any(line >= top - 1 and any(cells[1:]) for line, cells in aside.items()):
            raise ValueError("The table has totals or headings. Keep its columns in their places.")

        old = dict(zip(self.names, self._written(top), strict=False)) if below > top else {}
        header = [old[name] if name in old else self._cell(name) for name in names]
        if all(isinstance(name, _Unnamed) for name in names) or (shared and not self.table.headed):
            header = []
        ending = re.search(r"(\r\n?|\n)\Z", self._text(top, top + 1))
        newline = ending[0] if ending else "\n"

        def line(cells: Iterable[str]) -> str:
            return (self.delimiter.join(cells) or '""') + newline

        start = [self._text(1, top), line(header) if header else "", self._text(below, first)]
        places = [self._places(name) for name in names]
        body = (line(map(self._cell, row, chain(places, repeat(0)))) for row in rows)
        return "".join([*start, *body, *self._lines[end - 1 :]])

    def _columns(self, rows: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """The header, if there is one, and the rows as lists."""
        if names := list({name: 0 for row in rows if isinstance(row, dict) for name in row}):
            return names, [[*map(r.get, names)] if isinstance(r, dict) else r for r in rows]
        first = [*map(spelled, rows[0])]
        if len(first) == len(self.names) and not Table([(1, first)]).headed:
            return self.names, [*rows]
        return [], [*rows]

    def _text(self, start: int, end: int) -> str:
        return "".join(self._lines[start - 1 : end - 1])

    def _written(self, line: int) -> Iterable[str]:
        """A row's cells with their quotes and spaces, and then empty ones."""
        parts = iter(self._lines[line - 1].rstrip("\r\n").split(self.delimiter))
        for cell in self._rows[line]:
            yield self.delimiter.join(islice(parts, cell.count(self.delimiter) + 1))
        yield from repeat("")

    def _value(self, name: str, text: str, written: str) -> Any:
        value = super()._value(name, text, written)
        if type(value) is str and value == written and '"' not in value:
            return value
        value = _Text(value) if type(value) is str else value
        value.written = self._dialect, written
        return value

    def _places(self, name: str) -> int:
        """The decimals of a column, if all of it has the same, as prices do."""
        at = [*map(str, self.names), name].index(name) + 1
        cells = (cell for row in self.body for cell in row[at : at + 1])
        found = {len(cell.partition(self.point)[2]) for cell in cells if cell}
        return found.pop() if len(found) == 1 else 0

    def _cell(self, value: Any, places: int = 0) -> str:
        dialect, text = getattr(value, "written", ("", ""))
        if dialect == self._dialect:
            return text
        if isinstance(value, Number):
            text = value.with_point(self.point)
        elif isinstance(value, dict):
            raise TypeError("A cell cannot hold a whole row.")
        elif value is not None:
            is_number = type(value) in (int, float)
            fits = is_number and places and round(value, places) == round(value, 9)
            text = f"{value:.{places}f}" if fits else spelled(value)
            text = text.replace(".", self.point) if is_number else text
        else:
            return ""
        needs_quotes = self.delimiter in text or self._special.search(text)
        return '"{}"'.format(text.replace('"', '""')) if needs_quotes else text
