"""The moves that make sense now."""

import re
from typing import NamedTuple

from hermes.loop.small import recipes
from hermes.loop.small.job import Job
from hermes.loop.small.recipes import Draft
from hermes.loop.small.scene import Scene

MOST_REWRITTEN = 1200  # characters
_RUNNERS = {"py": "python", "sh": "sh", "js": "node"}


class Offer(NamedTuple):
    tools: tuple[str, ...] = ()
    answer: bool = False
    draft: Draft | None = None  # of the program, where that is the only move
    writes: str = ""  # a file whose whole text is the only move

    @property
    def is_program(self) -> bool:
        return self.tools == ("run_python",) and not self.answer


def offer(scene: Scene) -> Offer:
    job, refused = scene.job, scene.state.allowance.unusable
    if scene.first_tool in scene.tools and not job.steps:
        return Offer((scene.first_tool,))
    if not scene.rejected and (job.is_talk or (job.is_lookup and not refused)):
        return Offer(answer=True)
    if (path := _to_write(job)) and {"write_file", "edit_file"} <= scene.tools.keys():
        return Offer(writes=path)
    if job.wish.means("run") and scene.advanced and not job.undone:
        return Offer(answer=True)
    must_act = refused or job.wish.means("run")
    too_early = job.undone or job.fruitless or scene.rejected or (must_act and not job.steps)
    tools = _tools(scene)
    found = Offer(tools, answer=not (too_early and tools))
    if found.is_program and len(job.steps) == job.fruitless and not scene.rejected:
        tries = job.fruitless + refused * (not job.is_lookup)
        return found._replace(draft=recipes.draft(job, tries))
    return found


def command(job: Job) -> str:
    """That runs the one script of a task, if it is plain how."""
    (script, *others), targets = job.named or [""], job.missing
    runner = _RUNNERS.get(script.rpartition(".")[2])
    is_plain = all(re.fullmatch(r"\w[\w./-]*", name) for name in (script, *targets))
    has_arguments = re.search(r"argument|--\w|参数|\d|[\"“]", job.wish.words)
    if others or targets[1:] or has_arguments or not (runner and is_plain):
        return ""
    return " > ".join([f"{runner} {script}", *targets])


def _to_write(job: Job) -> str:
    """A program garbles a text that the model has to make up, and misses the spot of a fault."""
    if not job.owes_change:
        return ""
    if job.wish.means("write") and not job.pages:
        return "".join(job.missing[:1])
    for page in job.pages.values() if job.wish.means("mend") and not job.missing else ():
        is_short = page.whole and page.is_text and len(page.text) <= MOST_REWRITTEN
        return page.path * (is_short and len(job.named) == 1 and "```" not in page.text)
    return ""


def _tools(scene: Scene) -> tuple[str, ...]:
    job = scene.job
    runs = job.wish.means("run")
    if runs and "run_shell" in scene.tools and not (job.steps or scene.own_tools):
        return ("run_shell",)
    barred = {"update_plan", *([] if job.listing is None else ["list_files"])}
    if job.only_reads:
        barred |= {"write_file", "edit_file"}
    if "run_python" in scene.tools:
        is_new = job.wish.kind == "open" and job.missing and not job.pages  # programs garble a text
        if not (scene.own_tools or runs or is_new) and (job.pages or job.undone):
            return ("run_python",)
        # With a file in view, it would read it again, or write from memory and not by a program.
        barred |= {"edit_file", *(["write_file", "read_file"] if job.pages else [])}
        barred |= {step.call.name for step in job.steps[-1:] if not step.useful} - {"run_python"}
        barred -= set(scene.own_tools) - {"update_plan"}
    return tuple(name for name in scene.tools if name not in barred)
