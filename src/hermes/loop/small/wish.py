"""What the words of a task say about its kind, in English and Chinese."""

import re
from collections.abc import Iterable

from hermes.loop.small.clauses import Clauses
from hermes.loop.small.moments import dates
from hermes.loop.small.operations import COPY, DELETE, MOVE, RENAME, is_inside, operations
from hermes.loop.small.wording import QUOTED, file_names, numbers, signs

MOST_READ = 4000  # characters of a task
_INPUT = r"(?:\b(?:of|from|copy|move|rename|sort|read|convert|run) (?:the file )?|[把将从] ?)\W?"
_OUTPUT = (
    r"(?:\b(?:create|make|start|set up|empty|new|called|named|as|call it) (?:files? )?"
    r"|(?:建一?个?|空的) ?)\W?"
)
_TARGET = r"(?:\b(?:to|into|like) |[为成叫] ?)\W?"
FORBIDDING = (
    r"\b(don't|do not|never) (delete|remove|touch|move|change|rename|overwrite)((?![.,;] ).)*"
    r"|(?:^|(?<=[，。；？]))[^，。；？]*(不要|不用|别|勿)(把[^，。]*)?[删动移改][^，。；？]*"
)
_ASIDE = re.compile(
    r",? so (that )?(i|we|they|s?he) (can|have) [^,.]*|, i.{1,3}ll [^,.]*|\bbefore (i|we) [^,.]*,",
    re.I,
)


class Wish:
    """`known` are the names of files that are there, and `folders` of folders."""

    def __init__(self, task: str, known: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        task = task[:MOST_READ]
        self.files, self.words = file_names(task, known)
        self.outputs, self.inputs, self.targets = (
            [f for f in self.files if re.search(rf"{lead}{re.escape(f)}(?!\.\w)", task, re.I)]
            for lead in (_OUTPUT, _INPUT, _TARGET)
        )
        self.own_words = _own_words(self.words, folders)
        says, clauses = self.says, Clauses(self.own_words)

        self.orders, self.asks = clauses.orders, clauses.asks
        self.inquires, self.runs = clauses.inquires, clauses.runs
        self.reports = clauses.has_question or says("tell")
        self.composes = not says("about_files") and bool(
            re.match(r"\W*(please )?(write|draft|explain)\s|(请|帮我)*(写|解释)", task, re.I)
        )

        reckons = says("sums_up", "how_much")
        self.computes = reckons or says("ranks")
        self.tells_time = says("when") and (says("moment") or len(dates(self.own_words)) > 1)
        figures = len(numbers(self.words if reckons else self.own_words))
        is_posed = (figures or says("spelled_number")) and (reckons or says("amount"))
        self.is_sum = bool(self.tells_time or is_posed or (figures > 1 and not says("no_sum")))

        self.operations = operations(self.own_words) if self.orders else []
        self.is_copy = self.operations == [COPY]
        self.removes = DELETE in self.operations or MOVE in self.operations
        self.alters = says("alters") and self.operations[:1] not in ([RENAME], [DELETE])
        # It is about files as wholes, and not about what they hold.
        self.handles = says("sizes") or bool(self.operations and not self.alters)
        inside = is_inside(self.own_words)
        self.locates = says("locates") and not inside
        is_edit = inside and not says("sweeps")
        self.displaces = not self.is_copy if self.operations else says("tidies") and not is_edit
        self.selects = says("picks_file", "several")
        self.shortens = says("dictates", "shortens")
        self.sets_value = self.orders and len(self.files) == 1 and not says("reshapes")
        # A change to a line or two, as opposed to a rule that is applied to all.
        self.touches_up = (
            not says("by_rule", "at_an_end", "relative") and len(QUOTED.findall(self.words)) < 2
        )

    def says(self, *names: str) -> bool:
        """Any of these signs of `signs.toml`."""
        return any(signs("signs.toml")[name].search(self.own_words) for name in names)

    @property
    def expects(self) -> str:
        """A pattern that the result should have."""
        return r"\d" if self.says("amount") else r"[^\W\d]" if self.says("who") else ""


def _own_words(words: str, folders: Iterable[str]) -> str:
    """So that no word of a quotation or a folder's name is taken for the user's own."""
    words = re.sub(r" +(?=[ .,;:?!](?!\w)| )", "", QUOTED.sub("x", words))
    words = re.sub(r"(?:(?<=says:)|(?<=内容[是为]：)).*", " x", words, flags=re.S).strip()
    for folder in folders:
        place = rf"\b(in|into|inside|to|from|of) {re.escape(folder)}(?![\w/-]|\.\w| \w*folder)"
        words = re.sub(place, r"\1 x/", words)
    return re.sub(FORBIDDING, "", _ASIDE.sub("", words), flags=re.I)
