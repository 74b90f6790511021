"""query_db on real SQLite and on a PostgreSQL server of the tests' own."""

import glob
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from support import call_tool

from hermes.errors import ToolError
from hermes.resources import Resources
from hermes.tools.builtin.query import query_db
from hermes.tools.tables import postgres, sqlite

TABLE = "CREATE TABLE t(name text, n int); INSERT INTO t VALUES ('茶', 1), ('b', 2), (NULL, 4)"
FOREVER = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT"


@pytest.fixture
def ask(workspace):
    def ask(database, sql="", **settings):
        arguments = {"database": database, "sql": sql}
        return call_tool(query_db, arguments, workspace, {"tools": {"query_db": settings}})

    return ask


@pytest.fixture
def shop(workspace):
    with closing(sqlite3.connect(path := workspace / "shop #1?.db")) as db:
        db.executescript(TABLE)
    return path


def test_rows_come_back_as_csv(ask, shop):
    assert ask(shop.name, "SELECT * FROM t;").text == "name,n\n茶,1\nb,2\nNULL,4"
    assert ask(shop.name, "SELECT * FROM t WHERE 0").text == "The query gave no rows."
    assert ask(shop.name).text == '"t"("name" TEXT, "n" INT)'


def test_an_error_shows_the_tables(ask, workspace):
    (workspace / "销售.csv").write_text("k,v\na,1\n")
    assert '"data"("k" TEXT, "v" REAL)' in ask("销售.csv", "SELECT * FROM 销售").text


def test_a_file_is_read_again_when_it_changes(workspace):
    class Kept(Resources):
        async def get(self, key, opener):
            return workspace

    for value in ("1", "22"):
        (workspace / "a.csv").write_text(f"v\n{value}\n")
        arguments = {"database": "a.csv", "sql": "SELECT v FROM data"}
        assert call_tool(query_db, arguments, workspace, resources=Kept()).text == f"v\n{value}"


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM t RETURNING n",
        "SELECT 1; DROP TABLE t",
        "CREATE TEMP TABLE x(a)",
        "ATTACH '{0}/new.db' AS x",
        "VACUUM INTO '{0}/new.db'",
        "PRAGMA query_only=OFF",
        "PRAGMA journal_mode=WAL",
        "SELECT load_extension('{0}/x')",
    ],
)
def test_sqlite_changes_nothing(shop, sql):
    before = shop.read_bytes()
    with pytest.raises(ToolError):
        sqlite.query(shop, False, sql.format(shop.parent), 10)
    assert (shop.read_bytes(), os.listdir(shop.parent)) == (before, [shop.name])


def test_rows_and_time_are_bounded(ask, shop):
    assert ask(shop.name, f"{FOREVER} x FROM c", max_rows=2).text.startswith("x\n1\n2\n[Cut after")
    assert ask(shop.name, f"{FOREVER} max(x) FROM c", timeout_seconds=1).error == "too_slow"


def test_only_the_configuration_reaches_past_the_workspace(ask, shop, workspace):
    outside = shop.rename(workspace.parent / "shop.db")
    assert ask("../shop.db").error == ask(f"sqlite:///{outside}").error == "outside_workspace"
    assert '"t"' in ask("shop", databases={"shop": f"sqlite:///{outside}"}).text


@pytest.fixture(scope="module")
def server():
    """Its socket's folder. It listens on no port."""
    pytest.importorskip("psycopg")
    found = glob.glob("/usr/lib/postgresql/*/bin/pg_ctl") or [shutil.which("pg_ctl")]
    if not found[0]:
        pytest.skip("needs PostgreSQL's pg_ctl")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [found[0], "-s", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        control("init", "-o", "-U boss -A trust -E UTF8 --no-locale --no-sync")
        control("start", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses=")
        try:
            with connect(folder) as db:
                db.execute(f"{TABLE}; CREATE SEQUENCE s; CREATE USER clerk")
                db.execute("GRANT ALL ON t, s TO clerk; GRANT ALL ON SCHEMA public TO clerk")
            yield folder
        finally:
            control("stop", "-m", "immediate")


def address(folder, user="boss"):
    return f"postgresql://{user}@/postgres?host={folder}"


def connect(folder):
    return pytest.importorskip("psycopg").connect(address(folder))


@pytest.fixture(params=["clerk", "boss"])
def url(server, request):
    return address(server, request.param)


def test_postgresql_answers(ask, url):
    settings = {"databases": {"shop": url.replace("ql:", "ql+psycopg2:")}, "max_rows": 2}
    sql = """SELECT name, n, n * 1.5 AS n, '{"a": "5%"}'::json AS j FROM t ORDER BY 2;"""
    lines = ask("shop", sql, **settings).text.splitlines()
    assert lines[:2] == ["name,n,n,j", '茶,1,1.5,"{""a"":""5%""}"']
    assert lines[3].startswith("[Cut after 2 rows")
    assert ask("shop", **settings).text == "t(name text, n integer)"


def test_a_model_cannot_name_a_server(ask, server):
    assert "not a URL" in ask(address(server), "SELECT 1").text


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM t RETURNING n",
        "WITH gone AS (DELETE FROM t RETURNING n) SELECT * FROM gone",
        "SELECT * INTO u FROM t",
        "SELECT nextval('s')",
        "SELECT 1; COMMIT; DELETE FROM t; COMMIT",
        "SET TRANSACTION READ WRITE",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "DO $$ BEGIN DELETE FROM t; END $$",
        "COPY t TO '{0}/leak'",
        "COPY t TO PROGRAM 'touch {0}/leak'",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT lo_export(lo_from_bytea(0, 'x'), '{0}/leak')",
        "SELECT set_config('role', 'boss', true)",
        "SELECT set_config('session_authorization', 'boss', true)",
    ],
)
def test_postgresql_changes_nothing_even_as_a_superuser(server, url, sql):
    with pytest.raises(ToolError):
        postgres.query(url, 10, sql.format(server), 10)
    with connect(server) as db:
        assert db.execute("SELECT count(*), bool_or(is_called) FROM t, s").fetchone() == (3, False)
    assert not Path(server, "leak").exists()


def test_the_server_stops_a_slow_query(url):
    with pytest.raises(ToolError, match="statement timeout"):
        postgres.query(url, 0.2, "SELECT pg_sleep(60)", 10)
