"""calc: arithmetic in decimals. The expression is parsed, never run, and its precision is fixed."""

import ast
import decimal
import math
import operator
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from hermes.errors import ToolError
from hermes.tools.tool import tool

MOST_CHARACTERS = 10_000
DIGITS = 60
_SPELLINGS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "π": "pi", "\n": " "})
_CONSTANTS = {"pi": Decimal(str(math.pi)), "e": Decimal(str(math.e))}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: lambda a, b: a // b - (a % b * b < 0),  # Decimal's own rounds towards zero
    ast.Mod: lambda a, b: a % b + b * (a % b * b < 0),
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_OF_ONE: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "pow": operator.pow,
    "round": lambda x, places=0: x.quantize(Decimal(1).scaleb(-places), decimal.ROUND_HALF_UP),
    "floor": lambda x: x.to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda x: x.to_integral_value(decimal.ROUND_CEILING),
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log": lambda x, base=None: x.ln() if base is None else x.ln() / base.ln(),
    "log10": Decimal.log10,
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
}
_OF_MANY = "sum", "min", "max", "mean", "median", "stdev"


@tool(read_only=True)
def calc(expression: str) -> str:
    """Work out one expression in decimals, as in `round(1200 * 1.05 ** 3, 2)`: + - * / // % **, pi,
    e, abs, round, floor, ceil, sqrt, exp, ln, log10, sin, cos, tan, sum, min, max, mean, median,
    stdev. No thousands separators or units. For data in a file use query_db.
    """
    if len(expression) > MOST_CHARACTERS:
        raise ToolError(f"The limit is {MOST_CHARACTERS} characters. Use run_python.", "too_large")
    text = expression.replace("²", "**2").replace("³", "**3").replace("math.", "")
    text = unicodedata.normalize("NFKC", text).translate(_SPELLINGS).strip().rstrip("=")
    try:
        with decimal.localcontext(prec=DIGITS, Emax=9999, Emin=-9999):
            return _shown(_value(ast.parse(text, mode="eval").body, text.encode()))
    except ZeroDivisionError:
        problem = "It divides by zero"
    except (decimal.Overflow, OverflowError):
        problem = "The result is too large"
    except (ArithmeticError, ValueError):
        problem = "The result is undefined"
    except (RecursionError, MemoryError):
        problem = "It is nested too deeply; write a long sum as sum(1, 2, 3)"
    except (SyntaxError, TypeError):
        problem = "Write numbers, operators and the listed functions only, as in 1234.5 * 15 / 100"
    raise ToolError(f"Cannot work that out. {problem}.", "invalid_arguments")


def _value(node: ast.expr, source: bytes) -> Decimal:
    match node:
        case ast.Constant(int() as whole):
            return Decimal(whole)
        case ast.Constant(float()):  # as it was written, not as the nearest float
            return Decimal(source[node.col_offset : node.end_col_offset].decode())
        case ast.Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            result = _OPERATORS[type(op)](_value(operand, source))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            result = _OPERATORS[type(op)](_value(left, source), _value(right, source))
        case ast.Call(ast.Name(name), arguments, []) if name in _OF_ONE:
            result = _OF_ONE[name](*(_value(argument, source) for argument in arguments))
        case ast.Call(ast.Name(name), [ast.List(items)] | items, []) if name in _OF_MANY:
            import builtins
            import statistics

            function = getattr(builtins, name, None) or getattr(statistics, name)
            result = function([_value(item, source) for item in items])
        case _:
            raise SyntaxError
    if not (value := Decimal(str(result))).is_finite():
        raise ArithmeticError
    return value


def _shown(value: Decimal) -> str:
    """Whole digits in full; a fraction to 15 significant digits, and at least to hundredths."""
    whole = value.adjusted() + 1
    rounded = decimal.Context(prec=max(15, whole + 2) if whole <= DIGITS else 15).normalize(value)
    return f"{rounded + 0:f}" if -10 < whole <= DIGITS else f"{rounded:e}"
