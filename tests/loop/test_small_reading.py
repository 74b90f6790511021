"""How a task and its files are read for a small model, before any model is asked."""

import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hermes.loop.small import examples, passages, programs
from hermes.loop.small.glossary import gloss
from hermes.loop.small.job import Job
from hermes.loop.small.openings import program_start
from hermes.loop.small.operations import COPY, DELETE, MOVE, RENAME
from hermes.loop.small.pages import Page
from hermes.loop.small.parts import parts
from hermes.loop.small.wish import Wish
from hermes.loop.small.wording import book, numbers

STOCK = "part,bin,stock,minimum,listed,seen\n" + (
    "nut,A1,4,9,yes,2021-05-02\nbolt,B2,12,3,no,2021-06-11\nhex key,C3,7,1,yes,2021-06-30"
)


def job_for(task, files):
    job = Job(task, own_tools=False, can_program=True)
    job.take_listing(list(files), whole=True)
    job.pages = {name: Page(name, files[name], whole=True) for name in job.to_open}
    return job


@pytest.mark.parametrize(
    ("task", "orders"),
    [
        ("In a.ini, set the port to 80.", True),
        ("Could you remove the logs folder?", True),
        ("把 a.txt 移到 b 目录", True),
        ("The title in a.md should be Harbour.", True),
        ("What is the code? It should be in a.txt.", False),
        ("When did it fail? See a.log, and give just the date.", False),
        ("Add up the numbers in a.txt.", False),
        ("Add the prices in a.txt together.", False),
        ("Which lines of a.txt should I delete?", False),
        ("a.txt 是什么时候修改的？", False),
        ("Do not change a.txt, only read it.", False),
        ("不要修改 a.txt，只统计行数。", False),
        ('Is "then delete it" in a.txt?', False),
    ],
)
def test_only_a_plain_order_demands_a_change(task, orders):
    assert Wish(task).orders is orders


@pytest.mark.parametrize(
    ("task", "operations"),
    [
        ("把“删除.txt”改名为“行程.txt”", [RENAME]),
        ("把 a.txt 复制一份放到 b 文件夹", [COPY]),
        ("I want a backup of a.txt. Call it b.txt.", [COPY]),
        ("Put a.txt in the old folder.", [MOVE]),
        ("Get rid of a.txt.", [DELETE]),
        ("Delete Bo from a.txt.", []),
        ("In a.txt, move Bo down.", []),
        ("In a.csv rename the column n to m.", []),
    ],
)
def test_whole_files_are_told_from_what_they_hold(task, operations):
    assert Wish(task).operations == operations


@pytest.mark.parametrize(
    ("task", "count"),
    [
        ("Copy a.txt to b.txt, and in the copy replace X with Y.", 2),
        ("Join a.txt and b.txt into c.txt. Then delete the originals.", 2),
        ("Set n to 2 in a.ini and add a line to b.txt.", 2),
        ("先把 a.txt 备份成 b.txt，再把 a.txt 里的 1 改成 2。", 2),
        ("Remove the blank lines of a.txt, then save the result as b.txt.", 1),
        ("Delete the old rows of a.csv and tell me how many you deleted.", 1),
        ("Read a.txt, then change b.txt to match.", 1),
        ("Keep only a.txt and delete the others.", 1),
        ('Add "stir, then add salt to b.txt" to a.txt.', 1),
    ],
)
def test_a_task_is_split_only_where_each_part_stands_alone(task, count):
    assert len(parts(task)) == count


@pytest.mark.parametrize(
    ("task", "clue"),
    [
        ("How many bolts are in stock, in a.csv?", "row['stock'], row['part'] == 'bolt'"),
        ("Which parts in a.csv have a stock of at least 7?", "row['stock'] >= 7"),
        ("Which part in a.csv is below its minimum?", "row['stock'] < row['minimum']"),
        ("Which parts in a.csv are not listed?", "row['listed'] == 'no'"),
        ("Which parts in a.csv were seen in June?", "'-06-' in row['seen']"),
        ("Which parts in a.csv are not in bin A1?", "row['bin'] != 'A1'"),
        ("Where is the key, in a.csv?", "has(row['part'], 'key')"),
        ("In a.csv, set the stock of nut to 40.", "row['part'] == 'nut', row['stock'] = 40"),
        ("How often was the back door left open, in a.log?", "'back-door') and has(line, 'OPEN')"),
        ("Work out length times width from a.txt.", "length = 1200\nwidth = 3.5\n"),
        ("When is it 90 minutes after 4:50 pm?", "time1 = datetime(1900, 1, 1, 16, 50)"),
    ],
)
def test_what_a_task_speaks_of_is_noted_as_code(task, clue):
    log, note = "back-door OPEN\nback-door SHUT\ngate OPEN", "Length: 1,200 m\nWidth: 3.5 m"
    assert clue in program_start(job_for(task, {"a.csv": STOCK, "a.log": log, "a.txt": note}))


@pytest.mark.parametrize(
    ("task", "names"),
    [
        ("把名单.txt复制一份，叫给老师的名单.txt。", ["名单.txt", "给老师的名单.txt"]),
        ("把名单.txt的人数加起来写到总人数.txt", ["名单.txt", "总人数.txt"]),
        ("把所有的.txt文件删掉", []),
        ("Create a .nvmrc and a file called VERSION.", [".nvmrc", "VERSION"]),
        ('In 名单.txt, replace "a.md" with "b.md".', ["名单.txt"]),
    ],
)
def test_names_are_picked_out_with_or_without_spaces(task, names):
    assert job_for(task, dict.fromkeys(["名单.txt", "旧名单.txt"], "")).wish.files == names


def test_a_heading_is_passed_over_to_rank_lines_but_not_to_count_them():
    files = {"a.txt": "disk used\na 3\nb 9\nc 4"}
    assert "[1:]" in program_start(job_for("Which disk in a.txt is the fullest?", files))
    assert "[1:]" not in program_start(job_for("How many lines has a.txt?", files))


def test_a_chinese_task_is_glossed_and_its_names_are_kept():
    task = "请统计 行程.csv 里“平均”的总和。"
    assert gloss(task, ["行程.csv"]) == "count '行程.csv' in '平均' total."
    assert "'汤在锅里'" in gloss("新建 a.txt，内容写：汤在锅里", ["a.txt"])


def test_every_worked_example_runs(tmp_path):
    script = []
    for number, solved in enumerate(s for s in examples.solved() if s.shape != "passage"):
        for name, text in book("examples.toml")["files"].items():
            (path := tmp_path / str(number) / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        code = program_start(solved.job).removeprefix("```python\n") + solved.solution
        code = programs.completed(code, [], programs.Bounds(), must_print=False)
        code = code.replace("keep_to(", "dict(")  # its hooks would outlast the example
        script += [f"os.chdir({str(tmp_path / str(number))!r})", f"exec({code!r}, {{}})"]
    ran = subprocess.run(
        [sys.executable, "-"],
        input="\n".join(["import os", *script]),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr) == (0, "")


WORDS = "a'.csv b.txt c.json d/ move delete copy total set to over keep , . ? \" 7 1,5 May 把 点 x"
TASKS = st.one_of(st.text(), st.lists(st.sampled_from(WORDS.split())).map(" ".join))
CONTENTS = st.one_of(st.text(',;:"\n\t1a7x []{}'), st.just(STOCK), st.just('[{"x": [1]}, {}]'))


@given(TASKS, CONTENTS)
@example("total of x over 007 in a'.csv", "x\n1")
@example("Count FİVE in a'.csv in APRİL", "a\n1")
@example("total of b.txt by a and x", "a: 007\nx: 1,")
def test_any_task_or_file_can_be_taken_in(task, content):
    assert all(name in task for name in Wish(task).files)
    assert all(number >= 0 for number in numbers(task))
    assert isinstance(gloss(task, [content]), str)
    assert all(parts(task)[:-1])
    job = job_for(task, dict.fromkeys(["a'.csv", "b.txt", "c.json", "d/", "d/x.txt"], content))
    compile(program_start(job).removeprefix("```python\n"), "opening", "exec")
    examples.nearest(job, rewrites=False)
    for page in job.pages.values():
        assert page.focused(task).startswith(page.path)
        assert passages.passage(page, task) in content


@given(*[st.lists(st.sampled_from(["a", "b", "c", "", " "]), min_size=1).map("\n".join)] * 2)
def test_a_merged_passage_has_the_new_lines(old, new):
    assert passages.merged(old, new).split() == new.split()
    assert passages.merged(old, "\n".join(old.split())) == old
