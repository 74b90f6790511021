"""Files as wholes. Each function takes a name, a pattern such as `*.txt`, or a list of them."""

import errno
import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

Names = str | os.PathLike[str] | Iterable[str]


def files(pattern: str = ".") -> list[str]:
    """Those under a folder, or those that fit a pattern."""
    if os.path.isdir(pattern):
        pattern = f"{glob.escape(pattern)}/**"
    found = map(Path, glob.glob(pattern, recursive=True))
    return sorted(path.as_posix() for path in found if path.is_file())


def copy(names: Names, to: str) -> None:
    for source, target in _pairs(names, to):
        (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)


def move(names: Names, to: str) -> None:
    for source, target in _pairs(names, to):
        source.replace(target)


def delete(names: Names) -> None:
    for path in _existing(names):
        (shutil.rmtree if path.is_dir() and not path.is_symlink() else os.remove)(path)


def _existing(names: Names) -> list[Path]:
    paths: list[Path] = []
    for name in map(str, [names] if isinstance(names, str | os.PathLike) else names):
        if not (found := [name] if os.path.lexists(name) else files(name)):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        paths += map(Path, found)
    return paths


def _pairs(names: Names, to: str) -> Iterator[tuple[Path, Path]]:
    """`to` is a new name if it can be one, and else a folder, which is made."""
    sources, place = _existing(names), Path(to)
    for source in sources:
        keeps_name = len(sources) > 1 or place.is_dir() or (source.suffix and not place.suffix)
        is_folder = keeps_name or (str(to).endswith("/") and source.is_file())
        target = place / source.name if is_folder else place
        if target.exists() and (is_folder or target.is_dir()):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
        target.parent.mkdir(parents=True, exist_ok=True)
        yield source, target
