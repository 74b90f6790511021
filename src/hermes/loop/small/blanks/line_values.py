"""Blanks in a change to the value on one line, such as a setting or a price."""

import re
from decimal import Decimal

from hermes.loop.small import entries
from hermes.loop.small.blanks.base import TEXT, literal
from hermes.loop.small.blanks.lines import LineBlanks
from hermes.loop.small.blanks.replacements import old_values
from hermes.loop.small.entries import Entry
from hermes.loop.small.numerals import figures
from hermes.loop.small.wording import HAN, numbers
from hermes.loop.text import has

_WEEKDAY = re.compile(r"(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(周|星期).")
_WRAPPED = re.compile(r"""(["']|.*<\w+>)(.*?)(["']\W*|</.*)""")


class LineValues(LineBlanks):
    def _changing(self, at: int, new: str) -> str:
        start = f", {at}" if self.lines.index(self.lines[at]) != at else ""
        return f"change(lines, {self.lines[at]!r}, {literal(new)}{start})"

    def rewriting(self) -> list[str]:
        """Where two values change, each clause is read on its own."""
        if self.wish.means("twice") or len(re.findall(" to |改|=", self.words)) > 1:
            found = (ways for clause in self.by_clause() if len(ways := clause._changes()) == 1)
            if len(changes := dict(ways[0] for ways in found)) > 1:
                return ["\n".join(map(self._changing, changes, changes.values()))]
        return [] if self.wish.means("twice") else [self._changing(*c) for c in self._changes()]

    def _changes(self) -> list[tuple[int, str]]:
        """Each as the place of a line, and how it would read."""
        if not self.wish.means("set"):
            places = self._nearest([at for at in self._settings() if numbers(self.lines[at])])
            return [(at, new) for at in places for new in self._recounted(self.lines[at])]
        value = self.new_value
        found = self._exchanged(value) or [
            (at, new)
            for at in self._places(value)
            for new in self._rewritten(self.lines[at], value)
        ]
        return [(at, new) for at, new in found if new != self.lines[at]]

    def _settings(self) -> list[int]:
        """Without headings and comments."""
        among = [at for at in self._filled if not re.match(r"\[.*\]$|---|.*:$", self.lines[at])]
        return [at for at in among if not re.match(r"\s*(#|;|//)", self.lines[at])] or among

    def _places(self, value: str) -> list[int]:
        words, among = self.words.replace(value or "\0", " "), self._settings()
        if re.search("title|heading|标题", words) and self.lines[0].startswith("# "):
            return [0]
        if not words.isascii():  # without spaces, much is alike by chance
            keys = {at: Entry.of(self.lines[at]) for at in among}
            among = [at for at, e in keys.items() if e.key and has(words, e.name.lower())] or among
        kinds = {kind for kind, _ in entries.values(value or self.words)} - {"number"}
        alike = [at for at in among if kinds & {kind for kind, _ in entries.values(self.lines[at])}]
        return self._nearest(alike or among, words)

    def _exchanged(self, value: str) -> list[tuple[int, str]]:
        """Where the task gives the old value as well as the new."""
        for old in old_values(self, self.page.text, value) if value else ():
            is_plain = "from" in self.words or not old.isascii()  # else it may be the key
            found = {at: Entry.of(self.lines[at]) for at in self._filled}
            among = [at for at, e in found.items() if has(e.value, old) and (e.key or is_plain)]
            if numbers(value) or not old[0].isdigit():
                return [
                    (at, value.join(self.lines[at].rsplit(old, 1))) for at in self._nearest(among)
                ]
        return []

    def _rewritten(self, line: str, value: str) -> list[str]:
        bullet, key, old = Entry.of(line)
        if found := self._refigured(line, value):
            return [bullet + key + new for new in found]
        if flipped := entries.flipped(old):
            is_switch = not value or entries.flipped(value) or not value.isascii()
            return [bullet + key + (flipped if is_switch else value)]
        sizes = {len(entry.value) for entry in map(Entry.of, self._body) if entry.key}
        if len(sizes) == 1 and self._body[2:] and HAN.match(value):  # no space ends it
            value = value[: min(sizes) + (len(value) == min(sizes) + 1)]
        if (day := _WEEKDAY.search(old)) and _WEEKDAY.fullmatch(value):
            return [bullet + key + old.replace(day[0], value, 1)]
        if wrapped := _WRAPPED.fullmatch(old):
            return [bullet + key + wrapped[1] + (value or TEXT) + wrapped[3]]
        if not key:
            mark = re.sub(r"\w.*", "", old)  # such as that of a heading
            return [bullet + mark + (value if value and line.startswith("#") else TEXT)]
        return [bullet + key + (value or TEXT) + ";" * old.endswith(";")]

    def _refigured(self, line: str, value: str) -> list[str]:
        """Its value, with a time, number or address of the task in place of one of that kind."""
        old = Entry.of(line).value
        there, in_task = entries.values(old), entries.values(self.words)
        said = entries.values(value) if value else in_task
        if not said and [text for _, text in there] == [old]:  # "to pay" is no value for a figure
            said = in_task
        elif value and [text for _, text in said] != [value]:
            return []
        named = [found for found in there if found in in_task]
        is_replaced = named and (there == named or self.says("gives_old"))
        ways = [
            text.join(re.split(rf"(?<![\d.:]){re.escape(was)}(?![\d:])", old, maxsplit=1))
            for kind, text in said
            for was_kind, was in (named if is_replaced else [v for v in there if v not in named])
            if kind == was_kind and (kind, text) not in entries.values(line)
        ]
        if len(ways) == len(there) == 2 and self.says("closes", "opens"):  # as in 9:00-17:00
            return ways[1:] if self.says("closes") else ways[:1]
        return ways

    def _recounted(self, line: str) -> list[str]:
        *_, found = re.finditer(r"\d+(?:\.\d+)?", line)
        start, end = line[: found.start()], line[found.end() :]
        amounts = [change.replace(" ", "") for change in self.operation() if "/" not in change]
        amounts = [amount for amount in amounts if amount[1:] not in figures(start)] or amounts
        is_named = line.strip() in figures(self.digits)  # "remove 5" means that line
        return [f"{start}{Decimal(found[0]) + Decimal(a)}{end}" for a in amounts if not is_named]
