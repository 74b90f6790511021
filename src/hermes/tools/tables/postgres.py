"""Querying PostgreSQL through a cursor, which takes one query only, in a read-only transaction."""

import json
from contextlib import closing
from decimal import Decimal
from typing import Any

from hermes.errors import ToolError, needs_extra
from hermes.tools.tables.values import Result, bounded

_SCHEMA = """
SELECT format('%s(%s)', c.oid::regclass, string_agg(
    format('%I %s', attname, format_type(atttypid, NULL)), ', ' ORDER BY attnum))
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
WHERE relkind IN ('r', 'v', 'm', 'p', 'f') AND has_any_column_privilege(c.oid, 'SELECT')
    AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')
GROUP BY c.oid ORDER BY 1"""
# Even in a read-only transaction a superuser can write the server's files and reach other servers.
# A query could undo SET ROLE, but cannot leave the role that owns a SECURITY DEFINER function.
_AS_READER = """
CREATE FUNCTION pg_temp.as_reader(query text, most int) RETURNS SETOF text
LANGUAGE plpgsql SECURITY DEFINER SET row_security = off AS $$
DECLARE found_row record;
BEGIN
    FOR found_row IN EXECUTE query LOOP
        RETURN NEXT row_to_json(found_row);
        most := most - 1;
        EXIT WHEN most < 0;
    END LOOP;
END $$;
ALTER FUNCTION pg_temp.as_reader OWNER TO pg_read_all_data"""


def query(url: str, seconds: float, sql: str, most_rows: int) -> Result:
    with needs_extra("postgres"):
        import psycopg

    try:
        connection = psycopg.connect(url, connect_timeout=10, client_encoding="utf8")
    except psycopg.ProgrammingError:  # its message may quote the password
        raise ToolError("This database's URL, in the configuration, is malformed.") from None
    except psycopg.Error as error:
        raise ToolError(f"Cannot connect: {error}", "unreachable") from None
    with closing(connection):  # nothing is ever committed
        if not sql.strip():
            return Result([], [], notes=tuple(line for (line,) in connection.execute(_SCHEMA)))
        try:
            return _run(connection, seconds, sql, most_rows)
        except psycopg.Error as error:
            problem = f"{error.diag.message_primary or error}. {error.diag.message_hint or ''}"
            advice = "Send one SELECT, in PostgreSQL's dialect. With no sql, this lists the tables."
            raise ToolError(f"{problem.strip()} {advice}", "sql_error") from None


def _run(connection: Any, seconds: float, sql: str, most_rows: int) -> Result:
    if superuser := connection.info.parameter_status("is_superuser") == "on":
        connection.execute(_AS_READER)
    connection.execute(f"SET TRANSACTION READ ONLY; SET statement_timeout = {seconds * 1000:.0f}")
    if superuser:
        found = connection.execute("SELECT pg_temp.as_reader(%s, %s)", [sql, most_rows])
        rows = [_fields(text) for (text,) in found]
        names = [name for name, _ in rows[0]] if rows else []
        return bounded(names, ([value for _, value in row] for row in rows), most_rows)
    cursor = connection.cursor("query")
    cursor.execute(sql)
    return bounded((c.name for c in cursor.description), cursor.fetchmany(most_rows + 1), most_rows)


def _fields(row: str) -> list[tuple[str, Any]]:
    """As pairs, since two columns may have one name. The outermost object is the last to close."""
    objects: list[list[tuple[str, Any]]] = []

    def keep(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        objects.append(pairs)
        return dict(pairs)

    json.loads(row, object_pairs_hook=keep, parse_float=Decimal)
    return objects[-1]
