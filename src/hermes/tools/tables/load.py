"""Copying a CSV file or a workbook into SQLite, with a record of how it was read."""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from hermes.encoding import read_text
from hermes.errors import ToolError, did_you_mean
from hermes.tables.cells import MISSING, READERS, Form, reading_of
from hermes.tables.layout import Row, Table, csv_rows, delimiter_of, shown
from hermes.tools.documents import check_size
from hermes.tools.sheets import sheets, spelled

_NO_TABLE = re.compile(r"\s*(<[?!a-z]|\[?\s*\{|%PDF)", re.I)
DATES = "ISO_TEXT"  # the declared type of a column of dates
NOTES = "hermes_notes"  # (table, column, text). One on a column bars computing with it.


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def load(path: Path, copy: Path, read_as: Mapping[str, Form]) -> bool:
    """False for a SQLite file, which needs no copy."""
    with path.open("rb") as file:
        start = file.read(16)
    if start == b"SQLite format 3\0":
        return False
    check_size(path)
    unfinished = copy.with_suffix(f".{os.getpid()}")
    with closing(sqlite3.connect(unfinished)) as db:
        db.executescript(f"PRAGMA journal_mode=OFF; CREATE TABLE {NOTES}(name, col, note)")
        db.execute("PRAGMA synchronous=OFF")
        columns = []
        for name, rows, points in _sources(path, start):
            table = Table(rows, read_as)
            if table.names:
                _add(db, name, table, read_as, points)
                columns += table.names
        if not columns:
            raise ToolError(f"{path.name} holds no table.", "bad_input")
        for name in read_as.keys() - columns:
            raise ToolError(f"read_as: there is no column {name}.{did_you_mean(name, columns)}")
        db.commit()
    unfinished.replace(copy)
    return True


def _sources(path: Path, start: bytes) -> Iterator[tuple[str, Iterable[Row], bool]]:
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):  # many an exported .xls is text
        for name, rows in sheets(path):
            yield name, enumerate(([_unmistakable(cell) for cell in row] for row in rows), 1), False
        return
    text = read_text(path)
    if text.count("\0") > len(text) // 100 or _NO_TABLE.match(text):
        raise ToolError(
            f"{path.name} is not a SQLite, CSV or Excel file. Use run_python.", "bad_input"
        )
    delimiter = delimiter_of(text)
    yield "data", csv_rows(text, delimiter), delimiter == ","


def _unmistakable(cell: object) -> str:
    """A cell that is a number must not pass for text with a thousands point, such as 1.234."""
    text = spelled(cell)
    return (
        f"{text}0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text else text
    )


def _add(
    db: sqlite3.Connection, name: str, table: Table, read_as: Mapping[str, Form], points: bool
) -> None:
    raw = [f"c{index}" for index in range(len(table.names))]
    db.execute(f"CREATE TEMP TABLE hermes_raw(line, {', '.join(raw)})")
    db.executemany(f"INSERT INTO hermes_raw VALUES (?{', ?' * len(raw)})", table.rows())
    notes = [("", note) for note in _layout_notes(table)]
    columns, values = [], []
    for index, (source, column) in enumerate(zip(raw, table.names, strict=True)):
        written = [value for (value,) in db.execute(f"SELECT DISTINCT {source} FROM hermes_raw")]
        if index in table.unnamed and written == [""]:
            continue
        if form := read_as.get(column):
            if unread := [
                v for v in written if READERS[form](v) is None and v.lower() not in MISSING
            ]:
                notes.append(("", f"In {column}, these count as NULL: {shown(unread)}"))
        else:
            form, doubt, value = reading_of(
                column, written, points and not table.has_decimal_commas
            )
            if doubt:
                where = f"SELECT min(line) FROM hermes_raw WHERE {source} = ?"
                (line,) = db.execute(where, [value]).fetchone()
                notes.append((column, f'{column}, line {line}: "{shown([value])}" {doubt}.'))
        numeric = form[0] == "1"
        if numeric and any("%" in value for value in written):
            notes.append(("", f"In {column}, 12% is read as 0.12."))
        # REAL even for whole numbers, since SQLite makes 7 / 2 of integers 3.
        kind = "REAL" if numeric else "TEXT" if form == "text" else DATES
        columns.append(f"{quoted(column)} {kind}")
        db.create_function(source, 1, lru_cache(2**14)(READERS[form]))
        values.append(f"nullif({source}, '')" if form == "text" else f"{source}({source})")
    db.execute(f"CREATE TABLE {quoted(name)}({', '.join(columns)})")
    db.execute(f"INSERT INTO {quoted(name)} SELECT {', '.join(values)} FROM hermes_raw")
    db.executemany(f"INSERT INTO {NOTES} VALUES (?, ?, ?)", [(name, *note) for note in notes])
    db.execute("DROP TABLE hermes_raw")


def _layout_notes(table: Table) -> Iterator[str]:
    if not table.headed:
        yield "There is no header, so the columns are c1, c2, …"
    if count := len(table.left_out):
        ends = dict(table.left_out[:3] + table.left_out[-2:])
        lines = "; ".join(f"line {line}: {shown(cells)}" for line, cells in ends.items())
        yield f"Left out as titles, totals or remarks ({count}): {lines}"
