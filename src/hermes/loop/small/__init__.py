"""The help that a small model needs. Strong models get none of it.

Hermes looks at the files before the model is asked, follows a recipe where the task leaves no
doubt, and gives the answer where the record holds it (`lead`). It shows the model a short view with
worked examples, and lets it make only the moves that make sense now (`adapt`). And it checks a
reply before it acts on it (`read`).
"""

import re

from msgspec.structs import replace

from hermes.loop import events as ev
from hermes.loop.small import doubts, grammar, limits, moves, primer, programs, recipes
from hermes.loop.small.job import Job
from hermes.loop.small.looks import looks
from hermes.loop.small.openings import program_start
from hermes.loop.small.scene import LOOK, Scene
from hermes.loop.small.wording import HAN
from hermes.loop.state import State
from hermes.loop.text import one_line
from hermes.loop.values import Call, Json, Reply, Request

SMALL_PARAMETERS = 3.5e9  # a model with no more than this gets the help
MOST_FRUITLESS = 3  # tries in a row
MOST_TRIES = 5  # in all, while the task is plainly not done
REPLY_TOKENS = 700
PROGRAM_TOKENS = 220
ANSWER_CHARACTERS = 2000  # a longer output is put in words by the model
RETRY_TEMPERATURE = 0.5
_PROGRAM = re.compile(r"\s*```(?:python|py)?\n(.*?)\n?(?<![^\n)])```", re.S)
_TEXT = re.compile(r"\s*New [^\n]*\n```\w*\n(.*?)\n*```", re.S)


def lead(state: State) -> Reply | ev.Stopped | None:
    """What Hermes does in the model's place: look first, follow a recipe, answer, or give up."""
    scene = Scene(state)
    if scene.untouched and (due := looks(scene.job, scene.tools)):
        calls = (replace(c, id=f"{LOOK}{n}") for n, c in enumerate(due, state.calls_made))
        return Reply("Hermes looks first, for a small model.", tuple(calls), provider="hermes")
    if answer := _conclusion(scene):
        return Reply(answer, provider="hermes")
    if reason := _why_hopeless(scene.job):
        return ev.Stopped("failed", reason)
    offer = moves.offer(scene)
    if offer.tools == ("run_shell",) and (command := moves.command(scene.job)):
        call = Call("run_shell", {"command": command})
        return Reply("Hermes runs the script.", (call,), provider="hermes")
    draft = offer.draft
    if offer.is_program and not draft and (reason := limits.without_recipe(scene.job)):
        return ev.Stopped("failed", reason)
    if draft and draft.is_whole:
        call = _call(draft.settled.rstrip(), scene, draft.job)
        return Reply(f'Hermes follows its recipe for "{draft.label}".', (call,), provider="hermes")
    return None


def adapt(request: Request, state: State) -> Request:
    scene = Scene(state)
    offer = moves.offer(scene)
    opening, like = _start(scene.job, offer)
    primed = primer.primed(request.system, scene, like)
    # Left alone, it can repeat itself until the window is full.
    is_brief = offer.is_program and not offer.draft and scene.job.named  # else it may hold a text
    cap = request.max_tokens or state.output_cap or (PROGRAM_TOKENS if is_brief else REPLY_TOKENS)
    schema = state.setup.acceptance.schema
    if schema and scene.rejected and scene.rejected.value is None:  # it had the wrong form
        return replace(primed, max_tokens=cap, schema=schema)
    again = scene.job.fruitless or state.allowance.unusable or state.allowance.strikes
    decoding: Json = {
        "grammar": grammar.of(scene, offer),
        "temperature": RETRY_TEMPERATURE if again and not offer.draft else 0,
        "chat_template_kwargs": {"enable_thinking": False},  # else llama.cpp takes no opening
    }
    if scene.job.is_talk:
        decoding["dry_multiplier"] = 0.8  # a penalty on repeating itself
    return replace(primed, max_tokens=cap, decoding=decoding, opening=opening)


def read(reply: Reply, state: State) -> Reply:
    if reply.calls or reply.cut_off or reply.fault or reply.provider == "hermes":
        return reply
    scene = Scene(state)
    offer = moves.offer(scene)
    if offer.writes and (text := _TEXT.match(reply.text)):
        if fault := doubts.of_text(text[1], scene.job):
            return replace(reply, fault=fault)
        return replace(reply, text="", calls=(_writing(offer.writes, text[1], scene.job),))
    if (program := _PROGRAM.match(reply.text)) and "run_python" in scene.tools:
        job, code = offer.draft.job if offer.draft else scene.job, program[1]
        if not offer.draft:
            if fault := doubts.of_program(code, scene):
                return replace(reply, fault=fault)
            code = programs.mended(code, [*job.named, *job.wish.files], job.only_reads)
        return replace(reply, text="", calls=(_call(code, scene, job),))
    answer = reply.text.strip().removeprefix("Answer:").strip()
    fault = doubts.of_answer(answer, scene)
    return replace(reply, fault=fault) if fault else replace(reply, text=answer)


def _start(job: Job, offer: moves.Offer) -> tuple[str, recipes.Example | None]:
    """How the reply begins if it can only be a program, and the example to go with it."""
    if draft := offer.draft:
        return f"```python\n{draft.settled}", recipes.example(draft.label, draft.shape, False)
    if offer.writes:
        return primer.heading(offer.writes), primer.MENDING if job.pages else primer.WRITING
    if not offer.is_program:
        return "", None
    label, shape = recipes.nearest(job)
    return program_start(job, shape), recipes.example(label, shape, True) if label else None


def _writing(path: str, text: str, job: Job) -> Call:
    if page := job.pages.get(path):  # an edit keeps the file's encoding and line endings
        return Call("edit_file", {"path": path, "old": page.text, "new": text})
    return Call("write_file", {"path": path, "content": f"{text}\n"})


def _call(program: str, scene: Scene, job: Job) -> Call:
    # A check may demand more than the task says.
    bounds = programs.Bounds() if scene.state.setup.acceptance.has_checks else limits.bounds(job)
    code = programs.completed(program, bounds, must_print=not job.must_change)
    return Call("run_python", {"code": code})


def _conclusion(scene: Scene) -> str:
    """The answer, where the record holds it. The model would only say it again, or garble it."""
    job, setup = scene.job, scene.state.setup
    in_own_words = setup.acceptance.schema or scene.own_tools or primer.instructions(setup.system)
    if not scene.advanced or job.undone or in_own_words:
        return ""
    last = job.steps[-1]
    printed = last.printed if last.call.name in ("run_python", "run_shell") else ""
    is_answer = printed and not job.wish.means("discuss")
    is_done = job.changed and (job.must_change or job.named)
    if len(printed) > ANSWER_CHARACTERS or not (is_answer or is_done):
        return ""
    label = "已完成。有改动的文件：" if HAN.search(job.task) else "Done. Changed: "
    names = one_line(", ".join(dict.fromkeys(scene.changed)), 400)
    return "\n".join(filter(None, [*scene.told, printed, names and label + names]))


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
