"""What a small model's programs start with. This runs in the sandbox, not in Hermes's process.

Each function does one everyday thing in one line, and does it rightly however a file was saved.
A container may hold another Python, so nothing compiled is imported here.
"""

from hermes.tools.chores.bounds import keep_to
from hermes.tools.chores.contents import load, print, read, save
from hermes.tools.chores.places import copy, delete, files, move

__all__ = ["copy", "delete", "files", "keep_to", "load", "move", "print", "read", "save"]
