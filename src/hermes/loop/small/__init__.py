"""The help that a small model needs. Strong models get none of it.

Hermes looks at the files before the model is asked, and gives the answer itself where the record
holds it (`lead`). It shows the model a short view with worked examples, and lets it make only the
moves that make sense now (`adapt`). And it checks a reply before it acts on it (`read`).
"""

import re

from msgspec.structs import replace

from hermes.loop import events as ev
from hermes.loop.small import doubts, examples, grammar, limits, moves, passages, primer, programs
from hermes.loop.small.job import Job
from hermes.loop.small.scene import LOOK, Scene
from hermes.loop.small.wording import HAN, terms
from hermes.loop.state import State
from hermes.loop.text import one_line
from hermes.loop.values import Call, Json, Reply, Request

SMALL_PARAMETERS = 3.5e9  # a model with no more than this gets the help
MOST_FRUITLESS = 3  # tries in a row
MOST_TRIES = 5  # in all, while the task is plainly not done
MOST_SOUGHT = 40  # words
LINES_READ = 100
REPLY_TOKENS = 700
PROGRAM_TOKENS = 220
ANSWER_CHARACTERS = 300  # a longer output is put in words by the model
RETRY_TEMPERATURE = 0.5
_PROGRAM = re.compile(r"\s*```(?:python|py)?\n(.*?)\n?(?<![^\n)])```", re.S)
_PASSAGE = re.compile(r"\s*New [^\n]*\n```\w*\n(.*?)\n*```", re.S)


def lead(state: State) -> Reply | ev.Stopped | None:
    """What Hermes does in the model's place: look first, answer, or give up."""
    scene = Scene(state)
    if scene.untouched and (looks := _looks(scene)):
        calls = (replace(c, id=f"{LOOK}{n}") for n, c in enumerate(looks, state.calls_made))
        return Reply("Hermes looks first, for a small model.", tuple(calls), provider="hermes")
    if answer := _conclusion(scene):
        return Reply(answer, provider="hermes")
    return ev.Stopped("failed", reason) if (reason := _why_hopeless(scene.job)) else None


def adapt(request: Request, state: State) -> Request:
    scene = Scene(state)
    offer = moves.offer(scene)
    opening = moves.opening(scene, offer)
    like = examples.nearest(scene.job, bool(offer.passage)) if opening else None
    primed = primer.primed(request.system, scene, like)
    # Left alone, it can repeat itself until the window is full.
    is_brief = opening and (scene.job.named or scene.job.pattern)  # else it may hold a whole text
    cap = request.max_tokens or state.output_cap or (PROGRAM_TOKENS if is_brief else REPLY_TOKENS)
    schema = state.setup.acceptance.schema
    if schema and scene.rejected and scene.rejected.value is None:  # it had the wrong form
        return replace(primed, max_tokens=cap, schema=schema)
    again = scene.job.fruitless or state.allowance.unusable or state.allowance.strikes
    decoding: Json = {
        "grammar": grammar.of(scene, offer, opening, like.lead if like and not again else ""),
        "temperature": RETRY_TEMPERATURE if again else 0,
        "chat_template_kwargs": {"enable_thinking": False},  # else llama.cpp takes no opening
    }
    if scene.job.is_talk:
        decoding["dry_multiplier"] = 0.8  # a penalty on repeating itself
    return replace(primed, max_tokens=cap, decoding=decoding, opening=opening)


def read(reply: Reply, state: State) -> Reply:
    if reply.calls or reply.cut_off or reply.fault or reply.provider == "hermes":
        return reply
    scene = Scene(state)
    job = scene.job
    if (program := _PROGRAM.match(reply.text)) and "run_python" in scene.tools:
        if fault := doubts.of_program(program[1], scene):
            return replace(reply, fault=fault)
        # A check may demand more than the task says.
        bounds = programs.Bounds() if state.setup.acceptance.has_checks else limits.bounds(job)
        names = [*job.named, *job.wish.files]
        code = programs.completed(program[1], names, bounds, must_print=not job.must_change)
        return replace(reply, text="", calls=(Call("run_python", {"code": code}),))
    if (rewritten := _PASSAGE.match(reply.text)) and (old := job.passage):
        path, new = job.named[0], rewritten[1]
        if fault := passages.objection(old, new, job.task.replace(path, ""), job.wish.shortens):
            return replace(reply, fault=fault)
        edit = Call("edit_file", {"path": path, "old": old, "new": passages.merged(old, new)})
        return replace(reply, text="", calls=(edit,))
    answer = reply.text.strip().removeprefix("Answer:").strip()
    fault = doubts.of_answer(answer, scene)
    return replace(reply, fault=fault) if fault else replace(reply, text=answer)


def _looks(scene: Scene) -> list[Call]:
    job = scene.job
    if not {"list_files", "read_file"} <= scene.tools.keys():
        return []
    if job.listing is None:
        return [Call("list_files")]
    if job.to_search and not job.searched and "search_files" in scene.tools:
        wanted = "|".join(sorted(terms(job.wish.words))[:MOST_SOUGHT])
        return [Call("search_files", {"pattern": f"(?i){wanted}"})] if wanted else []
    unread = (name for name in job.to_open if name not in job.looked_at)
    return [Call("read_file", {"path": name, "limit": LINES_READ}) for name in unread]


def _conclusion(scene: Scene) -> str:
    """The answer, where the record holds it. The model would only say it again, or garble it."""
    job, setup = scene.job, scene.state.setup
    in_own_words = setup.acceptance.schema or scene.own_tools or primer.instructions(setup.system)
    if not scene.advanced or job.undone or in_own_words:
        return ""
    last = job.steps[-1]
    printed = last.printed if last.call.name == "run_python" else ""
    is_answer = printed and not (job.wish.says("discusses") or job.wish.runs)
    is_done = job.changed and (job.must_change or job.named)
    if len(printed) > ANSWER_CHARACTERS or not (is_answer or is_done):
        return ""
    label = "已完成。有改动的文件：" if HAN.search(job.task) else "Done. Changed: "
    names = one_line(", ".join(dict.fromkeys(scene.changed)), 400)
    return "\n".join(filter(None, [printed, names and label + names]))


def _why_hopeless(job: Job) -> str:
    if job.lacking:
        return f"There is no file {job.lacking[0]} in the workspace."
    if not (job.steps or job.has_own_tools) and (reason := limits.objection(job)):
        return reason
    for outcome in (step.outcome for step in job.steps[-1:] if step.outcome.error):
        if outcome.error == "denied":
            return "A call that the task needs was refused."
        # Another try would start from what is left of the file, and call the result a success.
        if harmed := [name for name in outcome.changed if name in (*job.files, *job.pages)]:
            return f"A program failed while it was changing {harmed[0]}. `hermes undo` restores it."
    if job.fruitless >= MOST_FRUITLESS or (job.undone and len(job.steps) >= MOST_TRIES):
        return f"The model got nowhere in {len(job.steps)} tries."
    return ""
