"""One task of a small model: what has been seen and tried, and what follows from that."""

import re
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple, Self

from hermes.loop.small.numerals import as_percent_off, in_digits, in_like_units
from hermes.loop.small.pages import Page
from hermes.loop.small.subject import Subject
from hermes.loop.small.wording import base
from hermes.loop.values import Call, Outcome

LEAST_CHANCE = 0.02  # of a label that is worth a try
LEAST_FOR_A_CHANGE = 0.07
_STAND_IN = re.compile(r"YYYY|[a-z][-_][A-Z]{4,}\.")  # as in notes-VERSION.txt
_BOLD = ("delete", "move", "transfer")
_OF_TWO = ("missing", "common", "chain", "compare", "priced", "subtract", "join", "over")


class Step(NamedTuple):
    call: Call
    outcome: Outcome
    printed: str
    useful: bool


class Job(Subject):
    """With `own_tools`, the user's, the work may be done where Hermes cannot see it."""

    def __init__(self, task: str, own_tools: bool, can_program: bool, label: str = "") -> None:
        super().__init__(task, label)
        self.has_own_tools, self.can_program = own_tools, can_program
        self.looked_at: set[str] = set()
        self.sought_in: set[str] = set()
        self.pages: dict[str, Page] = {}
        self.steps: list[Step] = []

    def readings(self) -> Iterator[Self]:
        """As each likely label has it. None is of another kind than the likeliest, or bolder."""
        first = self.wish
        least = LEAST_FOR_A_CHANGE if first.orders else LEAST_CHANCE
        for wish in (first.read_as(guess) for guess in first.guesses if guess.chance >= least):
            is_bolder = any(wish.means(word) and not first.means(word) for word in _BOLD)
            is_bolder = is_bolder or wish.label == "rename content" != first.label
            if wish.kind == first.kind and not is_bolder:
                (job := copy(self)).take_wish(wish)
                yield job

    @property
    def loaded(self) -> list[Page]:
        """The pages that a program starts from."""
        wish, pages = self.wish, [page for page in self.pages.values() if page.can_load]
        if wish.means("run") or wish.kind == "handle":
            return []
        if pages[1:] and wish.means("append", "prepend", "insert", "remove"):  # the others are text
            lead = r"(?i)(\b(in|to|of|from|off|into) |[在到从])(\S+/)?"
            meant = [p for p in pages if re.search(lead + re.escape(base(p.path)), self.task)]
            return meant if len(meant) == 1 else pages
        return pages

    @property
    def listed(self) -> list[str]:
        """The files that the one in view has a line for."""
        lines = (line.strip() for page in self.pages.values() for line in page.text.split("\n"))
        return [path for line in lines if line for path in self.found(line)[:1]]

    @property
    def posed(self) -> str:
        """A sum, with its numbers in digits and in like units."""
        task = in_digits(as_percent_off(self.task))
        return task if self.wish.means("unit", "clock") else in_like_units(task)

    def shown(self, page: Page) -> str:
        return page.focused(self.task) if self.is_lookup else page.shown()

    @property
    def missing(self) -> list[str]:
        """The files that the task names, and that were neither there nor made."""
        unread = [] if self.listed_all else [n for n in self.named if n not in self.pages]
        names = [*self.new_names, *unread] if self.listing is not None else []
        made = tuple(map(base, self.changed))
        quoted = "".join(page.text for page in self.pages.values())  # a name may be mere text
        if self.wish.means("set", "append") and self.named and not self.wish.says("writes"):
            return unread  # another name is only a value
        return [n for n in names if not (n.endswith(made) or n in quoted or _STAND_IN.search(n))]

    @property
    def lacking(self) -> list[str]:
        """The missing files that it cannot do without."""
        wish = self.wish
        if self.has_own_tools or wish.kind == "talk" or wish.means("create", "where"):
            return []
        if not (wish.orders or wish.says("writes", "goes_in")):
            return self.missing[:1]
        if wish.kind == "open" and not wish.means("mend") and wish.orders:
            return []
        is_lone, picks = len(wish.files) == 1, self.selects and not wish.means("one")
        is_described = wish.kind == "handle" and is_lone and wish.says("names_it")
        has_source = self.named or is_described or (picks and self.meant)
        if has_source and not (wish.means(*_OF_TWO) and len(self.named) == 1):
            return self.missing[:-1] if wish.means("join") else []
        return [] if picks and self.folders and is_lone else self.missing[:1]

    @property
    def changed(self) -> list[str]:
        return [name for step in self.steps for name in step.outcome.changed]

    @property
    def fruitless(self) -> int:
        """The tries since the last useful one."""
        return next((i for i, s in enumerate(reversed(self.steps)) if s.useful), len(self.steps))

    @property
    def must_change(self) -> bool:
        """It is ordered, or the task leads to a file that is not there."""
        derives = self.new_names and self.wish.kind != "talk" and not self.wish.means("where")
        return self.wish.orders or bool(self.output or (derives and (self.missing or self.changed)))

    @property
    def only_reads(self) -> bool:
        return not (self.must_change or self.wish.means("run") or self.wish.label == "compose")

    @property
    def owes_change(self) -> bool:
        return self.must_change and not (self.changed or self.has_own_tools)

    @property
    def is_talk(self) -> bool:
        """There is nothing to look at or reckon with. A program would try the web."""
        is_idle = self.wish.kind == "talk" and not self.named
        has_nothing = self.wish.kind in ("question", "survey") and not (self.files or self.missing)
        return (is_idle or (has_nothing and self.listed_all)) and not self.has_own_tools

    @property
    def is_lookup(self) -> bool:
        """What is asked for is in view."""
        pages, wish = [*self.pages.values()], self.wish
        if [page.is_legible for page in pages] != [True] or self.must_change or self.has_own_tools:
            return False
        # A program says it better than a model that would translate it, or reckon in its head.
        is_entry = not self.task.isascii() and pages[0].entry(self.task)
        is_exact = pages[0].holds == "data" or is_entry or wish.says("scales", "nth_line")
        return wish.means("lookup", "fact") and not (is_exact and self.can_program)

    @property
    def undone(self) -> str:
        """Why it is too early to answer."""
        if self.owes_change:
            return "Save the change: no file has changed yet."
        made = set(self.changed) - set(self.files)  # a name may stand for another
        if self.must_change and self.changed and self.missing and len(made) < len(self.new_names):
            return f"There is no {self.missing[0]} yet."
        wish, printed = self.wish, any(step.printed for step in self.steps if step.useful)
        reckons = wish.kind in ("question", "survey", "reckon") and not wish.means("discuss")
        is_own = self.has_own_tools and not self.pages
        needs_result = reckons and not (self.is_lookup or self.is_talk or is_own)
        needs_result = needs_result or any(page.is_data for page in self.pages.values())
        is_due = needs_result and self.can_program and not self.must_change
        return "Print the result." if is_due and not (printed or self.changed) else ""
