"""Blanks in a change to a table."""

import re
from functools import cached_property
from itertools import combinations
from pathlib import PurePosixPath

from hermes.loop.small import conditions
from hermes.loop.small.blanks.base import FIGURE, TEXT, literal
from hermes.loop.small.blanks.rows import RowBlanks
from hermes.loop.small.columns import Columns
from hermes.loop.small.conditions import BLANK, Test
from hermes.loop.small.numerals import figures
from hermes.loop.small.wording import closest

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")


class RowEdits(RowBlanks):
    def ending(self) -> tuple[str, str]:
        """Records go back into their place in a JSON object."""
        key, target = self.page.records_key, self.written_to()
        stays = self.wish.kind == "edit" and not self.wish.means("convert", "mapping")
        if key is not None and stays and target.endswith(".json"):
            return f"data[{key!r}] = ", f"\nsave({target!r}, data)"
        return super().ending()

    # Whole rows

    def unwanted(self) -> list[str]:
        """Not for "Bo's age", which is a cell."""
        untested = (name for name in self.table.named if repr(name) not in self.condition)
        cells = (rf"(?i)('s |的 ?){name}|{name} (of|for) " for name in map(re.escape, untested))
        return [] if any(re.search(cell, self.words) for cell in cells) else self.test()

    def row(self) -> list[str]:
        return ["{" + ", ".join(f"{name!r}: {self._gap(name)}" for name in self.table.cells) + "}"]

    def _gap(self, column: str) -> str:
        is_number = all(map(_NUMBER.fullmatch, self.table.texts[column]))
        gap = FIGURE if is_number and figures(self.digits) else TEXT
        return (
            literal(gap) if all(isinstance(c, str) for c in self.table.cells[column][:1]) else gap
        )

    def identity(self) -> list[str]:
        return ["".join(f", key=lambda row: row[{name!r}]" for name in self.table.named[:1])]

    def filled(self) -> list[str]:
        return [f"row[{name!r}] not in {BLANK}" for name in self.table.named] or [
            "any(row.values())"
        ]

    def sorting(self) -> list[str]:
        names = list(self.table.cells)
        at = closest(" ".join(re.findall(r"(?:\bby|按) ?(.{1,20})", self.words)[:1]), names)
        return [*map(repr, self.table.named or names)] if at is None else [repr(names[at])]

    def halves(self) -> list[str]:
        """Each new file gets the rows that its name stands for."""
        saves = []
        for name in self.job.missing:
            words = re.sub(r"[_-]", " ", PurePosixPath(name).stem)
            if not (tests := conditions.tests(Columns(self.page, words))):
                return []
            other = next((n for n in self.table.cells if n != tests[0].column), "")
            item = f"row[{other!r}]" if name.endswith(".txt") else "row"
            saves.append(f"save({name!r}, [{item} for row in rows if {tests[0].code}])")
        return ["\n".join(saves)] * bool(saves[1:])

    # Whole columns

    def columns(self) -> list[str]:
        named = self._in_order(self.table.named)
        return [", ".join(map(repr, named))] * bool(named and not self.says("clears"))

    def pair(self) -> list[str]:
        named, names = self._in_order(self.table.named), list(self.table.cells)
        pairs = combinations(names if len(names) == 2 or len(named) < 2 else named, 2)
        return [f"row[{key!r}]: row[{value!r}]" for key, value in pairs]

    # Cells

    @cached_property
    def _key(self) -> list[Test]:
        """The tests that find the row to change. Another may only name its new value."""
        tests = [test for test in self._said if not self._is_new(test)] or self._said
        best = sorted(tests, key=lambda t: (len(t.rows), -self.table.variety(t.column)))[:1]
        if best and len(best[0].rows) > 1:
            best += (test for test in tests if test != best[0] and test.rows & best[0].rows)
        return best

    def _is_new(self, test: Test) -> bool:
        named = [value.lower() for value, name in self.table.values.items() if name == test.column]
        is_flag = not named and self.table.variety(test.column) == 2
        return is_flag or named == [self.new_value.lower()]

    def key(self) -> list[str]:
        return [" and ".join(test.code for test in self._key)] if self._key else self.test()

    def affected(self) -> list[str]:
        tests = " and ".join(test.code for test in self._said if not self._is_new(test))
        return [f"[row for row in rows if {tests}]" if tests else "rows"]

    def swapped(self) -> list[str]:
        tested = {test.column for test in self._tests}
        return self._best([name for name in self.table.cells if name not in tested])

    def assignment(self) -> list[str]:
        table, keys = self.table, " ".join(test.code for test in self._key)
        measures = table.named_among(table.measures) or table.measures
        if not self.wish.means("set"):
            changes = [change for change in self.operation() if f"'{change[2:]}'" not in keys]
            return [f"row[{n!r}] = cents(row[{n!r}] {c})" for n in measures for c in changes]
        labels = [name for name in table.labels if repr(name) not in keys]
        value = self.new_value or self._known_value(labels)
        if value in table.values:
            return [self._setting(table.values[value], value)]
        amounts = [n for n in figures(self.digits) if not re.search(rf"\b{n}\b", keys)]
        amounts = [value] if _NUMBER.fullmatch(value) else amounts * (not table.named_among(labels))
        if measures and amounts:
            return [f"row[{name!r}] = {amount}" for name in measures for amount in amounts]
        for test in self._said if not value else ():  # such as "it is paid"
            if " == " in test.code and self._key and not test.rows & self._key[0].rows:
                return [test.code.replace("==", "=", 1)]
        blank = [test.column for test in self._said if BLANK in test.code]
        names = blank or table.named_among(labels) or labels or table.labels
        return [self._setting(name, value or TEXT) for name in names]

    def _known_value(self, columns: list[str]) -> str:
        """One that the task names, which other rows have."""
        rows = [at for test in self._key[:1] for at in test.rows]
        held = {texts[at] for texts in self.table.texts.values() for at in rows}
        found = (v for v, name in reversed(self.table.values.items()) if name in columns)
        return next((value for value in found if value not in held), "")

    def _setting(self, column: str, value: str) -> str:
        is_switch = any(isinstance(cell, bool) for cell in self.table.cells[column])
        code = str(value.lower() not in ("false", "no", "off")) if is_switch else literal(value)
        return f"row[{column!r}] = {code}"
