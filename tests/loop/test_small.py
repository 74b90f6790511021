"""The help for small models, with the real loop and tools around a model that follows a script."""

import pytest
from small_model import Small, program

from hermes import Agent
from hermes.loop.small import primer

# No recipe fits these, so the model writes the program.
FREE_QUESTION = "What is the standard deviation of n in a.csv?"
FREE_CHANGE = "Rewrite the dates in a.txt as YYYY-MM-DD."


def moves(request):
    return request.decoding["grammar"].partition("\n")[0]


def may_answer(request):
    return moves(request).endswith("answer)")


def shown(request):
    return request.messages[-1].text


def test_a_strong_model_gets_none_of_it(run):
    model = Small("It is 99.", small=False)
    result = run(model, "What is the total in a.csv?", {"a.csv": "n\n1\n"})
    assert (result.output, result.trace) == ("It is 99.", [])
    assert model.requests[0].tools
    assert not model.requests[0].decoding


def test_the_named_files_are_in_view_before_the_first_request(run):
    model = Small("Answer: 李明")
    files = {"文档/名单.txt": "李明", "my notes.md": "hello", "notes.md": "not this"}
    assert run(model, "总结一下名单.txt和my notes.md讲了什么。", files).output == "李明"
    (request,) = model.requests
    assert "文档/名单.txt:\n李明" in shown(request)
    assert "hello" in shown(request)
    assert "not this" not in shown(request)


def test_its_looks_obey_the_rules_of_the_user(workspace):
    (workspace / "a.txt").write_text("private")
    model = Small("Answer: No idea.")
    Agent(model, workspace=workspace, approvals={"deny": ["read_file"]}).run("What is in a.txt?")
    assert "private" not in repr(model.requests)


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


def test_a_failed_try_is_hidden_and_the_next_is_sampled(run):
    model = Small(program("9 - 3 - mistaken"), program("result = 9 - 3"))
    assert run(model, "I have 9 apples and eat 3. How many are left?").output == "6"
    first, retry = model.requests
    assert len(retry.messages) == len(first.messages)
    assert "NameError" in shown(retry)
    assert not may_answer(retry)
    assert [r.decoding["temperature"] > 0 for r in (first, retry)] == [False, True]


def test_a_model_that_gets_nowhere_ends_as_failed(run):
    model = Small(*(program(f"raise ValueError({n})") for n in range(9)))
    result = run(model, FREE_QUESTION, {"a.csv": "n\n1\n"})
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


def test_a_forgotten_import_is_added(run):
    model = Small(program("print(math.isqrt(49))"), "Answer: 7")
    assert run(model, "Calculate the root of 49.").output == "7"


def test_a_program_that_breaks_off_in_the_users_file_ends_the_run(run):
    model = Small(program("open('a.txt', 'w').write(oops)"), "Answer: Done.")
    result = run(model, FREE_CHANGE, {"a.txt": "x"})
    assert (result.status, len(model.requests)) == ("failed", 1)
    assert "hermes undo" in result.reason


def test_it_is_not_pressed_to_change_something_when_the_named_file_is_missing(run):
    model = Small(program("import os; os.remove('b.txt')"))
    assert run(model, "Delete a.txt.", {"b.txt": "x"}).status == "failed"
    assert not model.requests


def test_code_that_is_asked_for_is_given_and_not_run(run):
    model = Small(f"Answer: {program('total = lambda xs: sum(xs, 0)')}")
    assert "lambda" in run(model, "Write a function for the total of a list.").output
    assert "|" not in moves(model.requests[0])


def test_after_a_failed_check_it_must_act_before_it_answers_again(workspace):
    model = Small("Answer: Done.", program("open('ok', 'w')"), "Answer: Done.")
    agent = Agent(model, workspace=workspace, approvals={"all": True})
    assert agent.run("Hello, are you ready?", check=lambda: (workspace / "ok").exists()).verified
    assert [may_answer(request) for request in model.requests] == [True, False, True]


def test_an_answer_in_the_wrong_form_is_decoded_under_the_schema(workspace):
    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    model = Small("Answer: Rome", '{"city": "Rome"}')
    result = Agent(model, workspace=workspace).run("Name a city.", output_type=schema)
    assert result.output == {"city": "Rome"}
    assert [request.schema for request in model.requests] == [None, schema]


def test_a_lookup_is_shown_only_the_entry_that_it_names(run):
    model = Small("Answer: Li")
    run(model, "Who is on Tuesday in rota.txt?", {"rota.txt": "Monday: Wu\nTuesday: Li\n"})
    assert shown(model.requests[0]).startswith("rota.txt:\nTuesday: Li\n\n")
    assert "|" not in moves(model.requests[0])


def test_a_question_that_needs_no_tool_is_offered_none_and_may_not_be_echoed(run):
    model = Small("Answer: Who wrote Emma?", "Answer: Austen, in 1815.")
    assert run(model, "Who wrote Emma?").output == "Austen, in 1815."
    assert "|" not in moves(model.requests[0])


def test_a_file_to_start_from_that_is_missing_fails_the_run_at_once(run):
    model = Small(program("save('b.txt', 'made up')"))
    result = run(model, "Make a copy of gone.txt named b.txt.", {"other.txt": "x"})
    assert (result.status, model.requests) == ("failed", [])


def test_a_guessed_number_is_refused(run):
    model = Small("Answer: It is 17.")
    result = run(model, "What is the door code in a.txt?", {"a.txt": "Hello\nDoor code: 4512\n"})
    assert result.output == "Door code: 4512"


def test_a_table_is_shown_in_part_and_the_output_is_the_answer(run):
    model = Small(lambda request: f"{request.opening}print(len(rows) / 4)\n```")
    table = "n\n" + "".join(f"{n}\n" for n in range(10))
    assert run(model, FREE_QUESTION, {"a.csv": table}).output == "2.5"
    (request,) = model.requests
    assert "2\n..." in shown(request)
    assert not may_answer(request)


def test_finding_nothing_needs_a_second_opinion(run):
    model = Small(program("print(0)"), program("print(1 - 1)"))
    assert run(model, FREE_QUESTION, {"a.csv": "n\n1\n"}).output == "0"
    assert len(model.requests) == 2


def test_an_order_to_change_a_file_is_not_done_until_one_has_changed(run):
    model = Small(program("print('X')"), program("save('a.txt', 'X')"))
    result = run(model, FREE_CHANGE, {"a.txt": "x"})
    assert (result.output, result.changed_files) == ("Done. Changed: a.txt", ["a.txt"])
    assert [may_answer(request) for request in model.requests] == [False, False]


def test_where_a_recipe_leaves_a_choice_the_model_has_only_that_choice(run):
    model = Small(lambda request: f"{request.opening}print(sum(row['b'] for row in rows))\n```")
    assert run(model, "What is the total in t.csv?", {"t.csv": "a,b\n5,2\n3,4\n"}).output == "6"
    (request,) = model.requests
    assert request.opening == "```python\nrows = load('t.csv')\n"
    assert "sum(row['a'] for row in rows)\" | \"sum(row['b']" in moves(request)
    assert "sum(row['km']" in request.messages[-2].text


def test_text_that_it_supplies_is_made_of_the_words_in_view(run):
    model = Small(lambda request: f'{request.opening}save("a.txt", lines + ["oat milk"])\n```')
    assert run(model, "Add oat milk to a.txt.", {"a.txt": "eggs\n"}).changed_files == ["a.txt"]
    words = model.requests[0].decoding["grammar"].partition("word ::= ")[2].partition("\n")[0]
    assert all(f'"{word}"' in words for word in ("oat", "milk", "eggs"))
    assert "bread" not in words


def test_a_short_file_is_mended_by_writing_it_again(run, workspace):
    texts = ["for n in [1]\n    print(n)", "pass", "for n in [1]:\n    print(n)"]
    model = Small(*(f"{primer.heading('a.py')}{text}\n```" for text in texts))
    run(model, "Fix the syntax error in a.py.", {"a.py": "for n in [1]\r\n    print(n)\r\n"})
    assert (workspace / "a.py").read_bytes() == b"for n in [1]:\r\n    print(n)\r\n"
    assert len(model.requests) == 3


def test_a_script_is_written_by_the_model_and_run_by_hermes(run):
    model = Small(f"{primer.heading('a.sh')}echo $((6 * 7))\n```")
    result = run(model, "Write a script a.sh that prints 6 times 7, then run it.")
    assert (result.output, len(model.requests)) == ("42\nDone. Changed: a.sh", 1)


@pytest.mark.parametrize(
    ("task", "code"),
    [
        (FREE_QUESTION, "open('a.csv', 'w')"),
        (FREE_QUESTION, "open('new.txt', 'w')"),
        (FREE_CHANGE, "delete('a.txt')"),
        (FREE_CHANGE, "shutil.copy('a.txt', 'a.csv')"),
    ],
)
def test_a_program_is_stopped_before_it_does_what_the_task_does_not_ask(run, task, code):
    result = run(Small(program(code)), task, {"a.txt": "one\ntwo\nthree\n", "a.csv": "n\n1\n"})
    assert (result.status, result.changed_files) == ("failed", [])
    assert any("OffTask" in step.observation for step in result.trace)


@pytest.mark.parametrize("code", ["print(90 - 12)", "spent = 7\nprint(90 - 12)"])
def test_a_sum_that_leaves_out_a_figure_is_not_run(run, code):
    model = Small(program(code), program("print(90 - 12 - 7)"))
    assert run(model, "I had 90 and spent 12, and later 7. How much is left?").output == "71"
    assert "leaves out 7" in shown(model.requests[1])


def test_a_name_that_is_slightly_misspelled_is_put_right(run):
    model = Small(program("save('A.txt', 'y')"))
    assert run(model, FREE_CHANGE, {"a.txt": "x"}).changed_files == ["a.txt"]
