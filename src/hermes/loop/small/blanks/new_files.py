"""Blanks for the names and the lines of new files."""

import re

from hermes.loop.small.blanks.base import TEXT, literal
from hermes.loop.small.blanks.places import Places
from hermes.loop.small.wording import base

_AFTER_A_COLON = re.compile(r"[:：] ?((?:[^,.:、，。]{1,30}(?:, |、))+[^,.:、，。]{1,40})[.。]?$")
_RUN = re.compile(r"(?:[^,.:;、，。：]{1,200}(?:, |、))+[^,.:;、，。：]+")


class NewFiles(Places):
    def clues(self) -> list[str]:
        return []

    def _paths(self) -> list[str]:
        job = self.job
        said = self._new_folders() if self.says("some_folder") else []
        said += re.findall(r"x\.txt +inside (\w+)(?= so|[.,]|$)", self.words) * (not job.folders)
        beside = [
            n.rpartition("/")[0] for n in job.files if base(n) in self.wish.files and "/" in n
        ]
        folder = "".join(f"{name}/" for name in (said or job.folders[-1:] or beside)[:1])
        names = job.missing or self.wish.files[:1]
        return [repr(name if "/" in name else folder + name) for name in names] or [literal(TEXT)]

    def new(self) -> list[str]:
        return self._paths()[:1]

    def all_new(self) -> list[str]:
        is_each = self.wish.means("empty") or self.wish.says("every", "both")
        return [", ".join(self._paths())] if is_each else self.new()

    def listed(self) -> list[str]:
        if self.quotes[1:]:
            return [", ".join(map(literal, self.quotes))]
        if said := _AFTER_A_COLON.search(self.words):
            return [", ".join(map(literal, re.split(r",? and |, |、|和", said[1])))]
        joints = (
            len(re.findall(r", (?!and )|、| and |和", run)) for run in _RUN.findall(self.words)
        )
        return [", ".join([literal(TEXT)] * count) for count in range(2, max([3, *joints]) + 3)]
