"""A file as Hermes has glanced at it: what to show of it, and what in it the task speaks of."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from hermes.errors import ToolError
from hermes.loop.small.wording import closest, marked, mentions, numbers, terms
from hermes.loop.text import count_tokens, head

PROSE_TOKENS = 600
DATA_TOKENS = 120
DATA_LINES = 4
MOST_CLUES = 5
_TABLES = ("csv", "tsv", "xlsx")
_RECORDS = re.compile(r"\[\s*\{|^ *- \w+:|\[\[", re.M)  # in JSON, YAML and TOML
_HEADER = re.compile(r"\[([^,\]]*)([^\]]*)\]\n(.*?)(\[More: offset=\d+\])?", re.S)


@dataclass
class Page:
    path: str
    text: str
    is_text: bool = True  # and no picture or document
    whole: bool = False

    @classmethod
    def of(cls, path: str, result: str) -> "Page":
        if not (parts := _HEADER.fullmatch(result)):
            return cls(path, result)
        is_text = "/" not in parts[1] and not parts[1].startswith("text of")
        text = "" if parts[2].endswith(" 0 lines") else parts[3].rstrip("\n")
        return cls(path, text, is_text, not parts[4])

    @property
    def holds(self) -> str:
        """What `chores.load` gives for it."""
        kind = self.path.lower().rpartition(".")[2]
        is_table = kind in (*_TABLES, "jsonl")
        return "rows" if is_table else "data" if kind == "json" else "lines"

    @property
    def can_load(self) -> bool:
        return self.is_text or self.holds == "rows"

    @property
    def is_data(self) -> bool:
        return self.holds == "rows" or self.path.lower().endswith(".log")

    @property
    def is_legible(self) -> bool:
        """It is all in view, and has no records to go through."""
        lines = self.text.split("\n")
        repeats = any(lines.count(line) > 1 for line in lines[:40] if line[:1].isalnum())
        has_records = self.is_data or repeats or _RECORDS.search(self.text)
        return not has_records and self.whole and count_tokens(self.text) <= PROSE_TOKENS

    @cached_property
    def table(self) -> list[list[str]]:
        """The header and the rows, without titles and totals. Empty if it is no table."""
        if self.path.lower().rpartition(".")[2] not in _TABLES:
            return []
        from hermes.tables.layout import Table, csv_rows, delimiter_of

        rows = []
        with suppress(ToolError):  # the page may end inside a cell
            table = Table(csv_rows(self.text, delimiter_of(self.text)))
            rows.append(table.names)
            for _, *cells in table.rows():
                rows.append(list(map(str, cells)))
        return rows

    def shown(self) -> str:
        """Of data, only enough to see its shape: shown more, a model counts in its head."""
        lines = [",".join(row) for row in self.table] or self.text.split("\n")
        text = "\n".join(lines)
        if self.is_data:
            part = head("\n".join(lines[:DATA_LINES]), DATA_TOKENS)
        else:
            part = head(text, PROSE_TOKENS)
        more = "" if self.whole and part == text else "\n..."
        return f"{self.path}:\n{part}{more}"

    def names(self, task: str) -> list[str]:
        """The table's columns and values that the task mentions."""
        return [*self._values(task), *self._columns(task)]

    def clues(self, task: str) -> list[str]:
        """What the task speaks of, as code. A model would guess where to look for it."""
        values = self._values(task)
        clues = [
            self._column_clue(name) for name in self._columns(task) if name not in values.values()
        ]
        clues += (f"row[{name!r}] == {value!r}" for value, name in values.items())
        lines = self.text.split("\n") if self.holds == "lines" else []
        clues += (f"{w!r} in line" for w in marked(task) if any(s.find(w) > 0 for s in lines))
        return clues[:MOST_CLUES]

    def focused(self, task: str) -> str:
        """For a question: only the entry that it names, or else the page and its closest line."""
        task, lines = task.replace(self.path, ""), self.text.split("\n")
        if len(lines) < 2 or re.search(r"^[ \t\[{#]", self.text, re.M):  # a line needs those above
            return self.shown()
        entries = [re.match(r"(.{1,40}?)(: |：|\t| - | = )\S", line) for line in lines]
        if (at := closest(task, [entry[1] if entry else "" for entry in entries])) is not None:
            return f"{self.path}:\n{lines[at]}"
        at = closest(task, lines)
        return self.shown() + ("" if at is None else f"\n\nThe line that matters: {lines[at]}")

    def _columns(self, task: str) -> list[str]:
        task = task.replace(self.path, " ").lower()
        names = self.table[0] if self.table else []
        wanted = terms(task) - terms(self.path)  # "tickets" in tickets.csv means rows
        return [n for n in names if mentions(task, n.lower()) or set() < terms(n) <= wanted]

    def _column_clue(self, name: str) -> str:
        """With its values, if it has only two, such as yes and no."""
        values = sorted({row[self.table[0].index(name)] for row in self.table[1:]})
        is_flag = len(values) == 2 < len(self.table) - 2 and not numbers(" ".join(values))
        return ", ".join(f"row[{name!r}] == {v!r}" for v in values) if is_flag else f"row[{name!r}]"

    def _values(self, task: str) -> dict[str, str]:
        """Each with its column."""
        cells = (pair for row in self.table[1:] for pair in zip(row, self.table[0], strict=True))
        words = ((cell, name) for cell, name in cells if re.search(r"[^\W\d].", cell))
        task = task.replace(self.path, " ").lower()
        return {cell: name for cell, name in words if mentions(task, cell.lower())}
