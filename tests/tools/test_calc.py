from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes.errors import ToolError
from hermes.tools.builtin.calc import calc


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("0.1 + 0.2 - 0.3", "0"),
        ("round(2.675, 2)", "2.68"),
        ("round(1250, -2)", "1300"),
        ("2 * 3 ^ 2", "18"),
        ("（１＋２）×3÷2 =", "4.5"),
        ("1 / 3", "0.333333333333333"),
        ("2 ** 100", str(2**100)),
        ("10 ** 70 / 3", "3.33333333333333e+69"),
        ("mean([1, 2, 6]) + max(1, 2) + log(8, 2) + sqrt(3²)", "11"),
        ("sin(pi / 2)", "1"),
    ],
)
def test_results(expression, result):
    assert calc(expression) == result


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9 ** 9 ** 9 ** 9", "too large"),
        ("1e999999999", "too large"),
        ("1 / 0", "divides by zero"),
        ("sqrt(-1)", "undefined"),
        ("ln(0)", "undefined"),
        ("1,234 + 1", "Write numbers"),
        ("__import__('os').getpid()", "Write numbers"),
        ("().__class__", "Write numbers"),
        ("'a' * 10 ** 9", "Write numbers"),
        ("-" * 9000 + "1", "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(expression, cause):
    with pytest.raises(ToolError, match=cause):
        calc(expression)


@given(st.integers(-(10**20), 10**20), st.integers(-99, 99).filter(bool))
def test_whole_numbers_agree_with_python(a, b):
    found = [calc(f"({a}) {sign} ({b})") for sign in ("*", "//", "%")]
    assert found == [str(a * b), str(a // b), str(a % b)]


@given(st.text("0123456789.e+-*/%() ,[]", max_size=20))
def test_any_text_gives_a_number_or_a_refusal(expression):
    with suppress(ToolError):
        float(calc(expression))


def test_pythons_spellings_work_too(call):
    assert call(calc, expression="math.sqrt(16) + pow(2, 3)").text == "12"
