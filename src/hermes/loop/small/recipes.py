"""The program for a task: a recipe, with its blanks filled as far as they can be."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hermes.loop.small import blanks
from hermes.loop.small.blanks.base import GAPS, Blanks
from hermes.loop.small.catalogue import catalogue
from hermes.loop.small.job import Job
from hermes.loop.small.numerals import figures
from hermes.loop.small.openings import loading, program_start, shapes
from hermes.loop.small.pages import Page
from hermes.loop.small.wording import book, mentions
from hermes.loop.values import Call

LEAST_CHANCE = 0.2  # below it, the model is left to write the program
LEAST_FOR_A_SUM = 0.75  # any recipe would fit its figures
LEAST_FOR_A_RETRY = 0.15
MOST_DRAFTS = 2
_BLANK = re.compile(r"<(\w+)(?::([^<>]*))?>")


class Example(NamedTuple):
    shown: str
    task: str
    move: Call | str  # or the reply as text
    result: str = ""
    answer: str = ""


class Draft(NamedTuple):
    job: Job  # as the recipe's label has it
    shape: str
    pieces: list[list[str]]  # for each stretch of the program, how it may read

    @property
    def label(self) -> str:
        return self.job.wish.label

    @property
    def chance(self) -> float:
        return self.job.wish.guesses[0].chance

    @property
    def settled(self) -> str:
        """Its start, as far as there is only one way."""
        text = ""
        for first, *others in self.pieces:
            if others or not set(GAPS).isdisjoint(first):
                return text[: text.rfind("\n") + 1]
            text += first
        return text

    @property
    def is_whole(self) -> bool:
        return self.settled == "".join(piece[0] for piece in self.pieces)


def draft(job: Job, tries: int) -> Draft | None:
    """After a try that failed, the next best."""
    least = LEAST_FOR_A_SUM if job.wish.kind == "reckon" else LEAST_CHANCE
    if job.wish.guesses[0].chance < least or tries >= MOST_DRAFTS:
        return None
    ranked = sorted(_drafts(job), key=_worth, reverse=True)[tries:]
    # The next label is no more than a guess, where the first has led to an empty result.
    return ranked[0] if ranked and (not tries or ranked[0].chance >= LEAST_FOR_A_RETRY) else None


def _drafts(job: Job) -> Iterator[Draft]:
    seen = []
    for reading in job.readings():
        if reading.wish.kind == "reckon" and reading.wish.label != job.wish.label:
            return  # the figures may fit any other sum
        for shape, recipe in _recipes(reading):
            if recipe.startswith("~"):
                return
            if all(pieces := _filled(reading, shape, recipe, as_example=False)):
                yield from [Draft(reading, shape, pieces)] * (pieces not in seen)
                seen.append(pieces)
                break


def _worth(draft: Draft) -> float:
    """Less, if it leaves out what the task says, or leaves the model to guess."""
    wish, code = draft.job.wish, "".join(way for ways in draft.pieces for way in ways)
    has_gaps = not set(GAPS).isdisjoint(code)
    may_hide = has_gaps or (wish.means("raise", "lower") and draft.shape == "lines")  # in a sum
    ignores_figure = not may_hide and any(n not in code for n in figures(wish.words))
    ignores_end = (
        wish.kind == "question" and wish.says("the_last") and not wish.means("last", "gap")
    )
    is_guessed = any(ways[1:] for ways in draft.pieces)
    return draft.chance * 0.15**ignores_figure * 0.15**ignores_end * 0.25**is_guessed


def _recipes(job: Job) -> list[tuple[str, str]]:
    recipes = catalogue()[job.wish.label].recipes
    return [(shape, recipes[shape]) for shape in shapes(job) if shape in recipes]


def nearest(job: Job) -> tuple[str, str]:
    """The label and shape of the likeliest recipe, for a program that the model writes itself."""
    is_unsure = job.wish.kind == "reckon" and job.wish.guesses[0].chance < 0.5
    readings = () if is_unsure else job.readings()
    found = ((r.wish.label, shape) for r in readings for shape, _ in _recipes(r))
    return next(found, ("", shapes(job)[0]))


@cache
def example(label: str, shape: str, is_free: bool) -> Example:
    """A recipe as done for its own task. A small model copies what it has just seen."""
    recipe = catalogue()[label].recipes[shape]
    job = example_job(label, shape)
    code = "".join(piece[0] for piece in _filled(job, shape, recipe, as_example=True) if piece)
    start = program_start(job, shape) if is_free else f"```python\n{loading(job, shape)}"
    shown = "\n\n".join(filter(None, [job.files_line, *map(job.shown, job.pages.values())]))
    return Example(shown, job.task, f"{start}{code.removeprefix(loading(job, shape))}```")


def example_job(label: str, shape: str) -> Job:
    task = catalogue()[label].recipes[shape].partition("\n")[0].removeprefix("~")
    texts = book("recipes.toml")["files"]
    twin = next(
        n for n, entry in catalogue().items() if entry.recipes is catalogue()[label].recipes
    )
    job = Job(task, own_tools=False, can_program=True, label=twin)
    near = [name for name in texts if mentions(task, name.partition("/")[0])]
    folders = {f"{name.partition('/')[0]}/" for name in near if "/" in name}
    job.take_listing([*sorted(folders), *near], whole=True)
    if names := job.to_search:
        job.take_search("\n".join(f"{name}:1:{texts[name]}" for name in names))
    job.pages = {name: Page(name, texts[name].strip("\n"), whole=True) for name in job.to_open}
    return job


def _filled(job: Job, shape: str, recipe: str, as_example: bool) -> list[list[str]]:
    filler = blanks.of(job, shape)
    pieces = [[loading(job, shape)]]
    for line in recipe.strip().split("\n")[1:]:
        if line.startswith("=> "):
            before, after = filler.ending()
            pieces += [[before], *_pieces(line[3:], filler, as_example), [f"{after}\n"]]
        elif _BLANK.fullmatch(line):  # the line may be left out
            (ways,) = _pieces(line, filler, as_example)
            pieces.append([way and f"{way}\n" for way in ways])
        else:
            pieces += _pieces(f"{line}\n", filler, as_example)
    return pieces


def _pieces(text: str, filler: Blanks, as_example: bool) -> Iterator[list[str]]:
    for part in filter(None, re.split(r"(<\w+(?::[^<>]*)?>)", text)):
        if not (blank := _BLANK.fullmatch(part)):
            yield [part]
        elif as_example and blank[2]:
            yield [blank[2]]
        else:
            yield list(dict.fromkeys(getattr(filler, blank[1])()))
