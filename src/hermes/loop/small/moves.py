"""The moves that make sense now."""

import re
from typing import NamedTuple

from hermes.loop.small import passages, programs
from hermes.loop.small.job import Job
from hermes.loop.small.scene import Scene
from hermes.loop.small.wording import numbers

REWRITE_AFTER = 2  # programs that got nowhere
_ADVICE = {
    r"unsupported operand .*\bstr\b|could not convert|is missing": "Skip the missing values",
    r"IndexError|not enough values": "Skip empty lines",
    r"nothing to save": "Test with the in operator",
    r"list indices must": "Go through the list with a for loop",
    r"string indices must": "Each line is a string",
    r"'generator' and": "Get each value with next() or sum()",
    r"save them once": "Collect the values in a list, and save it at the end",
    r"would lose": "Keep all the other lines",
}


class Offer(NamedTuple):
    tools: tuple[str, ...] = ()
    answer: bool = False
    passage: str = ""  # to be written again; then there is no other move


def offer(scene: Scene) -> Offer:
    job, refused = scene.job, scene.state.allowance.unusable
    if scene.first_tool in scene.tools and not job.steps:
        return Offer((scene.first_tool,))
    # Else it would run the code that it was asked to write.
    composes = job.wish.composes and not scene.own_tools
    if composes or (not scene.rejected and (job.is_talk or (job.is_lookup and not refused))):
        return Offer(answer=True)
    turn = 0 if job.wish.touches_up else REWRITE_AFTER
    if len(job.steps) == turn and "edit_file" in scene.tools and job.passage and not refused:
        return Offer(passage=job.passage)
    must_act = refused or (job.pattern and job.wish.searches) or (job.wish.runs and job.named)
    too_early = job.undone or job.fruitless or scene.rejected or (must_act and not job.steps)
    tools = _tools(scene)
    return Offer(tools, answer=not (too_early and tools))


def dictated(job: Job) -> bool:
    """The task gives the text of a new file. Programs garble it."""
    wish = job.wish
    is_new = job.must_change and job.missing and not (job.pages or wish.computes or wish.handles)
    return bool(is_new) and wish.dictates and not job.fruitless % 2


def opening(scene: Scene, offer: Offer) -> str:
    """How the reply starts, if there is only one way."""
    if offer.passage:
        return passages.heading(scene.job.named[0])
    return program_start(scene.job) if offer == Offer(("run_python",)) else ""


def program_start(job: Job) -> str:
    """It loads the named files, and notes what to heed. A model follows its own comments."""
    wish = job.wish
    pages = [page for page in job.pages.values() if page.can_load and not wish.runs]
    as_text = wish.counts_text or (job.must_change and not job.missing and not wish.by_line)
    loading = programs.loading(pages, as_text ^ (job.fruitless >= REWRITE_AFTER))
    if job.pattern:
        loading = f"names = files({job.pattern!r})\n"
    clock = programs.clock(job.task) if wish.tells_time and not pages else ""
    clues = [*wish.operations, *(clue for page in pages for clue in page.clues(job.task))]
    clues += ["Counter(values)"] if wish.tallies and pages else []
    clues += ["read(name)"] if job.pattern and wish.searches else []
    if not (pages or wish.about_files or clock) and len(given := numbers(job.task)) > 2:
        clues += map(str, sorted(given))
    notes = [f"Useful: {', '.join(clues)}"] if clues else []
    failed = job.steps[len(job.steps) - job.fruitless :]
    errors = "\n".join(step.outcome.text for step in failed if step.outcome.error)
    notes += (advice for pattern, advice in _ADVICE.items() if re.search(pattern, errors))
    if "KeyError" in errors:
        notes += (f"The keys are {page.table[0]}" for page in pages if page.table)
    if job.owes_change and not wish.handles and any(step.outcome.ok for step in failed):
        notes.append("Make the change, then save it to the file")
    return f"```python\n{clock}{loading}" + "".join(f"# {note}\n" for note in notes)


def _tools(scene: Scene) -> tuple[str, ...]:
    job = scene.job
    if dictated(job) and "write_file" in scene.tools:
        return ("write_file",)
    if (
        job.wish.runs
        and job.named
        and "run_shell" in scene.tools
        and not (job.steps or scene.own_tools)
    ):
        return ("run_shell",)
    barred = {"update_plan", *([] if job.listing is None else ["list_files"])}
    if job.only_reads:
        barred |= {"write_file", "edit_file"}
    if "run_python" in scene.tools:
        if not (scene.own_tools or job.wish.runs) and (
            job.pages or job.undone or (job.pattern and job.wish.searches)
        ):
            return ("run_python",)
        # With a file in view, it would read it again, or write from memory and not by a program.
        barred |= {"edit_file", *(["write_file", "read_file"] if job.pages else [])}
        barred |= {step.call.name for step in job.steps[-1:] if not step.useful} - {"run_python"}
        barred -= set(scene.own_tools) - {"update_plan"}
    return tuple(name for name in scene.tools if name not in barred)
