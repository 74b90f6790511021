"""What a small model's programs start with. This runs in the sandbox, not in Hermes's process.

Each function does one everyday thing in one line, and does it rightly however a file was saved.
A container may hold another Python, so nothing compiled is imported here.
"""

from hermes.loop.text import has
from hermes.tools.chores.bounds import keep_to
from hermes.tools.chores.contents import load, print, read, save
from hermes.tools.chores.places import copy, delete, files, move, rename
from hermes.tools.chores.words import fill, find, mean, numbers_in

__all__ = [
    "copy", "delete", "files", "fill", "find", "has", "keep_to", "load", "mean", "move",
    "numbers_in", "print", "read", "rename", "save",
]  # fmt: skip
