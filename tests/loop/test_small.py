"""The help for small models, with the real loop and tools around a model that follows a script."""

import pytest

from hermes import Agent
from hermes.loop.small import primer
from hermes.loop.values import ModelInfo, Reply


class Small:
    def __init__(self, *replies, small=True):
        self.info = ModelInfo("small", window=8192, small=small)
        self.replies, self.requests = list(replies), []

    async def complete(self, request, listen):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return Reply(reply(request) if callable(reply) else reply)


def program(code):
    return f"```python\n{code}\n```"


def moves(request):
    return request.decoding["grammar"].partition("\n")[0]


def may_answer(request):
    return moves(request).endswith("answer)")


def shown(request):
    return request.messages[-1].text


@pytest.fixture
def run(workspace):
    def run(model, task, files=(), **options):
        for name, content in dict(files).items():
            (workspace / name).parent.mkdir(exist_ok=True)
            (workspace / name).write_bytes(content.encode() if type(content) is str else content)
        return Agent(model, workspace=workspace, approvals={"all": True}, **options).run(task)

    return run


def test_a_strong_model_gets_none_of_it(run):
    model = Small("It is 99.", small=False)
    result = run(model, "What is the total in a.csv?", {"a.csv": "n\n1\n"})
    assert (result.output, result.trace) == ("It is 99.", [])
    assert model.requests[0].tools
    assert not model.requests[0].decoding


def test_the_named_files_are_in_view_before_the_first_request(run):
    model = Small("Answer: 李明")
    files = {"文档/名单.txt": "李明", "my notes.md": "hello", "notes.md": "not this"}
    assert run(model, "名单.txt里是谁，和my notes.md比？", files).output == "李明"
    (request,) = model.requests
    assert "文档/名单.txt:\n李明" in shown(request)
    assert "hello" in shown(request)
    assert "not this" not in shown(request)


def test_its_looks_obey_the_rules_of_the_user(workspace):
    (workspace / "a.txt").write_text("private")
    model = Small("Answer: No idea.")
    Agent(model, workspace=workspace, approvals={"deny": ["read_file"]}).run("What is in a.txt?")
    assert "private" not in repr(model.requests)


def test_a_table_is_computed_over_and_the_output_is_the_answer(run):
    model = Small(lambda request: f"{request.opening}print(sum(row['n'] for row in rows))\n```")
    table = "n\n" + "".join(f"{n}\n" for n in range(10))
    assert run(model, "Sum up a.csv.", {"a.csv": table}).output == "45"
    (request,) = model.requests
    assert "2\n..." in shown(request)
    assert not may_answer(request)


@pytest.mark.parametrize(
    ("task", "options"), [("Summarise a.csv.", {}), ("Sum up a.csv.", {"instructions": "Be kind."})]
)
def test_the_model_words_the_answer_where_a_bare_value_will_not_do(run, task, options):
    model = Small(program("print(45)"), "Answer: It is 45.")
    assert run(model, task, {"a.csv": "n\n45\n"}, **options).output == "It is 45."
    assert shown(model.requests[1]) == f"Output:\n45\n\nTask: {task}"


def test_requests_start_with_the_standard_examples(run):
    model = Small(program("print('a')"), program("print('b')"), "Answer: Done.")
    run(model, "Look at a.txt.", {"a.txt": "x"}, instructions="Be polite.")
    start = primer.standard()
    assert model.requests[0].system == start.system
    assert shown(model.requests[0]).startswith("Be polite.")
    assert all(r.messages[: len(start.messages)] == start.messages for r in model.requests)


def test_a_guessed_number_is_refused_each_time(run):
    model = Small("Answer: There are 17.")
    result = run(model, "Who is in a.txt?", {"a.txt": "Ann"})
    assert result.status == "failed"
    assert "17 is a guess" in result.reason
    assert not may_answer(model.requests[1])


def test_a_failed_try_is_hidden_and_the_next_is_sampled(run):
    model = Small(program("2 * 3 * mistaken"), program("result = 2 * 3"))
    assert run(model, "What is 2 times 3?").output == "6"
    first, retry = model.requests
    assert len(retry.messages) == len(first.messages)
    assert "NameError" in shown(retry)
    assert not may_answer(retry)
    assert [r.decoding["temperature"] > 0 for r in (first, retry)] == [False, True]


def test_finding_nothing_needs_a_second_opinion(run):
    model = Small(program("print(0)"), program("print(1 - 1)"))
    assert run(model, "Count the cats in a.txt.", {"a.txt": "dog"}).output == "0"
    assert len(model.requests) == 2


def test_an_order_to_change_a_file_is_not_done_until_one_has_changed(run):
    model = Small(program("print('X')"), program("save('a.txt', 'X')"))
    result = run(model, "Change a.txt to capitals.", {"a.txt": "x"})
    assert (result.output, result.changed_files) == ("Done. Changed: a.txt", ["a.txt"])
    assert [may_answer(request) for request in model.requests] == [False, False]


def test_a_model_that_gets_nowhere_ends_as_failed(run):
    model = Small(*(program(f"raise ValueError({n})") for n in range(9)))
    result = run(model, "Count the cats in a.txt.", {"a.txt": "dog"})
    assert (result.status, len(model.requests)) == ("failed", 3)


def test_a_question_about_a_missing_file_fails_with_no_guess(run):
    model = Small("Answer: 12")
    result = run(model, "What is the total in gone.csv?", {"other.txt": "x"})
    assert (result.status, model.requests) == ("failed", [])
    assert "no file gone.csv" in result.reason


def test_the_users_own_tools_are_offered_as_json_actions(run):
    def stock(sku: str) -> int:
        """Count the units of one product."""
        return 7

    model = Small('{"action": "stock", "params": {"sku": "A"}}', "Answer: 7")
    assert run(model, "How many of A are there?", tools=[stock]).output == "7"
    assert "stock(sku): Count the units" in shown(model.requests[0])
    assert "stock" in moves(model.requests[0])
    assert "python" not in repr(model.requests[0].messages)


def test_a_conversation_keeps_its_earlier_turns(workspace):
    model = Small("Answer: Hello, Ann.", "Answer: Ann.")
    agent = Agent(model, workspace=workspace)
    agent.run("I am Ann.", session="s")
    agent.run("Who am I?", session="s")
    texts = [message.text for message in model.requests[1].messages[-3:]]
    assert texts == ["Task: I am Ann.", "Answer: Hello, Ann.", "Task: Who am I?"]


@pytest.mark.parametrize(
    "saved",
    [
        "金额,名称\n1,苹果很好吃\n2,香蕉也不错\n".encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16")
    ]
    + ["金额;名称\r\n1;a, b\r\n2;c\r\n".encode(), "报表,\n\n金额,名称\n1,a\n2,b\n".encode()],
)
def test_the_opening_lines_read_a_table_however_it_was_saved(run, saved):
    model = Small(lambda request: f"{request.opening}print(sum(r['金额'] for r in rows))\n```")
    result = run(model, "求 表.csv 里金额的总和", {"表.csv": saved})
    assert "表.csv:\n金额,名称\n1," in shown(model.requests[0])
    assert "# Useful: row['金额']" in model.requests[0].opening
    assert (result.status, result.trace[-1].observation) == ("completed", "3")


def test_a_forgotten_import_is_added(run):
    model = Small(program("print(math.isqrt(49))"), "Answer: 7")
    assert run(model, "Calculate the root of 49.").output == "7"


def test_a_program_that_breaks_off_in_the_users_file_ends_the_run(run):
    model = Small(program("open('a.txt', 'w').write(oops)"), "Answer: Done.")
    result = run(model, "Change a.txt to capitals.", {"a.txt": "x"})
    assert (result.status, len(model.requests)) == ("failed", 1)
    assert "hermes undo" in result.reason


def test_it_is_not_pressed_to_change_something_when_the_named_file_is_missing(run):
    model = Small(program("import os; os.remove('b.txt')"))
    assert run(model, "Delete a.txt.", {"b.txt": "x"}).status == "failed"
    assert not model.requests


def test_given_text_is_written_to_the_path_that_the_user_named(run):
    model = Small('{"action": "write_file", "params": {"path": "诗.txt", "content": "月"}}', "好")
    assert run(model, "新建诗.txt，内容是：月").changed_files == ["诗.txt"]
    assert "\\x22诗.txt\\x22" in moves(model.requests[0])


def test_code_that_is_asked_for_is_given_and_not_run(run):
    model = Small(f"Answer: {program('total = lambda xs: sum(xs, 0)')}")
    assert "lambda" in run(model, "Write a function for the total of a list.").output
    assert "|" not in moves(model.requests[0])


def test_after_a_failed_check_it_must_act_before_it_answers_again(workspace):
    model = Small("Answer: Done.", program("open('ok', 'w')"), "Answer: Done.")
    agent = Agent(model, workspace=workspace, approvals={"all": True})
    assert agent.run("Get ready.", check=lambda: (workspace / "ok").exists()).verified
    assert [may_answer(request) for request in model.requests] == [True, False, True]


def test_an_answer_in_the_wrong_form_is_decoded_under_the_schema(workspace):
    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    model = Small("Answer: Rome", '{"city": "Rome"}')
    result = Agent(model, workspace=workspace).run("Name a city.", output_type=schema)
    assert result.output == {"city": "Rome"}
    assert [request.schema for request in model.requests] == [None, schema]


def rewriting(old, new):
    def reply(request):
        passage = shown(request).partition(":\n")[2].rpartition("\n\nTask")[0]
        return f"{request.opening}{passage.replace(old, new)}\n```"

    return reply


def test_a_small_change_is_made_by_writing_the_passage_again(run, workspace):
    others = "".join(f"[part{n}]\r\nname = 名字很重要{n}\r\n\r\n" for n in range(12))
    saved = f"{others}[mail]\r\nport = 25\r\n\r\n{others}".encode("gbk")
    model = Small(rewriting("25", "587"))
    result = run(model, "Set the mail port to 587 in a.ini.", {"a.ini": saved})
    assert result.status == "completed"
    assert (workspace / "a.ini").read_bytes() == saved.replace(b"= 25", b"= 587")
    assert shown(model.requests[0]).count("\n") < 12


@pytest.mark.parametrize(("old", "new"), [("x", "x"), ("1\nb = 2", "7"), ("1", "8")])
def test_a_passage_that_is_unchanged_cut_short_or_wrong_is_not_written(run, workspace, old, new):
    model = Small(rewriting(old, new), program("save('a.ini', read('a.ini').replace('1', '7'))"))
    run(model, "Set a to 7 in a.ini.", {"a.ini": "a = 1\nb = 2\n"})
    assert (workspace / "a.ini").read_text() == "a = 7\nb = 2\n"
    assert model.requests[1].opening.startswith("```python\ntext = read('a.ini')")


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ("How many lines has a.txt?", "open('a.txt', 'w')"),
        ("How many lines has a.txt?", "open('new.txt', 'w')"),
        ("From a.txt, list only the short ones.", "delete('a.txt')"),
        ("Copy a.txt to c.txt.", "os.replace('a.txt', 'c.txt')"),
        ("Copy a.txt to c.txt.", "shutil.copy('a.txt', 'b.txt')"),
        ("Delete a.txt.", "delete('b.txt')"),
        ("Replace one with 1 in a.txt.", "save('a.txt', '1')"),
    ],
)
def test_a_program_is_stopped_before_it_does_what_the_task_does_not_ask(run, task, code):
    result = run(Small(program(code)), task, {"a.txt": "one\ntwo\nthree\n", "b.txt": "mine"})
    assert (result.status, result.changed_files) == ("failed", [])
    assert any("OffTask" in step.observation for step in result.trace)


def test_a_task_in_two_parts_is_done_one_part_at_a_time(run):
    model = Small(
        lambda request: f"{request.opening}save('a.txt', [*lines, 'Bo'])\n```",
        lambda request: f"{request.opening}print(len(lines))\n```",
    )
    result = run(model, "Add Bo to a.txt, then tell me how many there are.", {"a.txt": "Al\n"})
    assert result.output == "2\nDone. Changed: a.txt"
    assert shown(model.requests[0]).endswith("Task: Add Bo to a.txt.")
    assert "a.txt:\nAl\nBo" in shown(model.requests[1])


@pytest.mark.parametrize(
    ("task", "pattern"),
    [
        ("Move the .md files into old.", "*.md"),
        ("How many TXT files are in docs?", "docs/*.txt"),
        ("Delete all .tmp files.", "**/*.tmp"),
        ("删除 docs 里所有的 .txt 文件", "docs/*.txt"),
        ("Count the words in a.md.", None),
    ],
)
def test_files_that_are_meant_by_folder_or_ending_are_listed_for_it(run, task, pattern):
    model = Small(program("pass"))
    run(model, task, dict.fromkeys(["a.md", "docs/b.txt", "docs/c.tmp", "old/d.md"], "x"))
    assert (f"names = files({pattern!r})" in model.requests[0].opening) is bool(pattern)
    assert ("files(" in model.requests[0].opening) is bool(pattern)


def test_a_lookup_is_shown_only_the_entry_that_it_names(run):
    model = Small("Answer: 小李")
    run(model, "rota.txt 里周二是谁？", {"rota.txt": "周一：小王\n周二：小李\n"})
    assert shown(model.requests[0]).startswith("rota.txt:\n周二：小李\n\n")
    assert "|" not in moves(model.requests[0])


def test_a_question_that_needs_no_tool_is_offered_none_and_may_not_be_echoed(run):
    model = Small("Answer: Who wrote Emma?", "Answer: Austen, in 1815.")
    assert run(model, "Who wrote Emma?").output == "Austen, in 1815."
    assert "|" not in moves(model.requests[0])


def test_a_file_to_start_from_that_is_missing_fails_the_run_at_once(run):
    model = Small(program("save('b.txt', 'made up')"))
    result = run(model, "Make a copy of gone.txt named b.txt.", {"other.txt": "x"})
    assert (result.status, model.requests) == ("failed", [])


def test_the_nearest_worked_example_comes_just_before_the_task(run):
    model = Small(program("print(2)"))
    run(model, "What is the mean weight in a.csv?", {"a.csv": "cat,weight\nTom,2\n"})
    assert "mean(row['km']" in model.requests[0].messages[-2].text
    assert 'comment "print(mean(row[" ' in model.requests[0].decoding["grammar"]


@pytest.mark.parametrize(
    ("task", "code", "doubt"),
    [
        ("How many trips in a.csv went to Rome?", "print('Linz')", "Linz is no part"),
        ("How many trips in a.csv went to Rome?", "print(2)", "leaves out Rome"),
        ("What is 12 times 7, plus 30?", "print(12 * 7)", "leaves out 30"),
        ("Delete the draft files in d.", "delete(names)", "takes all the files"),
    ],
)
def test_a_program_that_has_lost_sight_of_the_task_is_not_run(run, task, code, doubt):
    files = {"a.csv": "to\nRome\nOslo\n", "d/draft1.md": "", "d/draft2.md": "", "d/final.md": ""}
    model = Small(program(code))
    result = run(model, task, files)
    assert doubt in shown(model.requests[1])
    assert not result.changed_files


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ("In d, keep final.md and delete the rest.", "delete('d/*')"),
        ("Clear out d. The .md files have to stay.", "delete('d/final.md')"),
        ("Move d/old.txt up a level.", "move('d/old.txt', os.environ.get('TMPDIR', '/tmp'))"),
        ("Create a .nvmrc that pins 20.", "save('d/final.md', '20')"),
        ("Put a copy of d/old.txt in a folder called e.", "move('d/old.txt', 'e/')"),
    ],
)
def test_what_is_to_stay_cannot_be_lost(run, task, code):
    result = run(Small(program(code)), task, {"d/old.txt": "x", "d/final.md": "y"})
    assert (result.status, result.changed_files) == ("failed", [])


@pytest.mark.parametrize(
    "task",
    [
        "Delete all .tmp files.",
        "Delete all files in cache.",
        "Delete all .bak files in logs.",
        "Remove all TODO comments.",
        "Delete all the drafts in logs.",
        "Delete the files in logs older than 30 days.",
        "Delete all files in logs that don't mention storm.",
        "Delete a.txt if it is empty.",
        "Delete the backup of a.txt.",
        "Delete n.txt.",
    ],
)
def test_a_deletion_that_is_in_doubt_is_not_tried(run, task):
    model = Small(program("delete(files())"))
    files = dict.fromkeys(["a.txt", "logs/a.log", "logs/n.txt", "old/n.txt"], "storm")
    result = run(model, task, files)
    assert (result.status, model.requests) == ("failed", [])


@pytest.mark.parametrize(
    "task",
    [
        "删除 d/keep.txt 的最后一行",
        "Remove the header of d/keep.txt.",
        "Create b.txt saying hi. Do not delete d/keep.txt.",
        "不要把 d/keep.txt 删掉，新建 b.txt",
        "Delete all files in d excluding keep.txt.",
        "Delete the files in d, but don't touch keep.txt.",
        "删除 d 里的所有文件，keep.txt 除外",
        "Delete d/a.txt, not d/keep.txt.",
        "Should I back up and delete d/keep.txt?",
        "d/keep.txt 可以删除吗？",
    ],
)
def test_a_file_that_is_only_mentioned_cannot_be_deleted(run, workspace, task):
    run(Small(program("delete('d/keep.txt')")), task, {"d/a.txt": "x", "d/keep.txt": "y\nz"})
    assert (workspace / "d/keep.txt").exists()


@pytest.mark.parametrize(
    "task", ["Delete everything in d.", "Clear out the d folder.", "Delete the shots in d."]
)
def test_a_plain_order_to_delete_all_is_carried_out(run, task):
    result = run(Small(program("delete('d/*')")), task, {"d/shot 1.png": "x", "d/shot 2.png": "y"})
    assert (result.status, len(result.changed_files)) == ("completed", 2)


def test_a_file_is_found_by_what_it_holds(run, workspace):
    def copies_the_clue(request):
        return f"{request.opening}{request.opening.partition('Useful: ')[2]}```"

    files = {"in/1.txt": "Boiler service", "in/2.txt": "Piano tuning", "done/0.txt": "Roof"}
    run(Small(copies_the_clue), "The piano is paid for. Move its bill from in to done.", files)
    assert sorted(path.name for path in (workspace / "done").iterdir()) == ["0.txt", "2.txt"]


def test_a_name_that_is_slightly_misspelled_is_put_right(run):
    model = Small(program("rename('scan 1.txt', 'my_lease.txt')"))
    result = run(model, "Rename Scan 1.txt to my-lease.txt.", {"d/Scan 1.txt": "x"})
    assert sorted(result.changed_files) == ["d/Scan 1.txt", "d/my-lease.txt"]


def test_a_reference_to_a_renamed_file_is_handed_on_as_a_replacement(run):
    model = Small(program("rename('a.md', 'b.md')"), program("save('i.md', 'See b.md')"))
    task = "Rename a.md to b.md and fix the link in i.md."
    assert run(model, task, {"a.md": "x", "i.md": "See a.md"}).status == "completed"
    assert shown(model.requests[1]).endswith('Task: In i.md, replace "a.md" with "b.md".')
