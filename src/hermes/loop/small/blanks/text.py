"""Blanks in a program on a file's text as a whole."""

import re

from hermes.loop.small.blanks.base import TEXT, WRITTEN, PageBlanks, literal
from hermes.loop.small.blanks.replacements import PLACEHOLDER, replacements, spoken_of
from hermes.loop.small.columns import Columns
from hermes.loop.small.wording import FILLERS, HAN
from hermes.loop.text import has

_CASES = {"upper": "capitals", "lower": "small_letters"}
_DELIMITERS = {"\t": r"tab|制表", ";": "semicolon|分号", ",": "comma|逗号", "|": "pipe|竖线"}
_VALUE = r"[\"“]?((?:(?! and | with |, ).){1,40}?)[\"”]?"
_GIVEN = (  # with a placeholder for NAME
    rf"(?:with|and|put|in|,) (?!with |\w+ing in ){_VALUE} "
    r"(?:in place of|for|where it says|instead of) \W*NAME\b",
    rf"NAME\b\W{{0,2}} ?(?:with|replaced by|to|[换改]成) ?{_VALUE}(?= and |[,.，。] ?|$)",
)


class TextBlanks(PageBlanks):
    def whole(self) -> list[str]:
        """Not if the task is about its title, or one of its columns."""
        is_title = self.says("title") and not self.wish.means("clear")
        return ["text"] * (not (is_title or Columns(self.page, self.words).named))

    def replacing(self) -> list[str]:
        return replacements(self, self.page.text)

    def there(self) -> list[str]:
        said = [
            w for w in re.findall(r"\b(?:word|name|does|is) (\w+)", self.words) if w not in FILLERS
        ]
        return [*map(repr, self.quotes or said[:1] or spoken_of(self, self.page.text))]

    def heading_there(self) -> list[str]:
        header, *rows = self.page.table or [re.findall(r'"(\w+)":', self.page.text)]
        words = self.words.replace(self.new_value or "\0", " ")
        cells = {str(cell) for row in rows for cell in row if str(cell)[2:]}
        if has(words, *cells) and not self.wish.says("column"):  # it is a value that changes
            return []
        named = [name for name in header if re.search(rf"(?ai)\b{re.escape(name)}\b", words)]
        return [*map(repr, named or [name for name in header if name in words] or header)]

    def heading(self) -> list[str]:
        header = re.findall(r"\w+(?:,\w+)+", self.words) if self.page.table else []
        found = self.quotes or header or re.findall(r"#!\S*\w(?: python3?| bash)?", self.words)
        return [*map(literal, found[:1])] or [way.replace(WRITTEN, TEXT) for way in self.dictated()]

    def units(self) -> list[str]:
        if not self.says("characters"):
            return ["text.split()"]
        return ["''.join(text.split())" if HAN.search(self.page.text) else "text.strip()"]

    def case(self) -> list[str]:
        said = [case for case, sign in _CASES.items() if self.wish.says(sign)]
        return said if len(said) == 1 else self._if("upper", "upper", "lower")

    def delimiters(self) -> list[str]:
        old = max(_DELIMITERS, key=self.page.text.partition("\n")[0].count)
        said = [
            new for new, name in _DELIMITERS.items() if new != old and re.search(name, self.words)
        ]
        return [f"{old!r}, {new!r}" for new in said or ["," if old != "," else ";"]]

    def figures(self) -> list[str]:
        """Not if a fraction or a year would be taken for an amount."""
        return ["text"] * (not re.search(r"\d/\d|(?m:\b(19|20)\d\d$)", self.page.text))

    def emptied(self) -> list[str]:
        return self._if("rows", r"text.partition('\n')[0] + '\n'", "''") * bool(self.whole())

    def filled(self) -> list[str]:
        names = (mark[mark.lastindex or 0] for mark in PLACEHOLDER.finditer(self.page.text))
        if pairs := [f"{name!r}: {literal(self._given(name))}" for name in dict.fromkeys(names)]:
            return ["fill(text, {" + ", ".join(pairs) + "})"]
        lines = re.findall(r"(?m)^.+[:：] ?[?_？]{2,}$", self.page.text)
        calls = (f".replace({line!r}, {literal(line.rstrip('?_？') + TEXT)})" for line in lines)
        return ["text" + "".join(calls)] * bool(lines)

    def _given(self, name: str) -> str:
        found = (re.search(form.replace("NAME", re.escape(name)), self.words) for form in _GIVEN)
        return next((said[1] for said in found if said), TEXT)
