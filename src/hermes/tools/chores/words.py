"""Changing the words of a text, and putting values into it."""

import csv
import re
from collections.abc import Mapping
from io import StringIO
from typing import Any

from hermes.tools.chores.numbers import spelled

_PLACEHOLDER = re.compile(r"\{\{ *(.+?) *\}\}|\$?\{(.+?)\}|\[(.+?)\]|<(.+?)>|\$(\w+)|\b([A-Z_]+)\b")


def matches(text: str, phrase: str) -> list[str]:
    """As a whole word, in any case."""
    return _whole(phrase, re.I, "").findall(text)


def replaced(text: str, old: str, new: object, count: int = 0) -> str:
    """Whole words, if it has any. Small letters match a capital too, which is kept."""

    def cased(found: re.Match[str]) -> str:
        word = spelled(new)
        return word[:1].upper() + word[1:] if found[0] != old else word

    forms = dict.fromkeys([old, old.capitalize() if old.islower() and old.isalpha() else old])
    pattern = "|".join(_whole(form, 0, "(?:e?s)?").pattern for form in forms)
    if new == "":  # and the space after it, or else the one before
        pattern = f"(?:{pattern}) | ?(?:{pattern})"
    return re.sub(pattern if re.search(pattern, text) else re.escape(old), cased, text, count=count)


def fill(template: str | list[str], values: Mapping[str, Any]) -> str:
    """With a value in place of each {name}, {{name}}, [name], <name>, $name or NAME."""
    given = {name.lower(): spelled(value) for name, value in values.items()}

    def value(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        if name.lower() not in given and found[0].endswith("}") and name.isidentifier():
            raise KeyError(name)
        return given.get(name.lower(), found[0])

    return _PLACEHOLDER.sub(value, template if isinstance(template, str) else "\n".join(template))


def captioned(*parts: Any) -> Any:
    """Text and a value, in one line. Several values stay as they are."""
    *texts, value = parts
    if isinstance(value, list | dict) and len(value) != 1:
        return value
    return "".join(map(spelled, [*texts, value[0] if isinstance(value, list) else value]))


def redelimited(text: str, old: str, new: str) -> str:
    rows, written = csv.reader(StringIO(text), delimiter=old), StringIO()
    csv.writer(written, delimiter=new, lineterminator="\n").writerows(rows)
    return written.getvalue()


def _whole(phrase: str, flags: int, ending: str) -> re.Pattern[str]:
    start = r"(?<![A-Za-z\d_])" * (phrase[:1].isalnum() and phrase[:1].isascii())
    end = rf"(?={ending}(?![A-Za-z\d_]))" * (phrase[-1:].isalnum() and phrase[-1:].isascii())
    return re.compile(start + re.escape(phrase) + end, flags)
