"""What the words of a task ask for: its label, and the files that it names."""

import re
from collections.abc import Collection, Iterable
from copy import copy
from functools import cached_property
from typing import Self

from hermes.loop.small.catalogue import catalogue, is_change
from hermes.loop.small.cues import Guess, cues, guesses, tokens
from hermes.loop.small.wording import QUOTED, alone, file_names, says, signs

MOST_READ = 4000  # characters of a task
LEAST_CHANCE = 0.55  # that a change is meant
LEAST_IF_ASKED = 0.9
_FORBIDDING = (
    r"\b(don't|do not|never) (delete|remove|touch|move|change|rename|overwrite)((?![.,;] ).)*"
    r"|(?:^|(?<=[，。；？]))[^，。；？]*(不要|不用|别|勿)(把[^，。]*)?[删动移改修][^，。；？]*"
)
SPARING = re.compile(  # what it says of things that are to stay as they are
    r"(\b(but not|but(?= +\S+\.\w)|except|excluding|apart from|other than|still (need|want|use)"
    r"|but(?= the \w+ still)"
    r"|next to|keep|leave(?! out))\b(?![.-]\w)|, not )"
    r"((?! and (delete|bin|remove|move|get)|[.;] ).)*"
    r"|(?:^|(?<=[.,;?!] ))((?![.,;?!] ).)*(?<!n't )(?<!not )\b(stays?|unchanged|so keep)\b"
    r"|(除了|只留)[^，。]*|除[^，。除]*以外|(?:^|(?<=[，。]))[^，。]*(留着|留下|保留|除外|不变|还有用)"
    rf"|{_FORBIDDING}",
    re.I,
)
_MARKS = {r"\bx/": "FOLDER", r"[\w/-]+/(?!\w)": "PLACE", r"\bx\b": "QUOTE"}
_NEEDS = {  # signs, of which a label hardly ever lacks all
    "most": ("extreme", "last", "first"),
    "least": ("extreme", "first"),
    "words": ("words",),
    "remove": ("remove", "spare", "denial"),
    "remove blank": ("empty", "gaps"),
    "clear": ("remove", "empty"),
    "run": ("runs",),
    "untick": ("undoes",),
    "move": ("move", "writes", "rename"),
}
_WAYS = {"raise": ("goes_up", "goes_down"), "lower": ("goes_down", "goes_up")}  # its own, the other
_FORMATS = {
    "table": ("csv", "tsv", "xlsx"),
    "json": ("json",),
    "log": ("log",),
    "code": ("py", "sh", "js"),
}


class Wish:
    """`known` are the names of files that are there, and `folders` of folders."""

    def __init__(self, task: str, known: Collection[str] = (), folders: Iterable[str] = ()) -> None:
        self._named, self.words = file_names(task[:MOST_READ], known)
        self.files = list(dict.fromkeys(self._named))
        self._known = {name for name in self.files if name in known}
        self.own_words = _own_words(self.words, folders)
        self._unforbidden = re.sub(_FORBIDDING, "", self.own_words, flags=re.I)

    @cached_property
    def tokens(self) -> list[str]:
        marks = (" \0FILE " if name in self._known else " \0NEW " for name in self._named)
        text = re.sub(r"x\.txt", lambda _: next(marks, " \0NEW "), self.own_words)
        for form, mark in _MARKS.items():
            text = re.sub(form, f" \0{mark} ", text, flags=re.A)
        return tokens(text)

    @property
    def cues(self) -> set[str]:
        marks = [token for token in self.tokens if token in ("FILE", "NEW", "FOLDER")]
        formats = (f"#{name in self._known}_{_format(name)}" for name in self.files)
        counts = f"#{min(self.tokens.count('N'), 4)}"
        themes = (f"@{name}" for name in self._themes)
        return {*cues(self.tokens), *themes, *formats, counts, f"#{'_'.join(marks[:3])}"}

    @cached_property
    def guesses(self) -> list[Guess]:
        """Unless it plainly orders a change, only those that make none."""
        found = guesses("labels", self.cues, filter(self._allows, catalogue()))
        found = _normal(Guess(label, chance * self._credit(label)) for label, chance in found)
        changes = [guess for guess in found if is_change(guess.label)]
        least = LEAST_IF_ASKED if self.says("asks", "inquires") else LEAST_CHANCE
        is_forbidden = self.files and not re.search(r"x\.txt|x/", self._unforbidden)
        if sum(guess.chance for guess in changes) < least or is_forbidden or self.says("only_asks"):
            changes = [guess for guess in found if not is_change(guess.label)]
        return _normal(changes)

    def _credit(self, label: str) -> float:
        verb = label.split()[0]
        if verb in _WAYS and [says(self.own_words, way) for way in _WAYS[verb]] == [False, True]:
            return 0.001
        needed = _NEEDS.get(label) or _NEEDS.get(verb)
        is_unlikely = needed and not says(self.own_words, *needed)
        is_whole_file = label == "remove" and says(self.own_words, "file_goes")
        return 0.1 if is_unlikely or is_whole_file else 1

    @cached_property
    def _themes(self) -> set[str]:
        return {name for name in signs("themes.toml") if says(self.own_words, name)}

    def _allows(self, label: str) -> bool:
        kind = catalogue()[label].kind
        if label == "create json" and re.search(r"header\D*\w,\w+\W*$", self.words):
            return False  # it is given word for word
        if label.startswith("create"):
            is_said = self._themes & {"writes", "create", "add", "empty", "content"}
            return bool(is_said or re.search("need|new", self.words))
        if label == "rename content":  # a new name can only be a sample
            is_sample = re.search(r"like|e\.g|such|如", self.words)
            return len(self._known) == len(self.files) or bool(is_sample)
        if not self._known:
            return True
        if kind == "survey":
            return label.endswith("where") or "x/" in self.own_words
        return kind != "reckon"

    def read_as(self, *guesses: Guess) -> Self:
        wish = copy(self)
        wish.guesses = list(guesses)
        return wish

    @property
    def label(self) -> str:
        return self.guesses[0].label

    @property
    def kind(self) -> str:
        return catalogue()[self.label].kind

    def means(self, *words: str) -> bool:
        """Its label has any of these words."""
        return not set(words).isdisjoint(self.label.split())

    def says(self, *names: str) -> bool:
        """What it forbids, it does not say."""
        return says(self._unforbidden, *names)

    @property
    def orders(self) -> bool:
        return is_change(self.label)

    @property
    def handles(self) -> bool:
        """It is about files as wholes, and not about what they hold."""
        return self.kind in ("handle", "survey")

    @property
    def removes(self) -> bool:
        return self.means("delete", "move")

    @property
    def wanted(self) -> str:
        """Its words, without those about what is to stay."""
        return self.words if self.means("keep", "pick", "replace") else SPARING.sub("", self.words)


def _format(name: str) -> str:
    return next(
        (kind for kind, ends in _FORMATS.items() if name.rpartition(".")[2] in ends), "text"
    )


def _normal(found: Iterable[Guess]) -> list[Guess]:
    ranked = sorted(found, key=lambda guess: -guess.chance)
    whole = sum(guess.chance for guess in ranked)
    return [Guess(guess.label, guess.chance / whole) for guess in ranked]


def _own_words(words: str, folders: Iterable[str]) -> str:
    """So that no word of a quotation or a folder's name is taken for the user's own."""
    for folder in sorted(folders, key=len, reverse=True):
        words = re.sub(f'[“"]?{alone(folder)}/?[”"]?', " x/ ", words, flags=re.A)
    words = re.sub(r"(?s)(?:(?<=says:)|(?<=内容[是为]：)).*", " x", QUOTED.sub(" x ", words))
    return re.sub(r" +(?=[ .,;:?!](?!\w)| )", "", words).strip()
