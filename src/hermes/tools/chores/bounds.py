"""Stopping a program before it touches what the task is not about. It guards against blunders;
malice is the sandbox's business."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR
_may_shorten = True


class OffTask(Exception):
    """No OSError: after one of those, `shutil.move` goes on to copy over its target."""


def keep_to(*, create: bool, change: Sequence[str], remove: Sequence[str], shorten: bool) -> None:
    """`change` and `remove` name files and folders; "." is all of the workspace."""
    global _may_shorten
    _may_shorten = shorten
    root, temp = Path.cwd().resolve(), Path(tempfile.gettempdir()).resolve()
    changeable = {form(name) for name in change for form in (located, _followed)}
    removable = set(map(located, remove))
    made = set[Path]()
    origins: dict[Path, Path] = {}  # of what was moved or copied

    def is_free(path: Path) -> bool:
        is_ours = path.is_relative_to(root) and temp in (root, *root.parents)
        is_draft = path.name.startswith(".hermes-") or "__pycache__" in path.parts
        return is_draft or (temp in path.parents and not is_ours)

    def check(path: Path, allowed: set[Path], verb: str) -> None:
        if root.is_relative_to(path):
            raise OffTask(f"The task does not ask to {verb} the whole workspace.")
        if is_free(path):
            return
        if not os.path.lexists(path):
            if not create and path.is_relative_to(root):
                raise OffTask("The task does not ask for a new file.")
            made.add(path)
        elif not any(p in allowed or p in made for p in (path, *path.parents)):
            raise OffTask(f"The task does not ask to {verb} {shown(path)}.")

    def shown(path: Path) -> str:
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def fill(source: Path, target: Path) -> None:
        if origins.get(target, source) != source and target.is_file() and not is_free(target):
            raise OffTask(f"{shown(target)} would be replaced. Give each file a name of its own.")
        origins[target] = source

    def rename(source: Path, target: Path) -> None:
        check(source, removable, "move")
        if source.is_relative_to(root) and not target.is_relative_to(root):  # it would be gone
            raise OffTask(f"{target} is outside the workspace.")
        if (source in made or is_free(source)) and source not in origins:  # a new version
            check(target, changeable, "replace")
        elif not (target.exists() and source.exists() and source.samefile(target)):
            # Only a file that is named itself may be lost under another.
            check(target, changeable & {target}, "replace")
            fill(origins.pop(source, source), target)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        match event, arguments:
            case _, (int(), *_):  # a descriptor, which was checked as it was opened
                pass
            case "open", (name, _, flags) if flags & _WRITING:
                if os.path.isfile(name) or not os.path.exists(name):  # and no device or folder
                    check(_followed(name), changeable, "write")
            case "os.truncate", (name, _):
                check(_followed(name), changeable, "write")
            case (("shutil.copyfile" | "_winapi.CopyFile2"), (source, target, *_)):
                check(_followed(target), changeable, "write")
                fill(located(source), located(target))
            case "os.mkdir", (name, *_) if not os.path.lexists(name):
                made.add(located(name))
            case (("os.remove" | "os.rmdir" | "shutil.rmtree"), (name, None | -1)):
                if os.path.lexists(name):
                    check(located(name), removable, "delete")
            case "os.rename", (source, target, *_) if os.path.lexists(source):
                rename(located(source), located(target))

    sys.addaudithook(audit)


def check_removal(paths: Iterable[Path]) -> None:
    """Beforehand, so that a batch is not stopped halfway."""
    for path in paths:
        if Path.cwd().resolve().is_relative_to(located(path)):
            raise OffTask("That is the whole workspace. Name the files.")
        sys.audit("os.remove", path, -1)


def check_loss(path: str, before: str, after: str) -> None:
    if not _may_shorten and before.strip().count("\n") > 1:
        old, new = ({*re.findall(r"[a-z]+|[^\W\da-z_]", text.lower())} for text in (before, after))
        if 2 * len(old - new) > len(old):
            raise OffTask(f"{path} would lose most of its text.")


def located(name: Any) -> Path:
    """One spelling for each file. A link stands for itself."""
    path = Path(os.fsdecode(name))
    return _followed(path.parent) / path.name if path.is_symlink() else _followed(path)


def _followed(name: Any) -> Path:
    return Path(os.path.realpath(os.fsdecode(name)))
