"""Blanks in a question about the lines of a file."""

import re
from functools import cached_property
from itertools import combinations

from hermes.loop.small.blanks.base import MOST_WAYS, TEXT, PageBlanks, any_of, literal
from hermes.loop.small.conditions import comparisons
from hermes.loop.small.entries import Entry, nearest
from hermes.loop.small.moments import date_parts
from hermes.loop.small.wording import QUOTED, are_listed, most_telling, numbers, shared
from hermes.loop.text import has

_STATES = (("in", "out"), ("on", "off"), ("up", "down"))  # too common to be sought elsewhere
_PARTICLE = re.compile(r"\b(in|out|on|off|up|down)(?=[?.,]| (?:according|at|in|on)\b)")
_NO_PHRASE = re.compile(r"\b(like (the|I|we)|the same way) [^,.]*|(first |last )?\d+ ?(lines|行)")
_NUMBERED = re.compile(
    r"\bline (?:number )?(\d{1,9})|第 ?(\d{1,9}) ?行|(\d{1,9})(?:st|nd|rd|th) line"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


class LineBlanks(PageBlanks):
    item = "line"

    @cached_property
    def lines(self) -> list[str]:
        return self.page.text.split("\n")

    @cached_property
    def _filled(self) -> list[int]:
        return [at for at, line in enumerate(self.lines) if line.strip()]

    @cached_property
    def _body(self) -> list[str]:
        """Without a title."""
        return [self.lines[at] for at in self._filled][self.page.has_heading :]

    def clues(self) -> list[str]:
        return [self.condition] * bool(self.condition)

    # One line

    def _nearest(self, among: list[int], words: str = "") -> list[int]:
        found = nearest(words or self.words, self.lines, among)
        return found if len(found) <= (MOST_WAYS if self.page.whole else 1) else []

    def _sought(self, at: int) -> str:
        """The arguments by which a program finds it."""
        line = self.lines[at]
        return repr(line) if self.lines.index(line) == at else f"{line!r}, {at}"

    def numbered(self) -> list[str]:
        if found := _NUMBERED.search(self.digits):
            return [str(int(found[found.lastindex or 0]) - 1)]
        return [str(n) for n, word in enumerate(_ORDINALS) if f"{word} line" in self.words][:1]

    # Some lines

    @cached_property
    def _phrases(self) -> list[str]:
        # What is quoted and is not there, is text to be added.
        words = QUOTED.sub(lambda q: q[0] * has(self.page.text, q[0][1:-1].lower()), self.words)
        words = _NO_PHRASE.sub("", words)
        found = shared(words, self._body, most=4)
        fitting = (
            list(some)
            for count in (4, 3, 2)
            for some in combinations(found, count)
            if are_listed(some, words) or (count == 2 and self._are_together(list(some)))
        )
        found = next(fitting, most_telling(found, 1))  # another is there by chance
        days = [] if any(map(numbers, found)) else date_parts(words, self._body)
        days = [d for d in days if 0 < sum(d in line for line in self._body) < len(self._body)]
        tokens = {word.lower(): word for line in self._body for word in line.split()}
        pairs = (pair for pair in _STATES if set(pair) <= tokens.keys())
        states = [tokens[w] for pair in pairs for w in pair if w in _PARTICLE.findall(words)]
        return found + days + [state for state in states[:1] if not has(found, state)]

    def _are_together(self, phrases: list[str]) -> bool:
        return any(all(has(line, phrase) for phrase in phrases) for line in self._body)

    @property
    def _having(self) -> list[str]:
        return [line for line in self._body if has(line, *self._phrases)]

    @cached_property
    def condition(self) -> str:
        if re.search(r"\[[ x]\]", self.page.text) and self.says("ticks"):
            is_inverse = self.wish.means("remove") and "only" in self.words
            return f"{'[ ]' if self.wish.says('denies') != is_inverse else '[x]'!r} in line"
        limits = [f"{sign} {figure}" for sign, figure, _ in comparisons(self.digits) if figure]
        phrases = [p for p in self._phrases if not any(s.endswith(f" {p}") for s in limits)]
        named = {phrase.lower() for phrase in phrases}
        whole = [line for line in self._having if Entry.of(line).name.lower() in named]
        if self.wish.orders and [] != whole != self._having and not self.says("containing"):
            return f"line in {whole!r}"  # "milk", and not "oat milk"
        groups = zip(phrases) if self._are_together(phrases) else [phrases]
        tests = [any_of("line", group) for group in groups if group]
        limits = [limit for limit in limits if not (tests and limit == "== 0")]
        return " and ".join(tests + [f"last_number(line) {limit}" for limit in limits[:1]])

    def test(self) -> list[str]:
        """If the words do not give it, any word that only some lines have, or any one line."""
        if self.condition:
            return [f"not ({self.condition})" if self.says("lacks") else self.condition]
        if self.wish.kind == "edit":  # a guess would change the wrong line
            return []
        if not self.page.whole:
            return [f"has(line, {literal(TEXT)})"]
        words = dict.fromkeys(re.findall(r"[^\W\d]{2,}", self.page.text))
        marks = (w for w in words if 1 < sum(w in line for line in self._body) < len(self._body))
        lines = (f"line == {line!r}" for line in self._body)
        return [*(any_of("line", [mark]) for mark in marks), *lines][:MOST_WAYS]

    def _kept(self, tests: list[str]) -> list[str]:
        return [test and f"lines = [line for line in lines if {test}]" for test in tests]

    def where(self) -> list[str]:
        is_sought = self.condition or (self.page.is_data and self.says("outcome"))
        return self._kept(self.test() if is_sought else [""])

    def among(self) -> list[str]:
        return self.where() if self._having[1:] else [""]

    def items(self) -> list[str]:
        if self.wish.says("by_line") and not self.says("empty"):
            return [""]
        bullets = {Entry.of(line).bullet.strip()[:1] for line in self._body} - {""}
        if len(bullets) == 1:
            return self._kept([f"line.lstrip().startswith({min(bullets)!r})"])
        return self._kept(["line != '' and not str(line).startswith('#')"])

    # What of them

    def figures(self) -> list[str]:
        return [f"last_numbers({self.variable or 'lines'})"] if numbers(self.page.text) else []

    def figured(self) -> list[str]:
        has_figures = any(re.search(r"(?<![\d:-])\d+(?![\d:-])", line) for line in self._body)
        return ["filter(numbers_in, lines)"] * has_figures

    def field(self) -> list[str]:
        """The word of each line that the task is about."""
        rows = [line.split() for line in self._body]
        if len(set(self._body)) < len(self._body) or min(map(len, rows), default=0) < 2:
            return ["line"]
        telling = [
            at
            for at, words in enumerate(map(set, zip(*rows, strict=False)))
            if 1 < len(words) < len(rows)
            and not any(has(w, *self._phrases) or re.match(r"\d+[:-]\d", w) for w in words)
        ]
        return [f"line.split()[{at}]" for at in telling] or ["line"]

    def name(self) -> list[str]:
        if self.page.is_data and self.job.must_change and self.says("names"):
            return [f"value_of({field})" for field in self.field()]
        if any(has(Entry.of(line).key, *self._phrases) for line in self._body):
            return self.part()  # it names the key, and so asks for the value
        for quote in self.quotes:
            if re.search(
                rf"(without|drop|remov|strip|去掉).{{0,12}}{re.escape(quote)}", self.words
            ):
                return [f"line.replace({quote!r}, '', 1).strip()"]
        is_bare = self.wish.says("just_names", "who") and not self.says("whole_line")
        has_more = all(Entry.of(line).key or re.search(r"\D \W?\d", line) for line in self._body)
        return ["name_of(line)" if is_bare and has_more and not self.page.is_data else "line"]

    def part(self) -> list[str]:
        """A value that is to be saved stands alone."""
        is_keyed = any(Entry.of(line).key for line in self._body) and not self.page.is_data
        return ["value_of(line)" if is_keyed and self.job.must_change else "line"]

    # Results

    def looked_up(self) -> list[str]:
        if places := self.numbered():
            return [f"lines[{at}]" for at in places]
        if self.page.is_data:
            return [f"[line for line in lines if {test}]" for test in self.test()]
        among = [at for at in self._filled if not re.match(r"\s*[;#[]", self.lines[at])]
        form = "value_of({})" if self.job.must_change else "str({}).strip()"
        if self.says("scales"):
            among, form = (
                [n for n in among if numbers(self.lines[n])],
                f"last_number({{}}) {self.factor}",
            )
        return [form.format(f"lines[lines.index({self._sought(n)})]") for n in self._nearest(among)]

    def winner(self) -> list[str]:
        if not self.job.must_change:
            return ["line"]
        return ["last_number(line)"] if self.wish.means("value") else self.name()

    def count(self) -> list[str]:
        """Or the figure of one line, or the total of figures in the unit that is counted."""
        if len(self._having) == 1 and numbers(self._having[0]) and not self.page.is_data:
            return [f"last_number(lines[0]) {self.factor * self.says('scales')}".strip()]
        units = [unit.rstrip("s") for unit in re.findall(r"(?i)how many (\w+)", self.words)]
        forms = (rf"{unit}s?[=:] ?\d|\d {unit}" for unit in units)
        is_held = any(all(re.search(form, line) for line in self._body) for form in forms)
        return self.total() if is_held else ["len(lines)"]

    def total(self) -> list[str]:
        return [f"sum({figures})" for figures in self.figures()]

    def remainder(self) -> list[str]:
        """The whole is in the task, or else on the first line."""
        if amounts := self.amount():
            return [f"{amount} - {total}" for amount in amounts for total in self.total()]
        return [f"{figures}[0] - sum({figures}[1:])" for figures in self.figures()]

    def totals(self) -> list[str]:
        return self.tallied(["'name'", "'count'"])
