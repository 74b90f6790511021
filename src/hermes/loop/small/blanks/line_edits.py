"""Blanks in a change that adds, removes, moves or marks lines."""

import re
from pathlib import PurePosixPath

from hermes.loop.small.blanks.base import TEXT, any_of, literal
from hermes.loop.small.blanks.line_values import LineValues
from hermes.loop.small.entries import Entry
from hermes.loop.small.wording import shared
from hermes.loop.text import has

_AFTER_A_COLON = re.compile(
    r"(?:line|entry|this|[行句条])[^.:：，]{0,20}[:：] ?(?!.*([.。] ?\S|样))(.+)$"
)
_SAYING = re.compile(
    r"(?:saying|reading|the line) (\w.*?),? (?:(?:right|just|straight) )?"
    r"(?:between|after|before|above|below|under) "
)
_ANCHOR = re.compile(
    r"\b(?:after|before|below|above|under\w*|beneath|between|follow\w+|ahead of) "
    r"(.*?)(?: and |[.,;] |$)|在([^，。]+?)(?:和|之?[后前下上]|这?一?行)"
)
_AWAITED = re.compile(r"(?m)(?<=[:：=] )(\?+|X+|N|TBD|_+)$|(?<=：)(\?+|X+|？+)$")
_SLOT = re.compile(r"(\d[\d:.-]*|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*|周.) +")
_HEADING = re.compile(r"#+ |\[.*\]$|.*:$")
_COMMENTS = {"js": "//", "ts": "//", "c": "//", "java": "//", "go": "//", "sql": "--", "tex": "%"}
_COMMENTED = re.compile(r"^(\s*)(?:#|//|;|--|%) ?")


class LineEdits(LineValues):
    @property
    def _has_parts(self) -> bool:
        """Its lines stand under several headings, or under one another."""
        is_nested = self.lines[0].endswith(":") and self.page.text.count("\n ")
        return bool(is_nested or any(map(_HEADING.match, self.lines[1:-1])))

    def flat(self) -> list[str]:
        """To sort or trim a file with parts would take them apart."""
        return ["lines"] * (not self._has_parts)

    # Adding

    def _new_lines(self, like: str) -> list[str]:
        """With the bullet of another."""
        bullet = Entry.of(like).bullet.replace("[x]", "[ ]")
        bullet = re.sub(r"\d{1,9}", lambda number: str(int(number[0]) + 1), bullet)
        texts = [quote for quote in self.quotes if quote not in self.page.text]
        texts = texts or [text for _, text in _AFTER_A_COLON.findall(self.job.task.strip())]
        texts = texts or _SAYING.findall(self.words)[:1] or [TEXT]
        return [literal(text if Entry.of(text).bullet else bullet + text) for text in texts]

    def added(self) -> list[str]:
        lines = self._new_lines("".join(self.lines[at] for at in self._filled[-1:]))
        counts = (1, 2, 3) if TEXT in lines[0] and self.says("several_lines") else (1,)
        return [", ".join(lines * count) for count in counts]

    def _anchors(self) -> list[int]:
        words = self.words
        for quote in self.quotes:
            words = words if quote in self.page.text else words.replace(quote, "")
        said = _ANCHOR.search(words)
        return self._nearest(self._filled, said[1] or said[2] if said else words)

    def anchor(self) -> list[str]:
        after = " + 1" * self.wish.means("after")
        return [f"lines.index({self._sought(at)}){after}" for at in self._anchors()]

    def inserted(self) -> list[str]:
        anchor, *below = self.lines[next(iter(self._anchors()), 0) :][:3]
        like = next((line for line in below if Entry.of(line).bullet), "")
        return self._new_lines(like if _HEADING.match(anchor) else anchor)[:1]

    def totalled(self) -> list[str]:
        """With a line for the total, which may be waiting for its figure."""
        if mark := _AWAITED.search(self.page.text):
            return [f"replaced(read({self.page.path!r}), {mark[0]!r}, {t})" for t in self.total()]
        totals = self.total() or ["len(lines)"]
        return [f"lines + [captioned({c}, {total})]" for c in self.caption() for total in totals]

    # Removing

    def remaining(self) -> list[str]:
        """In a file with parts, the same line may stand under another heading."""
        places = [int(at) for at in self.numbered()]
        if self._has_parts and not (places or self.says("containing") or "[" in self.condition):
            among = [at for at in self._filled if not _HEADING.match(self.lines[at])]
            places = self._nearest(among)
            if len(places) != 1 or not shared(self.words, [self.lines[places[0]], ""]):
                return []
            return [f"without(lines, lines.index({self._sought(places[0])}))"]
        if places:
            return [f"without(lines, {at})" for at in places]
        return [f"[line for line in lines if not ({test})]" for test in self.test()]

    def mark(self) -> list[str]:
        said = re.findall(
            r"(?:(?:start|begin)\w* with (?:an? )?|以) ?[\"“']?([^\s\"”'.,开]+)", self.words
        )
        return [repr(mark) for mark in (*said, "#", "//", ";", "--") if mark in self.page.text][:1]

    def strip(self) -> list[str]:
        return ["rstrip" if self.says("line_ends") or self._has_parts else "strip"]

    def halves(self) -> list[str]:
        """Each new file gets the lines that its name stands for."""
        stems = {name: re.sub(r"[_-]", " ", PurePosixPath(name).stem) for name in self.job.missing}
        found = {name: shared(stem, self._body, most=1) for name, stem in stems.items()}
        saves = [
            f"save({n!r}, [line for line in lines if {any_of('line', found[n])}])" for n in found
        ]
        return ["\n".join(saves)] * bool(saves[1:] and all(found.values()))

    # Moving

    def line(self) -> list[str]:
        return [f"lines.index({self._sought(at)})" for at in self._nearest(self._filled)]

    def shifted(self) -> list[str]:
        top = "[lines[0], line, *lines[1:]]" if self.lines[0].startswith("#") else "[line, *lines]"
        return self._if("top", top, "[*lines, line]")

    def in_order(self) -> list[str]:
        is_title = self.page.has_heading or _HEADING.match(self.lines[0]) or self.wish.says("title")
        has_figures = all(re.search(r"^\D+\d", line) for line in self._body)
        key = ", last_number" * (has_figures and self.says("by_figure"))
        key = ", lambda line: line.split()[::-1]" if self.says("by_surname") else key
        order = "[::-1]" * self.wish.means("down")
        whole = f"in_order(lines{key}){order}"
        below = f"lines[:1] + in_order(lines[1:]{key}){order}"
        return [below if is_title else whole] * (not self._has_parts)

    def swapping(self) -> list[str]:
        """Of two lines with keys, days or times, only the values change places."""
        phrases = shared(self.words, self.lines, most=3)
        having = ([at for at in self._filled if has(self.lines[at], p)] for p in phrases)
        places = list(dict.fromkeys(found[0] for found in having if len(found) == 1))
        if len(places) != 2 or not self.page.whole:
            return []
        lines = [self.lines[at] for at in places]
        found = [*map(Entry.of, lines)]
        starts = [entry.bullet + entry.key for entry in found if entry.key]
        starts = (starts[1:] and starts) or [
            slot[0] for line in lines if (slot := _SLOT.match(line))
        ]
        one, other = starts if starts[1:] else [entry.bullet for entry in found]
        new = one + lines[1].removeprefix(other), other + lines[0].removeprefix(one)
        return [f"lines[{places[0]}], lines[{places[1]}] = {new[0]!r}, {new[1]!r}"]

    # Marking

    def numeral(self) -> list[str]:
        mark = "".join(re.findall(r"\b1([.)、:])", self.job.task)[:1]) or "."
        return [mark if mark == "、" else f"{mark} "]

    def marking(self) -> list[str]:
        among = [at for at in self._filled if self._marked(self.lines[at]) != self.lines[at]]
        clauses = re.split(r" and |和|、", self.words)
        each = {found[0] for c in clauses if len(found := self._nearest(among, c or ".")) == 1}
        ways = [sorted(each)] if len(each) > 1 else [[at] for at in self._nearest(among)]
        ways = [among] if among and self.says("every") and not each else ways
        changes = {at: self._changing(at, self._marked(self.lines[at])) for at in among}
        return ["\n".join(changes[at] for at in way) for way in ways]

    def _marked(self, line: str) -> str:
        match self.wish.label:
            case "tick":
                return line.replace("[ ]", "[x]", 1)
            case "untick":
                return re.sub(r"\[[xX]\]", "[ ]", line, count=1)
            case "uncomment":
                return _COMMENTED.sub(r"\1", line)
        usual = _COMMENTS.get(PurePosixPath(self.page.path).suffix[1:], "#")
        sign = next((sign for sign in (";", "//") if f" {sign}" in self.job.task), usual)
        return line if _COMMENTED.match(line) else re.sub(r"^\s*", rf"\g<0>{sign} ", line)
