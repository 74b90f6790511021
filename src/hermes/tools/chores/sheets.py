"""A table as a list of dicts, and back."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Any

from hermes.tables.layout import Row, Table, csv_rows, delimiter_of
from hermes.tools.chores.numbers import spelled, typed


def records(rows: Iterable[Row], points: bool) -> list[dict[str, Any]]:
    table = Table(rows)
    columns = list(zip(*table.rows(), strict=True))[1:]
    points = points and not table.has_decimal_commas
    pairs = zip(table.names, columns, strict=False)
    cells = (typed(name, list(map(str, column)), points) for name, column in pairs)
    return [dict(zip(table.names, row, strict=True)) for row in zip(*cells, strict=True)]


def as_text(rows: Sequence[Any], before: str, delimiter: str) -> str:
    """What stood above and below the table that is replaced, such as its title, stays."""
    delimiter = delimiter_of(before) if before.strip() else delimiter
    old = Table(csv_rows(before, delimiter))
    lines = [int(row[0]) for row in old.rows()] or [len(before) + 1]
    if any(lines[0] < line < lines[-1] for line, _ in old.left_out):
        raise ValueError("The table has totals or remarks among its rows. Replace text in it.")
    if all(isinstance(row, dict) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        blank = {old.names[index] for index in old.unnamed}
        header = [["" if name in blank else name for name in names]] if old.headed else []
        rows = [*header, *([row.get(name) for name in names] for row in rows)]

    def cell(value: Any) -> str:
        text = "" if value is None else spelled(value)
        return text.replace(".", ",") if old.has_decimal_commas and type(value) is float else text

    out, kept = StringIO(), before.split("\n")
    out.writelines(f"{kept[line - 1]}\n" for line, _ in old.left_out if line < lines[0])
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(map(cell, r) for r in rows)
    out.writelines(f"{kept[line - 1]}\n" for line, _ in old.left_out if line > lines[-1])
    return out.getvalue()
