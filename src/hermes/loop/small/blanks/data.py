"""Blanks in a program on a JSON object."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from hermes.loop.small.blanks.base import MOST_WAYS, TEXT, PageBlanks, literal
from hermes.loop.small.entries import nearest
from hermes.loop.small.numerals import figures
from hermes.loop.text import has

MOST_DEPTH = 5
_VALUE = re.compile(r"\b(true|false|\d+)\W*$")


class DataBlanks(PageBlanks):
    condition = ""

    def _paths(self, fits: Callable[[Any], object], words: str = "") -> dict[str, Any]:
        """Of the values that fit, those with most of the task's words along their paths."""
        if self.page.data is None:  # it is not all in view
            return {}
        steps = _walk(self.page.data, self.variable or "data", "")
        found = [step for step in steps if fits(step[2])]
        places = nearest(words or self.words, [along for _, along, _ in found], range(len(found)))
        return {found[at][0]: found[at][2] for at in places[:MOST_WAYS]}

    def clues(self) -> list[str]:
        paths = self.leaf()
        return paths if len(paths) <= 2 else []

    def leaf(self) -> list[str]:
        rest = re.sub(r"(?i)\b(which|what) \w+", "", self.words)  # "which version of X": data[X]
        found, others = ([*self._paths(_is_leaf, words)] for words in (self.words, rest))
        return [*found, *others] if len(others) == 1 else found

    def listed(self) -> list[str]:
        found = self._paths(lambda _: True).items()
        return [f"list({path})" if isinstance(value, dict) else path for path, value in found]

    def count(self) -> list[str]:
        """Or a number that it states."""
        found = self._paths(lambda value: isinstance(value, list | dict) or _is_number(value))
        return [path if _is_number(value) else f"len({path})" for path, value in found.items()]

    def winner(self) -> list[str]:
        return self.told("key", "values[key]")

    def table(self) -> list[str]:
        return list(self._paths(lambda v: isinstance(v, dict) and all(map(_is_number, v.values()))))

    def figures(self) -> list[str]:
        lists = self._paths(lambda value: isinstance(value, list) and all(map(_is_number, value)))
        return [*(f"{path}.values()" for path in self.table()), *lists]

    def total(self) -> list[str]:
        return [f"sum({figures})" for figures in self.figures()]

    def assignment(self) -> list[str]:
        """Where two values change, each clause is read on its own."""
        clauses = [
            c for c in self.by_clause() if self.wish.means("twice") or _VALUE.search(c.words)
        ]
        found = [clause._assignments(clause.words, clause.new_value) for clause in clauses]
        if (
            len(lines := {ways[0].partition(" = ")[0]: ways[0] for ways in found if len(ways) == 1})
            > 1
        ):
            return ["\n".join(lines.values())]
        return [] if self.wish.means("twice") else self._assignments(self.words, self.new_value)

    def _assignments(self, words: str, value: str) -> list[str]:
        rest = words.replace(value, " ") if value else words
        leaves = self._paths(lambda leaf: not isinstance(leaf, dict | list), rest)
        if not self.wish.means("set"):
            paths = [path for path, old in leaves.items() if _is_number(old)]
            return [f"{path} = cents({path} {c})" for path in paths for c in self.operation()]
        amounts = figures(value) or figures(self.digits)
        ways: list[str] = []
        for path, old in leaves.items():
            if isinstance(old, bool):
                ways += [f"{path} = {not old}"] * (not amounts or len(leaves) == 1)
            elif _is_number(old):
                ways += (f"{path} = {amount}" for amount in amounts if float(amount) != old)
            elif len(leaves) == 1 or not value.isdigit():
                ways.append(f"{path} = {literal(value or TEXT)}")
        return ways

    def addition(self) -> list[str]:
        ways, quotes = list[str](), self.quotes
        for path, held in self._paths(lambda value: isinstance(value, list | dict)).items():
            if isinstance(held, list):
                is_text = not held or isinstance(held[0], str)
                items = [literal((quotes or [TEXT])[-1])] if is_text else figures(self.digits)
                ways += (f"{path}.append({item})" for item in items)
            else:
                values = [*figures(self.digits), literal(TEXT)]
                values += [word.title() for word in ("true", "false") if has(self.words, word)]
                ways += (f"{path}[{literal(TEXT)}] = {value}" for value in values)
        return ways

    def removal(self) -> list[str]:
        root = self.variable or "data"
        items = [
            f"{path}.remove({item!r})"
            for path, _, held in _walk(self.page.data, root, "")
            if isinstance(held, list)
            for item in held
            if isinstance(item, str) and has(self.words, item.lower())
        ]
        paths = [path for path in self._paths(lambda _: True) if path != root]
        outermost = [path for path in paths if not any(path.startswith(f"{p}[") for p in paths)]
        is_clear = len(outermost) == 1 and not self.says("first", "last")  # of a list's items
        return items or [f"del {path}" for path in outermost if is_clear]


def _is_leaf(value: Any) -> bool:
    return not isinstance(value, dict)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _walk(
    value: Any, path: str, along: str, depth: int = MOST_DEPTH
) -> Iterator[tuple[str, str, Any]]:
    """Each value, with its code and the words on the way. A record is known by its texts."""
    yield path, along, value
    if isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _walk(inner, f"{path}[{key!r}]", f"{along} {key}".strip(), depth - 1)
    elif isinstance(value, list) and depth:
        for at, record in enumerate(value):
            if isinstance(record, dict):
                texts = " ".join(v for v in record.values() if isinstance(v, str))
                yield from _walk(record, f"{path}[{at}]", f"{along} {texts}".strip(), depth - 1)
