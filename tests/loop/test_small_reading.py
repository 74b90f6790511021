"""How a task and its files are read for a small model, before any model is asked."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hermes.loop.small import blanks, cues, limits, programs, recipes
from hermes.loop.small.blanks.base import GAPS
from hermes.loop.small.catalogue import catalogue
from hermes.loop.small.glossary import gloss
from hermes.loop.small.job import Job
from hermes.loop.small.numerals import in_digits, in_like_units
from hermes.loop.small.openings import program_start, shapes
from hermes.loop.small.pages import Page
from hermes.loop.small.parts import parts
from hermes.loop.small.wording import book, numbers

TRAINING = Path(__file__).parents[2] / "training"
THERE = dict.fromkeys(["a.txt", "b.txt", "a.ini", "a.md", "a.log", "a.csv", "logs/"], "")
STOCK = "part,bin,stock,minimum,listed,seen\n" + (
    "nut,A1,4,9,yes,2021-05-02\nbolt,B2,12,3,no,2021-06-11\nhex key,C3,7,1,yes,2021-06-30"
)


def job_for(task, files=THERE, label=""):
    job = Job(task, own_tools=False, can_program=True, label=label)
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
    assert job_for(task).wish.orders is orders


@pytest.mark.parametrize(
    ("task", "label"),
    [
        ("把“a.txt”改名为“行程.txt”", "rename one"),
        ("把 a.txt 复制一份放到 logs 文件夹", "copy one"),
        ("I want a backup of a.txt. Call it c.txt.", "copy one"),
        ("Put a.txt in the logs folder.", "move one"),
        ("Get rid of a.txt.", "delete one"),
        ("Delete Bo from a.txt.", "remove"),
        ("In a.csv rename the column n to m.", "column rename"),
    ],
)
def test_whole_files_are_told_from_what_they_hold(task, label):
    assert job_for(task).wish.label == label


@pytest.mark.parametrize(
    ("task", "count"),
    [
        ("Copy a.txt to c.txt, and in the copy replace X with Y.", 2),
        ("Join a.txt and b.txt into c.txt. Then delete the originals.", 2),
        ("Set n to 2 in a.ini and add a line to b.txt.", 2),
        ("先把 a.txt 备份成 c.txt，再把 a.txt 里的 1 改成 2。", 2),
        ("Remove the blank lines of a.txt, then save the result as c.txt.", 1),
        ("删除 logs 里所有文件，a.log 不要删。", 1),
        ("Keep only a.txt and delete the others.", 1),
        ('Add "stir, then add salt to b.txt" to a.txt.', 1),
    ],
)
def test_a_task_is_split_only_where_each_part_stands_alone(task, count):
    assert len(parts(task, job_for(task).wish_for)) == count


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
        ("Which parts in a.csv were seen before June 2021?", "row['seen'] < '2021-06'"),
        ("How often was the back door left open, in a.log?", "'back-door') and has(line, 'OPEN')"),
        ("Work out the area from the length and width in a.txt.", "length = 1200\nwidth = 3.5\n"),
        ("What time is it 90 minutes after 4:50 pm?", "time1 = datetime(1900, 1, 1, 16, 50)"),
    ],
)
def test_what_a_task_speaks_of_is_noted_as_code(task, clue):
    log, note = "back-door OPEN\nback-door SHUT\ngate OPEN", "Length: 1,200 m\nWidth: 3.5 m"
    job = job_for(task, {"a.csv": STOCK, "a.log": log, "a.txt": note})
    assert clue in program_start(job, shapes(job)[0])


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


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("twenty-five, two hundred and one of them", "25, 200 and one of them"),
        ("three and a half dozen", "3.5 x 12"),
        ("六块五一斤，一百二，三千零五，一下", "6.5元一斤，120，3005，一下"),
        ("2.7 kg, 18 g each", "2700 g, 18 g each"),
    ],
)
def test_numbers_are_put_in_digits(text, digits):
    assert in_like_units(in_digits(text)) == digits


def test_a_chinese_task_is_glossed_and_its_names_are_kept():
    task = "请统计 行程.csv 里“平均”的总和。"
    assert gloss(task, ["行程.csv"]) == "count '行程.csv' in '平均' total."
    assert "'汤在锅里'" in gloss("新建 a.txt，内容写：汤在锅里", ["a.txt"])


def test_the_labels_are_those_of_the_wordings_and_of_the_weights():
    lines = (line for path in TRAINING.glob("wordings/*") for line in path.read_text().splitlines())
    taught = {label for line in lines for label in line.partition("\t")[0].split(" || ")}
    learned = {trait for row in cues.weights("labels").values() for trait in row.split()[::2]}
    assert taught <= catalogue().keys()
    assert {cues.traits(label)[-1] for label in taught} <= learned


def test_no_sign_has_the_name_of_a_theme():
    assert book("signs.toml").keys().isdisjoint(book("themes.toml"))


def test_every_worked_example_runs(tmp_path):
    script = []
    found = (recipes.example(k, s, False) for k, e in catalogue().items() for s in e.recipes)
    for number, move in enumerate(dict.fromkeys(shown.move for shown in found)):
        for name, text in book("recipes.toml")["files"].items():
            (path := tmp_path / str(number) / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        code = move.removeprefix("```python\n").removesuffix("```")
        code = programs.completed(code, programs.Bounds(), must_print=False)
        code = code.replace("keep_to(", "dict(")  # its hooks would outlast the example
        script += [f"os.chdir({str(tmp_path / str(number))!r})", f"exec({code!r}, {{}})"]
    ran = subprocess.run(
        [sys.executable, "-"],
        input="\n".join(["import os", *script]),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr) == (0, "")


WORDS = (
    "a'.csv b.txt c.json d/ move delete copy total set to over keep , . ? \" 7 1,5 007 May 把 点 x "
    "nut stock and by line % from .txt"
)
TASKS = st.one_of(st.text(), st.lists(st.sampled_from(WORDS.split())).map(" ".join))
CONTENTS = st.one_of(
    st.text(',;:"\n\t1a7x []{}'),
    st.sampled_from(
        [STOCK, '[{"x": [1]}, {}]', '{"x": 1, "nut": ["a"]}', "nut: 7\nx: 2", "stock,x"]
    ),
)
NAMES = st.lists(st.sampled_from(["a'.csv", "b.txt", "c.json", "e.txt", "d/"]), max_size=3)


@given(TASKS, CONTENTS)
@example("total of x over 007 in a'.csv", "x\n1")
@example("Count FİVE in a'.csv in APRİL", "a\n1")
@example("total of b.txt by a and x", "a: 007\nx: 1,")
def test_any_task_or_file_can_be_taken_in(task, content):
    job = job_for(task, dict.fromkeys(["a'.csv", "b.txt", "c.json", "d/", "d/x.txt"], content))
    assert all(name in task for name in job.wish.files)
    assert all(number >= 0 for number in numbers(task))
    assert isinstance(gloss(task, [content]), str)
    assert all(parts(task, job.wish_for)[:-1])
    assert all(page.focused(task).startswith(page.path) for page in job.pages.values())


@given(TASKS, NAMES, CONTENTS)
def test_under_any_label_a_recipe_is_python_whatever_the_task_and_its_files(task, names, content):
    files = dict.fromkeys(["a'.csv", "b.txt", "c.json", "d/", "d/x.txt"], content)
    for label in catalogue():
        job = job_for(" ".join([task, *names]), files, label)
        assert isinstance(limits.objection(job), str)
        assert not limits.bounds(job).remove or job.wish.means("delete", "move", "rename")
        assert isinstance(blanks.of(job, shapes(job)[0]).clues(), list)
        if draft := recipes.draft(job, tries=0):
            code = "".join(ways[-1] for ways in draft.pieces)
            assert ast.parse(code.translate(dict.fromkeys(map(ord, GAPS), "1"))).body
