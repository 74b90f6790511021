"""The first lines of a program. Hermes writes them, and the model goes on from there."""

import re

from hermes.loop.small import blanks
from hermes.loop.small.blanks.base import GAPS
from hermes.loop.small.job import Job
from hermes.loop.small.moments import moments
from hermes.loop.small.numerals import in_digits
from hermes.loop.small.pages import variables

_POOLED = ("sum", "count", "average", "distinct", "frequent")  # over two files as over one
_ADVICE = {
    r"unsupported operand .*\bstr\b|could not convert|is missing": "Skip the missing values",
    r"IndexError|not enough values": "Skip empty lines",
    r"list indices must": "Go through the list with a for loop",
    r"string indices must": "Each line is a string",
    r"'generator' and": "Get each value with next() or sum()",
    r"save them once": "Collect the values in a list, and save it at the end",
    r"would lose": "Keep all the other lines",
}


def shapes(job: Job) -> list[str]:
    """What a program could start from, the best first."""
    wish, pages = job.wish, job.loaded
    facts = ["facts"] * (wish.means("figures") and any(page.facts(job.task) for page in pages))
    if len(pages) != 1:
        holds = {page.holds for page in pages}
        is_pooled = wish.label in _POOLED and holds in ({"rows"}, {"lines"})
        return [*facts, *["two"] * bool(pages), *[*holds] * is_pooled, "any"]
    (page,) = pages
    own = [page.holds] if page.records_key is None else ["rows", "data"]
    is_deep = page.is_nested and page.path.endswith(".json")
    own = ["data"] if is_deep and wish.means("set", "raise", "lower", "lookup") else own
    return [*facts, *own, *["text"] * page.is_text]


def loading(job: Job, shape: str) -> str:
    """Told to load them, a model does not make up their data."""
    pages = job.loaded
    match shape:
        case "any":
            return moments(in_digits(job.task)) if job.wish.means("clock", "date") else ""
        case "two" | "facts":
            facts = [page.facts(job.task) * (shape == "facts") for page in pages]
            loads = (
                f"{n} = load({p.path!r})\n" for n, p in zip(variables(pages), pages, strict=True)
            )
            return "".join(fact or load for fact, load in zip(facts, loads, strict=True))
        case "text":
            return f"text = read({pages[0].path!r})\n"
        case "rows" if pages[0].records_key is not None:
            return f"data = load({pages[0].path!r})\nrows = data[{pages[0].records_key!r}]\n"
    return f"{shape} = {' + '.join(f'load({page.path!r})' for page in pages)}\n"


def program_start(job: Job, shape: str) -> str:
    """For a program that the model writes. It follows its own comments."""
    found = dict.fromkeys(blanks.of(job, shape).clues())
    clues = ", ".join(clue for clue in found if set(GAPS).isdisjoint(clue))
    notes = [f"Useful: {clues}"] * bool(clues) + _advice(job)
    names = f"names = files({job.selection.pattern!r})\n" * (
        job.selects and job.wish.kind == "open"
    )
    return f"```python\n{names}{loading(job, shape)}" + "".join(f"# {note}\n" for note in notes)


def _advice(job: Job) -> list[str]:
    failed = job.steps[len(job.steps) - job.fruitless :]
    errors = "\n".join(step.outcome.text for step in failed if step.outcome.error)
    notes = [advice for pattern, advice in _ADVICE.items() if re.search(pattern, errors)]
    if "KeyError" in errors:
        notes += (f"The keys are {page.table[0]}" for page in job.loaded if page.table)
    if job.owes_change and not job.wish.handles and any(step.outcome.ok for step in failed):
        notes.append("Make the change, then save it to the file")
    return notes
