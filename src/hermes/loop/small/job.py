"""One task of a small model: what has been seen and tried, and what follows from that."""

import glob
import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from hermes.loop.small.pages import Page
from hermes.loop.small.passages import passage
from hermes.loop.small.programs import Bounds
from hermes.loop.small.wish import Wish
from hermes.loop.small.wording import closest, mentions, readings
from hermes.loop.values import Call, Outcome

_ENDING = r"(?<!\w)\.{0}\b|\b{0} ?(files?\b|文件)"
_TARGET = r"(\b(to|into) (the |my )?(folder )?|[到进入至])\W?"


class Step(NamedTuple):
    call: Call
    outcome: Outcome
    printed: str
    useful: bool


class Job:
    """With `own_tools`, the user's, the work may be done where Hermes cannot see it."""

    def __init__(self, task: str, own_tools: bool, can_program: bool) -> None:
        self.task, self.wish = task, Wish(task)
        self._own_tools, self._can_program = own_tools, can_program
        self.take_listing(None, whole=False)
        self.looked_at: set[str] = set()
        self.pages: dict[str, Page] = {}
        self.steps: list[Step] = []

    def take_listing(self, listing: list[str] | None, whole: bool) -> None:
        self.listing, self.listed_all = listing, whole
        self.files = [name for name in listing or () if not name.endswith("/")]
        self.named = self._named()

    def _named(self) -> list[str]:
        """The files that the task names and that are there, or may be in a listing cut short."""
        files = self.files
        found = [name for name in files if mentions(self.task, name)]
        for name in self.wish.files:
            if not any(name.endswith(known) for known in found):
                deeper = [file for file in files if file.endswith(f"/{name}")]
                found += deeper[:2] or ([] if self.listed_all else [name])
        longest = (n for n in found if not any(n != other and other.endswith(n) for other in found))
        return sorted(longest, key=self.task.find) or self._implied()

    def _implied(self) -> list[str]:
        """The one file whose name has most of the words of a question that names none."""
        wish = self.wish
        if wish.files or wish.selects or not (wish.about_here and (wish.asks or wish.inquires)):
            return []
        at = closest(self.task, [PurePosixPath(name).stem for name in self.files])
        return [] if at is None else [self.files[at]]

    @property
    def folders(self) -> list[str]:
        """Those that the task names."""
        names = (name[:-1] for name in self.listing or () if name.endswith("/"))
        return [name for name in names if mentions(self.task, name.rpartition("/")[2])]

    @property
    def pattern(self) -> str:
        """The files that the task means by their folder or their ending."""
        if self.named or not self.wish.selects:
            return ""
        task = self.task.lower()
        endings = {PurePosixPath(name).suffix for name in self.files} - {""}
        meant = [
            e for e in endings if re.search(_ENDING.format(re.escape(e[1:].lower())), task, re.A)
        ]
        ending = f"*{meant[0]}" if len(meant) == 1 else "*"
        sources = (f for f in self.folders if not re.search(_TARGET + re.escape(f), self.task))
        folder = "".join(f"{glob.escape(name)}/" for name in sorted(sources, key=len)[-1:])
        at_top = any(
            fnmatchcase(n, folder + ending) and "/" not in n[len(folder) :] for n in self.files
        )
        depth = "" if at_top and not self.wish.goes_deep else "**/"
        return f"{folder}{depth}{ending}" if (folder or meant) and len(meant) < 2 else ""

    @property
    def missing(self) -> list[str]:
        """The files that the task names, and that were neither there nor made."""
        there = [*self.named, *self.changed] if self.listed_all else [*self.pages, *self.changed]
        bases = tuple(name.rpartition("/")[2] for name in there)
        quoted = "".join(page.text for page in self.pages.values())  # a name may be mere text
        names = self.wish.files if self.listing is not None else ()
        return [name for name in names if not (name.endswith(bases) or name in quoted)]

    @property
    def lacking(self) -> list[str]:
        """The missing files that it cannot do without."""
        wish = self.wish
        makes_none = wish.asks or (not wish.creates if wish.changes else wish.computes)
        needed = wish.files if makes_none and not self.named else wish.inputs
        if wish.operations and len(wish.files) > 1 and not (self.named or self.pattern):
            needed = wish.files[:1]  # a copy or a move, from nothing
        return [] if self._own_tools else [name for name in needed if name in self.missing]

    @property
    def names(self) -> list[str]:
        """All in the task that is a name: of a file, a folder, a column or a value."""
        cells = (name for page in self.pages.values() for name in page.names(self.task))
        return [*self.named, *self.folders, *(readings(f)[-1] for f in self.wish.files), *cells]

    @property
    def changed(self) -> list[str]:
        return [name for step in self.steps for name in step.outcome.changed]

    @property
    def fruitless(self) -> int:
        """The tries since the last useful one."""
        return next((i for i, s in enumerate(reversed(self.steps)) if s.useful), len(self.steps))

    @property
    def must_change(self) -> bool:
        """It is ordered, or the task leads from a file that is there to one that is not."""
        derives = self.named and not self.wish.asks and self._new_names
        return self.wish.changes or bool(derives and (self.missing or self.changed))

    @property
    def _new_names(self) -> int:
        """How many files the task names that were not there."""
        bases = tuple(name.rpartition("/")[2] for name in self.named)
        return sum(not name.endswith(bases) for name in self.wish.files)

    @property
    def only_reads(self) -> bool:
        return self.wish.asks or (self.wish.inquires and not (self._new_names or self.wish.runs))

    @property
    def owes_change(self) -> bool:
        return self.must_change and not (self.changed or self._own_tools)

    @property
    def passage(self) -> str:
        """The part of its one file that it is to change."""
        in_place = self.owes_change and len(self.named) == len(self.pages) == 1 and not self.missing
        return passage(next(iter(self.pages.values())), self.task) if in_place else ""

    @property
    def is_talk(self) -> bool:
        """A question with nothing to look at or reckon with. A program would try the web."""
        wish = self.wish
        has_matter = wish.about_here or wish.runs or wish.has_figures or wish.counts_text
        return wish.asks and not (has_matter or self.named or self.folders or self._own_tools)

    @property
    def is_lookup(self) -> bool:
        """What is asked for is in view: where a file is, or what it says."""
        wish, pages = self.wish, self.pages.values()
        in_view = bool(self.named) if wish.locates else [p.is_legible for p in pages] == [True]
        return in_view and wish.asks and not (wish.computes or wish.runs or self._own_tools)

    @property
    def undone(self) -> str:
        """Why it is too early to answer."""
        if self.owes_change:
            return "Save the change: no file has changed yet."
        made = set(self.changed) - set(self.files)  # a name may stand for another
        if self.must_change and self.changed and self.missing and len(made) < self._new_names:
            return f"There is no {self.missing[0]} yet."
        wish, printed = self.wish, any(step.printed for step in self.steps if step.useful)
        reckons = wish.computes and (wish.about_files or self.pages or wish.has_figures)
        needs_result = reckons or wish.tells_time or any(p.is_data for p in self.pages.values())
        is_due = needs_result and self._can_program and (wish.reports or not self.must_change)
        return "Print the result." if is_due and not (printed or self.changed) else ""

    @property
    def bounds(self) -> Bounds:
        wish = self.wish
        if self.only_reads:
            return Bounds(create=False, change=[], remove=[])
        places = [*self.named, *self.changed] if self.named and not wish.sweeps else ["."]
        keeps = (wish.changes or wish.computes) and not wish.displaces
        shorten = wish.shortens or len(self.named) > 1
        return Bounds(
            change=places, remove=[] if keeps else [*places, *self.folders], shorten=shorten
        )
