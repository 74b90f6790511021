"""One task of a small model: what has been seen and tried, and what follows from that."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from hermes.loop.small.clues import Clues, figures
from hermes.loop.small.operations import RENAME
from hermes.loop.small.pages import Page
from hermes.loop.small.parts import REFERENCE
from hermes.loop.small.passages import passage
from hermes.loop.small.subject import Subject, base
from hermes.loop.small.wording import mentions
from hermes.loop.text import has
from hermes.loop.values import Call, Outcome

_STAND_IN = re.compile(r"YYYY|[a-z][-_][A-Z]{4,}\.")  # as in notes-VERSION.txt
_SOURCES = r"\b(originals?|real one|the (old \w+|\w+ files|two|three|csv))\b|原|旧"


class Step(NamedTuple):
    call: Call
    outcome: Outcome
    printed: str
    useful: bool


class Job(Subject):
    """With `own_tools`, the user's, the work may be done where Hermes cannot see it."""

    def __init__(self, task: str, own_tools: bool, can_program: bool) -> None:
        super().__init__(task)
        self.has_own_tools, self._can_program = own_tools, can_program
        self.looked_at: set[str] = set()
        self.pages: dict[str, Page] = {}
        self.steps: list[Step] = []

    def handed_on(self, task: str) -> str:
        """The task's next part, with the files that it means by "the original" or by "it"."""
        made = [name for name in self.changed if name not in self.files]
        others = [n for n in self.files if n not in self.changed and mentions(task, base(n))]
        is_moved = self.wish.displaces and len(self.named) == len(made) == len(others) == 1
        if is_moved and self.wish.handles and REFERENCE.search(task):
            old, new = (
                PurePosixPath(n).stem if "import" in task else n for n in (*self.named, *made)
            )
            return f'In {others[0]}, replace "{old}" with "{new}".'
        if any(mentions(task, form) for n in (*self.files, *self.changed) for form in (n, base(n))):
            return task
        sources = [name for name in self.named or self.selected if name not in self.changed]
        meant = sources if re.search(_SOURCES, task, re.I) else []
        if self.pattern and self.wish.handles and self.folders:
            return f"{task} (files in {self.folders[0]})"
        return f"{task} ({', '.join(meant or made[-1:] or self.changed[-1:])})"

    def shown(self, page: Page) -> str:
        if self.wish.touches_up and self.passage:
            return f"{page.path}:\n{self.passage}"
        return page.focused(self.task) if self.is_lookup and len(self.named) == 1 else page.shown()

    @property
    def missing(self) -> list[str]:
        """The files that the task names, and that were neither there nor made."""
        unread = [] if self.listed_all else [n for n in self.named if n not in self.pages]
        names = [*self.new_names, *unread] if self.listing is not None else []
        made = tuple(map(base, self.changed))
        quoted = "".join(page.text for page in self.pages.values())  # a name may be mere text
        return [n for n in names if not (n.endswith(made) or n in quoted or _STAND_IN.search(n))]

    @property
    def lacking(self) -> list[str]:
        """The missing files that it cannot do without."""
        wish = self.wish
        makes_none = wish.asks or (not wish.says("creates") if wish.orders else wish.computes)
        needed = wish.files if makes_none and not self.named else wish.inputs
        if (
            (wish.operations or wish.computes)
            and len(wish.files) > 1
            and not (self.named or self.folders or self.endings)
        ):
            needed = wish.files[:1]  # there is nothing to start from
        if wish.operations:
            is_renamed = self.named and wish.operations == [RENAME]
            targets = wish.files if is_renamed else [*wish.targets, *wish.outputs]
            needed = [name for name in needed if name not in targets]
        return [] if self.has_own_tools else [name for name in needed if name in self.missing]

    @property
    def clues(self) -> list[Clues]:
        words = " ".join([self.wish.words, *(PurePosixPath(n).stem for n in self.new_names)])
        found = [Clues(page, words, self.wish) for page in self.pages.values()]
        phrases = {phrase for clues in found for phrase in clues.phrases}
        for clues in found:  # another file may have only a part of a name
            clues.phrases = [p for p in clues.phrases if not has(" ".join(phrases - {p}), p)]
        return found

    @property
    def facts(self) -> dict[str, str]:
        """Of each note that a result is to be reckoned from, its figures as code."""
        wish = self.wish
        reckons = (
            wish.says("sums_up")
            if len(self.pages) == 1
            else wish.computes or wish.says("wants_number")
        )
        if not reckons or (self.must_change and not self.new_names):
            return {}
        found = {path: figures(page, wish.words) for path, page in self.pages.items()}
        least = 2 if len(found) == 1 else 1
        return {path: "".join(lines) for path, lines in found.items() if len(lines) >= least}

    @property
    def names(self) -> list[str]:
        """All in the task that is a name: of a file, a folder, a column or a value."""
        cells = (n for c in self.clues for n in (*c.columns.values, *c.columns.named, *c.phrases))
        return [*self.named, *self.folders, *self.wish.files, *cells]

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
        derives = self.named and not self.wish.asks and self.new_names
        is_ordered = self.wish.orders and self.about_here
        return is_ordered or bool(derives and (self.missing or self.changed))

    @property
    def only_reads(self) -> bool:
        return self.wish.asks or (self.wish.inquires and not (self.new_names or self.wish.runs))

    @property
    def owes_change(self) -> bool:
        return self.must_change and not (self.changed or self.has_own_tools)

    @property
    def passage(self) -> str:
        """The part of its one file that it is to change."""
        in_place = self.owes_change and len(self.named) == len(self.pages) == 1 and not self.missing
        return passage(next(iter(self.pages.values())), self.task) if in_place else ""

    @property
    def is_talk(self) -> bool:
        """A question with nothing to look at or reckon with. A program would try the web."""
        wish = self.wish
        has_matter = (
            self.about_here or wish.runs or wish.is_sum or wish.says("counts_words", "counts_times")
        )
        return (wish.asks or wish.inquires) and not (has_matter or self.has_own_tools)

    @property
    def is_lookup(self) -> bool:
        """What is asked for is in view: where a file is, or what it says."""
        wish, pages = self.wish, self.pages.values()
        in_view = bool(self.named) if wish.locates else [p.is_legible for p in pages] == [True]
        # "How many days" may ask for a figure that stands there.
        stands = not (wish.says("sums_up", "ranks")) and any(p.states(wish.words) for p in pages)
        is_due = wish.computes and not stands
        return in_view and wish.asks and not (is_due or wish.runs or self.has_own_tools)

    @property
    def undone(self) -> str:
        """Why it is too early to answer."""
        if self.owes_change:
            return "Save the change: no file has changed yet."
        made = set(self.changed) - set(self.files)  # a name may stand for another
        if self.must_change and self.changed and self.missing and len(made) < len(self.new_names):
            return f"There is no {self.missing[0]} yet."
        wish, printed = self.wish, any(step.printed for step in self.steps if step.useful)
        pages = self.pages.values()
        reckons = (wish.computes and self.about_here and not self.is_lookup) or (
            wish.is_sum and not pages
        )
        goes_through = pages and all(page.is_list for page in pages) and not self.is_lookup
        needs_result = reckons or (self.only_reads and (goes_through or self.pattern))
        needs_result = needs_result or any(page.is_data for page in pages)
        is_due = needs_result and self._can_program and (wish.reports or not self.must_change)
        return "Print the result." if is_due and not (printed or self.changed) else ""
