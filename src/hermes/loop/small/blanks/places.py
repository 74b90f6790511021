"""Blanks for where files come from, and where they go."""

import re
from pathlib import PurePosixPath

from hermes.loop.small.blanks.base import MOST_WAYS, TEXT, any_of, literal
from hermes.loop.small.blanks.surveys import Surveys
from hermes.loop.small.wording import ENDING, FILLERS, base, mentions, shared
from hermes.loop.text import has

_NEW_FOLDER = re.compile(
    r"(?a:(?<![\w/.])((?:[\w-]+/)+)(?!\w))"
    r"|\b(?:to|into) ((?a:[\w-]+/[\w/-]*\w))(?![\w/]|\.\w)"
    r"|(?:folder|directory),? (?:called|named) (?:[\"“']([^\"”']+)|([\w/-]+(?: \d+)?))"
    r"|new folder, ([\w-]+)(?=[.,])"
    r"|\b(?i:make|create) (?:a |the )?(?:new )?(?:sub)?folder,? "
    r"(?!for|and|in|to|called|named)([\w/-]+)"
    r"|\b(?:an?|the|new|my|level) (?!top|same|new|whole|main|empty)"
    r"[\"“']?([\w-]+)[\"”']? (?:sub)?folder"
    r"|(?:[到进至个叫建]|名为) ?"
    r"[\"“]?((?:(?![到进至个叫建的])[\w/-])+?)[\"”]? ?的?(?:新?文件夹|目录)"
)
_INSIDE = (
    r"(folder\S*|{names})\W* (in|inside|under|within) (the )?{parent}|subfolder"
    r"|\b(in|inside) (it|there)\b|{parent}\W* ?(文件夹)?[下里]面?新?建"
)
_SPOKEN = re.compile(
    r"\b(?:to|into|as|called|named|it|becomes?|be) (?:the |called |named )?([\w./-]*\w)"
)


class Places(Surveys):
    def clues(self) -> list[str]:
        return self.source()[:1] if self.wish.handles else []

    def verb(self) -> list[str]:
        return self.wish.label.split()[:1]

    def source(self) -> list[str]:
        job, wish, selection = self.job, self.wish, self.job.selection
        if wish.means("folder"):
            return [*map(repr, job.source_folders[:1] or job.folders[:1])]
        if wish.means("listed"):
            return [repr(job.listed)] * bool(job.listed)
        if job.named:
            return [repr(job.named if job.named[1:] and not wish.means("rename") else job.named[0])]
        is_sifted = selection.sieve(selection.all) or wish.says("plural")
        if wish.means("one", "twice") and (wish.means("rename") or not is_sifted):
            return [*map(repr, job.meant[:MOST_WAYS])]
        return [way for names in self.picked() for way in self._ranked(names)]

    def _ranked(self, names: str) -> list[str]:
        wish = self.wish
        if wish.means("most", "least"):
            return [f"{self.extreme()[0]}({names}, key=lambda name: {self.figure()[0]})"]
        if not wish.means("newest", "oldest") or self.job.selection.spared:
            return [names]
        newest = ":-1" if wish.means("delete") and wish.says("keeps") else "-1"
        # Their age is told from their names, which must differ only in their numbers.
        are_numbered = len({re.sub(r"\d+", "", name) for name in self.job.meant}) == 1
        return [f"in_order({names})[{newest if wish.means('newest') else 0}]"] * are_numbered

    def _new_folders(self) -> list[str]:
        words, folders = self.wish.words, self.job.folders
        said = [found[found.lastindex or 0].rstrip("/") for found in _NEW_FOLDER.finditer(words)]
        if two := re.search(r"folders,? (?:called |named )?(\w+) and (\w+)", words):
            said += two.groups()
        for parent in folders:
            said += re.findall(rf"{re.escape(parent)}/[\w-]+(?![\w/-]|\.\w)", words)
        known = {*folders, *map(base, folders), *FILLERS}
        names = [name for name in dict.fromkeys(said) if name not in known]
        either = "|".join(map(re.escape, names))
        forms = {f"{f}/": _INSIDE.format(names=either, parent=re.escape(f)) for f in folders}
        parents = [parent for parent, form in forms.items() if re.search(form, words)]
        parent = "" if self.wish.says("top_folder") or "beside" in words else "".join(parents[:1])
        return [name if "/" in name else parent + name for name in names]

    def _folders(self) -> list[str]:
        """Those that things are to go to."""
        job = self.job
        others = [f for f in job.folders if not any(n.startswith(f"{f}/") for n in job.named)]
        others = others if job.named else others[1:]
        return (
            self._new_folders()
            or job.target_folders
            or others
            or ["."] * self.wish.says("top_folder")
        )

    def _spoken(self, end: str = "") -> list[str]:
        """A new name that has no dot, and so looks like any word."""
        taken = (*FILLERS, "x.txt", *self.job.folders)
        names = self.quotes or [name for name in _SPOKEN.findall(self.words) if name not in taken]
        return [
            literal(name + end * ("." not in name)) for name in names or [self.new_value or TEXT]
        ]

    def target(self) -> list[str]:
        job, folders = self.job, self._folders()
        if job.missing:
            return [repr(self._new_path(job.missing[-1], "".join(folders[:1])))]
        if self.wish.means("folder"):
            inside = tuple(f"{name}/" for name in job.source_folders)
            return (
                [repr(f) for f in folders if not f.startswith(inside)]
                if folders
                else self._spoken()
            )
        homes = {name.rpartition("/")[0] or "." for name in job.meant}
        return [repr(f"{f}/") for f in folders if {f} != homes] if folders else self._spoken("/")

    def _new_path(self, name: str, folder: str) -> str:
        source = PurePosixPath("".join(self.job.named[:1]))
        home = source.parent.as_posix()
        is_alike = source.stem and name.startswith(source.stem)  # as a backup's name is
        is_beside = not folder and (is_alike or f"{home}/" not in self.job.task)
        folder = home if is_beside or self.wish.says("same_folder") else folder
        return name if "/" in name or folder in ("", ".") else f"{folder}/{name}"

    def targets(self) -> list[str]:
        job = self.job
        homes = {name.rpartition("/")[0] for name in job.named}
        folders = [f"{name}/" for name in (*job.folders, *self._new_folders()) if name not in homes]
        found = job.missing if job.missing[1:] else folders
        return [", ".join(map(repr, found))] * bool(found[1:])

    def overwriting(self) -> list[str]:
        """The good one is that which follows "with" or "from", or goes "over" the other."""
        named, task = self.job.named, self.job.task
        twins = [name for name in self.job.files if named and name.endswith(f"/{named[0]}")]
        named = named if named[1:] else [*named, *twins]
        after = "".join(re.split(r"\b(?:with|from|using|is in)\b|[用从拿被]", task, maxsplit=1)[1:])
        good = sorted((name for name in named if mentions(after, name)), key=after.find)
        good = good or [name for name in twins if mentions(after, name.partition("/")[0])]
        good = good or named * bool(re.search(r"\b(over|onto|on top of)\b|覆盖", task))
        pairs = ((one, other) for one in good[:1] for other in named if other != one)
        return [f"{one!r}, {other!r}" for one, other in pairs if len(named) == 2]

    def sorting_out(self) -> list[str]:
        folders = [*self.job.target_folders, *self._new_folders()]
        names = f"files({self.job.selection.pattern!r})"
        moves = [
            f"move([name for name in {names} if {test}], {f'{folder}/'!r})"
            for folder in folders
            for test in self._bound_for(base(folder))
        ]
        return ["\n".join(moves)] * (len(moves) == len(folders) > 1)

    def _bound_for(self, folder: str) -> list[str]:
        """By their ending, by their name, or by the folder's name in their text."""
        clauses = re.split(r",? and (?=.*\b(?:in|to|into)\b)|[,;，；.:] ", self.words)
        said = " ".join(clause for clause in clauses if folder in clause)
        if endings := ENDING.findall(said):
            return [f"name.endswith({tuple(endings)!r})"]
        names = [base(name).replace(".", " ") for name in self.job.selection.all]
        if parts := [folder] if has(names, folder) else shared(said, names, most=1):
            return [any_of("basename(name)", parts)]
        return [any_of("read(name)", [folder])] * has(self.job.hits, folder)
