"""Blanks in a question about a table."""

import re
from functools import cached_property
from itertools import combinations
from pathlib import PurePosixPath

from hermes.loop.small import conditions
from hermes.loop.small.blanks.base import MOST_WAYS, TEXT, PageBlanks, literal
from hermes.loop.small.columns import Columns
from hermes.loop.small.conditions import Test
from hermes.loop.small.numerals import figures
from hermes.loop.small.wording import are_listed, strangers, terms

_STOCK = re.compile("left|remain|stock|qty|剩|库存")


class RowBlanks(PageBlanks):
    item = "row"

    @cached_property
    def table(self) -> Columns:
        return Columns(self.page, self.words)

    def clues(self) -> list[str]:
        named = (f"row[{name!r}]" for name in self.table.named)
        untested = [code for code in named if code not in self.condition]
        return untested + [self.condition] * bool(self.condition)

    # Which rows

    @cached_property
    def _said(self) -> list[Test]:
        return conditions.tests(self.table)

    @cached_property
    def _tests(self) -> list[Test]:
        """Those that some row passes together. A word may be in a table by chance."""
        found: list[Test] = []
        for test in self._said:
            if test.rows.intersection(*(t.rows for t in found)) or not self.page.whole:
                found.append(test)
        return found

    @cached_property
    def _comparison(self) -> str:
        return "" if self.wish.means("left", "split", "rate") else conditions.comparison(self.table)

    @property
    def _passing(self) -> int:
        rows = frozenset(range(len(self.page.table) - 1))
        return len(rows.intersection(*(test.rows for test in self._tests)))

    @cached_property
    def condition(self) -> str:
        return " and ".join(filter(None, [*(test.code for test in self._tests), self._comparison]))

    @property
    def _is_unmet(self) -> bool:
        """The task sets a limit that no test stands for."""
        limits = (figure for sign, figure, _ in conditions.comparisons(self.digits) if sign != "==")
        is_strict = self.wish.means("count", "sum", "average", "remove", "keep", "transfer")
        return is_strict and any(limits) and not re.search("[<>]", self.condition)

    def test(self) -> list[str]:
        """If the words do not give it, any that a row in view would pass."""
        if self.condition or self.wish.kind == "edit":  # a guess would change the wrong row
            return [self.condition] * bool(self.condition and not self._is_unmet)
        table = self.table
        limits = figures(self.digits) or [f"row[{name!r}]" for name in table.measures]
        unseen = [f"row[{name!r}] == {literal(TEXT)}" for name in table.labels]
        compared = [
            f"row[{name!r}] {sign} {limit}"
            for name in table.measures
            for limit in limits
            for sign in ("<", "<=", ">", ">=", "==")
            if repr(name) not in limit
        ]
        seen = [
            conditions.equal(table, name, [cell]).code
            for name in table.labels
            for cell in [*dict.fromkeys(table.texts[name])][:MOST_WAYS]
        ]
        return [*unseen * (not self.page.whole), *compared, *seen][:MOST_WAYS]

    def _kept(self, tests: list[str]) -> list[str]:
        """As in a spreadsheet, a row does not count if a figure that is needed is missing."""
        table = self.table
        gaps = [name for name in table.measures if {"", "n/a", "None"} & {*table.texts[name]}]
        needed = table.named_among(gaps) if table.measures[1:] else gaps
        only_picks = self.wish.means("count", "list", "lookup", "first", "last")
        known = [
            f"is_known(row[{name!r}])" for name in needed if self._comparison or not only_picks
        ]
        found = (" and ".join(filter(None, [*known, test])) for test in tests)
        return [test and f"rows = [row for row in rows if {test}]" for test in found]

    def complete(self) -> list[str]:
        return self._kept([""])

    def some(self) -> list[str]:
        return self._kept(self.test())

    @property
    def _is_by_group(self) -> bool:
        spans = re.findall(r"(?i)(?:\b(?:each|per|by) |每个|各|按)(\w+)", self.words)
        labels = [name.lower() for name in self.table.labels if repr(name) not in self.condition]
        return any(span.lower().startswith(name) for span in spans for name in labels if name)

    def where(self) -> list[str]:
        if self.wish.label in ("sum", "count", "average") and self._is_by_group:
            return []  # one figure is no answer
        if self._is_unmet:
            return []
        if self.condition:
            return self.some()
        if self.wish.means("list") and self.says("chooses"):
            return [] if self.wish.says("extreme") else self.some()
        is_open = strangers(self.words, self.page.text) and not self.page.whole
        return self._kept(["", *self.test()] if is_open else [""])

    def among(self) -> list[str]:
        """One row is no field to choose from."""
        return self.where() if self._passing > 1 or not self.page.whole else self.complete()

    # Which columns

    def _best(self, names: list[str]) -> list[str]:
        """Those that the task names, but for a column that it only tests."""
        tested = re.sub(r"row\[[^]]*\] not in \(", "", self.condition)
        untested = [name for name in names if f"row[{name!r}]" not in tested] or names
        stems = terms(" ".join(PurePosixPath(name).stem for name in self.job.new_names))
        hinted = [name for name in untested if terms(name) & stems]
        return [*map(repr, self.table.named_among(untested) or hinted or untested)]

    def _in_order(self, names: list[str]) -> list[str]:
        return sorted(names, key=lambda name: self.words.lower().rfind(name.lower()))

    def measure(self) -> list[str]:
        return self._best(self.table.measures)

    def label(self) -> list[str]:
        table = self.table
        labels = table.labels or list(table.cells)
        if self.wish.means("most", "least", "rank"):  # it is not asked what it was ranked by
            labels = [name for name in labels if [repr(name)] != self.ranking()] or labels
        if self.wish.says("who") and not table.named_among(labels):
            names = [name for name in labels if re.search("(?i)name|姓名", name)]
            labels = names or [name for name in labels if name not in table.moments] or labels
        return self._best(labels)

    def column(self) -> list[str]:
        is_named = any(repr(name) not in self.condition for name in self.table.named)
        is_figure = self.wish.says("amount") and not is_named
        return self._best(self.table.measures if is_figure else [*self.table.cells])

    def group(self) -> list[str]:
        table = self.table
        repeating = [name for name in table.labels if table.variety(name) < len(table.cells[name])]
        named = table.named_among(table.labels)
        if named and set(named).isdisjoint(repeating) and self.wish.means("group"):
            return []
        is_one_group = len(table.values) == 1 and not self.says("group", "every")
        if is_one_group and self.wish.means("each") and set(named) <= {*table.values.values()}:
            return []  # "for the town Graz"
        return [repr(named[0])] if len(named) == 1 else self._best(repeating or table.labels)

    def ranking(self) -> list[str]:
        table = self.table
        if self._summed and self.wish.means("most", "least") and not self.variable:
            return ["'total'"]
        moments = table.moments * self.says("by_time")
        return self._best(
            table.named_among(table.measures) or moments or table.measures or table.moments
        )

    def order(self) -> list[str]:
        is_by_time = any(repr(name) in self.ranking()[:1] for name in self.table.moments)
        if is_by_time and self.says("latest", "earliest"):
            return [", reverse=True" * self.says("latest")]
        return super().order()

    @property
    def _summed(self) -> str:
        """Several columns, where it asks for them together."""
        names = self.table.named_among(self.table.measures)
        names = names if names[1:] else self.table.measures * self.says("every_column")
        is_due = names[1:] and self.says("together") and not self._comparison
        return " + ".join(f"row[{name!r}]" for name in names) if is_due else ""

    def _two_measures(self, sign: str) -> list[str]:
        named = self.table.named_among(self.table.measures)
        pairs = combinations(named if len(named) == 2 else self.table.measures, 2)
        return [f"row[{one!r}] {sign} row[{other!r}]" for one, other in pairs]

    def factors(self) -> list[str]:
        return self._two_measures("*")

    def difference(self) -> list[str]:
        return self._two_measures("-")

    # Results

    def pooling(self) -> list[str]:
        """Who has most, over several columns or rows, is a matter of totals."""
        if self._summed:
            return [f"for row in rows:\n    row['total'] = {self._summed}"]
        names, value = self.label(), "".join(self.measure()[:1])
        is_pooled = self.wish.means("who") and self.wish.says("sum") and value
        if not (is_pooled and len(names) == 1 and names == self.group()[:1]):
            return [""]
        return [
            f"totals = Counter()\nfor row in rows:\n    totals[row[{names[0]}]] += row[{value}]\n"
            f"rows = [{{{names[0]}: key, {value}: totals[key]}} for key in totals]"
        ]

    def winner(self) -> list[str]:
        pairs = ((f"best[{a}]", f"best[{b}]") for a in self.label() for b in self.ranking())
        return [way for pair in pairs for way in self.told(*pair)]

    def listed(self) -> list[str]:
        lists = (f"[row[{name}] for row in rows]" for name in self.label())
        return [found if self.job.must_change else f"once_each({found})" for found in lists]

    def looked_up(self) -> list[str]:
        table, columns = self.table, self.column()
        is_held = table.named_among(table.measures) or any(map(_STOCK.search, table.measures))
        if self.says("left") and len(table.measures) == 2 and not is_held:
            return [f"[abs({gap}) for row in rows]" for gap in self.difference()]
        names = self._in_order([name for name in table.named if repr(name) in columns])
        if names[1:] and are_listed(names, self.words):
            return [f"[row[name] for row in rows for name in {names!r}]"]
        is_several = self._passing > 1 and self._tests and not self.says("every")
        summed = self.measure() if is_several else []  # what several rows come to
        lists = {name: f"[row[{name}] for row in rows]" for name in columns}
        return [f"sum({found})" if name in summed else found for name, found in lists.items()]

    def count(self) -> list[str]:
        """Or the total of a column, if that holds what is counted."""
        asked = terms(
            " ".join(re.findall(r"(?i)(?:how many|number of|多少) ?(.{1,14})", self.words))
        )
        is_held = any(terms(name) & asked for name in self.table.measures)
        is_one = self._passing == 1 and self._tests and self.table.measures and self.page.whole
        return self.total() if (is_held or is_one) and not self._comparison else ["len(rows)"]

    def total(self) -> list[str]:
        rows = self.variable or "rows"
        test = f" if {self.condition}" if self.variable and self.condition else ""
        sums = [f"sum(row[{name}] for row in {rows}{test})" for name in self.measure()]
        is_count = self.wish.says("count") and not (self.variable or self.page.is_nested)
        return sums or ["len(rows)"] * is_count

    def totals(self) -> list[str]:
        return self.tallied(self.group()[:1] + (self.measure()[:1] or ["'count'"]))
