"""What Hermes does by a recipe, with the real loop and tools and a model that is of no help."""

import json

import pytest
from small_model import Small

PEOPLE = "name,city,age\nAnn,Paris,30\nBob,Rome,41\nAnn Lee,Oslo,\nCy,Paris,52\n"
SHOP = "# Shop\n\n## Fruit\n- pear\n- apple\n\n## Dairy\n- milk\n- apple\n"
LONG = "".join(f"{n},Kiel,1\n" for n in range(2000))
FILES = {
    "p.csv": PEOPLE,
    "shop.md": SHOP,
    "list.txt": "milk\noat milk\ntea\nmilk\n",
    "app.ini": "[web]\nport = 80\n[mail]\nport = 25\ntls = off\n",
    "u.json": '{"version": 2, "users": [{"name": "Ann"}, {"name": "Bob"}]}',
    "prices.csv": 'item,price\n"tea, green",2.20\nbun,1.50\n',
    "a.log": "09:00 OK\n09:05 ERROR disk\n09:09 ERROR net\n",
    "b.log": "x\n",
    "tmp/a.txt": "Boiler service\n",
    "tmp/keep.txt": "Piano tuning\n",
}


def contents(workspace):
    paths = (path for path in workspace.rglob("*") if path.is_file())
    return {path.relative_to(workspace).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        ("What is the total age of those in Paris, in p.csv?", "82"),
        ("What is the total age for the city Paris in p.csv?", "82"),
        ("What is the total age for each city in p.csv?", "Paris: 82, Rome: 41"),
        ("What is the average age in p.csv?", "41"),
        ("How many people in p.csv are not in Paris?", "2"),
        ("Who has the highest age in p.csv?", "Cy: 52"),
        ("Who has the lowest age in p.csv? Only the name.", "Ann"),
        ("p.csv 里 Bob 的 city 是什么？", "Rome"),
        ("How many ERROR lines are in a.log?", "2"),
        ("Which file in tmp mentions the piano?", "keep.txt"),
        ("What is the total n for Graz in long.csv?", "7"),
        ("A box holds 12. How many boxes do I need for 50 eggs?", "5"),
        ("一件衣服两百块，打八五折是多少钱？", "170 (200 - 30)"),
        (
            "We leave at 4:50 pm and drive for an hour and a half. When do we arrive?",
            "6:20 pm (18:20)",
        ),
    ],
)
def test_a_plain_question_needs_no_request(run, task, answer):
    model = Small()
    result = run(model, task, FILES | {"long.csv": f"id,town,n\n{LONG}2000,Graz,7\n"})
    assert (result.output, result.changed_files, model.requests) == (answer, [], [])


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        (
            "Set the mail port to 587 in app.ini.",
            {"app.ini": FILES["app.ini"].replace("25", "587")},
        ),
        ("Raise the web port by 2 in app.ini.", {"app.ini": FILES["app.ini"].replace("80", "82")}),
        ("Lower the web port by 2 in app.ini.", {"app.ini": FILES["app.ini"].replace("80", "78")}),
        ("Turn on tls in app.ini.", {"app.ini": FILES["app.ini"].replace("off", "on")}),
        ("Remove Ann from p.csv.", {"p.csv": PEOPLE.replace("Ann,Paris,30\n", "")}),
        ("Remove milk from list.txt.", {"list.txt": "oat milk\ntea\n"}),
        ("Delete line 4 of list.txt.", {"list.txt": "milk\noat milk\ntea\n"}),
        ("Remove the repeats from list.txt.", {"list.txt": "milk\noat milk\ntea\n"}),
        ("Remove apple from the Dairy section of shop.md.", {"shop.md": SHOP[:-8]}),
        (
            "Raise every price in prices.csv by 0.5.",
            {"prices.csv": 'item,price\n"tea, green",2.70\nbun,2.00\n'},
        ),
        (
            "Change the commas in prices.csv to semicolons.",
            {"prices.csv": "item;price\ntea, green;2.20\nbun;1.50\n"},
        ),
        ("Save the ERROR lines of a.log to e.txt.", {"e.txt": FILES["a.log"][9:]}),
        ("Sort list.txt and save it as b.log.", {"b.log": "milk\nmilk\noat milk\ntea\n"}),
        ("新建 诗.txt，内容是：月", {"诗.txt": "月\n"}),
        ("Delete all the .log files but b.log.", {"a.log": None}),
        ("删除 a.log，b.log 还有用。", {"a.log": None}),
        ("Empty the tmp folder, I still want keep.txt.", {"tmp/a.txt": None}),
        ("Delete everything in tmp except keep.txt.", {"tmp/a.txt": None}),
        ("Delete the file in tmp that is about the boiler.", {"tmp/a.txt": None}),
        ("Move b.log into a new folder called old.", {"b.log": None, "old/b.log": "x\n"}),
        (
            "Copy app.ini to old.ini, then set the web port to 81 in the original.",
            {"old.ini": FILES["app.ini"], "app.ini": FILES["app.ini"].replace("80", "81")},
        ),
    ],
)
def test_a_plain_order_changes_that_and_nothing_else(run, workspace, task, changes):
    model = Small()
    assert (run(model, task, FILES).status, model.requests) == ("completed", [])
    assert contents(workspace) == {k: v for k, v in (FILES | changes).items() if v is not None}


@pytest.mark.parametrize(
    "task",
    [
        "Delete all .tmp files.",
        "Delete the files in tmp older than 30 days.",
        "Delete the .log files over 10 MB.",
        "Delete all files in tmp that don't mention a piano.",
        "Delete a.log if it is empty.",
        "Delete the backup of a.log.",
        "Delete the oldest file in tmp.",
        "Delete all files not listed in list.txt.",
        "Remove a.log now that I have merged it into b.log.",
        "Delete a.log and b.log. Actually no, just a.log.",
        "Delete a.log?",
        "Can I delete a.log?",
        "Why did the script remove a.log?",
        "Don't delete a.log.",
        "a.log 可以删除吗？",
        "Rename a.log to b.log.",
        "Create an empty file a.log.",
        "Empty the age column of p.csv.",
        "Remove Bob's city from p.csv.",
        "Remove the Paris rows from p.csv, except Cy.",
        "Keep only the Paris rows of p.csv, in a new file.",
        "Sort the Fruit list in shop.md.",
        "Replace ERROR with FATAL in the first line of a.log.",
    ],
)
def test_nothing_is_lost_where_a_recipe_would_do_more_than_is_asked(run, workspace, task):
    run(Small(), task, FILES)
    assert contents(workspace) == FILES


def test_records_are_put_back_into_their_object(run, workspace):
    run(Small(), "Remove Bob from u.json.", FILES)
    assert json.loads(contents(workspace)["u.json"]) == {"version": 2, "users": [{"name": "Ann"}]}


def test_a_line_beyond_the_first_page_is_found(run, workspace):
    text = "read_timeout = 5\n" + "".join(f"key{n} = 1\n" for n in range(900)) + "timeout = 30\n"
    run(Small(), "Set the timeout to 60 in a.ini.", {"a.ini": text})
    assert contents(workspace)["a.ini"] == text.replace("30\n", "60\n")


def test_a_link_to_a_renamed_file_is_mended(run, workspace):
    task = "Rename a.md to b.md and fix the link in i.md."
    run(Small(), task, {"a.md": "x", "i.md": "See a.md"})
    assert contents(workspace) == {"b.md": "x", "i.md": "See b.md"}


def test_a_later_part_does_not_delete_what_an_earlier_one_changed(run, workspace):
    run(Small(), "Remove Bob from p.csv and delete his file in tmp.", FILES)
    assert contents(workspace).keys() == FILES.keys()


def test_each_part_is_answered(run):
    task = "Remove Bob from p.csv, then tell me how many people there are."
    assert run(Small(), task, FILES).output == "3\nDone. Changed: p.csv"


@pytest.mark.parametrize(
    "saved",
    [
        "金额,名称\n1,苹果很好吃\n2,香蕉也不错\n".encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16")
    ]
    + ["金额;名称\r\n1;a, b\r\n2;c\r\n".encode(), "报表,\n\n金额,名称\n1,a\n2,b\n".encode()],
)
def test_a_table_is_read_however_it_was_saved(run, saved):
    assert run(Small(), "求 表.csv 里金额的总和", {"表.csv": saved}).output == "3"


def test_a_changed_file_keeps_its_encoding_and_line_endings(run, workspace):
    saved = "[邮件]\r\n名字 = 这个名字很重要\r\nport = 25\r\n".encode("gbk")
    run(Small(), "Set the port to 587 in a.ini.", {"a.ini": saved})
    assert (workspace / "a.ini").read_bytes() == saved.replace(b"25", b"587")
