"""What a small model's programs start with. This runs in the sandbox, not in Hermes's process.

Each function does one everyday thing in one line, and does it rightly however a file was saved.
A container may hold another Python, so nothing compiled is imported here.
"""

from hermes.loop.text import has
from hermes.tools.chores.bounds import keep_to
from hermes.tools.chores.contents import load, print, read, save
from hermes.tools.chores.figures import (
    cents,
    figure_in,
    is_known,
    last_number,
    last_numbers,
    mean,
    numbers_in,
    rescaled,
    rounded,
)
from hermes.tools.chores.lists import (
    change,
    find,
    in_order,
    linked,
    name_of,
    once_each,
    pairs,
    value_of,
    without,
)
from hermes.tools.chores.places import copy, delete, files, move, rename
from hermes.tools.chores.words import captioned, fill, matches, redelimited, replaced

__all__ = [
    "captioned", "cents", "change", "copy", "delete", "figure_in", "files", "fill", "find", "has",
    "in_order", "is_known", "keep_to", "last_number", "last_numbers", "linked", "load", "matches",
    "mean", "move", "name_of", "numbers_in", "once_each", "pairs", "print", "read", "redelimited",
    "rename", "replaced", "rescaled", "rounded", "save", "value_of", "without",
]  # fmt: skip
