"""The lines of a list or of settings: which one a task means, and how it would read if changed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hermes.loop.small.wording import FILLERS, HAN
from hermes.loop.text import has

_ENTRY = re.compile(
    r"(?P<bullet>\s*(?:[-*+•] )?(?:\[.\] )?(?:\d+[.)] |\d+、)?)"
    r"(?P<key>.*?(?:(?<!\d):(?!//) *|: +|： *| *= *| [-–] |\t))?(?P<value>.*)",
    re.S,
)
_VALUE = re.compile(
    r"(?P<mail>[\w.+-]+@[\w.-]+\w)|(?P<link>https?://\S*[\w/])|(?P<date>\d{4}-\d\d-\d\d)"
    r"|(?P<time>\d\d?:\d\d(?: ?[ap]m)?|\d\d? ?[ap]m\b)|(?P<colour>#[\da-fA-F]{3,6}\b)"
    r"|(?P<number>(?<![A-Za-z\d])\d+(?:(?:[.,-]| (?=\d{3}))\d+)*)",
    re.A,
)
_SWITCHES = ("true false", "yes no", "on off", "enabled disabled")
_OPPOSITE = {a: b for pair in map(str.split, _SWITCHES) for a, b in (pair, pair[::-1])}


class Entry(NamedTuple):
    bullet: str
    key: str  # with its separator
    value: str

    @classmethod
    def of(cls, line: str) -> "Entry":
        found = _ENTRY.fullmatch(line)
        return cls(*found.groups("")) if found else cls("", "", line)

    @property
    def name(self) -> str:
        return self.key.rstrip(":：=-– \t") or self.value.strip()


def values(text: str) -> list[tuple[str, str]]:
    """Its times, numbers and addresses, each after its kind."""
    return [(found.lastgroup or "", found[0]) for found in _VALUE.finditer(text)]


def is_on(value: str) -> bool:
    return not re.fullmatch(r"\W*(no|n|false|off|none|0|否|无|未.*)?\W*", value, re.I)


def flipped(value: str) -> str:
    """Of a switch, the other position."""
    word = value.strip("\"',; ").partition(" ")[0]
    other = _OPPOSITE.get(word.lower(), "")
    other = other.upper() if word.isupper() else other.capitalize() if word.istitle() else other
    return value.replace(word, other, 1) if other else ""


def nearest(task: str, lines: Sequence[str], among: Iterable[int]) -> list[int]:
    """The places of the lines that have most of the task's words, they or their headings."""
    wanted, found = _words(task), [_words(line) for line in lines]
    spread = Counter(word for words in found for word in words)
    above = _headings(lines)

    def worth(words: set[str]) -> float:
        met = (word for word in words if any(are_alike(word, other) for other in wanted))
        return sum(
            (0.2 if w in FILLERS or w.isdigit() else 1 if w in wanted else 0.9) / spread[w] ** 0.5
            for w in met
        )

    def score(at: int) -> float:
        entry, own = Entry.of(lines[at]), worth(found[at])
        key = _words(entry.name) & found[at]
        is_whole = entry.name and has(task.lower(), entry.name.lower())
        inherited = sum(worth(found[heading]) for heading in above[at])
        unmet = sum(not any(are_alike(word, other) for other in wanted) for word in key)
        weight = own + worth(key) + inherited + bool(is_whole) / 2
        return round(weight - 0.05 * unmet * bool(own), 3)

    scores = {at: score(at) for at in among}
    top = max(scores.values(), default=0)
    return [at for at in scores if scores[at] >= top - 0.01 or top < 0.5]


def _words(text: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    pairs = re.findall(rf"(?=({HAN.pattern}{{2}}))", text)
    lone = re.findall(rf"(?<!{HAN.pattern}){HAN.pattern}(?!{HAN.pattern})", text)
    return {*re.findall(r"[a-z]{2,}|\d+(?:[.:]\d+)*", spaced), *pairs, *lone}


def are_alike(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if not word.isascii():
        return word in other
    is_stem = (
        short[2:].isalpha() and short not in FILLERS and long.startswith(short[:5].rstrip("ey"))
    )
    return word == other or (is_stem and short[:3] == long[:3])


def _headings(lines: Sequence[str]) -> list[list[int]]:
    """For each line, those that it stands under."""
    found, open_ = [], list[tuple[int, int]]()
    for at, line in enumerate(lines):
        depth = -1 if re.match(r"\[.+\]\s*$|#+ \w[^=:]*$", line) else len(line) - len(line.lstrip())
        if line.strip():
            open_ = [(d, n) for d, n in open_ if d < depth]
        found.append([n for _, n in open_])
        open_ += [(depth, at)] * bool(line.strip())
    return found
