"""Numbers from a file. A model takes them for numbers or for text, so they are both."""

from datetime import datetime
from typing import Any

from hermes.tables.cells import MISSING, READERS, reading_of


class _Written:
    text: str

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


class _Int(_Written, int):
    pass


class _Float(_Written, float):
    pass


class _Doubtful(str):
    """Such as 1.234, where the point may stand between thousands."""

    doubt: str

    def __float__(self) -> float:
        raise ValueError(self.doubt)


def typed(name: str, values: list[str], points: bool) -> list[Any]:
    """A column's values, as numbers if all of them are."""
    form, doubt, odd = reading_of(name, set(values), points)

    def one(text: str) -> Any:
        if doubt.startswith("can mean"):
            doubtful = _Doubtful(text)
            doubtful.doubt = f"In {name}, {odd} {doubt}."
            return doubtful
        if text.lower() in MISSING or not isinstance(value := READERS[form](text), float):
            return text
        number = _Int(value) if value.is_integer() else _Float(value)
        number.text = text
        return number

    return list(map(one, values))


def spelled(value: Any) -> str:
    """Without the noise that arithmetic leaves, such as in 0.30000000000000004 and 12.0."""
    if isinstance(value, datetime) and value.year == 1900:  # a time that was read without a date
        return f"{value.hour % 12 or 12}:{value:%M} {'ap'[value.hour // 12]}m ({value:%H:%M})"
    return f"{value:.14g}" if type(value) is float and abs(value) < 1e14 else str(value)
