from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes.errors import ConfigError
from hermes.evals import judge
from hermes.evals.recording import add_case
from hermes.evals.suite import Case, Expect, Pattern, load_suite
from hermes.runtime.result import Result

EVERYDAY = Path(__file__).parents[2] / "benchmarks/everyday"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Expected `object`"),
        ("cases: []", "no cases"),
        ("cases: [{name: a, task: ' '}]", "task is empty"),
        ("cases: [{name: a, task: x}, {name: a, task: y}]", "2 cases are named a"),
        ("cases: [{name: a, task: x, expect: {contain: [b]}}]", "cases.expect.contains"),
        ("cases: [{name: a, task: x, expect: {matches: '('}}]", "not a regular expression"),
        ("cases: [{name: a, task: x, files: {../b: x}}]", "not inside the workspace"),
        ("cases: [{name: a, task: x, files: {'C:\\b': x}}]", "not inside the workspace"),
        ("cases: [{name: a, task: x, expect: {files: {/etc/b: x}}}]", "not inside the workspace"),
        ("cases: [{name: a, task: x, folder: nowhere}]", "no folder"),
    ],
)
def test_a_bad_suite_is_refused_with_the_cause(tmp_path, text, message):
    (path := tmp_path / "suite.yaml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        load_suite(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_suite_means_the_same_however_it_was_saved(tmp_path, encoding):
    text = "cases:\r\n- name: 总和\r\n  task: 计算销售表里所有金额的总和，并且告诉我结果。\r\n"
    (path := tmp_path / "suite.yaml").write_bytes(text.encode(encoding))
    assert load_suite(path).cases[0].name == "总和"


@pytest.mark.parametrize(
    ("text", "word", "held"),
    [
        ("It is 12.", "12", True),
        ("It is 12.0", "12", True),
        ("总和是12元", "12", True),
        ("$1,234.50", "1234.5", True),
        ("It is 120, or 12.5", "12", False),
        ("It is -12", "12", False),
        ("It is -12", "-12", True),
        ("It is 12", "-12", False),
        ("on MARS.", "Mars", True),
        ("a marsh", "Mars", False),
        ("是李明的", "李明", True),
    ],
)
def test_words_are_whole_and_numbers_go_by_value(text, word, held):
    assert judge.holds(text, word) is held


def test_fields_are_found_by_dotted_key_and_true_is_not_one():
    result = Result(run_id="r", status="completed", output='Here: {"a": [{"b": 1}]}')
    assert not list(judge.in_run(Expect(fields={"a.0.b": 1}), result))
    assert len(list(judge.in_run(Expect(fields={"a.0.b": True, "a.1": 1, "a.x": 1}), result))) == 3
    assert list(judge.in_run(Expect(fields={"a": [{"b": True}]}), result))


def test_files_are_compared_as_text_or_as_json(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"one\r\ntwo\r\n")
    (tmp_path / "b.json").write_text('{\n  "b": 2,\n  "a": 1\n}')
    right = {"a.txt": "one\ntwo", "b.json": '{"a": 1, "b": 2}', "c": None}
    wrong = {"a.txt": Pattern("^two"), "b.json": None, "c": ""}
    assert not list(judge.in_files(Expect(files=right), tmp_path, {}))
    assert len(list(judge.in_files(Expect(files=wrong), tmp_path, {}))) == 3


@given(st.lists(st.text(), min_size=2, max_size=2))
def test_any_text_survives_being_added_to_a_suite(tmp_path_factory, contents):
    path = tmp_path_factory.mktemp("suite") / "suite.yaml"
    cases = [Case(f"c{n}", "Go.", files={"a": text}) for n, text in enumerate(contents)]
    for case in cases:
        add_case(path, case)
    assert list(load_suite(path).cases) == cases


def test_a_third_of_the_everyday_tasks_is_held_back():
    tuning, held = (load_suite(EVERYDAY / f"{name}.yaml").cases for name in ("tuning", "held-back"))
    assert len(tuning) == 2 * len(held) >= 28
    assert {case.task for case in tuning}.isdisjoint(case.task for case in held)
