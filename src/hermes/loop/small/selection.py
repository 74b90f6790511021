"""The files that a task picks among many: by folder and ending, and by name or text."""

import glob
import re
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from hermes.loop.small.entries import Entry, is_on
from hermes.loop.small.moments import months
from hermes.loop.small.wish import SPARING, Wish
from hermes.loop.small.wording import ENDING, QUOTED, alone, base, shared
from hermes.loop.text import has

_KNOWN_AS = {"python": "py", "markdown": "md", "text": "txt"}
_BEFORE_A_TEXT = re.compile(
    r"(says?|marked|tagged|covers?|uses?|mentions?|about|has|is|提到|包含|写着|是)(?= ?(.{1,30}))",
    re.I,
)
_NAME_PART = re.compile(
    r"(?:\b(?:with|has|have|contain\w*|end\w* in|a) |[带含有以])"
    r"[“\"']?([^\s“”\"'，]{1,30}?)[”\"']?(?= in | at the|[ .,]|$|的|开头|结尾)|(\S*\*\S*\w)"
)


class Sieve(NamedTuple):
    by: Literal["name", "text", "lack"]
    parts: list[str]


class Selection:
    """`kept` are named only to say that they stay. `hits` are lines with the task's words."""

    def __init__(
        self,
        wish: Wish,
        files: list[str],
        folders: list[str],
        kept: list[str],
        hits: dict[str, str],
    ) -> None:
        self._wish, self._files, self._folders = wish, files, folders
        self._kept, self._hits = kept, hits

    @cached_property
    def endings(self) -> list[str]:
        """One that it spells with its dot need not be there."""
        spelled = re.findall(r"(?:(?<![\w./])|(?<=\*))\.[a-z\d]{1,6}\b", self._wish.wanted, re.A)
        if not spelled:
            return self._worded(r"\b{0} ?(files?\b|文件)|\b(the|all|my) {0}(s| \w+s)\b(?! folder)")
        said = list(dict.fromkeys([*spelled, *self._worded(r"\b{0} files\b")]))
        there = [ending for ending in said if any(name.endswith(ending) for name in self._files)]
        return (there or said)[:1] if self._wish.means("rename") else said

    def _worded(self, form: str) -> list[str]:
        known = r"(?i)python|markdown|text(?= files)"
        words = re.sub(known, lambda found: _KNOWN_AS[found[0].lower()], self._wish.wanted)
        there = sorted({PurePosixPath(name).suffix for name in self._files} - {""})
        return [e for e in there if re.search(form.format(re.escape(e[1:])), words, re.A | re.I)]

    @cached_property
    def pattern(self) -> str:
        wish, endings = self._wish, self.endings
        ending = f"*{endings[0]}" if len(endings) == 1 and not wish.means("apart") else "*"
        sources = self._folders or [name.rpartition("/")[0] for name in self._kept if "/" in name]
        folder = "".join(f"{glob.escape(name)}/" for name in sources[:1])
        goes_deep = wish.says("goes_deep") or wish.means("which", "where", "lookup")
        is_flat = self._fitting(folder + ending) and not goes_deep
        return f"{folder}{'' if is_flat else '**/'}{ending}"

    def _fitting(self, pattern: str) -> list[str]:
        near = (n for n in self._files if "**" in pattern or n.count("/") == pattern.count("/"))
        return [name for name in near if fnmatchcase(name, pattern.replace("**/", ""))]

    @cached_property
    def all(self) -> list[str]:
        return self._fitting(self.pattern)

    @cached_property
    def spared(self) -> list[str]:
        """Those that the task says are to stay."""
        wish = self._wish
        if not (wish.orders or wish.says("excepts")):
            return []
        unwanted = " ".join(found[0] for found in SPARING.finditer(wish.words))
        endings = {*ENDING.findall(unwanted)} - {*self.endings}
        wanted = set(self._name_parts(self.all))
        parts = set(self._in_names(unwanted, self.all)) - wanted
        if wish.means("except") and not (parts or endings or self._kept):
            parts = wanted  # "We chose the red one. Delete the others."
        folders = tuple(f"{name}/" for name in re.findall(r"(?a)[\w-]+/[\w/-]*\w", unwanted))
        found = [
            name
            for name in self.all
            if name in self._kept
            or name.endswith((*endings,))
            or name.startswith(folders)
            or has(base(name), *parts)
        ]
        return [] if found[1:] and wish.means("newest") else found

    @cached_property
    def unspared(self) -> list[str]:
        spared, endings = set(self.spared), (*self.endings,) or ""
        return [name for name in self.all if name not in spared and name.endswith(endings)]

    @cached_property
    def picked(self) -> list[str]:
        return self.sifted(self.unspared) if self.sieve(self.unspared) else self.unspared

    def sieve(self, names: list[str]) -> Sieve | None:
        """What in the task tells some of these files from the others."""
        wish = self._wish
        by_name = Sieve("name", self._name_parts(names))
        is_denied = wish.means("which") and wish.says("lacks")
        by_text = Sieve("lack" if is_denied else "text", self._text_parts(names))
        sieves = [by_name]
        if wish.means("content", "which") and not wish.means("rename"):
            sieves = [by_name, by_text] if by_name.parts[1:] else [by_text, by_name]
        elif wish.means("one", "name", "count", "list") and not self.endings:
            sieves = [by_name, by_text]
        return next((sieve for sieve in sieves if sieve.parts), None)

    def sifted(self, names: list[str]) -> list[str]:
        by, parts = self.sieve(names) or ("name", [])
        if by == "name":
            return [name for name in names if any(_fits(base(name), part) for part in parts)]
        return [name for name in names if has(self._hits.get(name, ""), *parts) == (by == "text")]

    def _name_parts(self, names: list[str]) -> list[str]:
        return self._in_names(
            self._wish.words if self._wish.means("newest") else self._wish.wanted, names
        )

    def _in_names(self, words: str, names: list[str]) -> list[str]:
        words = ENDING.sub("", words)
        for folder in self._folders:
            words = re.sub(alone(folder) + "(?=/| ?(folder|文件夹))", "", words, flags=re.A)
        starts = re.findall(r"(?:start|begin)\w* with \W?([\w-]+)", words)
        spelled = (found[1] or found[2] for found in _NAME_PART.finditer(words))
        for part in (part for part in spelled if not part.isalpha() or not part.isascii()):
            form = part if "*" in part else f"{'' if part in starts else '*'}{glob.escape(part)}*"
            if 0 < sum(_fits(base(name), form) for name in names) < len(names):
                return [form]
        stems = [PurePosixPath(name).stem for name in names]
        numbered = " ".join(f"{month:02}" for month in months(words))
        found = [
            part for part in shared(f"{words}, {numbered}", stems) if part not in self._folders
        ]
        if found[1:] and any(all(has(stem, part) for part in found) for stem in stems):
            return [min(found, key=lambda part: sum(has(stem, part) for stem in stems))]
        return [f"{part}*" for part in found if part in starts][:1] or found

    def _text_parts(self, names: list[str]) -> list[str]:
        hits, words = [self._hits.get(name, "") for name in names], self._wish.wanted
        cued = [quote[1:-1] for quote in QUOTED.findall(words)]
        cued += (found[2] for found in _BEFORE_A_TEXT.finditer(words))
        found = (part for some in (*cued, words) for part in shared(some, hits, most=1))
        parts = [part for part in found if part not in self._folders][:1]
        if "defin" in words:
            parts = [
                f"def {part}" if has(" ".join(hits), f"def {part}") else part for part in parts
            ]
        lines = {line.strip(): 0 for hit in hits for line in hit.split("\n") if Entry.of(line).key}
        answers = [line for line in lines if is_on(Entry.of(line).value)]  # as in "Paid: yes"
        return parts or answers * (len(answers) < len(lines))


def _fits(name: str, part: str) -> bool:
    return fnmatchcase(name, part) if "*" in part else has(name, part)
