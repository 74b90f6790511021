"""Blanks for the new names of files."""

import re
from pathlib import PurePosixPath

from hermes.loop.small.blanks.base import TEXT, literal
from hermes.loop.small.blanks.places import Places
from hermes.loop.small.entries import nearest
from hermes.loop.small.wording import ENDING, base, shared

_AFFIX = re.compile(r"(?a)(?<![\w./-])(\w[\w-]*[_-]|[_-][\w-]*\w)(?![\w.-])")


class Renames(Places):
    @property
    def _space(self) -> str:
        return "_" if self.says("underscores") else "-" * self.says("hyphens")

    def new_name(self) -> list[str]:
        job = self.job
        if names := job.missing[-1:] or job.named[1:2]:
            return [*map(repr, names)]
        if self.wish.means("folder") or not job.named:
            return self._spoken()
        old = PurePosixPath(job.named[0])
        endings = [ending for ending in ENDING.findall(self.words) if ending != old.suffix]
        if endings or old.suffix in job.selection.endings:
            return [repr(old.stem + "".join(endings[:1]))]
        if not self.says("spaces", "lower_case"):
            return self._spoken()
        name = (
            old.name.replace(" ", self._space) if self.says("spaces") or self._space else old.name
        )
        return [repr(name.lower() if self.says("lower_case") else name)]

    def renamed(self) -> list[str]:
        """Code for what a rule makes of `name`."""
        wish, said = self.wish, self._affixes()
        affix = literal(said[0] if said else TEXT)
        if wish.means("prefix", "suffix"):
            return self._if(
                "prefix", f"{affix} + name", f"Path(name).stem + {affix} + Path(name).suffix"
            )
        if wish.means("case"):
            return ["name.upper()" if self.says("upper_case") else "name.lower()"]
        if wish.means("ending"):
            endings = [e for e in ENDING.findall(self.words) if e not in self.job.selection.endings]
            return [f"Path(name).stem + {ending!r}" for ending in endings]
        if self.says("spaces"):
            return [f"name.replace(' ', {self._space!r})" + ".lower()" * self.says("lower_case")]
        names = " ".join(map(base, self.job.selection.all))
        olds = [old for old in (*said, *shared(self.words, [names, ""])) if old in names]
        new = "''" if self.says("drops") else literal(self.new_value or TEXT)
        return [f"name.replace({old!r}, {new})" for old in olds[:1]]

    def _affixes(self) -> list[str]:
        """Those that the task spells out, or that a sample's new name has."""
        news = self.job.new_names
        olds = [PurePosixPath(name) for name in self.wish.files if name not in news]
        added = (new.replace(old.stem, "").removesuffix(old.suffix) for old in olds for new in news)
        return [*self.quotes, *_AFFIX.findall(self.words), *added]

    def titled(self) -> list[str]:
        """What a file is to be named after: the value of one of its lines."""
        lines = "".join(page.text for page in self.job.pages.values()).split("\n")
        places = [0] if self.says("title") else nearest(self.words, lines, range(len(lines)))
        case = ".lower()" * self.says("lower_case")
        return [f"value_of(load(name)[{at}]){case}" for at in places if not places[1:]]
