"""A file as Hermes has glanced at it: what to show of it, and what in it the task speaks of."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from keyword import iskeyword
from pathlib import PurePosixPath
from typing import Any

from hermes.errors import ToolError
from hermes.loop.small.entries import Entry
from hermes.loop.small.numerals import figures
from hermes.loop.small.wording import closest
from hermes.loop.text import count_tokens, has, head

PROSE_TOKENS = 600
DATA_TOKENS = 120
DATA_LINES = 4
MOST_FACTS = 6
_LABELLED = re.compile(r"\W*([^\d:：=]{1,30}?) *[:：=]\D{0,8}?(\d[\d,]*(?:\.\d+)?)(\D{0,30})")
_CODE = re.compile(r"(?i)\b(id|number|no|flat|room)\b|号")
_TABLES = ("csv", "tsv", "xlsx")
_RECORDS = re.compile(r"\[\s*\{|^ *- \w+:.*\n +\w+:|\[\[", re.M)  # in JSON, YAML and TOML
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
    def _kind(self) -> str:
        return self.path.lower().rpartition(".")[2]

    @property
    def holds(self) -> str:
        """What `chores.load` gives for it."""
        is_table = self._kind in (*_TABLES, "jsonl") or _are_records(self.data)
        return "rows" if is_table else "data" if self._kind == "json" else "lines"

    @cached_property
    def data(self) -> Any:
        """That of a JSON file. Of a list that goes on beyond the page, its start."""
        text = self.text if self.whole else self.text.rpartition("},")[0] + "}]"
        if self._kind == "jsonl":
            text = f"[{','.join(filter(str.strip, self.text.splitlines()))}]"
        with suppress(ValueError, RecursionError):
            return json.loads(text) if self._kind.startswith("json") else None
        return None

    @property
    def records_key(self) -> str | None:
        """Where a JSON object has its one list of records."""
        fields = self.data.items() if isinstance(self.data, dict) else ()
        keys = [key for key, value in fields if _are_records(value)]
        return keys[0] if len(keys) == 1 else None

    @property
    def is_nested(self) -> bool:
        return any(isinstance(cell, dict) for row in self.table for cell in row)

    @property
    def can_load(self) -> bool:
        return self.is_text or self.holds == "rows"

    @property
    def is_data(self) -> bool:
        return self.holds == "rows" or self.path.lower().endswith(".log")

    @property
    def has_heading(self) -> bool:
        """Every line has a figure but the first."""
        figured = [bool(re.search(r"\d", line)) for line in self.text.split("\n")]
        return self.holds == "lines" and len(figured) > 3 and not figured[0] and all(figured[1:])

    @property
    def is_legible(self) -> bool:
        """It is all in view, and has no records to go through."""
        lines = self.text.split("\n")
        repeats = any(lines.count(line) > 1 for line in lines[:40] if line[:1].isalnum())
        has_records = self.is_data or repeats or _RECORDS.search(self.text)
        return not has_records and self.whole and count_tokens(self.text) <= PROSE_TOKENS

    @cached_property
    def table(self) -> list[list[Any]]:
        """The header and the rows, without titles and totals. Empty if it is no table."""
        records = self.data if self.records_key is None else self.data[self.records_key]
        if _are_records(records):
            names = list({name: 0 for record in records for name in record})
            return [names, *([record.get(name) for name in names] for record in records)]
        if self._kind not in _TABLES:
            return []
        from hermes.tables.layout import Table, csv_rows, delimiter_of

        rows: list[list[Any]] = []
        with suppress(ToolError):  # the page may end inside a cell
            table = Table(csv_rows(self.text, delimiter_of(self.text)))
            rows.append(table.names)
            for _, *cells in table.rows():
                rows.append(list(map(str, cells)))
        return rows

    def facts(self, task: str) -> str:
        """The labelled figures of a note that a task may mean, each as a variable."""
        lines = self.text.split("\n") if self.holds == "lines" and self.is_legible else []
        found = [labelled for line in lines if (labelled := _LABELLED.fullmatch(line))]
        found = [f for f in found if not _CODE.search(f[1]) and f[2] not in figures(task)]
        code = ""
        for number, (label, figure, unit) in enumerate((f.groups() for f in found[:MOST_FACTS]), 1):
            name = re.sub(r"\W+", "_", label.lower()).strip("_")
            is_plain = name.isascii() and name.isidentifier() and not iskeyword(name)
            note = f"{label * (not is_plain)} {'percent' * ('%' in unit)}".strip()
            code += f"{name if is_plain else f'n{number}'} = {Decimal(figure.replace(',', ''))}"
            code += f"  # {note}\n" if note else "\n"
        return code

    def shown(self) -> str:
        """Of data, only enough to see its shape: shown more, a model counts in its head."""
        rows = self.table if self.holds == "rows" else []
        lines = [",".join(map(str, row)) for row in rows] or self.text.split("\n")
        text = "\n".join(lines)
        if self.is_data:
            part = head("\n".join(lines[:DATA_LINES]), DATA_TOKENS)
        else:
            part = head(text, PROSE_TOKENS)
        more = "" if self.whole and part == text else "\n..."
        return f"{self.path}:\n{part}{more}"

    def entry(self, task: str) -> str:
        """The one line whose key a question names."""
        task, lines = task.replace(self.path, ""), self.text.split("\n")
        if re.search(r"^[ \t\[{#]", self.text, re.M):  # a line needs those above
            return ""
        at = closest(task, [Entry.of(line).key for line in lines])
        # With its value given, the question is about another entry.
        return "" if at is None or has(task, Entry.of(lines[at]).value) else lines[at]

    def focused(self, task: str) -> str:
        """For a question: only the entry that it names, or else the page and its closest line."""
        if entry := self.entry(task):
            return f"{self.path}:\n{entry}"
        lines = self.text.split("\n")
        is_flat = lines[1:] and not re.search(r"^[ \t\[{#]|\w: ", self.text, re.M)
        at = closest(task.replace(self.path, ""), lines) if is_flat else None
        return self.shown() + ("" if at is None else f"\n\nThe line that matters: {lines[at]}")

    def with_lines(self, found: str) -> "Page":
        """With those that a search has found beyond it."""
        hits = re.findall(rf"(?m)^{re.escape(self.path)}:(\d+):(.*)", found)
        lines = [line for number, line in hits if int(number) > self.text.count("\n") + 1]
        return Page(self.path, "\n".join([self.text, *lines]), self.is_text)


def variables(pages: Sequence[Page]) -> list[str]:
    """What a program calls each, if it has several."""
    stems = [re.sub(r"\W", "_", PurePosixPath(page.path).stem.lower()) for page in pages]
    if len(set(stems)) < len(stems) or not all(s.isascii() and s.isidentifier() for s in stems):
        return [f"{page.holds}{number}" for number, page in enumerate(pages, 1)]
    return [f"{stem}_{page.holds}" for stem, page in zip(stems, pages, strict=True)]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)
