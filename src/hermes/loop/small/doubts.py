"""Why a reply is not to be acted on."""

import re

from hermes.loop.small import recipes
from hermes.loop.small.job import Job
from hermes.loop.small.scene import GUESS, Scene
from hermes.loop.small.wording import numbers
from hermes.loop.text import has


def of_program(program: str, scene: Scene) -> str:
    job, code = scene.job, re.sub(r"(?m)^ *#.*", "", program)
    label, shape = recipes.nearest(job)
    like = label and recipes.example(label, shape, True)
    for text in re.findall(r"'(\w[\w./ ]{2,40})'", code):
        is_borrowed = like and has(f"{like.shown} {like.task}", text)
        if is_borrowed and text.lower() not in scene.evidence.lower():
            return f"{text} is no part of this task"
    is_sum = job.wish.means("reckon") and scene.state.allowance.unusable < 2 and not job.steps
    return _of_sum(code, job) if is_sum else ""


def _of_sum(code: str, job: Job) -> str:
    for name, line in re.findall(r"(?m)^(\w+)( = [\d.]+)$", code):
        if len(re.findall(rf"\b{name}\b", code)) < 2:  # a figure that is named, and not used
            code = code.replace(name + line, "")
    left_out = (numbers(job.posed) & numbers(job.task)) - numbers(code) - {1, 100}
    return f"it leaves out {min(left_out)}" if left_out else ""


def of_text(new: str, job: Job) -> str:
    """Of a file that it has written again."""
    from difflib import SequenceMatcher

    if re.search(r"(?<![\w.])(?<!def )(save|load|files)\(", new) and not job.pages:
        return "a script has no save() or load(): use open()"
    for old in (page.text for page in job.pages.values()):
        if new.split() == old.split():
            return "it changes nothing"
        if not job.wish.says("rewrites") and SequenceMatcher(None, old, new).ratio() < 0.5:
            return "it changes too much"
    return ""


def of_answer(answer: str, scene: Scene) -> str:
    job = scene.job
    if job.is_talk:
        echoes = answer.endswith(("?", "？")) and answer.endswith(job.task.strip()[-6:])
        return "it only repeats the question" if echoes else ""
    factual = job.pages or job.steps or job.wish.kind not in ("talk", "open")
    known = numbers(scene.evidence)
    known |= {round(number, places) for number in known for places in range(4)}
    guessed = numbers(answer) - known if factual and "run_python" in scene.tools else ()
    return f"{min(guessed)} {GUESS}" if guessed else ""
