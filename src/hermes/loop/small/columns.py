"""The columns and values of a table that a task speaks of."""

import re

from hermes.loop.small.entries import are_alike
from hermes.loop.small.pages import Page
from hermes.loop.small.wording import mentions, terms
from hermes.loop.text import has

_FIGURE = re.compile(r"\W{0,2}\d[\d.,]*\W?|n/a|None|")
_MOMENT = re.compile(r"\d{4}-\d\d(-\d\d)?.*|\d\d?:\d\d.*")
_KEY = re.compile(r"(\b|_)id$|号$", re.I)
_COMMON = ("no", "yes", "true", "false", "in", "on")


class Columns:
    """`words` are the task's, without the names of files."""

    def __init__(self, page: Page, words: str) -> None:
        self.page, self.words = page, words
        header, *rows = page.table or [[]]
        self.cells = {name: [row[at] for row in rows] for at, name in enumerate(header)}
        self.texts = {name: [*map(str, cells)] for name, cells in self.cells.items()}
        self.measures = [name for name in header if self._is_measure(name)]
        self.labels = [name for name in header if name not in self.measures]
        self.moments = [name for name in header if self._is_moment(name)]
        self.named = [name for name in header if self._is_meant(name)]
        if any(name in words for name in self.measures if "_" in name):  # it spells them out
            self.named = [name for name in self.named if name in words or "_" not in name]
        self.values = self._values()

    def named_among(self, names: list[str]) -> list[str]:
        return [name for name in names if name in self.named]

    def variety(self, column: str) -> int:
        return len(set(self.texts[column]))

    def _is_measure(self, column: str) -> bool:
        """Numbers, but not those that a row is known by."""
        cells = self.texts[column]
        leads = column == next(iter(self.cells)) and len(self.cells) > 1
        counts_up = len(cells) > 2 and all(map(str.isdigit, cells)) and cells == sorted({*cells})
        is_key = (leads and counts_up) or _KEY.search(column)
        return not is_key and any(cells) and all(map(_FIGURE.fullmatch, cells))

    def _is_moment(self, column: str) -> bool:
        is_year = re.search("(?i)^year(?!s)|年份", column)
        return bool(is_year) or all(map(_MOMENT.fullmatch, self.texts[column]))

    def _is_meant(self, column: str) -> bool:
        wanted, own = terms(self.words), terms(column)
        telling = own - terms(" ".join(self.cells.keys() - {column}))
        if column in self.labels:
            wanted -= terms(self.page.path)  # "tickets" in tickets.csv means rows
        elif any(are_alike(one, other) for one in telling for other in wanted):
            return True
        words, name = self.words.lower(), column.lower()
        is_said = has(f"{words} {words.replace('-', '')}", name, name.replace("_", " "))
        return bool(column) and (is_said or bool(own and own <= wanted))

    def _values(self) -> dict[str, str]:
        """Each with its column, in the task's order. "Iced tea" does not also name "tea"."""
        pairs = {
            (str(cell), name): 0 for name, cells in self.cells.items() for cell in cells if cell
        }
        found, rest = dict[str, str](), self.words
        for cell, name in sorted(pairs, key=lambda p: (-len(p[0]), p[1] not in self.named)):
            if cell not in found and self._is_named(cell, name, rest):
                found[cell] = name
                rest = re.sub(re.escape(cell), " ", rest, count=1, flags=re.I)
        words = self.words.lower()
        return {cell: found[cell] for cell in sorted(found, key=lambda c: words.find(c.lower()))}

    def _is_named(self, cell: str, column: str, words: str) -> bool:
        if not re.search(r"[^\W\d]", cell):
            digits = 4 if column in self.measures else 3  # fewer may be any figure of the task
            if len(cell) < digits or not mentions(words, cell):
                return False
            return column in self.labels or not re.search(
                f"(to|[成到为]) ?{re.escape(cell)}", words
            )
        if len(cell) < 2:
            return cell not in "aAI是否有无" and has(words, cell) and not cell.islower()
        if cell.lower() in _COMMON and column not in self.named:
            return False
        if cell[:-1].lower() not in words.lower():  # spares most cells a search
            return False
        forms = (cell.lower(), re.sub(r"(?<=\w{3})s$", "", cell.lower())) if cell[2:] else (cell,)
        return has(words + " " + re.sub(r"ies\b", "y", words), *forms)
