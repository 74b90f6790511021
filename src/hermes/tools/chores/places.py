"""Files as wholes. Each function takes a name, a pattern such as `*.txt`, or a list of them."""

import errno
import glob
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from hermes.tools.chores.bounds import check_removal, located

Names = str | os.PathLike[str] | Iterable[str]
# Brackets are part of a name, as in "scan [1].pdf", but for a range or what `glob.escape` writes.
_BRACKET = re.compile(r"(\[(?:[\[*?]|!?(?:\w-\w)+)\])|\[")


def files(pattern: str = ".") -> list[str]:
    """Those under a folder, or those that fit a pattern."""
    if os.path.exists(pattern := os.fspath(pattern)):
        pattern = glob.escape(pattern) + "/**" * os.path.isdir(pattern)
    pattern = _BRACKET.sub(lambda found: found[1] or "[[]", pattern)
    found = map(Path, glob.glob(pattern, recursive=True))
    return sorted(path.as_posix() for path in found if path.is_file())


def copy(names: Names, to: str) -> None:
    for source, target in _pairs(_existing(names), to):
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)


def move(names: Names, to: str) -> None:
    pairs = _pairs(_existing(names), to)
    check_removal(source for source, _ in pairs)
    for source, target in pairs:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)


def rename(name: str, to: str) -> None:
    """It stays in its folder, unless `to` names another."""
    is_bare = Path(to).name == to and not (Path(name).is_file() and Path(to).is_dir())
    move(name, str(Path(name).with_name(to)) if is_bare else to)


def delete(names: Names) -> None:
    check_removal(paths := _existing(names))
    for path in paths:
        (shutil.rmtree if path.is_dir() and not path.is_symlink() else os.remove)(path)


def _existing(names: Names) -> list[Path]:
    """Each once, and none whose folder is among them."""
    paths: dict[Path, Path] = {}
    for name in map(str, [names] if isinstance(names, str | os.PathLike) else names):
        if not (found := [name] if os.path.lexists(name) else files(name)):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        paths |= {located(path): Path(path) for path in found}
    return [path for place, path in paths.items() if paths.keys().isdisjoint(place.parents)]


def _pairs(sources: list[Path], to: str) -> list[tuple[Path, Path]]:
    """`to` is a new name if it can be one, and else a folder. Any clash is found here."""
    place = Path(to)
    is_name = place.suffix and not place.is_dir() and place.suffix in {s.suffix for s in sources}
    if "*" in place.name or (is_name and len(sources) > 1):
        raise ValueError(f"{to} is no folder. Give each file a name of its own.")
    pairs: dict[str, tuple[Path, Path]] = {}
    for source in sources:
        loses_ending = source.suffix and "." not in place.name
        keeps_name = source.is_file() and (loses_ending or str(to).endswith(("/", os.sep)))
        is_folder = keeps_name or len(sources) > 1 or place.is_dir()
        target = place / source.name if is_folder else place
        if located(source) in (located(target), located(place)):  # it is there already
            continue
        if located(source) in located(target).parents:
            raise ValueError(f"{source} cannot go into itself.")
        key = str(target).casefold()  # as on Windows and macOS
        if key in pairs or (os.path.lexists(target) and (is_folder or source.is_dir())):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
        pairs[key] = source, target
    return list(pairs.values())
