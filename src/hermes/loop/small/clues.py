"""What a task speaks of in a file, written as code. A model would guess where to look for it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from keyword import iskeyword
from typing import Any

from hermes.loop.small.columns import Columns, comparisons
from hermes.loop.small.pages import Page
from hermes.loop.small.wish import Wish
from hermes.loop.small.wording import QUOTED, most_telling, shared, terms
from hermes.loop.text import has

MOST_CLUES = 5
MOST_FIGURES = 4
_LABELLED = re.compile(r"\W*([^\d:：=]{1,30}?) *[:：=]\D{0,8}?(\d[\d,]*(?:\.\d+)?)(\D{0,30})")
_STATES = (("in", "out"), ("on", "off"), ("up", "down"))  # too common to be sought elsewhere
_PARTICLE = re.compile(r"\b(in|out|on|off|up|down)(?=[?.,]| (?:according|at|in|on)\b)")


class Clues:
    """`words` are the task's, without the names of files."""

    def __init__(self, page: Page, words: str, wish: Wish) -> None:
        self._page, self._words, self._wish = page, words, wish
        self.columns = Columns(page, words, wish.computes)
        self._lines = [line for line in page.text.split("\n") if line.strip()]
        self.phrases = self._phrases() if page.holds == "lines" else []

    def _phrases(self) -> list[str]:
        # What is quoted and is not there, is text to be added.
        words = QUOTED.sub(lambda q: q[0] * has(self._page.text, q[0][1:-1].lower()), self._words)
        words = re.sub(r"\b(like (the|I|we)|the same way) [^,.]*", "", words)
        tokens = {word.lower(): word for line in self._lines for word in line.split()}
        said = _PARTICLE.findall(words)
        states = [
            tokens[w] for pair in _STATES if set(pair) <= tokens.keys() for w in pair if w in said
        ]
        found = shared(words, self._lines[self._page.has_heading :])
        is_list = re.search(r"\b(and|or)\b|[,、和]", words)
        if not (is_list or self._are_together(found)):  # one of them is there by chance
            found = most_telling(found, 1)
        return found + [state for state in states[:1] if not has(found, state)]

    def _are_together(self, phrases: list[str]) -> bool:
        return any(all(has(line, phrase) for phrase in phrases) for line in self._lines)

    def code(self, by_path: bool) -> list[str]:
        if self._page.holds == "lines":
            parts = zip(self.phrases) if self._are_together(self.phrases) else [self.phrases]
            tests = [any_of("line", part) for part in parts if part]
            limits = (
                f"{sign} {figure}"
                for sign, figure, _ in comparisons(self._words)
                if figure.strip("0")
            )
            tests += [f"numbers_in(line)[-1] {limit}" for limit in limits][:1]
            return [" and ".join(tests)] * bool(tests)
        return self._paths() if by_path else self._of_table()[:MOST_CLUES]

    def _of_table(self) -> list[str]:
        columns, wish = self.columns, self._wish
        tests = [*columns.equalities, *filter(None, [columns.comparison])]
        if (
            wish.says("spares")
            and not wish.says("drops")
            and len(columns.values) == len(tests) == 1
        ):
            tests = [tests[0].replace("] == ", "] != ", 1)]
        if wish.sets_value and tests and (assignment := columns.assignment):
            target = f"row[{assignment[0]!r}]"
            return [*(t for t in tests if target not in t), f"{target} = {assignment[1]}"]
        named = [name for name in columns.named if f"row[{name!r}]" not in "".join(tests)]
        if wish.says("seeks_label") and set(named).isdisjoint(columns.labels):
            named = [*(n for n in columns.labels[:1] if repr(n) not in "".join(tests)), *named]
        seeks_figure = wish.says("sums_up") and not wish.says("seeks_label", "by_group")
        # A label that the task only mentions would be taken for a condition.
        is_settled = (seeks_figure and (tests or columns.adds_up)) or (tests and wish.says("drops"))
        clues: list[str] = []
        for name in named:
            if values := columns.two_values(name):
                clues += (f"row[{name!r}] == {value}" for value in values)
            elif name in columns.measures or not is_settled:
                clues.append(f"row[{name!r}]")
        return clues + tests

    @property
    def names_a_list(self) -> bool:
        """In a JSON object."""
        values = {path: value for path, _, value in _walk(self._page.data, "data", set())}
        return any(isinstance(values[path], list) for path in self._paths())

    def _paths(self) -> list[str]:
        """Into a JSON object: those with most of the task's words along them."""
        wanted = terms(self._words)
        scores = {
            path: len(wanted & along) for path, along, _ in _walk(self._page.data, "data", set())
        }
        top = max(scores.values(), default=0)
        best = [path for path, score in scores.items() if score == top > 0]
        outermost = [path for path in best if not any(path.startswith(f"{b}[") for b in best)]
        return outermost if len(outermost) <= 2 else []


def any_of(variable: str, phrases: Sequence[str]) -> str:
    return f"has({variable}, {', '.join(map(repr, phrases))})"


def figures(page: Page, task: str) -> list[str]:
    """The labelled figures of a note that a task speaks of, each as a variable."""
    lines = page.text.split("\n") if page.holds == "lines" and page.is_legible else []
    found = [labelled for line in lines if (labelled := _LABELLED.fullmatch(line))]
    meant = [
        labelled
        for labelled in found
        if terms(labelled[1]) & terms(task) and labelled[2] not in task
    ]
    meant = meant or found[: len(found) == 1]
    names = [re.sub(r"\W+", "_", labelled[1].lower()).strip("_") for labelled in meant]
    if len(set(names)) < len(meant) or len(meant) > MOST_FIGURES:
        return []
    return [
        f"{name} = {Decimal(labelled[2].replace(',', ''))}{'  # percent' * ('%' in labelled[3])}\n"
        for name, labelled in zip(names, meant, strict=True)
        if name.isidentifier() and not iskeyword(name)
    ]


def _walk(
    value: Any, path: str, along: set[str], depth: int = 5
) -> Iterator[tuple[str, set[str], Any]]:
    """A record in a list is known by its texts."""
    yield path, along, value
    if isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _walk(inner, f"{path}[{key!r}]", along | terms(key), depth - 1)
    elif isinstance(value, list) and depth:
        for at, record in enumerate(value):
            if isinstance(record, dict):
                texts = " ".join(v for v in record.values() if isinstance(v, str))
                yield from _walk(record, f"{path}[{at}]", along | terms(texts), depth - 1)
