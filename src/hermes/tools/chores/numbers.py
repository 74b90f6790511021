"""Numbers from a file. A model takes them for numbers or for text, so they are both."""

from datetime import datetime
from typing import Any, NoReturn, Self

from hermes.tables.cells import MISSING, Reading, number

POINTS = {"1,234.5": ".", "1.234,5": ","}


class Number:
    text: str
    point: str

    def with_point(self, point: str) -> str:
        if point == self.point:
            return self.text
        return self.text.replace(point, "").replace(self.point, point)

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return self.text == other if isinstance(other, str) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("text", ""), name)


class _Int(Number, int):
    pass


class _Float(Number, float):
    pass


class _NoNumber(str):
    """Text in a column of numbers. Adding it to one says why it cannot be."""

    doubt: str

    def _refuse(self, *_: object) -> NoReturn:
        raise ValueError(self.doubt)

    def __radd__(self, other: object) -> str:
        return f"{other}{self}" if isinstance(other, str) else self._refuse()


class _Missing(_NoNumber):
    """Twice n/a is n/a."""

    def __mul__(self, other: object) -> Self:
        return self

    __rmul__ = __mul__


class _Doubtful(_NoNumber):
    """In a column that is not all numbers. As text, 12 * 2 would be 1212, and 9 more than 10."""

    __mul__ = __rmul__ = __lt__ = __le__ = __gt__ = __ge__ = _NoNumber._refuse


class _Ambiguous(_Doubtful):
    """Such as 1.234, where the point may stand between thousands."""

    __float__ = _Doubtful._refuse


def is_missing(value: object) -> bool:
    return value is None or isinstance(value, _Missing)


def typed(text: str, name: str, reading: Reading) -> Any:
    """One value of the column `name`."""
    form, doubt, odd = reading
    point = "." if doubt.startswith("may be a number") else POINTS.get(form)
    if (point or doubt) and text.lower() in MISSING:
        missing = _Missing(text)
        missing.doubt = f"In {name}, a value is missing: {text!r}."
        return missing
    if point and (value := number(text, point)) is not None:
        written = _Int(value) if value.is_integer() else _Float(value)
        written.text, written.point = text, point
        return written
    if doubt and "date" not in doubt:
        doubtful = (_Ambiguous if doubt.startswith("can mean") else _Doubtful)(text)
        doubtful.doubt = f"In {name}, {odd} {doubt}."
        return doubtful
    return text


def spelled(value: Any) -> str:
    """Without the noise that arithmetic leaves, such as in 0.30000000000000004 and 12.0."""
    if isinstance(value, datetime) and value.year == 1900:  # a time that was read without a date
        return f"{value.hour % 12 or 12}:{value:%M} {'ap'[value.hour // 12]}m ({value:%H:%M})"
    if isinstance(value, datetime) and value.time() == datetime.min.time():
        return f"{value:%A}, {value.day} {value:%B %Y} ({value:%Y-%m-%d})"
    if type(value) is not float:
        return str(value)
    is_round = abs(value) < 1e11 and f"{value:.14g}" == f"{value:.11g}"
    return f"{value:.11g}" if is_round else str(value).removesuffix(".0")
