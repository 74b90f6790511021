"""Blanks for which files are meant, and for what is told of them."""

from hermes.loop.small.blanks.base import TEXT, Blanks, any_of, literal
from hermes.loop.small.blanks.replacements import replacements
from hermes.loop.small.wording import terms


class Surveys(Blanks):
    def picked(self) -> list[str]:
        job, selection = self.job, self.job.selection
        if self.wish.means("where") and self.wish.files and not job.named:
            return [f"files({f'**/{self.wish.files[0]}'!r})"]
        if not job.selects:
            return [repr(job.named)] * bool(job.named)
        tests = [f"name not in {selection.spared!r}"] * bool(selection.spared)
        tests += [f"name.endswith({tuple(selection.endings)!r})"] * bool(selection.endings[1:])
        tests += filter(None, [self._sieve()])
        names = f"files({selection.pattern!r})"
        return [f"[name for name in {names} if {' and '.join(tests)}]" if tests else names]

    def _sieve(self) -> str:
        wish, selection = self.wish, self.job.selection
        match selection.sieve(selection.unspared):
            case "name", [part] if "*" in part:
                return f"fnmatchcase(basename(name), {part!r})"
            case "name", parts:
                return any_of("basename(name)", parts)
            case by, parts:
                return "not " * (by == "lack") + any_of("read(name)", parts)
        if wish.means("content", "which") and not (wish.means("rename") or selection.endings):
            return f"has(read(name), {literal(TEXT)})"
        return "not getsize(name)" * wish.means("empty")

    def figure(self) -> list[str]:
        return [f"figure_in(read(name), {sorted(filter(str.isalpha, terms(self.words)))!r})"]

    def size(self) -> list[str]:
        return ["lambda name: len(load(name))" if self.wish.says("by_line") else "getsize"]

    def shown(self) -> list[str]:
        if self.wish.says("no_ending"):
            return ["Path(name).stem"]
        return ["name" if self.wish.says("path") or self.wish.means("where") else "basename(name)"]

    def winner(self) -> list[str]:
        return self.told("basename(name)", self.figure()[0])

    def tally(self) -> list[str]:
        """Of files, or of the lines in them that have a word."""
        selection = self.job.selection
        sieve = selection.sieve(selection.all)
        if sieve and sieve.by == "text" and self.says("in_files"):
            lines = f"for name in files({selection.pattern!r}) for line in load(name)"
            return [f"sum({any_of('line', sieve.parts)} {lines})"]
        return [f"len({names})" for names in self.picked()]

    def replacing(self) -> list[str]:
        texts = [*(page.text for page in self.job.loaded), *(self.job.hits or {}).values()]
        return replacements(self, "\n".join(texts))
