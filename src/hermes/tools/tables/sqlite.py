"""Querying a SQLite file, or the copy of a CSV file or workbook, without changing anything."""

import re
import sqlite3
import statistics
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from hermes.errors import ToolError
from hermes.tables.cells import NOT_PLAIN
from hermes.tools.sheets import spelled
from hermes.tools.tables import uses
from hermes.tools.tables.load import DATES, NOTES, quoted
from hermes.tools.tables.values import Result, bounded

_PRAGMAS = re.compile(r"(table|index|foreign_key)_(x?info|list)|(data|user|schema)_version", re.I)
_QUOTED = re.compile(r"""'[^']*'|`[^`]*`|\[[^\]]*\]|--.*|(?s:/\*.*?\*/)|"((?:[^"]|"")*)\"""")
_LOOK = re.compile(r"\s*select\s+\*\s+from\s+(`[^`]+`|\w+)(\s+limit\s+\d+)?[\s;]*", re.I)
_ADDED = re.compile(r"\b(?:sum|avg|total)\s*\(\s*(?:\w+\.)?[`\[]?([^`\]()]+?)[`\]]?\s*\)", re.I)
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    "median": statistics.median,
    "stdev": statistics.stdev,
    "stddev": statistics.stdev,
    "variance": statistics.variance,
}
_HOW = (
    'Ask again with read_as, as in {"COLUMN": "1,234.5"}. Forms: 1,234.5 or 1.234,5 (numbers), dmy '
    "or mdy or excel_date (dates), text. What does not fit becomes NULL. If the data does not "
    "tell, ask the user."
)


def query(path: Path, copied: bool, sql: str, most_rows: int) -> Result:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        db.execute("PRAGMA query_only=ON")
        db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # VACUUM INTO attaches, too
        notes = db.execute(f"SELECT * FROM {NOTES}").fetchall() if copied else []
        if not sql.strip():
            lines = [*_schema(db), *(f"{name}: {note}" for name, _, note in notes)]
            return Result([], [], notes=tuple(lines))
        # SQLite takes a misspelt "column" for a string, and then averages it to 0.
        sql = _QUOTED.sub(lambda m: m[0] if m[1] is None else quoted(m[1].replace('""', '"')), sql)
        try:
            _add_functions(db)
            return _run(db, _for_copy(db, sql) if copied else sql, most_rows, notes)
        except sqlite3.Error as error:
            raise ToolError(_explained(db, error), "sql_error") from None


def _for_copy(db: sqlite3.Connection, sql: str) -> str:
    """The model knows the file as it is written, and the copy holds converted values."""
    if odd := uses.compared_with(sql, _columns_of_type(db, DATES), uses.NOT_ISO_DATE):
        problem = f"Dates here are in ISO form, so {odd} would compare wrongly."
        raise ToolError(f"{problem} Write '2026-01-05' or '2026-01-05 09:30:00'.", "sql_error")
    if odd := uses.compared_with(sql, _columns_of_type(db, "TEXT"), r"(?:true|false)\b"):
        raise ToolError(f"That column is text. Write lower(COLUMN) = '{odd.lower()}'.", "sql_error")
    return uses.with_numbers_as_text(sql, _columns_of_type(db, "REAL"))


def _run(db: sqlite3.Connection, sql: str, most_rows: int, notes: list[tuple[str, ...]]) -> Result:
    read: set[tuple[str | None, str | None]] = set()

    def authorize(action: int, a: str | None, b: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ:
            read.add((a, b))
        refused = action == sqlite3.SQLITE_PRAGMA and not _PRAGMAS.fullmatch(a or "")
        return sqlite3.SQLITE_DENY if refused else sqlite3.SQLITE_OK

    db.set_authorizer(authorize)
    cursor = db.execute(sql)
    if cursor.description is None:
        raise sqlite3.Error("this statement gives no rows")
    selected = [uses.as_written(column[0]) for column in cursor.description]
    doubts = {column: note for name, column, note in notes if column and (name, column) in read}
    barred = [
        note
        for column, note in doubts.items()
        if not (note.endswith(f"{NOT_PLAIN}.") and uses.only_as_label(sql, column, selected))
    ]
    if barred and not _LOOK.fullmatch(sql):
        raise ToolError(f"{' '.join(barred)} {_HOW}", "ambiguous_data")
    for table, column in list(read):
        if table and column and column.lower() in _ADDED.findall(sql.lower()):
            _check_numeric(db, table, column)
    result = bounded(selected, cursor, most_rows)
    used = {name for name, _ in read}
    said = [note for name, column, note in notes if not column and name in used]
    return result._replace(notes=(*said, *doubts.values()))


class _Statistic:
    def __init__(self, function: Callable[[list[float]], float]) -> None:
        self._function, self._values = function, list[float]()

    def step(self, value: float | str | None) -> None:
        if value is not None and value != "":
            self._values.append(float(value))

    def finalize(self) -> Any:
        with suppress(statistics.StatisticsError):  # too few values
            return self._function(self._values)


def _add_functions(db: sqlite3.Connection) -> None:
    db.create_function("as_text", 1, lambda value: None if value is None else spelled(value))
    for name, function in _STATISTICS.items():
        db.create_aggregate(name, 1, partial(_Statistic, function))


def _columns_of_type(db: sqlite3.Connection, kind: str) -> list[str]:
    found = "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.type = ?"
    return [name for (name,) in db.execute(found, [kind])]


def _check_numeric(db: sqlite3.Connection, table: str, column: str) -> None:
    """SQLite would add text up as zeros."""
    name = quoted(column)
    text = f"typeof({name}) = 'text' AND {name} != CAST({name} AS NUMERIC)"
    if odd := db.execute(f"SELECT {name} FROM {quoted(table)} WHERE {text} LIMIT 1").fetchone():
        problem = f"{column} holds text, such as {odd[0][:80]!r}, which would be added up wrongly."
        raise ToolError(f"{problem} Choose the numbers with CASE or nullif.", "ambiguous_data")


def _explained(db: sqlite3.Connection, error: Exception) -> str:
    rule = "Send one SELECT, in SQLite's dialect, with 'text' and \"names\" so quoted."
    return "\n".join([f"{str(error).rstrip('.')}. {rule} Tables:", *_schema(db)])[:8000]


def _schema(db: sqlite3.Connection) -> Iterator[str]:
    listed = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
    for (name,) in db.execute(
        f"{listed} AND name NOT GLOB 'sqlite_*' AND name != '{NOTES}'"
    ).fetchall():
        try:
            columns = db.execute(f"PRAGMA table_xinfo({quoted(name)})").fetchall()
        except sqlite3.Error:  # it needs an extension
            continue
        yield f'"{name}"(' + ", ".join(f'"{c[1]}" {c[2]}'.strip() for c in columns) + ")"
