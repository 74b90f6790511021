"""Blanks in a change that takes from one file to another."""

import re

from hermes.loop.small.blanks.data import DataBlanks
from hermes.loop.small.blanks.lines import LineBlanks
from hermes.loop.small.blanks.pairs import PairBlanks, Side, picked
from hermes.loop.small.blanks.rows import RowBlanks
from hermes.loop.small.pages import Page
from hermes.loop.text import has

_MARK = re.compile(r"(?a)\{\{.+?\}\}|\{\w+\}|\[\w[\w ]*\]|<\w[\w ]*>|\b[A-Z][A-Z_]+\b|\?{2,}|_{3,}")
_TO = r"\b(?:to|onto|into|(?:end|bottom) of)(?: the (?:\w+ ){1,2}in)?|到|进"
_FROM = r"\b(?:from|off|out of)|从"


class PairEdits(PairBlanks):
    def _onto(self) -> list[Side]:
        """The one that is added to comes first."""
        return sorted(
            self._sides, key=lambda s: (self._follows(s, _FROM), not self._follows(s, _TO))
        )

    def written_to(self, in_place: Page | None = None) -> str:
        return super().written_to(self._onto()[0].page if self.wish.means("join") else in_place)

    def joined(self) -> list[str]:
        is_new = self.job.missing or self.job.output
        *sides, last = self._sides if is_new else self._onto()
        if any(side.page.holds != last.page.holds for side in sides):
            return []
        names = [side.variable for side in (*sides, last)]
        if not isinstance(last, DataBlanks) and last.condition and self.says("some_lines"):
            names[-1] = names[-1] if is_new else picked(last, last.condition)
        return [(" | " if isinstance(last, DataBlanks) else " + ").join(names)]

    def subtracting(self) -> list[str]:
        turns = [turn for turn in self._turns if self._follows(turn[0], _FROM)] or self._turns
        return [
            f"left = [item for item, key in zip({one.variable}, {keys}) if key not in {gone}]\n"
            f"save({self.written_to(one.page)!r}, left)"
            for one, _, keys, gone, _ in self._best_match(turns)
            if one.page.holds != "data" and one.page.records_key is None
        ]

    def transferring(self) -> list[str]:
        for target, source in [self._onto()] * bool(self._turns):
            if target.condition and not (source.clues() or self.wish.means("first")):
                target, source = source, target
            if isinstance(source, DataBlanks) or source.page.holds != target.page.holds:
                return []
            ways = [(picked(source, t), picked(source, f"not ({t})")) for t in source.test()]
            if self.wish.means("first") or source.says("title"):
                ways = [(f"{source.variable}[:1]", f"{source.variable}[1:]")]
            return [
                f"save({target.page.path!r}, {target.variable} + {taken})\n"
                f"save({source.page.path!r}, {left})"
                for taken, left in ways
            ]
        return []

    def updating(self) -> list[str]:
        """Of two tables, the longer is updated."""
        tables = [side for side in self._onto() if isinstance(side, RowBlanks)]
        if not (tables and self._turns):
            return []
        target = max(tables, key=lambda side: len(side.page.table))
        source = next(side for side in self._sides if side is not target)
        sign = "-=" if self.says("takes_away") else "+=" if self.says("puts_in") else "="
        if isinstance(source, RowBlanks):
            changes = [
                f"for item in {source.variable}:\n"
                f"    linked(item, {target.variable})[{name}] {sign} item[{other}]"
                for name in target.measure()
                for other in source.measure()
            ]
        else:
            row = f"linked({source.variable}, {target.variable})"
            figures = self._figure(source)
            changes = [
                f"{row}[{n}] {sign} {figure}" for n in target.measure() for figure in figures
            ]
        return [f"{c}\nsave({self.written_to(target.page)!r}, {target.variable})" for c in changes]

    def _template(self) -> list[tuple[Side, Side]]:
        def marks(side: Side) -> tuple[int, int]:
            found = _MARK.findall(side.page.text) if side.page.holds == "lines" else []
            return sum(mark in self.job.task for mark in found), len(found)

        return sorted(self._turns, key=lambda turn: marks(turn[0]))[-1:]

    def filling(self) -> list[str]:
        return [
            f"save({self.written_to(form.page)!r}, fill(read({form.page.path!r}), {values}))"
            for form, source in self._template()
            for values in _records(source)
        ]

    def plugging(self) -> list[str]:
        return [
            f"text = replaced(read({form.page.path!r}), {mark!r}, {value})\n"
            f"save({self.written_to(form.page)!r}, text)"
            for form, source in self._template()
            for value in self._plugged(source)
            for mark in dict.fromkeys([*self.quotes, *_MARK.findall(form.page.text)])
            if mark in form.page.text and has(self.job.task, mark)
        ]

    def _plugged(self, source: Side) -> list[str]:
        counts = self.wish.means("count")
        if self.wish.means("sum"):
            return source.total()
        if isinstance(source, DataBlanks):
            return source.count() if counts else source.leaf()
        found = picked(source, source.condition or source.item)
        if counts:
            return [f"len({found})"]
        if isinstance(source, RowBlanks):
            return [f"{found}[0][{column}]" for column in source.column()]
        return [f"value_of({found}[0])"]


def _records(source: Side) -> list[str]:
    """Code for its values by their names."""
    if isinstance(source, RowBlanks):
        rows = [picked(source, test) for test in source.test()]
        return [f"{found}[0]" for found in (rows if source.page.table[2:] else [source.variable])]
    return [f"pairs({source.variable})" if isinstance(source, LineBlanks) else source.variable]
