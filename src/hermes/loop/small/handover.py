"""The next part of a task, made to stand alone: with what it means by "it" or "the original"."""

import re
from pathlib import PurePosixPath

from hermes.loop.small.job import Job
from hermes.loop.small.wish import Wish
from hermes.loop.small.wording import base, is_named, mentions
from hermes.loop.text import has

_SOURCES = r"(?i)\b(originals?|real one|the (old \w+|\w+ files|two|three|csv))\b|原|旧"
_RESULT = re.compile(r"(?<=[:：=] )(N|X|<\w+>)(?!\w)|(?<=[：=])[NX](?![A-Z])")
_STORY = re.compile(r"^(?:((?:(?!x\.txt).)*)(?:[.!] |[，。]))?")
_REFERENCE = re.compile(r"\b(links?|imports?|href|src|match|new name|references?)\b|也跟着|链接")


def handed_on(done: Job, task: str) -> str:
    made = [name for name in done.changed if name not in done.files]
    handled = [name for name in done.changed if name in done.files] or made
    if replacement := _of_references(done, made, task):
        return replacement
    task = _spelled_out(task, "".join(made[-1:]), "".join(handled[:1]), done.steps[-1].printed)
    wish = done.wish_for(task)
    if wish.label == "files list" and done.wish.removes and wish.files and handled:
        names = ", ".join(f'"{base(name)}"' for name in handled)
        return f"Create {wish.files[0]} with these lines: {names}"
    is_about_same = wish.orders or done.wish.means("raise", "lower", "set")
    is_elsewhere = wish.handles and "x/" in wish.own_words  # it takes from a folder of its own
    if wish.says("leans") and is_about_same and (is_elsewhere or wish.kind != "handle"):
        task = f"{_STORY.findall(done.wish.words)[0]} {task}".strip()
    has_own = any(is_named(task, name) for name in (*done.files, *done.changed))
    if has_own or wish.means("create") or (is_elsewhere and not wish.means("move", "copy")):
        return task
    if done.wish.means("most", "least") and not (wish.orders or wish.says("extreme")):
        task = f"{task} The {'highest' if done.wish.means('most') else 'lowest'} one."
    meant = _meant(done, wish, made)
    return f"{task} ({meant})" if meant else task


def _of_references(done: Job, made: list[str], task: str) -> str:
    """To mend a link to a file that was moved is to replace its name."""
    others = [n for n in done.files if n not in done.changed and mentions(task, base(n))]
    is_moved = done.wish.means("move", "rename") and len(done.named) == len(made) == 1
    if not (is_moved and len(others) == 1 and _REFERENCE.search(task)):
        return ""
    old, new = (PurePosixPath(n).stem if "import" in task else n for n in (*done.named, *made))
    return f'In {others[0]}, replace "{old}" with "{new}".'


def _spelled_out(task: str, made: str, handled: str, printed: str) -> str:
    folder = made.rpartition("/")[0]
    meanings = {
        r"(?<=\w )(in )?there\b(?! (is|are))": folder and f"in {folder}/",
        r"to take its place|in its place|取而代之": handled and f"to {base(handled)}",
        r"\bits file ?name": handled and f'"{base(handled)}"',
        _RESULT.pattern: printed,
    }
    for words, meaning in meanings.items():
        if meaning and (found := re.search(words, task)):
            task = task[: found.start()] + meaning + task[found.end() :]
    return task


def _meant(done: Job, wish: Wish, made: list[str]) -> str:
    if wish.means("delete") and re.search(r"old\w* (copy|backup)|旧.?备份", wish.words):
        return ""  # neither the one that was copied, nor the copy
    printed = done.steps[-1].printed
    if found := [name for name in done.meant if done.selects and mentions(printed, base(name))]:
        return ", ".join(found)
    sources = [name for name in done.meant if name not in done.changed]
    is_source = re.search(_SOURCES, wish.words) or (wish.means("delete") and not wish.says("copy"))
    meant = sources if is_source or (done.wish.kind == "question" and not wish.orders) else []
    called = re.findall(r"\bthe (\w+)", wish.words)  # as in "the log"
    alike = [name for name in (*sources, *done.changed) if has(base(name), *called)]
    meant = alike if len(alike) == 1 and not wish.says("sweeps") else meant
    if done.selects and done.wish.handles and done.folders and not meant:
        return f"files in {(done.source_folders or done.folders)[0]}"
    if wish.means("delete") and not re.search(r"\b(it|them|copy)\b|它", wish.words):
        return ", ".join(meant)  # never what it has just made or changed, unless it says so
    return ", ".join(meant or made[-1:] or done.changed[-1:] or done.named)
