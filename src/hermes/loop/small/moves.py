"""The moves that make sense now."""

from typing import NamedTuple

from hermes.loop.small import passages
from hermes.loop.small.job import Job
from hermes.loop.small.openings import REWRITE_AFTER, program_start
from hermes.loop.small.scene import Scene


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
    must_act = refused or (job.wish.runs and job.named)
    too_early = job.undone or job.fruitless or scene.rejected or (must_act and not job.steps)
    tools = _tools(scene)
    return Offer(tools, answer=not (too_early and tools))


def dictated(job: Job) -> bool:
    """The task gives the text of a new file. Programs garble it."""
    wish = job.wish
    is_new = job.must_change and job.missing and not (job.pages or wish.computes or wish.handles)
    return bool(is_new) and wish.says("dictates") and not job.fruitless % 2


def opening(scene: Scene, offer: Offer) -> str:
    """How the reply starts, if there is only one way."""
    if offer.passage:
        return passages.heading(scene.job.named[0])
    return program_start(scene.job) if offer == Offer(("run_python",)) else ""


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
        if not (scene.own_tools or job.wish.runs) and (job.pages or job.undone):
            return ("run_python",)
        # With a file in view, it would read it again, or write from memory and not by a program.
        barred |= {"edit_file", *(["write_file", "read_file"] if job.pages else [])}
        barred |= {step.call.name for step in job.steps[-1:] if not step.useful} - {"run_python"}
        barred -= set(scene.own_tools) - {"update_plan"}
    return tuple(name for name in scene.tools if name not in barred)
