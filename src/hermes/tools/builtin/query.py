"""query_db: SQL over a CSV file, a workbook, a SQLite file or a configured database."""

import math
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from hermes.errors import ToolError
from hermes.loop.text import to_json
from hermes.tables.cells import Form
from hermes.tools.context import Context
from hermes.tools.paths import readable
from hermes.tools.tables.values import Result
from hermes.tools.tool import tool

LOADING_SECONDS = 300


@tool(read_only=True, timeout=math.inf)
async def query_db(
    context: Context, database: str, sql: str = "", read_as: dict[str, Form] | None = None
) -> str:
    """Run one read-only SQL query; returns CSV. `database` is a CSV file (its table is `data`), an
    Excel file (a table per sheet), a SQLite file, or a configured database's name. Without `sql`,
    lists the tables and columns. Give `read_as` (column: form) only when an error asks for it.
    """
    from hermes.tools.documents import as_csv

    result = await ask(context, database, sql, read_as or {})
    if not sql.strip():
        return "\n".join(result.notes) or "There are no tables."
    rows = [result.columns, *([_shown(value) for value in row] for row in result.rows)]
    table = as_csv(rows) if result.rows or result.cut else "The query gave no rows."
    notes = list(result.notes)
    if result.cut:
        advice = "Aggregate, select less, or use LIMIT and OFFSET."
        notes.append(f"Cut after {len(result.rows)} rows. {advice}")
    return "\n".join([table, *(f"[{note}]" for note in notes)])


async def ask(context: Context, database: str, sql: str, read_as: dict[str, Form]) -> Result:
    from hermes.tools.apart import apart
    from hermes.tools.tables import postgres, sqlite

    settings = context.config.settings.tools.query_db
    seconds, most = settings.timeout_seconds, settings.max_rows
    source = _source(context, database)
    if isinstance(source, str):  # the server stops the query itself
        return await apart("The query", seconds + 15, postgres.query, source, seconds, sql, most)
    copy = await _copy(context, source, read_as)
    return await apart("The query", seconds, sqlite.query, copy or source, bool(copy), sql, most)


def _source(context: Context, database: str) -> str | Path:
    """Only the configuration can name a server."""
    config = context.config
    known = config.settings.tools.query_db.databases
    address = known.get(database, database)
    scheme = re.match(r"(\w+)(?:\+\w+)?://", address)
    path = address[scheme.end() :].removeprefix("/") if scheme else address
    names = f"Configured databases: {', '.join(known) or 'none (tools.query_db.databases)'}."
    if scheme and scheme[1] != "sqlite":
        if database not in known:
            raise ToolError(f"Give a file or a database's name, not a URL. {names}")
        if scheme[1] not in ("postgres", "postgresql"):
            raise ToolError(f"{database} is {scheme[1]}; only PostgreSQL and SQLite are supported.")
        return f"postgresql://{address[scheme.end() :]}"
    if database in known:
        file = (config.project or config.home) / Path(path).expanduser()
    else:
        file = readable(context, path)
    if not file.is_file():
        raise ToolError(f"There is no file {path}. {names}", "not_found")
    return file


async def _copy(context: Context, path: Path, read_as: dict[str, Form]) -> Path | None:
    """A file that is not a database is loaded once a run, and again if it changes."""
    from hashlib import sha256

    from hermes.tools.apart import apart
    from hermes.tools.documents import version_of
    from hermes.tools.tables.load import load

    folder = await context.resources.get("copies of tables", _scratch)
    copy = folder / sha256(repr((path, version_of(path), read_as)).encode()).hexdigest()
    loaded = copy.exists() or await apart(
        f"Loading {path.name}", LOADING_SECONDS, load, path, copy, read_as
    )
    return copy if loaded else None


@asynccontextmanager
async def _scratch() -> AsyncIterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="hermes-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, dict | list):
        return to_json(value)
    return "NULL" if value is None else str(value)
