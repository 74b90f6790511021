"""Why a reply is not to be acted on."""

import re

from hermes.loop.small import examples
from hermes.loop.small.openings import shape
from hermes.loop.small.scene import GUESS, Scene
from hermes.loop.small.wording import numbers
from hermes.loop.text import has


def of_program(program: str, scene: Scene) -> str:
    job, code = scene.job, re.sub(r"(?m)^ *#.*", "", program)
    like = examples.nearest(job, rewrites=False)
    for text in re.findall(r"'(\w[\w./ ]{2,40})'", code):
        is_borrowed = like and has(f"{like.shown} {like.task}", text)
        if is_borrowed and text.lower() not in scene.evidence.lower():
            return f"{text} is no part of this task"
    kind, is_first = shape(job), not (job.steps or scene.state.allowance.unusable)
    is_choosy = kind == "names" and (job.text_parts or job.name_parts)
    if is_choosy and re.search(r"(delete|move)\(names\b(?!\[)", code):
        return "it takes all the files"
    only_adds = job.wish.says("at_an_end") and not job.wish.says("shortens", "by_rule")
    if only_adds and re.search(r"\.(pop|remove)\(|\bdel ", code):
        return "it removes what is there"
    wanted = [value for clues in job.clues for value in clues.columns.values] * (kind == "rows")
    if kind == "sum" and not (job.pages or job.wish.tells_time):
        wanted = [str(number) for number in sorted(numbers(job.task) - numbers(code))]
    left_out = [value for value in wanted if value.lower() not in code.lower()]
    return f"it leaves out {left_out[0]}" if left_out and is_first else ""


def of_answer(answer: str, scene: Scene) -> str:
    job = scene.job
    if job.is_talk:
        echoes = answer.endswith(("?", "？")) and answer.endswith(job.task.strip()[-6:])
        return "it only repeats the question" if echoes else ""
    factual = job.pages or job.steps or (job.wish.computes and not job.wish.composes)
    known = numbers(scene.evidence)
    known |= {round(number, places) for number in known for places in range(4)}
    guessed = numbers(answer) - known if factual and "run_python" in scene.tools else ()
    return f"{min(guessed)} {GUESS}" if guessed else ""
