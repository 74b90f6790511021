"""Stopping a program before it touches what the task is not about. It guards against blunders;
malice is the sandbox's business."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR
_may_shorten = True


class OffTask(PermissionError):
    pass


def keep_to(*, create: bool, change: Sequence[str], remove: Sequence[str], shorten: bool) -> None:
    """`change` and `remove` name files and folders; "." is all of the workspace."""
    global _may_shorten
    _may_shorten = shorten
    root, made = Path.cwd(), set[Path]()

    def check(name: Any, allowed: Sequence[str], verb: str) -> None:
        if isinstance(name, int):  # a descriptor, which was checked as it was opened
            return
        path = Path(os.path.abspath(os.fsdecode(name)))
        if path in made or not path.is_relative_to(root) or "__pycache__" in path.parts:
            return
        if not os.path.lexists(path):
            if not create:
                raise OffTask("The task does not ask for a new file.")
            made.add(path)
        elif not any(path.is_relative_to(root / place) for place in allowed):
            raise OffTask(f"The task does not ask to {verb} {path.relative_to(root)}.")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        match event, arguments:
            case "open", (name, _, flags) if flags & _WRITING:
                check(name, change, "write")
            case (("os.remove" | "os.rmdir" | "shutil.rmtree"), (name, None | -1)):
                if os.path.lexists(name):
                    check(name, remove, "delete")
            case "os.rename", (source, target, *_) if os.path.lexists(source):
                check(source, remove, "move")
                is_draft = Path(os.path.abspath(source)) in made
                if os.path.isfile(target) and not is_draft:
                    made.discard(Path(os.path.abspath(target)))
                check(target, [p for p in change if is_draft or Path(p).is_file()], "replace")

    sys.addaudithook(audit)


def check_loss(path: str, before: str, after: str) -> None:
    old, new = ({*re.findall(r"[a-z]+|[^\W\da-z_]", text.lower())} for text in (before, after))
    if not _may_shorten and before.strip().count("\n") > 1 and 2 * len(old - new) > len(old):
        raise OffTask(f"{path} would lose most of its text.")
