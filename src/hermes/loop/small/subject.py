"""The files that a task is about: by name, by folder or ending, or by what they hold."""

import glob
import re
from fnmatch import fnmatchcase
from itertools import chain, compress
from pathlib import PurePosixPath

from hermes.loop.small.moments import months
from hermes.loop.small.operations import RENAME
from hermes.loop.small.wish import FORBIDDING, MOST_READ, Wish
from hermes.loop.small.wording import closest, mentions, shared
from hermes.loop.text import has, head

LISTING_TOKENS = 100
MOST_OPENED = 4  # files
MOST_SEARCHED = 12  # files, where a question does not say which has the answer
_TARGET = (
    r"(\b(to|into|inside|(belongs?|it|them) (\w+ )?in) (the |my |a )?(new )?(folder )?(called )?"
    r"|[到进入至] ?)\W?"
)
_SOURCE = r"(\b(in|from|out of) (the |my )?|从 ?)\W?{0}(?!/\w)"
_NEW_FOLDER = re.compile(
    r"folder (?:called|named) \W?([\w-]+)(?=\W? ?(?:[.,?]|and|$))|[到进] ?\W?([\w-]+?)\W? ?文件夹"
    r"|\b(?:in|into|to) (?:a new|the) (?:top-level )?(?!top|same|new)([\w-]+) folder"
)
_WHOLE_FOLDER = (
    r"\b(rename|delete|remove|rid of|copy|move|duplicate|back up|put(?= the whole))"
    r" (the|my|her|his) (\S+ ){0,2}folder\b|文件夹[^里中下]*(删|改名|命名|复制|连同)"
)
_SPARED = re.compile(
    r"(\b(but not|except|excluding|apart from|other than|next to|keep|leave)\b(?![.-]\w)|, not )"
    r"((?! and (delete|bin|remove|move|get)|[.;] ).)*"
    r"|(?:^|(?<=[.,;?!] ))((?![.,;?!] ).)*(?<!n't )(?<!not )\bstays?\b"
    rf"|(除了|只留)[^，。]*|(?:^|(?<=[，。]))[^，。]*(留着|保留|除外)|{FORBIDDING}",
    re.I,
)
_CUE = re.compile(
    r"(says?|marked|tagged|covers?|uses?|mentions?|about|has|is|提到|包含|写着|是)(?= ?(.{1,30}))",
    re.I,
)


class Subject:
    def __init__(self, task: str) -> None:
        self.task, self.searched = task, False
        self.text_parts: list[str] = []  # the task's words that only some of the files hold
        self.take_listing(None, whole=False)

    def take_listing(self, listing: list[str] | None, whole: bool) -> None:
        self.listing, self.listed_all = listing, whole
        self.files = [name for name in listing or () if not name.endswith("/")]
        spellings = {form for name in self.files for form in (name, base(name))}
        # Without a dot, such as "notes", it is more likely a word.
        known = (s for s in spellings if not s.islower() or not s.isalpha())
        folders = [name[:-1] for name in listing or () if name.endswith("/")]
        task = self.task[:MOST_READ]
        self.wish = Wish(task, *([n for n in ns if mentions(task, n)] for ns in (known, folders)))
        words = self.wish.words
        self.folders = [f for f in folders if mentions(words, f) or mentions(words, base(f))]
        self._wanted = _SPARED.sub("", words)
        self._unwanted = " ".join(found[0] for found in _SPARED.finditer(words))
        self.endings = self._endings()
        found = {name: self._found(name) for name in self.wish.files}
        self.new_names = [name for name, paths in found.items() if not paths]
        self.named = list(dict.fromkeys(path for paths in found.values() for path in paths))
        if (
            len(self.folders) == 1
            and self.wish.outputs
            and not (self.named or self.wish.operations or self.wish.selects)
        ):
            self.new_names = [n if "/" in n else f"{self.folders[0]}/{n}" for n in self.new_names]
        self._kept = []  # named only to say that they stay
        if self.wish.removes:
            rest = _SPARED.sub("", task)
            kept = [name for name in self.named if base(name) not in rest]
            self._kept = kept if kept != self.named or self.wish.says("sweeps", "several") else []
        self.named = [name for name in self.named if name not in self._kept] or self._implied()
        renames_by_rule = self.wish.operations == [RENAME] and not self.new_names
        if self.wish.operations and not renames_by_rule:
            self._settle([name for name in self.selected if has(base(name), *self.name_parts)])

    def _settle(self, picked: list[str]) -> None:
        """A rule that picks one file has named it."""
        if len(picked) == 1 and not self.wish.says("excepts", "ranks", "means_all"):
            self.named = picked

    def _found(self, name: str) -> list[str]:
        """The files that a name stands for, or may in a listing that was cut short."""
        if name in self.files:
            return [name]
        deeper = [file for file in self.files if file.endswith(f"/{name}")]
        inside = [file for file in deeper if file.rpartition("/")[0] in self.folders]
        meant = [] if name in self.wish.outputs else inside or deeper
        return meant[:2] or ([] if self.listed_all else [name])

    def _implied(self) -> list[str]:
        """The one file whose name has most of the words of a task that names none."""
        near = self._nearest if self._seeks_one else []
        at = closest(self.task, [PurePosixPath(name).stem for name in near]) if near else None
        return [] if at is None else [near[at]]

    @property
    def _seeks_one(self) -> bool:
        """It is a question about one file, or a change in one, and it does not say which."""
        wish = self.wish
        is_here = wish.says("about_files", "about_machine", "about_own") or self.folders
        edits = wish.alters and wish.orders and not (wish.operations or wish.says("creates"))
        is_open = not (wish.files or wish.selects)
        return bool(is_here and is_open and (wish.asks or wish.inquires or edits))

    @property
    def _nearest(self) -> list[str]:
        """The files in the folders that it names, or else all."""
        folders = tuple(f"{folder}/" for folder in self.folders)
        return [name for name in self.files if name.startswith(folders)] or self.files

    @property
    def target_folders(self) -> list[str]:
        """Those that it names only as a place to put things."""

        def is_target(name: str) -> bool:
            rest, leads = re.subn(_TARGET + re.escape(name), "", self.wish.words)
            return bool(leads) and not re.search(_SOURCE.format(re.escape(name)), rest)

        return [name for name in self.folders if is_target(name) or is_target(base(name))]

    @property
    def destination(self) -> str:
        """The one folder that files are to go to. It may be new."""
        said = (found[found.lastindex or 0] for found in _NEW_FOLDER.finditer(self.wish.words))
        new = [name for name in said if name not in map(base, self.folders)]
        is_at_top = not self.folders or "top" in self.wish.words
        names = self.target_folders or (new if is_at_top else [])
        names = names or ["."] * bool(re.search(r"\bto the (top|\w* ?root)\b", self.wish.words))
        return f"{names[0]}/" if len(names) == 1 else ""

    def _endings(self) -> list[str]:
        """Of the files that it means. One that it spells with its dot need not be there."""
        if spelled := re.findall(r"(?:(?<![\w./])|(?<=\*))\.[a-z\d]{1,5}\b", self._wanted, re.A):
            said = list(dict.fromkeys([*spelled, *self._worded(r"\b{0} files\b")]))
            return said[:1] if RENAME in self.wish.operations else said  # the second is the new one
        return self._worded(r"\b{0} ?(files?\b|文件)|\b(the|all|my) {0}(s| \w+s)\b(?! folder)")

    def _worded(self, pattern: str) -> list[str]:
        there = sorted({PurePosixPath(name).suffix for name in self.files} - {""})
        said = (
            re.search(pattern.format(re.escape(e[1:])), self._wanted, re.A | re.I) for e in there
        )
        return list(compress(there, said))

    @property
    def spared(self) -> list[str]:
        """The selected files that the task says are to stay."""
        if not (self._unwanted and self.wish.operations):
            return []
        parts = set(self._in_names(self._unwanted)) - set(self.name_parts)
        kinds = {*re.findall(r"(?<!\w)\.\w+", self._unwanted)} - {*self.endings}
        return [
            name
            for name in self.selected
            if name in self._kept or name.endswith((*kinds,)) or has(base(name), *parts)
        ]

    @property
    def picked(self) -> list[str]:
        """The selected files but for those that are to stay, or that have another ending."""
        spared, endings = set(self.spared), (*self.endings,) or ""
        return [name for name in self.selected if name not in spared and name.endswith(endings)]

    @property
    def pattern(self) -> str:
        """The files that the task means by their folder or their ending."""
        wish = self.wish
        is_whole = len(wish.operations) == 1 and re.search(_WHOLE_FOLDER, wish.own_words, re.I)
        is_new = wish.outputs[:1] == wish.files[:1] != [] and not (
            wish.operations or (wish.selects and wish.says("lists_files"))
        )
        if self.named or is_new or is_whole:
            return ""
        if not (wish.selects or wish.operations or (self.folders and wish.says("about_files"))):
            return ""
        meant = self.endings
        ending = f"*{meant[0]}" if len(meant) == 1 else "*"
        sources = [name for name in self.folders if name not in self.target_folders]
        sources = sources or [name.rpartition("/")[0] for name in self._kept if "/" in name]
        sources = sources or ([] if wish.operations else self.folders)
        folder = "".join(f"{glob.escape(name)}/" for name in sorted(sources, key=len)[-1:])
        at_top = any(
            fnmatchcase(n, folder + ending) and "/" not in n[len(folder) :] for n in self.files
        )
        depth = "" if at_top and not wish.says("goes_deep") else "**/"
        is_said = folder or meant or wish.operations or wish.says("picks_file", "sweeps")
        return f"{folder}{depth}{ending}" if is_said else ""

    @property
    def selected(self) -> list[str]:
        """What the pattern stands for."""
        pattern = self.pattern
        near = (n for n in self.files if "**" in pattern or n.count("/") == pattern.count("/"))
        return [name for name in near if fnmatchcase(name, pattern.replace("**/", ""))]

    @property
    def name_parts(self) -> list[str]:
        """The task's words that set some of the selected files apart."""
        return self._in_names(self._wanted)

    def _in_names(self, words: str) -> list[str]:
        numbered = " ".join(f"{month:02}" for month in months(words))
        found = shared(f"{words}, {numbered}", [base(n).partition(".")[0] for n in self.selected])
        return [part for part in found if part not in self.folders]

    @property
    def to_search(self) -> list[str]:
        """Where the answer to a question may stand, or among which files an order picks."""
        wish, near = self.wish, self.selected or self._nearest
        by_name = wish.says("means_all", "ranks") or self.name_parts or self.endings or self.spared
        sifts = wish.asks and not (wish.computes or self.name_parts) and wish.says("seeks_label")
        picks = wish.says("by_content") or sifts or (wish.operations and not by_name)
        is_due = (self._seeks_one and not (wish.asks and wish.is_sum)) or (self.pattern and picks)
        return near if is_due and not self.named and len(near) <= MOST_SEARCHED else []

    @property
    def to_open(self) -> list[str]:
        return [] if self.wish.handles or self.wish.locates else self.named[:MOST_OPENED]

    def take_search(self, result: str) -> None:
        """A question means the file with most of its words. An order picks by the best of them."""
        lines, names = result.split("\n"), self.to_search
        hits = [
            "\n".join(s.split(":", 2)[-1] for s in lines if s.startswith(f"{n}:")) for n in names
        ]
        self.searched = True
        wish, at = self.wish, closest(self.task, hits)
        if at is not None and (self._seeks_one or (wish.operations and wish.says("means_one"))):
            self.named = [names[at]]
        elif self.pattern:
            cued = (found[2] for found in _CUE.finditer(wish.words))
            found = (shared(words, hits) for words in (*cued, wish.words))
            self.text_parts = [part for part in chain(*found) if part not in self.folders][:1]
            if wish.operations:
                self._settle(
                    [n for n, hit in zip(names, hits, strict=True) if has(hit, *self.text_parts)]
                )

    @property
    def files_line(self) -> str:
        """Nothing where the named files say it all: other names only mislead."""
        wish, named = self.wish, self.named
        only_makes = self.new_names and not (self.pattern or wish.operations or wish.asks)
        is_elsewhere = wish.locates or (wish.handles and not set(named) <= set(wish.files))
        is_wanted = (
            (is_elsewhere or (wish.says("sweeps") and wish.handles))
            if named
            else self.about_here and not only_makes
        )
        if not (is_wanted and self.files):
            return ""
        whole = ", ".join(named if is_elsewhere and named else self.selected or self._nearest)
        shown = head(whole, LISTING_TOKENS)
        return f"Files: {shown if shown == whole else shown.rpartition(' ')[0] + ' ...'}"

    @property
    def about_here(self) -> bool:
        wish = self.wish
        is_said = wish.says("about_files", "about_machine") or (wish.operations and self.files)
        return bool(is_said or self.folders or self.named)


def base(path: str) -> str:
    return path.rpartition("/")[2]
