"""The files that a task is about: those that it names, one that it describes, or a selection."""

import re
from pathlib import PurePosixPath

from hermes.loop.small.cues import Guess
from hermes.loop.small.entries import nearest
from hermes.loop.small.selection import Selection
from hermes.loop.small.wish import MOST_READ, SPARING, Wish
from hermes.loop.small.wording import base, is_named, mentions
from hermes.loop.text import head

LISTING_TOKENS = 100
MOST_OPENED = 4  # files
MOST_SEARCHED = 12  # files, where a task does not say which it means
_TARGET = (
    r"(\b(to|into|inside|under|(belongs?|it|them|cop(y|ies)|one|goe?s?) (\w+ )?in) "
    r"(the |my |a |our )?(new )?(folder )?(called )?|[到进入至回] ?)\W?"
)
_SOURCE = r"(\b(in|from|out of) (the |my )?|从 ?)\W?{0}(?!/\w)"
_OUTPUT = (
    r"\A(?!.*\b(end|bottom|append|add)\b)(.*\b(save|write|store|export)\b.*\b(as|to|in|into) "
    r"|.*(存[为成到]|写[入到进]) ?){0}\W*$"
)
_VERBS = ("rename", "copy", "move", "remove", "removal")


class Subject:
    def __init__(self, task: str, label: str = "") -> None:
        self.task, self._label = task, label
        self.hits: dict[str, str] | None = None  # each searched file's lines with the task's words
        self.take_listing(None, whole=False)

    def take_listing(self, listing: list[str] | None, whole: bool) -> None:
        self.listing, self.listed_all = listing, whole
        self.files = [name for name in listing or () if not name.endswith("/")]
        self._all_folders = [name[:-1] for name in listing or () if name.endswith("/")]
        wish = self.wish_for(self.task)
        self.folders = [folder for folder in self._all_folders if is_named(wish.words, folder)]
        self.take_wish(wish.read_as(Guess(self._label, 1)) if self._label else wish)

    def take_search(self, result: str) -> None:
        lines = result.split("\n")
        self.hits = {
            name: "\n".join(s.split(":", 2)[-1] for s in lines if s.startswith(f"{name}:"))
            for name in self.to_search
        }
        self.take_wish(self.wish)

    def wish_for(self, task: str) -> Wish:
        spellings = {form for name in self.files for form in (name, base(name))}
        # Without a dot, such as "notes", it is more likely a word.
        known = (s for s in spellings if not s.islower() or not s.isalpha())
        folders = {form for name in self._all_folders for form in (name, base(name))}
        task = task[:MOST_READ]
        return Wish(task, *([n for n in names if mentions(task, n)] for names in (known, folders)))

    def take_wish(self, wish: Wish) -> None:
        self.wish = wish
        self.target_folders = [f for f in self.folders if self._is_target(f)]
        wanted = (f for f in self.folders if is_named(wish.wanted, f) or not wish.removes)
        others = [name for name in wanted if name not in self.target_folders] or [
            name for name in self.folders if name not in self.target_folders
        ]
        self.source_folders = [f for f in others if not any(o.startswith(f"{f}/") for o in others)]

        found = {name: self.found(name) for name in wish.files}
        if wish.files[1:] and wish.label == "rename one" and wish.files[-1] not in self.files:
            found[wish.files[-1]] = []  # though another folder may have one of that name
        self.new_names = [name for name, paths in found.items() if not paths]
        there = list(dict.fromkeys(path for paths in found.values() for path in paths))
        self.output = self._output(there)
        kept = self._kept(there)
        self.selection = Selection(wish, self.files, self.source_folders, kept, self.hits or {})
        self.named = self._meant([name for name in there if name not in (*kept, self.output)])
        self.named = self.named or self._described()

    def found(self, name: str) -> list[str]:
        """The files that a name stands for, or may in a listing that was cut short."""
        if name in self.files:
            return [name]
        deeper = [file for file in self.files if file.endswith(f"/{name}")]
        inside = [file for file in deeper if file.rpartition("/")[0] in self.source_folders]
        order = re.split(r"[.!。] ?(?=\S)", self.wish.wanted.replace("x.txt", ""))[-1]
        inside = [file for file in inside if is_named(order, file.rpartition("/")[0])] or inside
        return (inside or deeper)[:2] or ([] if self.listed_all else [name])

    def _is_target(self, folder: str) -> bool:
        """It is named only as a place to put things."""
        for name in map(re.escape, (folder, base(folder)) * self.wish.means("copy", "move")):
            rest, leads = re.subn(rf"{_TARGET}{name}(?!/\w)", "", self.wish.words)
            if leads and not re.search(_SOURCE.format(name), rest):
                return True
            rest, leads = re.subn(rf"{_TARGET}{name}/", "", self.wish.words)  # a place inside it
            if leads and not re.search(name, rest):
                return True
        return False

    def _output(self, there: list[str]) -> str:
        """A file that is there, and that the result is to be saved over."""
        if self.wish.kind not in ("question", "edit") or self.new_names or not there[1:]:
            return ""
        is_own = self.wish.means("plug", "onto", "transfer", "update")
        is_last = re.search(_OUTPUT.format(re.escape(there[-1])), self.task, re.I | re.S)
        return there[-1] if is_last and not is_own else ""

    def _kept(self, there: list[str]) -> list[str]:
        """The files that are named only to say that they stay."""
        wish = self.wish
        if not wish.handles or wish.means("create", "where", "over", "swap", "listed"):
            return []
        has_many = wish.says("sweeps") or self.source_folders or re.search(r" \.\w", wish.words)
        is_sweeping = wish.removes and not wish.means("one", "content") and has_many
        if is_sweeping or wish.means("except", "newest"):
            return there
        rest = SPARING.sub("", self.task)
        kept = [name for name in there if base(name) not in rest]
        return kept if kept != there or (has_many and wish.removes) or wish.says("sweeps") else []

    def _meant(self, names: list[str]) -> list[str]:
        """Without those that only say where a new file goes, give a sample, or tell the story."""
        wish = self.wish
        is_rule = wish.means("rename", "files") and not wish.means(
            "one", "content", "where", "swap"
        )
        if wish.means("create") or (is_rule and wish.handles and self.folders):
            return []
        if wish.means("one") and names[1:]:
            sentences = re.split(r"(?<=[.!?]) |。", self.task)
            orders = " ".join(s for s in sentences if self.wish_for(s).says(*_VERBS))
            return [name for name in names if is_named(orders, name)] or names
        return names

    def _described(self) -> list[str]:
        """The one file whose name and text have most of the task's words."""
        wish, selection = self.wish, self.selection
        near = self._nearest if self._seeks_one else []
        is_plural = wish.says("both") or (selection.endings and wish.says("sweeps"))
        if wish.kind == "handle" and (selection.sieve(near) or is_plural):
            sifted = selection.sifted(near)
            return sifted if len(sifted) == 1 else []
        if len(near) < 2:
            return near * (wish.kind != "handle")
        if self.hits is None and len(near) <= MOST_SEARCHED:  # they have yet to be searched
            return []
        words = wish.wanted if wish.orders else wish.words
        for folder in self.folders:
            words = words.replace(folder, "")
        hits = ((self.hits or {}).get(name, "").replace("\n", " ") for name in near)
        texts = [f"{PurePosixPath(name).stem} {hit}" for name, hit in zip(near, hits, strict=True)]
        places = nearest(words, texts, range(len(near)))
        return [near[at] for at in places if not places[1:]]

    @property
    def _seeks_one(self) -> bool:
        wish = self.wish
        if wish.handles:
            return wish.means("lookup", "one", "content") and wish.label != "rename content"
        return wish.kind in ("question", "edit") and not (wish.files or self._edits_many)

    @property
    def _edits_many(self) -> bool:
        is_said = self.wish.says("sweeps") and (self.folders or self.selection.endings)
        return self.wish.means("join") or bool(self.wish.means("replace") and is_said)

    @property
    def _nearest(self) -> list[str]:
        """The files in the folders that it takes from, or else all."""
        folders = tuple(f"{folder}/" for folder in self.source_folders)
        targets = tuple(f"{folder}/" for folder in self.target_folders)
        others = [name for name in self.files if not name.startswith(targets)]
        return [name for name in self.files if name.startswith(folders)] or others

    @property
    def selects(self) -> bool:
        """It means its `selection`, and no file by name."""
        wish = self.wish
        is_many = wish.handles and not wish.means("create", "folder")
        is_many = is_many or self._edits_many or (wish.means("other") and bool(self.folders))
        return is_many and not self.named

    @property
    def meant(self) -> list[str]:
        return self.selection.picked if self.selects else self.named

    @property
    def to_search(self) -> list[str]:
        """Where the answer to a question may stand, or among which files an order picks."""
        wish, near = self.wish, self.selection.all * self.selects or self._nearest
        picks = wish.means("content", "name", "apart") or wish.kind == "survey"
        is_due = picks or self._seeks_one or self._edits_many
        is_open = not self.named or (wish.label == "files lookup" and not wish.files)
        return near if is_due and is_open and len(near) <= MOST_SEARCHED else []

    @property
    def to_open(self) -> list[str]:
        if self.wish.label == "rename content":
            return self.meant[:1]
        reads = not self.wish.handles or self.wish.means("lookup", "listed")
        return self.named[:MOST_OPENED] if reads else []

    @property
    def files_line(self) -> str:
        """Nothing where the named files say it all: other names only mislead."""
        wish, named = self.wish, self.named
        is_elsewhere = wish.handles and not set(named) <= set(wish.files)
        is_here = wish.kind not in ("talk", "reckon") and not wish.means("create")
        if not (self.files and (is_elsewhere if named else is_here)):
            return ""
        whole = ", ".join(named or self.selection.all * self.selects or self._nearest)
        shown = head(whole, LISTING_TOKENS)
        return f"Files: {shown if shown == whole else shown.rpartition(' ')[0] + ' ...'}"
