"""What can stand in the blanks of a recipe.

Each blank is a method that lists the ways in which it may read: one if the task and its files leave
no doubt, several for the model to pick from, or none if the recipe does not fit.
"""

from hermes.loop.small.blanks.base import Blanks
from hermes.loop.small.blanks.data import DataBlanks
from hermes.loop.small.blanks.line_edits import LineEdits
from hermes.loop.small.blanks.new_files import NewFiles
from hermes.loop.small.blanks.pair_edits import PairEdits
from hermes.loop.small.blanks.places import Places
from hermes.loop.small.blanks.renames import Renames
from hermes.loop.small.blanks.row_edits import RowEdits
from hermes.loop.small.blanks.sums import Sums
from hermes.loop.small.blanks.text import TextBlanks
from hermes.loop.small.job import Job


def of(job: Job, shape: str) -> Blanks:
    if shape in ("two", "facts"):
        return PairEdits(job)
    if shape != "any":
        kind = {"rows": RowEdits, "lines": LineEdits, "data": DataBlanks, "text": TextBlanks}[shape]
        return kind(job, job.loaded[0])
    if job.wish.kind == "reckon":
        return Sums(job)
    if job.wish.means("create"):
        return NewFiles(job)
    return Renames(job) if job.wish.means("rename") else Places(job)
