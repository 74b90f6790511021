"""The worked example that is most like a task. A small model copies what it has just seen."""

import re
from functools import cache
from typing import NamedTuple

from hermes.loop.small import passages
from hermes.loop.small.job import Job
from hermes.loop.small.openings import program_start, shape
from hermes.loop.small.pages import Page
from hermes.loop.small.traits import DECISIVE, traits
from hermes.loop.small.wording import book, mentions
from hermes.loop.values import Call

_TABLES = (".csv", ".tsv", ".json")
# Up to the first thing in it that belongs to the example's own task.
_LEAD = re.compile(
    r"#.*\n((?!\w+_|\w+ = (?!\[|max|min|next|Counter)).+?)"
    r"(?=['\d]|(?<=:)\n|has\(|\b\w+_(lines|rows|data))"
)
_LAST_LINE = re.compile(r"^(?:print\(|save\('[^']*', )(.*)\)\Z", re.M)


class Example(NamedTuple):
    shown: str
    task: str
    move: Call | str  # or the reply as text
    result: str = ""
    answer: str = ""
    lead: str = ""  # how the code must start, if it is of the task's very kind


class Solved(NamedTuple):
    """A task of `examples.toml`, taken in like a real one."""

    job: Job
    solution: str
    shape: str
    traits: frozenset[str]


def nearest(job: Job, rewrites: bool) -> Example | None:
    """After a try that failed, the next nearest. `rewrites`: it is to write a passage again."""
    kind, wanted = "passage" if rewrites else shape(job), traits(job)
    alike = [s for s in solved() if s.shape == kind and _ends_alike(s.job, job)]

    def likeness(example: Solved) -> int:
        shared = example.traits & wanted
        return 2 * len(shared) + 4 * len(shared & DECISIVE) - len(example.traits - wanted)

    fitting = (example for example in alike if not (example.traits - wanted) & DECISIVE)
    ranked = sorted(fitting, key=likeness, reverse=True)[job.fruitless :]
    if not ranked or likeness(best := ranked[0]) < -1:
        return None
    example = _shown(best, job)
    if set() != wanted & DECISIVE <= best.traits:
        code = str(example.move).partition(program_start(best.job))[2]
        return example._replace(lead=found[1] if (found := _LEAD.match(code)) else "")
    return example


@cache
def solved() -> list[Solved]:
    parts = book("examples.toml")
    jobs = {task: _job(task, parts["files"]) for task in (*parts["programs"], *parts["passages"])}
    return [
        Solved(jobs[task], solution.strip("\n"), kind or shape(jobs[task]), traits(jobs[task]))
        for kind, part in (("", "programs"), ("passage", "passages"))
        for task, solution in parts[part].items()
    ]


def _job(task: str, texts: dict[str, str]) -> Job:
    job = Job(task, own_tools=False, can_program=True)
    near = [name for name in texts if mentions(task, name.partition("/")[0])]
    folders = {f"{name.partition('/')[0]}/" for name in near if "/" in name}
    job.take_listing([*folders, *near], whole=True)
    if names := job.to_search:
        job.take_search("\n".join(f"{name}:1:{texts[name]}" for name in names))
    job.pages = {name: Page(name, texts[name].strip("\n"), whole=True) for name in job.to_open}
    return job


def _ends_alike(example: Job, job: Job) -> bool:
    """A result that is printed, or saved in place, can as well be saved as a new file."""
    if job.missing and (job.pages or (job.pattern and job.wish.computes and not job.wish.handles)):
        is_table = job.missing[0].endswith(_TABLES)
        if example.missing:
            return example.missing[0].endswith(_TABLES) == is_table or len(job.missing) > 1
        return example.must_change == is_table or shape(example) in ("lines", "text")
    makes_more = example.missing and not (job.missing or example.wish.handles)
    return example.must_change == job.must_change and not makes_more


def _shown(example: Solved, like: Job) -> Example:
    job, task, solution = example.job, example.job.task, example.solution
    shown = "\n\n".join(filter(None, [job.files_line, *map(job.shown, job.pages.values())]))
    if example.shape == "passage":
        return Example(shown, task, f"{passages.heading(job.named[0])}{solution}\n```")
    if like.missing and (like.pages or like.pattern) and not (job.missing or like.wish.handles):
        name = f"out.{like.missing[0].rpartition('.')[2]}"
        solution, changes = _LAST_LINE.subn(rf"save({name!r}, \1)", solution)
        task += f" Save the result as {name}." * changes
    return Example(shown, task, f"{program_start(job)}{solution}\n```")
