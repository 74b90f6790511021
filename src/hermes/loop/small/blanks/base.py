"""Blanks that the label or the words of a task fill, whatever its files hold."""

import json
import re
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self

from hermes.loop.small.job import Job
from hermes.loop.small.numerals import figures, in_digits
from hermes.loop.small.pages import Page
from hermes.loop.small.wording import QUOTED, base, says

# Gaps: for words out of the task and its files, for any text, and for a number of the task.
TEXT, WRITTEN, FIGURE = "\ufdd0", "\ufdd1", "\ufdd2"
GAPS = TEXT + WRITTEN + FIGURE
MOST_WAYS = 40
_UNCOUNTED = re.compile(r"(?<=[.?] )[^.?]*\b(does|do)(n't| not) count\b")
_FACTORS = {"doubles": "* 2", "halves": "/ 2", "triples": "* 3"}
_LISTS = ("list", "first", "missing", "common", "join", "dedupe", "sort")
_DECIMALS = re.compile(
    r"(?a)\b(\d) ?(?:decimal|d\.?p\b|位小数)|nearest (?:whole|pound|dollar)|to a whole number|取整"
)
_CAPTION = re.compile(
    r"(?:as|form(?:at)?|style|like|line|reading|saying|reads|[是成为如行：])[:,]? ?[\"“']?"
    r"([^\W\d][\w ]{0,20}?[:：=] ?)(?:[NX]+\b|<[^>]+>|\d[\d.]*|…|\.\.\.|[\"”']|[数金合总])"
)
_QUOTED_VALUE = re.compile(r"(?:\b(?:to|as|with|be|say|read) |[成为到] ?)[\"“']([^\"”']+)")
_NEW_VALUE = re.compile(
    r"(?:\b(?:to|as|(?:is|are) now(?: called| named)?|be|say|read) "
    r"|[改调设涨降换记标置新][成为到] ?|\w=)(?:the )?[$£€]?"
    r"((?!x\.txt|well\b)[\w@:./+#-]*?[\w/](?: (?:(?:at|of|the|and) )?[A-Z\d][\w-]*){0,4}?)"
    r"(?=,? +(?:in|and|for|now|please|instead|but|so|throughout|everywhere)\b|[.,;!?](?: |$)"
    r"| ?[，。？吗吧了]| ?[元块]| *$)"
)
_DICTATED = re.compile(
    r"(?s)(?:\b(?:says?|saying|reads?|reading|text|words?|line|containing|only|exactly|just|it|this"
    r"|row|header)(?: is)?: |(?:内容|写|句话?|字)[^，。：]{0,4}：)(?!.*[.。!！] ?\S)(.+)\Z"
)
_ONE_WORD = re.compile(
    r"\b(?:with (?:just|only)|containing(?: just| only)?) (\S*\w)(?: in it| inside|\.?$)"
)


class Blanks:
    def __init__(self, job: Job) -> None:
        self.job, self.wish = job, job.wish
        self.words = job.wish.wanted if job.wish.orders else _UNCOUNTED.sub("", job.wish.words)

    def clues(self) -> list[str]:
        """Code for what the task speaks of, where the model writes the program itself."""
        return []

    # What the words say

    def says(self, *signs: str) -> bool:
        return says(self.words, *signs)

    def by_clause(self) -> list[Self]:
        found = []
        for words in re.split(r",? and |, |[，和]", self.words):
            (clause := copy(self)).words = words
            found.append(clause)
        return found

    @property
    def digits(self) -> str:
        return in_digits(self.words)

    @property
    def quotes(self) -> list[str]:
        found = (quote[1:-1] for quote in QUOTED.findall(self.job.task))
        return [quote for quote in found if quote not in (*self.wish.files, *self.job.folders)]

    @property
    def new_value(self) -> str:
        """Where the task spells it out, as in "to 8"."""
        words = QUOTED.sub(lambda quote: quote[0][1:-1].replace(" ", "\0"), self.words)
        return str((_QUOTED_VALUE.findall(self.words) or _NEW_VALUE.findall(words) or [""])[-1])

    @property
    def factor(self) -> str:
        return next((code for sign, code in _FACTORS.items() if self.says(sign)), "")

    # What becomes of the result

    def ending(self) -> tuple[str, str]:
        """What goes before and after it."""
        wish, before, after = self.wish, "", ""
        is_list = wish.means(*_LISTS)
        is_table = wish.kind == "edit" and any(page.holds == "rows" for page in self.job.loaded)
        if is_list and not wish.means("dedupe") and wish.says("repeat", "distinct"):
            before, after = "once_each(", ")"
        if is_list and not (is_table or wish.means("sort")) and wish.says("alphabet"):
            before, after = f"in_order({before}", f"{after})"
        if wish.kind != "edit" and (places := _DECIMALS.search(self.digits)):
            before, after = f"rounded({before}", f"{after}, {places[1] or 0})"
        if not (target := self.written_to()):
            return f"print({before}", f"{after})"
        if wish.kind == "edit":
            return f"save({target!r}, {before}", f"{after})"
        caption = _CAPTION.search(self.job.task)
        result = f"captioned({caption[1]!r}, result)" if caption else "result"
        told = "\nprint(result)" * wish.says("tell")
        return f"result = {before}", f"{after}\nsave({target!r}, {result}){told}"

    def written_to(self, in_place: Page | None = None) -> str:
        job = self.job
        if job.missing and job.must_change:
            return self._placed(job.missing[-1])
        pages = [in_place] if in_place else job.loaded[:1] * (self.wish.kind == "edit")
        return job.output or "".join(page.path for page in pages)

    def _placed(self, name: str) -> str:
        """A new name, in the folder that the task gives for it."""
        for folder in self.job.folders if "/" not in name else ():
            place = rf"x\.txt +(file )?(in|inside|under) (the |my )?{re.escape(base(folder))}\b"
            if re.search(place, self.words):
                return f"{folder}/{name}"
        return name

    def told(self, name: str, value: str) -> list[str]:
        """Of something that stands out: both, unless only one is wanted."""
        wants_name = self.wish.says("just_names") and self.says("names")
        if not (self.job.must_change or (wants_name and self.says("only"))):
            return [f"captioned({name}, ': ', {value})"]
        return [value if self.wish.means("value") and not wants_name else name]

    # Blanks

    def _if(self, words: str, code: str, otherwise: str = "") -> list[str]:
        return [code if self.wish.means(*words.split()) else otherwise]

    def sign(self) -> list[str]:
        return self._if("earlier lower", "-", "+")

    def excess(self) -> list[str]:
        return ["-" * self.says("exceeds")]

    def period(self) -> list[str]:
        """Monthly amounts, over a year."""
        is_monthly = re.search(
            "(?i)monthly|per.month|每月", self.words + self.job.loaded[0].text[:200]
        )
        is_due = is_monthly and re.search(
            r"(over|in|for|per) (a|the) (whole )?year|一年", self.words
        )
        return [" * 12" * bool(is_due)]

    def middle(self) -> list[str]:
        return self._if("median", "median", "mean")

    def extreme(self) -> list[str]:
        return self._if("least smallest", "min", "max")

    def order(self) -> list[str]:
        is_low = self.wish.means("second") and self.says("lowest")
        return [""] if is_low else self._if("most down", ", reverse=True")

    def place(self) -> list[str]:
        return self._if("second", "1", "0")

    def _count(self, leads: str) -> int:
        found = re.search(rf"(?a)(?:{leads}) ?(\d+)\b|(\d\d?) (?:\w+est|most|best)", self.digits)
        return int((found[1] or found[2])[:9]) if found else 0

    def few(self) -> list[str]:
        count = self._count("[Tt]op|the|前|的|[Ww]hich")
        return [f"[:{count}]" if count else ""]

    def end(self) -> list[str]:
        count = self._count("first|last|前|后") or 1
        return self._if("first", f"[:{count}]", f"[-{count}:]")

    def rest(self) -> list[str]:
        count = self._count("first|last|前|后") or 1
        return self._if("first", f"[{count}:]", f"[:-{count}]")

    def amount(self) -> list[str]:
        percents = re.findall(r"(\d+(?:\.\d+)?) ?%", self.digits)
        cents = re.findall(r"\b(\d+)(?:p| pence| cents|c)\b", self.digits)
        hundredths = [f"{n} / 100" for n in figures(" ".join([*percents, *cents]))]
        return hundredths[:1] or figures(self.digits) or ["12"] * self.says("yearly")

    def operation(self) -> list[str]:
        """Such as "+ 2", for a change by an amount."""
        sign, amounts = self.sign()[0], self.amount()
        if "%" in self.digits:
            return [f"* (1 {sign} {amount})" for amount in amounts]
        if self.wish.means("multiply"):
            return [self.factor] if self.factor else [f"* {amount}" for amount in amounts]
        by = figures(" ".join(re.findall(r"(?a)\bby [$£€]?(\d+(?:\.\d+)?)\b", self.digits)))
        return [f"{sign} {amount}" for amount in by[:1] or amounts or ["1"]]

    def caption(self) -> list[str]:
        found = _CAPTION.search(self.job.task)
        return [literal(found[1] if found else TEXT)]

    def text(self) -> list[str]:
        return [literal(self.new_value or TEXT)]

    def dictated(self) -> list[str]:
        said = _DICTATED.findall(self.job.task.strip()) or _ONE_WORD.findall(self.words)
        return [*map(literal, self.quotes if len(self.quotes) == 1 else said or [WRITTEN])]


class PageBlanks(Blanks):
    """`variable` holds what was loaded from the page, if the program has two."""

    def __init__(self, job: Job, page: Page, variable: str = "") -> None:
        super().__init__(job)
        self.page, self.variable = page, variable

    def path(self) -> list[str]:
        return [repr(self.page.path)] * (self.page.records_key is None)

    def new(self) -> list[str]:
        return [*map(repr, self.job.missing[:1])]

    def tallied(self, header: Sequence[str]) -> list[str]:
        """`totals`, in the form that the file to be written needs."""
        if (target := self.written_to()).endswith(".json"):
            return ["totals"]
        pairs = "in_order(totals.items())" if self.says("alphabet") else "totals.items()"
        if said := re.search(r"(\w+),(\w+)", self.words):
            header = [repr(said[1]), repr(said[2])]
        if target.endswith((".csv", ".tsv")):
            return [f"[[{', '.join(header)}], *{pairs}]"]
        return [f"[f'{{key}}: {{value}}' for key, value in {pairs}]"]


def literal(text: str) -> str:
    """In double quotes, as a gap may be filled with an apostrophe."""
    return json.dumps(text, ensure_ascii=False)


def any_of(variable: str, phrases: Iterable[str]) -> str:
    return f"has({variable}, {', '.join(map(repr, phrases))})"
