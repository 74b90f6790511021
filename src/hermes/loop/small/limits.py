"""What a job may touch, and when it is not even to try. A misreading must not cost a file."""

import re

from hermes.loop.small.job import Job
from hermes.loop.small.programs import Bounds
from hermes.loop.small.wording import base, terms

LEAST_CHANCE = 0.5  # that a deletion is meant
LEAST_FOR_A_CHANGE = 0.2
_SHORTENING = ("remove", "keep", "dedupe", "clear", "transfer", "subtract", "drop", "pick")
_WHOLESALE = ("clear", "upper", "lowercase", "strip", "dedupe", "sort", "reverse", "replace")
_LISTED = r"x\.txt(\W*(,|and|、|和|跟|与|,? and)( the)?\W*x\.txt)*"


def bounds(job: Job) -> Bounds:
    wish = job.wish
    if job.only_reads:
        return Bounds(create=False, change=[], remove=[])
    meant = job.listed if wish.means("listed") else job.meant
    meant = meant or job.source_folders * wish.means("folder")
    places = [*meant, *job.changed] if meant or wish.kind not in ("open", "talk") else ["."]
    if job.selects and not (job.listed_all or job.selection.spared):
        places = job.source_folders or ["."]
    if wish.kind == "handle":
        may_replace = wish.means("over") or wish.says("overwrites")
        displaces = wish.means("delete", "move", "rename")
        return Bounds(change=places * may_replace, remove=places * displaces)
    is_free = wish.kind == "open" and wish.says("remove", "rewrites")
    shorten = bool(job.output) or is_free or wish.means(*_SHORTENING, "overwrite")
    return Bounds(change=[job.output] if job.output else places, remove=[], shorten=shorten)


def objection(job: Job) -> str:
    wish = job.wish
    if wish.kind == "question":
        return _to_a_question(job)
    if wish.orders and wish.guesses[0].chance < LEAST_FOR_A_CHANGE:
        return "A small model cannot tell what is to be changed. Say it more plainly."
    if wish.kind == "edit":
        return _to_an_edit(job)
    if not wish.removes or job.listing is None:
        return ""
    if wish.says("hedged"):
        return "A small model cannot be trusted with this condition. Name the files."
    if job.selects and job.listed_all and not job.meant:
        return "No file fits the task."
    is_vague = wish.means("delete") and not (_is_meant(job) and _is_clear(job))
    return "It is not clear which files are to be deleted. Name them." if is_vague else ""


def without_recipe(job: Job) -> str:
    """Why the model is not to write the program itself: it would take whatever comes first."""
    if job.wish.removes or job.wish.means("over"):
        return "It is not clear which files are meant, or where they are to go. Name them."
    if job.wish.kind == "edit" and job.wish.means(*_SHORTENING, "sort", "strip"):
        return "A small model cannot tell exactly which text is meant. Quote it."
    return ""


def _to_a_question(job: Job) -> str:
    cells = (cell for page in job.pages.values() for row in page.table[1:2] for cell in row)
    inner = "".join(str(cell) for cell in cells if isinstance(cell, list | dict))
    keys = terms(" ".join(re.findall(r"'(\w+)': [-\d]", inner)))
    if keys & terms(job.wish.words) and not job.wish.means("lookup", "discuss"):
        return "A small model cannot be trusted to reckon with records inside records."
    return ""


def _to_an_edit(job: Job) -> str:
    wish = job.wish
    if wish.means(*_SHORTENING) and job.named and wish.files and "x.txt" not in wish.wanted:
        return "The only file that it names is one that is to stay as it is."
    if wish.means(*_WHOLESALE) and wish.says("scope"):
        return "A small model cannot be trusted to keep to one part of a file."
    if wish.says("new_file") and not (job.new_names or job.output) and wish.means(*_SHORTENING):
        return "Give the new file a name."
    is_inverse = wish.means("keep") and wish.says("every")  # "remove all but"
    if wish.means("remove", "keep", "transfer") and wish.says("excepts") and not is_inverse:
        return "A small model cannot be trusted with this exception. Say just what is to go."
    return ""


def _is_meant(job: Job) -> bool:
    wish = job.wish
    chance = sum(guess.chance for guess in wish.guesses if guess.label.startswith("delete"))
    return chance >= LEAST_CHANCE and wish.says("removal") and not wish.says("wonders")


def _is_clear(job: Job) -> bool:
    wish, selection = job.wish, job.selection
    if job.named:
        return _are_named_clearly(job)
    if not job.selects:
        return bool(job.folders) and not (wish.files or wish.says("excepts"))
    sieve = selection.sieve(selection.all)
    if wish.means("except", "most", "least") or wish.files:
        return bool(selection.spared)
    if wish.means("one", "name", "content"):
        return bool(sieve or (selection.endings and not wish.means("content")))
    names = (terms(base(name)) for name in selection.all)
    is_sifted = sieve or selection.endings or terms(wish.words).intersection(*names)
    is_ranked = wish.means("newest", "oldest", "empty")
    return bool(is_sifted or selection.spared or is_ranked or wish.says("everything"))


def _are_named_clearly(job: Job) -> bool:
    """They are named in one breath, and no name stands for two."""
    wish = job.wish
    runs = re.findall(f"({_LISTED})", wish.wanted)
    counts = [run.count("x.txt") for run, *_ in runs]
    if job.named[1:] and not any(count >= len(job.named) for count in counts):
        return wish.says("all_of_them") and len(wish.files) == 1
    bare = [name for name in wish.files if name not in job.files]
    return all(sum(base(path) == name for path in job.named) < 2 for name in bare)
