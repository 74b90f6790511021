"""The functions that a small model's programs start with, on files as people save them."""

import csv
import glob
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from tool_session import session

from hermes.loop.small.programs import Bounds, completed
from hermes.tables.layout import delimiter_of
from hermes.tools import chores
from hermes.tools.builtin.commands import run_python
from hermes.tools.chores import copy, delete, files, load, move, read, save
from hermes.tools.chores.bounds import OffTask


@pytest.fixture(autouse=True)
def inside(workspace, monkeypatch):
    monkeypatch.chdir(workspace)


def put(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return name


def touch(*names):
    """Each holds its own name."""
    return {put(name, name): name for name in names}


def text(name):
    return Path(name).read_bytes().decode()


def tree():
    return {path.as_posix(): text(path) for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "data",
    [
        "\ufeffname,n\r\nAna,1\r\n",
        "姓名,分数\r\n张三,90\r\n李四,85\r\n".encode("gbk"),
        "name;preis\nMüller;1,50\nJosé;1.002,25\n".encode("cp1252"),
        "name\tn\r\n张三\t1\r\n".encode("utf-16"),
        b"name,n\nA\x81\x8d\xff,1\n",
        "Title\rname,n\rx,1\ry,2\r",
        'name,n\r\n"two\nlines, and ""more""",1\r\nz,2\r\n',
        'id,n\n="007",1\n="008",2\n',
        '"name", n \n" x ", 1\ny\xa0z,"2"\n',
        "name,n,n,\nx,10,20,a\ny,30,40,\n",
        ",Sales,,Cost,\nr,Q1,Q2,Q1,Q2\nx,10,20,30,40\n",
        'Report\n\nname,n\n# in kg\nx,1\ny,2\n\nTotal,3\n"Note: one\ntwo"\n',
        "sep=;\nname;n\nx;1\n",
        'name\tn\n5" nail\t1\n"Best" of\t2\n',
        'name,price,rate,zip\nx,"$1,200.50",15%,007\ny,,7.5%,012\n',
        "name;n\nx;1.234\ny;2.500\n",
        "x,5\ny,7\n",
    ],
)
def test_a_table_comes_back_byte_for_byte(data):
    before = Path(put("表 [1].csv", data)).read_bytes()
    save("表 [1].csv", load("表 [1].csv"))
    assert Path("表 [1].csv").read_bytes() == before


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.text('ab张 ,;"\n', max_size=6),
            st.sampled_from(["", "007", "12", "1,5", "2.50", "$1,200.50", "15%", "n/a"]),
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_change_to_one_cell_changes_nothing_else(cells, delimiter, ending, encoding, quoting):
    def written(rows):
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
        return out.getvalue()

    rows = [["id", "note", "amount"], *([f"row{n}", *row] for n, row in enumerate(cells))]
    before = written(rows)
    assume(delimiter_of(before) == delimiter)  # a guess, which cells of many lines can mislead
    loaded = load(put("t.csv", before.encode(encoding)))
    loaded[0]["id"] = "first"
    save("t.csv", loaded)
    after = before.replace('"row0"', "row0").replace("row0", "first")
    assert Path("t.csv").read_bytes() == after.encode(encoding)


def test_a_cell_of_two_lines_hides_no_rows():
    rows = load(put("t.csv", 'k,n\n"a\nb",\nc,d\ne,5\n'))
    assert [row["k"] for row in rows] == ["a\nb", "c", "e"]


def test_cells_are_numbers_and_text():
    put("t.csv", 'Prices\nname,price,rate,zip\nx,"$1,200.50",15%,007\nTotal,"$1,200.50",,\n')
    (row,) = load("t.csv")
    assert row == {"name": "x", "price": 1200.5, "rate": 0.15, "zip": "007"}
    assert (row["rate"] == "15%", row["price"].lstrip("$")) == (True, "1,200.50")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("k;n\nx;1,25\ny;n/a\n", "k;n;twice\nx;1,25;2,5\ny;n/a;n/a\n"),
        ("Title\nk,n\nx,1.10\nTotal,1.10", "Title\nk,n,twice\nx,1.10,2.2\nTotal,1.10"),
        ('k,n,m\n"1,2",0.25,a\nb,1,c', 'k,n,m,twice\n"1,2",0.25,a,0.5\nb,1,c,2\n'),
        ("x,5\ny,7\n", "x,5,10\ny,7,14\n"),
    ],
)
def test_a_new_column_is_written_like_the_others(before, after):
    rows = load(put("t.csv", before))
    save("t.csv", [row | {"twice": [*row.values()][1] * 2} for row in rows])
    assert text("t.csv") == after


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        ("k;n;m\nx;1.234,50;2.500\n", "", "k,n,m\nx,1234.50,2500\n"),
        ('k,n\nx,"1,200.5"\n', "k;n\ny;0,5\n", "k;n\nx;1200,5\n"),
        ("k;n\na, b;007\n", "", 'k,n\n"a, b",007\n'),
        ("x,5\ny,7\n", "", "x,5\ny,7\n"),
        ("k,n\nx,5\n", "y,7\n", "k,n\nx,5\n"),
        ("k,n\nx,5\n", "a,b,c\nx,4,5\nTotal,4,5\n", "k,n\nx,5\n"),
        ("k,n\nx,5\n", "Title\nk,n", "Title\nk,n\nx,5\n"),
    ],
)
def test_rows_go_into_another_file_in_its_form(source, before, after):
    save(put("new.csv", before), load(put("t.csv", source)))
    assert text("new.csv") == after


def test_rows_may_be_lists():
    save("t.csv", [*load(put("t.csv", "k,n\nx,5\n")), ["y", 6]])
    save("t.csv", [row.values() for row in load("t.csv")])
    save("pairs.tsv", {"a, b": 0.1 + 0.2, "pi": 3.141592653589793}.items())
    assert text("t.csv") == "k,n\nx,5\ny,6\n"
    assert text("pairs.tsv") == "a, b\t0.3\npi\t3.141592653589793\n"


def test_spaces_can_be_trimmed():
    rows = load(put("t.csv", "k,n\n x ,5\n"))
    save("t.csv", [row | {"k": row["k"].strip()} for row in rows])
    assert text("t.csv") == "k,n\nx,5\n"


@pytest.mark.parametrize(
    "data", ["k,a,b\nx,4,5\nSubtotal,4,5\ny,6,7\n", "k,a,b\nx,4,5\nTotal,4,5\n"]
)
def test_totals_are_not_put_out_of_place(data):
    rows = load(put("t.csv", data))
    with pytest.raises(ValueError, match="totals"):
        save("t.csv", [{"k": row["k"], "b": row["b"]} for row in rows])
    assert text("t.csv") == data


@pytest.mark.parametrize("data", ["k;n\nx;1.234\ny;2.500\n", "k,n\nx,9\ny,10\nz,unknown\n"])
@pytest.mark.parametrize("reckon", [max, lambda values: values[0] * 2])
def test_a_doubtful_column_is_not_reckoned_with_as_text(data, reckon):
    with pytest.raises(ValueError, match="In n, "):
        reckon([row["n"] for row in load(put("t.csv", data))])


@pytest.mark.parametrize(("name", "data"), [("a.csv", ""), ("a.csv", "k,n\n"), ("a.txt", "")])
def test_an_empty_file_has_no_rows_and_no_rows_are_not_saved(name, data):
    assert load(put(name, data)) == []
    with pytest.raises(ValueError, match="nothing to save"):
        save(name, [])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.txt", b"a\r\n\r\nb", b"a\r\n\r\nb\r\n7\r\n"),
        ("a.txt", b"a\rb\r", b"a\rb\r7\r"),
        ("a.txt", b"1.50\n02\n", b"1.50\n02\n7\n"),
        ("a.txt", b"a\x81\x8d\xff\n", b"a\x81\x8d\xff\n7\n"),
        ("a.json", '[\n\t"张"\n]'.encode(), '[\n\t"张",\n\t7\n]\n'.encode()),
        ("a.jsonl", b'{"a": 1}\n', b'{"a": 1}\n7\n'),
    ],
)
def test_an_item_is_added_in_the_form_of_the_file(name, before, after):
    save(name, [*load(put(name, before)), 7])
    assert Path(name).read_bytes() == after


def test_one_record_is_one_line_of_json():
    save("a.jsonl", {"a": 1, "b": 2})
    assert json.loads(text("a.jsonl")) == {"a": 1, "b": 2}


def test_a_character_that_the_encoding_lacks_is_named():
    put("a.txt", data := "Müller und José\n".encode("cp1252"))
    with pytest.raises(ValueError, match="张"):
        save("a.txt", read("a.txt") + "张")
    assert Path("a.txt").read_bytes() == data


@pytest.mark.parametrize("name", ["a.xlsx", "a.DOCX", "a.pdf", "a.png"])
def test_text_is_not_saved_as_a_document(name):
    with pytest.raises(ValueError, match="only text"):
        save(name, "words")
    assert not tree()


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", b"%PDF-1.4\n"])
@pytest.mark.parametrize("use", [load, read, lambda name: save(name, "words")])
def test_a_binary_file_is_not_taken_for_text(data, use):
    with pytest.raises(ValueError, match="not a text file"):
        use(put("scan", data))


def test_a_workbook_is_loaded_if_it_has_one_table():
    book = pytest.importorskip("openpyxl").Workbook()
    sheet = book.create_sheet("Stock")
    for row in (["Stock"], ["id", "kg"], ["007", 1.234]):
        sheet.append(row)
    book.save("a.xlsx")
    assert load("a.xlsx") == [{"id": "007", "kg": 1.234}]
    book.copy_worksheet(sheet)
    book.save("a.xlsx")
    with pytest.raises(ValueError, match=r"several sheets \(Stock, "):
        load("a.xlsx")


@pytest.mark.parametrize("values", [[1, 12], ["a\nb\n", "c\nd\n"], [[{"k": "x"}], [{"k": "y"}]]])
@pytest.mark.parametrize("name", ["new.csv", "old.csv"])
def test_saving_one_value_after_another_fails_and_loses_nothing(name, values):
    before = touch("old.csv")
    save(name, values[0])
    with pytest.raises(ValueError, match="save them once"):
        save(name, values[1])
    assert tree() == before


def test_what_grows_or_was_read_again_may_be_saved_in_a_loop():
    data, lines = {}, []
    put("c.txt", "ab\n")
    for word in "ab":
        data[word], lines = 1, [*lines, word]
        save("a.json", data)
        save("b.txt", lines)
        save("c.txt", read("c.txt").replace(word, "x"))
    assert (load("a.json"), text("b.txt"), text("c.txt")) == ({"a": 1, "b": 1}, "a\nb\n", "xx\n")


def test_print_writes_for_a_person_and_takes_the_usual_options():
    out = io.StringIO()
    chores.print(0.1 + 0.2, 12.0, ["a", 1], [], range(2), sep="|", end="!", file=out, flush=True)
    assert out.getvalue() == "0.3|12|a, 1|[]|0, 1!"


def test_brackets_are_part_of_a_name():
    touch("a1.txt", "[old] b/c [1].txt", "d.txt")
    for pattern in ("[old] b", "[old] b/*", "**/*[1].txt", glob.escape("[old] b") + "/*"):
        assert files(pattern) == ["[old] b/c [1].txt"]
    assert files("a[0-9].txt") == ["a1.txt"]
    with pytest.raises(FileNotFoundError):
        delete("a[1].txt")


@pytest.mark.parametrize(
    ("names", "to", "moved"),
    [
        ("a.txt", "new", {"new/a.txt": "a.txt"}),
        ("a.txt", ".env", {".env": "a.txt"}),
        ("a.txt", "v1.0/b.txt", {"v1.0/b.txt": "a.txt"}),
        ("v1.0", "old", {"old/b.txt": "v1.0/b.txt"}),
        ("**/*.txt", "v1.0", {"v1.0/a.txt": "a.txt"}),
        (["a.txt", "*.txt"], "new", {"new/a.txt": "a.txt"}),
        ("a.txt", "a.txt", {}),
    ],
)
def test_a_target_is_a_name_or_a_folder(names, to, moved):
    before = touch("a.txt", "v1.0/b.txt")
    move(names, to)
    assert tree() == {name: name for name in before if name not in moved.values()} | moved


@pytest.mark.parametrize("act", [copy, move])
@pytest.mark.parametrize(
    ("names", "to"),
    [
        ("*.txt", "old"),
        ("**/*.txt", "new"),
        ("*.txt", "all.txt"),
        ("*.txt", "*.md"),
        (["a.txt", "missing.txt"], "new"),
        (["a.txt", "old"], "old/deeper"),
        ("old", "a.txt"),
    ],
)
def test_a_clash_is_found_before_anything_is_done(act, names, to):
    before = touch("a.txt", "b.txt", "old/b.txt")
    with pytest.raises((OSError, ValueError)):
        act(names, to)
    assert tree() == before


@pytest.mark.parametrize("name", [".", "", "./", "old/..", ["a.txt", "."]])
def test_the_workspace_is_not_deleted(name):
    before = touch("a.txt", "old/b.txt")
    with pytest.raises((OffTask, FileNotFoundError)):
        delete(name)
    assert tree() == before


def test_names_to_delete_may_overlap():
    touch("a.txt", "b.md", "old/c.txt")
    delete(["old", "**/*.txt", "a.txt"])
    assert files() == ["b.md"]


@pytest.fixture
def attempts(tmp_path):
    """Runs each line within the bounds, and gives those that were stopped."""
    (temp := tmp_path / "temp").mkdir()

    def run(lines, **bounds):
        code = (
            "import os, shutil, tempfile\nfrom pathlib import Path\n"
            f"for line in {lines!r}:\n    try: exec(line)\n"
            "    except Exception as error:\n"
            "        if type(error).__name__ != 'OffTask': raise\n        print(line)\n"
        )
        argv = [sys.executable, "-c", completed(code, Bounds(**bounds), must_print=False)]
        done = subprocess.run(
            argv, env=os.environ | {"TMPDIR": str(temp)}, capture_output=True, text=True
        )
        assert not done.stderr
        return done.stdout.splitlines()

    return run


def test_what_was_not_given_is_left_alone(attempts):
    before = touch("a.txt", "b.txt", "old/c.txt")
    put("../beside.txt", "kept")
    lines = [
        "save('b.txt', 'x')",
        "open('b.txt', 'a')",
        "Path('old/c.txt').write_text('x')",
        "Path('b.txt').unlink()",
        "Path('b.txt').rename('d.txt')",
        "os.truncate('b.txt', 0)",
        "os.replace('a.txt', 'b.txt')",
        "shutil.copy('a.txt', 'b.txt')",
        "shutil.move('b.txt', 'd.txt')",
        "shutil.rmtree('old', ignore_errors=True)",
        "delete(['a.txt', 'b.txt'])",
        "move(['a.txt', 'b.txt'], 'new')",
        "os.remove('../beside.txt')",
        "open('../beside.txt', 'w')",
    ]
    assert attempts(lines, change=["a.txt"], remove=["a.txt"]) == lines
    assert (tree(), text("../beside.txt")) == (before, "kept")


def test_no_file_is_lost_under_another(attempts):
    touch("a", "b", "c", "d")
    first = ["os.rename('a', 'moved')", "shutil.copy('b', 'copied')", "os.rename('c', 'c')"]
    lines = [
        "os.rename('b', 'moved')",
        "shutil.move('c', 'd')",
        "os.rename('moved', 'd')",
        "copy('c', 'copied')",
        "shutil.rmtree('.')",
    ]
    assert attempts(first + lines) == lines
    assert tree() == {"moved": "a", "copied": "b", "b": "b", "c": "c", "d": "d"}


def test_right_programs_are_not_stopped(attempts):
    touch("a.txt", "b.txt", "old/c.txt")
    lines = [
        "os.makedirs('x/y'); shutil.copy('b.txt', 'x/y'); shutil.rmtree('x')",
        "move('old', 'new'); save(os.path.join('new', 'c.txt'), 'c')",
        "shutil.copy('a.txt', 'a.bak'); Path('a.new').write_text('a'); os.replace('a.new','a.txt')",
        "save(os.path.abspath('a.txt'), read('a.txt') + '!')",
        "with tempfile.TemporaryDirectory() as folder: copy('b.txt', folder)",
        "tempfile.NamedTemporaryFile(dir='.').close(); tempfile.TemporaryFile().close()",
        "open(os.devnull, 'w').close()",
    ]
    assert attempts(lines, change=["a.txt"], remove=["old"]) == []
    assert tree() == {"a.txt": "a!", "a.bak": "a.txt", "b.txt": "b.txt", "new/c.txt": "c"}


def test_new_files_and_the_loss_of_text_can_be_forbidden(attempts):
    put("a.txt", "one\ntwo\nthree\n")
    lines = ["save('b.txt', 'x')", "save('a.txt', 'one')", "save('a.txt', read('a.txt') + 'x')"]
    assert attempts(lines, create=False, shorten=False) == lines[:2]
    assert tree() == {"a.txt": "one\ntwo\nthree\nx"}


@pytest.mark.parametrize("sandbox", ["landlock", "none"])
def test_a_program_runs_in_the_sandbox_with_nothing_compiled(workspace, sandbox):
    put("t.csv", "k;n\nx;1,5\n")
    code = (
        "import sys\nsave('new.csv', load('t.csv'))\nprint({'msgspec', 'numpy'} & {*sys.modules})"
    )
    with session(workspace, sandbox, granted={"command:no_sandbox"}) as run:
        outcome = run(run_python, code=completed(code, Bounds(), must_print=False))
    assert outcome.text == "[]"
    assert text("new.csv") == "k,n\nx,1.5\n"


@pytest.mark.parametrize(("cell", "cause"), [("n/a", "In n, a value is missing"), ("7 kg", "7 kg")])
def test_a_sum_over_a_cell_that_is_no_number_names_the_cause(cell, cause):
    Path("a.csv").write_text(f"k,n\na,1\nb,{cell}\nc,3\n")
    rows = load("a.csv")
    with pytest.raises(ValueError, match=cause):
        sum(row["n"] for row in rows)
    assert "b: " + rows[1]["n"] == f"b: {cell}"


def test_a_renamed_file_stays_in_its_folder_unless_another_is_named():
    touch("d/a.txt", "d/b.txt")
    chores.rename("d/a.txt", "c.txt")
    chores.rename("d/b.txt", "e/b.txt")
    assert files() == ["d/c.txt", "e/b.txt"]


def test_words_are_found_whole():
    assert not chores.has("unpaid 120", "paid", 12)
    assert chores.has("Two Invoices", "bill", "invoice")
    assert chores.has("状态已作废", "作废")


def test_an_exact_cell_is_found_before_a_part_of_one():
    rows = [{"name": "Bo Lund"}, {"name": "Bo"}]
    assert [chores.find(rows, name) for name in ("Lund", "Bo")] == rows
    with pytest.raises(LookupError, match="Nothing has 'Cy'"):
        chores.find(rows, "Cy")


def test_dates_and_times_are_not_among_the_numbers_of_a_line():
    assert chores.numbers_in("2021-05-02 07:10 pump-3 moved 1,200.5 l, -4 C") == [3, 1200.5, -4]


def test_a_missing_value_does_not_count_towards_the_mean():
    assert chores.mean(row["n"] for row in load(put("a.csv", "k,n\na,2\nb,n/a\nc,4\n"))) == 3


def test_a_template_is_filled_in_full_or_not_at_all():
    assert chores.fill(["Dear NAME, OK:", "{n}"], {"name": "Bo", "n": 2.0}) == "Dear Bo, OK:\n2"
    with pytest.raises(KeyError, match="room"):
        chores.fill("{name} {room}", {"name": "Bo"})


def test_a_whole_row_is_not_written_into_a_cell():
    rows = load(put("a.csv", "k,n\na,2\n"))
    with pytest.raises(TypeError, match="whole row"):
        save("a.csv", [["k", *rows]])
    assert read("a.csv") == "k,n\na,2\n"
