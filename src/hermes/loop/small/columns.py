"""The columns and values of a table that a task speaks of, and what it says of them."""

import re
from collections.abc import Iterator
from typing import Any

from hermes.loop.small.moments import months
from hermes.loop.small.pages import Page
from hermes.loop.small.wording import in_digits, mentions, shared, terms
from hermes.loop.text import has

_FIGURE = re.compile(r"\W{0,2}\d[\d.,]*\W?|n/a|None|")
_KEY = re.compile(r"(\b|_)id$|号$", re.I)
_YES_OR_NO = re.compile(r"(yes|y|true|是|已.*)|no|n|false|否|未.*", re.I)
_DENIAL = re.compile(
    r"\b(not|yet|still needs?|un\w+ed|inactive)\b|(?<!do)n't|[没未](?![用有])", re.I
)
_COUNTING = re.compile(  # rows, and not what a column of theirs holds
    r"\A(?!.*(total|together|in all|average|[总共均最])).*(how many|count|[少几][个人条次])"
    r"|\b(rows|people|entries|times)\b|\A(?!.*[均最]).*[少几]个?[人条行次单笔]|often|common",
    re.I,
)
_NUMBER = r"[$£€¥]?(\d[\d,]*(?:\.\d+)?)"
_COMPARISONS = {  # the longer phrases first
    ">=": rf"(?:at least|no less than|不[低少]于|至少) ?{_NUMBER}|{_NUMBER}.{{0,3}}以上"
    rf"|{_NUMBER}(?: \S+)? (?:or (?:more|over|above|older|higher)|and (?:over|up))",
    "<=": rf"(?:at most|no more than|不超过) ?{_NUMBER}"
    rf"|{_NUMBER}(?: \S+)? or (?:less|fewer|under|below|lower)",
    "<": r"(?:(?:less|fewer|lower|shorter|smaller|cheaper|younger) than|\bunder|below"
    rf"|[小低少]于|不[到足]) ?(?:{_NUMBER})?",
    ">": rf"(?:(?:more|\w+er) than|\bover|above|超过|[大高多]于) ?(?:{_NUMBER})?",
    "==": r"(?:run|sold) out|out of stock|\bzero|\b(?:is|at|down to) 0\b(?!\.\d)"
    r"|(?<![改设调])[是为] ?0(?![\d.])|卖完|缺货",
}
_NEW_VALUE = re.compile(
    r"(?:\b(?:to|as|is now) |[改调设涨降换记][成为到] ?)(?:the )?[\"“'$£€]?"
    r"((?!x\.txt)[\w@:.+-]*\w(?: (?!in |and |x\.txt)[\w-]+){0,2}?)"
    r"[\"”']?(?= +(?:in|and|for|now) |[.,;!?](?: |$)|[，。]| ?[元块]|$)"
)


def comparisons(words: str) -> Iterator[tuple[str, str, str]]:
    """Each with its sign, its figure if it has one, and the words that follow."""
    for sign, pattern in _COMPARISONS.items():
        if found := re.search(pattern, words, re.I):
            figure = next(filter(None, found.groups()), "0" * (sign == "=="))
            yield sign, figure.replace(",", ""), words[found.end() :]


class Columns:
    """`words` are the task's, without the names of files."""

    def __init__(self, page: Page, words: str, computes: bool) -> None:
        self._page, self._words = page, words
        header, *rows = page.table or [[]]
        self._cells = {name: [row[at] for row in rows] for at, name in enumerate(header)}
        self.measures = [name for name in header if self._is_measure(name)]
        self.labels = [name for name in header if name not in self.measures]
        self.named = [name for name in header if self._is_meant(name)]
        if computes and len(self.measures) == 1 and not _COUNTING.search(words):
            self.named = list(dict.fromkeys([*self.named, *self.measures]))
        self.values = {  # each with its column
            cell: name
            for name, cells in self._cells.items()
            for cell in cells
            if isinstance(cell, str) and self._is_named(cell, name)
        }

    def _is_measure(self, column: str) -> bool:
        """Numbers, but not those that a row is known by."""
        cells = [str(cell) for cell in self._cells[column]]
        leads = column == next(iter(self._cells)) and len(self._cells) > 1
        is_key = (
            leads and len(cells) > 2 and all(map(str.isdigit, cells)) and cells == sorted({*cells})
        ) or _KEY.search(column)
        return not is_key and all(map(_FIGURE.fullmatch, cells))

    def _is_meant(self, column: str) -> bool:
        wanted, own = terms(self._words), terms(column)
        if column in self.labels:
            wanted -= terms(self._page.path)  # "tickets" in tickets.csv means rows
        elif (own & wanted) - terms(" ".join(self._cells.keys() - {column})):
            return True
        return bool(own) and (own <= wanted or has(self._words.lower(), column.lower()))

    def _is_named(self, cell: str, column: str) -> bool:
        if not re.search(r"[^\W\d]", cell) or len(cell) < 2:
            digits = 4 if column in self.measures else 3  # fewer may be any figure of the task
            return bool(re.fullmatch(rf"[\d-]{{{digits},}}", cell)) and mentions(self._words, cell)
        is_near = cell[:-1].lower() in self._words.lower()  # spares most cells a search
        singular = re.sub(r"ies\b", "y", self._words) if is_near else ""
        return is_near and has(f"{self._words} {singular}", cell.lower() if cell[2:] else cell)

    @property
    def has_groups(self) -> bool:
        """A column of labels that the task asks about has the same one several times."""
        labels = [name for name in self.labels if name not in self.values.values()]
        asked = [name for name in labels if name in self.named] or labels
        return any(len({*map(str, self._cells[name])}) < len(self._cells[name]) for name in asked)

    @property
    def adds_up(self) -> bool:
        """Where the task asks how many, it means the sum of a column and not a count of rows."""
        is_count = self.comparison or re.search("blank|empty|missing|different|不同", self._words)
        return not is_count and any(name in self.named for name in self.measures)

    @property
    def picks_one(self) -> bool:
        """A value that it names is in one row only."""
        counts = (self._cells[name].count(value) for value, name in self.values.items())
        return self._page.whole and 1 in counts

    def two_values(self, column: str) -> list[Any]:
        """Those of a column that has no more, such as open and closed."""
        cells = self._cells[column]
        values = sorted({*map(repr, cells)})
        return values if len(values) == 2 < len(cells) - 1 and column in self.labels else []

    @property
    def equalities(self) -> list[str]:
        exact = [f"row[{name!r}] == {value!r}" for value, name in self.values.items()]
        return [*(exact or self._partial()), *self._flags(), *self._numbered(), *self._months()]

    @property
    def comparison(self) -> str:
        """Of a column with a number, or with another column."""
        for sign, figure, after in comparisons(self._words):
            limits = [n for n in self.measures if not figure and terms(n) & terms(after[:25])][:1]
            left = [name for name in self.measures if name not in limits]
            left = [name for name in left if name in self.named] or left
            if len(left) == 1 and (figure or limits):
                return f"row[{left[0]!r}] {sign} {figure or f'row[{limits[0]!r}]'}"
        return ""

    @property
    def assignment(self) -> tuple[str, str] | None:
        """The column to set and its new value, where the words leave no doubt."""
        said = _NEW_VALUE.findall(self._words)
        known = " ".join(self.equalities)
        figures = [
            n for n in re.findall(r"(?<![\w.:-])\d+(?:\.\d+)?\b", self._words) if n not in known
        ]
        if not (said or len(figures) == 1):
            return None
        value = (said or figures)[-1]
        is_number = re.fullmatch(r"\d+(\.\d+)?", value)
        fitting = [n for n in (self.measures if is_number else self.labels) if repr(n) not in known]
        if value in self.values:
            fitting = [self.values[value]] * (len(self.equalities) > 1)
        columns = [name for name in fitting if name in self.named] or fitting
        return (columns[0], value if is_number else repr(value)) if len(columns) == 1 else None

    def _partial(self) -> list[str]:
        """Such as a first name, or one of the tags in a cell."""
        headings = terms(" ".join([self._page.path, *self._cells]))
        return [
            f"has(row[{name!r}], {phrase!r})"
            for name in self.labels
            for phrase in shared(self._words, [*map(str, self._cells[name])])
            if not (phrase.isdigit() or terms(phrase) <= headings)
        ][:1]

    def _flags(self) -> Iterator[str]:
        """A column of yes and no that the task names, or speaks of in a denial."""
        wanted = not _DENIAL.search(self._words)
        for name in (name for name in self.labels if name not in self.values.values()):
            answers = {repr(cell): _YES_OR_NO.fullmatch(str(cell)) for cell in self._cells[name]}
            is_meant = name in self.named or not (wanted or self.values)
            if is_meant and len(answers) == 2 and all(answers.values()):
                fitting = (cell for cell, is_ in answers.items() if is_ and bool(is_[1]) == wanted)
                yield from (f"row[{name!r}] == {cell}" for cell in fitting)

    def _numbered(self) -> Iterator[str]:
        """Such as room 204, or a two-bedroom flat."""
        words = in_digits(self._words)
        for name in (name for name in self.named if name not in self.values.values()):
            stem = re.escape(name.rstrip("s"))
            found = re.search(rf"{stem} #?(\d{{1,9}})\b|\b(\d{{1,9}})-{stem}", words, re.I)
            if found and (number := found[1] or found[2]) in map(str, self._cells[name]):
                yield f"row[{name!r}] == {int(number)}"

    def _months(self) -> list[str]:
        """A month by its name, in a column of dates that has others too."""
        named = [f"-{month:02}-" for month in months(self._words)]
        dates = {name: "".join(map(str, cells)) for name, cells in self._cells.items()}
        return [
            f"{month!r} in row[{name!r}]"
            for name, cells in dates.items()
            for month in named
            if month in cells and len({*re.findall(r"\d{4}(-\d\d-)", cells)}) > 1
        ]
