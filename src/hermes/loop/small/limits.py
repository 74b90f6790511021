"""What a job's programs may touch. A small model deletes whatever it is handed."""

import re

from hermes.loop.small.job import Job
from hermes.loop.small.operations import DELETE
from hermes.loop.small.programs import Bounds
from hermes.loop.small.subject import base
from hermes.loop.small.wording import terms


def bounds(job: Job) -> Bounds:
    wish = job.wish
    if job.only_reads:
        return Bounds(create=False, change=[], remove=[])
    only_makes = wish.says("creates") and not (job.pattern or wish.operations)
    is_bounded = (job.named and not wish.says("sweeps")) or (only_makes and not job.named)
    places = [*job.named, *job.changed] if is_bounded else job.picked if job.spared else ["."]
    shorten = wish.shortens or (len(job.named) > 1 and not wish.says("replaces", "alters"))
    if DELETE in wish.operations or job.spared:
        remove = [*job.changed, *(job.named or (job.picked if job.pattern else job.folders))]
    else:
        keeps = (wish.orders or wish.computes) and not wish.displaces
        remove = [] if keeps else [*places, *job.folders]
    return Bounds(change=places, remove=remove, shorten=shorten)


def objection(job: Job) -> str:
    """Why it is not even to try, where it would remove the wrong files."""
    wish = job.wish
    if not (wish.handles and wish.removes) or job.listing is None:
        return ""
    if wish.says("hedged"):
        return "A small model cannot be trusted with this condition. Name the files."
    if job.pattern and job.listed_all and not job.picked:
        return "No file fits the task."
    is_vague = DELETE in wish.operations and not _is_clear(job)
    return "It is not clear which files are to be deleted. Name them." if is_vague else ""


def _is_clear(job: Job) -> bool:
    wish = job.wish
    if job.named:  # and no name stands for two
        bare = [name for name in wish.files if name not in job.files]
        return wish.says("means_all") or all(sum(base(n) == b for n in job.named) < 2 for b in bare)
    if not job.pattern:
        return bool(job.folders)
    is_sifted = job.endings or job.name_parts or job.text_parts or job.spared
    in_every_name = terms(wish.words).intersection(*(terms(base(name)) for name in job.selected))
    is_whole = wish.says("everything") or (job.folders and re.search(r"^clear", wish.words, re.I))
    return bool(is_sifted or in_every_name or is_whole or wish.says("by_age", "empty_files"))
