"""Blanks in a question about two files. Which has which part is told from what they hold."""

import re
from functools import cached_property
from typing import NamedTuple

from hermes.loop.small.blanks.base import Blanks
from hermes.loop.small.blanks.data import DataBlanks
from hermes.loop.small.blanks.lines import LineBlanks
from hermes.loop.small.blanks.rows import RowBlanks
from hermes.loop.small.entries import Entry, nearest
from hermes.loop.small.pages import variables
from hermes.loop.small.wording import base, numbers
from hermes.loop.text import has

Side = RowBlanks | LineBlanks | DataBlanks
_SIDES: dict[str, type[Side]] = {"rows": RowBlanks, "lines": LineBlanks, "data": DataBlanks}
_NOT_IN = r"(?:\bnot|n't|missing|absent)(?: \w+){0,3} (?:in|from|on)|不在|没在"


class Match(NamedTuple):
    """Two lists that have items in common, as code."""

    one: Side
    other: Side
    items: str
    others: str
    share: float  # of the others that are among the items


class PairBlanks(Blanks):
    @cached_property
    def _sides(self) -> list[Side]:
        pairs = zip(self.job.loaded, variables(self.job.loaded), strict=True)
        return [_SIDES[page.holds](self.job, page, name) for page, name in pairs]

    @property
    def _turns(self) -> list[tuple[Side, Side]]:
        """The two, either way round."""
        sides = self._sides
        return [(sides[0], sides[1]), (sides[1], sides[0])] if len(sides) == 2 else []

    def _follows(self, side: Side, leads: str) -> bool:
        name = re.escape(base(side.page.path))
        return bool(re.search(rf"(?i)(?:{leads}) ?(\S+/)?{name}", self.job.task))

    def clues(self) -> list[str]:
        sides = (s for s in self._sides if s.page.holds != "lines" or "{" not in s.page.text)
        return [clue for side in sides for clue in side.clues() if not self.wish.means("figures")]

    # Figures

    def _totalled(self) -> list[tuple[Side, Side]]:
        """The one that is added up is a table, or has more figures, or else is named last."""
        turns = [turn for turn in reversed(self._turns) if turn[0].total()]
        turns.sort(key=lambda t: (t[0].page.holds != "rows", -len(numbers(t[0].page.text))))
        return turns[:1]

    def total(self) -> list[str]:
        return [total for one, _ in self._totalled() for total in one.total()]

    def amount(self) -> list[str]:
        return [way for _, other in self._totalled() for way in self._figure(other)]

    def totalled(self) -> list[str]:
        turns = self._turns[:1]
        return [f"{a}, {b}" for one, other in turns for a in one.total() for b in other.total()]

    def _figure(self, side: Side) -> list[str]:
        if isinstance(side, DataBlanks):
            return side.leaf()
        if isinstance(side, RowBlanks):
            return [f"len({side.variable})"] if self.wish.means("split") else side.total()
        if not (among := [at for at, line in enumerate(side.lines) if numbers(line)]):
            return [f"len({side.variable})"]
        among = [at for at in among if not numbers(side.lines[at]) <= numbers(self.words)] or among
        lines = (
            side.lines[at] for at in nearest(f"{self.words} {side.page.path}", side.lines, among)
        )
        return [f"last_number({line!r}){' / 100' * ('%' in line)}" for line in lines]

    def bill(self) -> list[str]:
        """The prices are in the file that has all the other's items."""
        for prices, order, *_ in self._best_match(self._turns):
            counts = ["last_number(item) * " * bool(numbers(order.page.text))]
            if isinstance(order, RowBlanks):
                counts = [f"item[{name}] * " for name in order.measure()] or [""]
            each = self._price(prices, "item")
            return [
                f"sum({n}{price} for item in {_items(order)})" for n in counts for price in each
            ]
        notes = [turn for turn in self._turns if isinstance(turn[0], LineBlanks)]
        for note, prices in sorted(notes, key=lambda turn: len(numbers(turn[0].page.text))):
            is_table = isinstance(prices, RowBlanks)
            each = self._price(prices, note.variable) if is_table else self._figure(prices)
            return [f"{count} * {price}" for count in self._figure(note) for price in each]
        return []

    def _price(self, prices: Side, item: str) -> list[str]:
        found = f"linked({item}, {_items(prices)})"
        if isinstance(prices, RowBlanks):
            return [f"{found}[{name}]" for name in prices.measure()]
        return [f"last_number({found})"]

    # Items that both have

    def _best_match(self, turns: list[tuple[Side, Side]]) -> list[Match]:
        found = []
        for one, other in turns:
            pairs = [
                (len({*items} & {*others}), a, b, len({*others}))
                for a, items in _lists(one).items()
                for b, others in _lists(other).items()
            ]
            common, a, b, size = max(pairs, key=lambda pair: pair[0], default=(0, "", "", 0))
            found += [Match(one, other, a, b, common / size)] if common else []
        return sorted(found, key=lambda match: -match.share)[:1]

    def both(self) -> list[str]:
        return [f"{match.items}, {match.others}" for match in self._best_match(self._turns[:1])]

    def sides(self) -> list[str]:
        turns = [turn for turn in self._turns if self._follows(turn[1], _NOT_IN)] or self._turns
        return [f"{match.items}, {match.others}" for match in self._best_match(turns)]

    def _leading(self) -> list[tuple[Side, Side]]:
        """The one in which the task picks something comes first."""

        def rank(side: Side) -> tuple[bool, bool]:
            return not side.condition, isinstance(side, RowBlanks) and bool(side.table.named)

        return sorted(self._turns, key=lambda turn: rank(turn[0]))[:1]

    def found(self) -> list[str]:
        for side, _ in self._leading():
            if isinstance(side, DataBlanks):
                return [f"[{leaf}]" for leaf in side.leaf()]
            if isinstance(side, RowBlanks) and self.wish.says("extreme") and not side.condition:
                best = f"{'min' if self.wish.says('least') else 'max'}({side.variable}"
                return [f"[{best}, key=lambda row: row[{key}])]" for key in side.ranking()]
            return [picked(side, side.condition) if side.condition else side.variable]
        return []

    def linked(self) -> list[str]:
        """What the other file says of an `item` of the first."""
        for one, other in self._leading():
            found = f"linked(item, {_items(other)})"
            if not isinstance(other, RowBlanks):
                return [f"{found}[1]" if isinstance(other, DataBlanks) else f"value_of({found})"]
            texts = other.table.texts
            fresh = [n for n in texts if not any(has(one.page.text, c) for c in texts[n] if c)]
            names = other.table.named_among(fresh) or fresh or texts
            return [f"{found}[{name!r}]" for name in names]
        return []


def picked(side: RowBlanks | LineBlanks, test: str) -> str:
    return f"[{side.item} for {side.item} in {side.variable} if {test}]"


def _items(side: Side) -> str:
    return side.variable + ".items()" * isinstance(side, DataBlanks)


def _lists(side: Side) -> dict[str, list[str]]:
    """Those by which it could be matched: the code for each, and its items."""
    name = side.variable
    if isinstance(side, RowBlanks):
        return {
            f"[row[{key!r}] for row in {name}]": texts for key, texts in side.table.texts.items()
        }
    if isinstance(side, DataBlanks):
        return {f"list({name})": [*map(str, side.page.data or ())]}
    names = [Entry.of(line).name for line in side.lines]
    return {name: side.lines, f"[name_of(line) for line in {name}]": names}
