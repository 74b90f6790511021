"""Putting back what a command must not change.

No sandbox can lock a path that does not exist yet, Landlock can lock none inside the workspace,
and `git init` must be able to write `.git/config`. So these files are copied before each command,
and compared after it.
"""

import os
import re
import shutil
import stat
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hermes.system.files import write_bytes
from hermes.tools import gitfiles
from hermes.tools.context import Context
from hermes.tools.folders import holds_work
from hermes.tools.paths import (
    own_folders,
    protects,
    shown,
    trusted_paths,
    under,
    writable_folders,
)

MOST_BYTES = 64 * 2**20  # of copies, for one command
MOST_LOCKS = 500
_CACHE = re.compile(r"/(__pycache__|\.pytest_cache|\.DS_Store)(/|$)")  # put back without a word
_live: set["Guard"] = set()


class Copy(NamedTuple):
    mode: int
    data: bytes | None = None  # of a link, where it leads
    version: tuple[int, ...] = ()  # stands in for data that could not be copied


def release(path: Path) -> None:
    """A person has approved a change to this file, so a running job must not be blamed for it."""
    for guard in list(_live):
        guard.released |= {path, *path.parents}


class Guard:
    """An unconfined command was approved as such: only the protected paths are kept from it."""

    def __init__(self, context: Context, confined: bool) -> None:
        self._context, self._confined = context, confined
        self._roots = writable_folders(context)
        # Hermes itself writes in its own folders meanwhile, so they cannot be compared.
        self._own = {str(path) for path in own_folders(context.config)}
        inside = (p for p in trusted_paths(context) if confined and under(p, self._roots))
        self._trusted = [path for path in inside if str(path) not in self._own]
        self._protects = protects(context)
        self._busy, self._begun, self._closed = threading.Lock(), False, set[Path]()
        self.released: set[Path] = set()
        self.changed: list[str] = []
        beside = [other for other in list(_live) if other._roots == self._roots]
        for other in {(g._context.protected, g._confined): g for g in beside}.values():
            other.put_back()  # or a running job's change would be taken for the original
        self._before = self._copies()
        self._stamps = self._stamped()
        self.complete = not any(copy.version for copy in self._before.values())

    def open(self) -> None:
        self._begun = True
        _live.add(self)

    def close(self) -> None:
        _live.discard(self)
        self.put_back()

    def locked(self) -> list[Path]:
        """What a sandbox may as well make read-only: all but what git must write."""
        # Where a pattern makes exceptions, part of a protected folder stays writable.
        whole = not any(pattern.startswith("!") for pattern in self._context.protected)
        fixed = {
            path
            for path, (mode, _, _) in self._before.items()
            if (stat.S_ISREG(mode) or (stat.S_ISDIR(mode) and whole)) and not self._is_gits(path)
        }
        outer = [path for path in self._before if path in fixed and path.parent not in fixed]
        return sorted(outer, key=lambda path: not self._before[path].version)[:MOST_LOCKS]

    def put_back(self) -> None:
        with self._busy:
            after, stamps = self._copies(), self._stamped()
            for path in sorted({*self._before, *after} - self.released):  # folders first
                old, new = self._before.get(path), after.get(path)
                touched = stamps.get(path) != self._stamps.get(path)
                note = "changed, then changed back" if touched else ""
                if old != new and not self._is_everyday(path, old, new):
                    try:
                        note = self._restore(path, old) if old else self._remove(path, new)
                    except OSError as error:
                        note = f"could not be put back: {error.strerror}"
                if note and not _CACHE.search(path.as_posix()):
                    self.changed.append(f"{shown(self._context, path)} ({note})")
            self._stamps = self._stamped()

    def _stamped(self) -> dict[Path, int]:
        """No command can set a file's change time, so this shows a change that it has undone."""
        stamps = {}
        for path, copy in self._before.items():
            if stat.S_ISREG(copy.mode) and self._protects(shown(self._context, path)):
                with suppress(OSError):
                    stamps[path] = path.lstat().st_ctime_ns
        return stamps

    def _restore(self, path: Path, old: Copy) -> str:
        if old.version:
            return "too large to copy, so it could not be put back"
        for parent in reversed(path.parents):  # Write through no link that the command made.
            if under(parent.parent, self._roots) and (parent.is_symlink() or parent.is_file()):
                self._set_aside(parent)
        stays = stat.S_ISDIR(old.mode) and path.is_dir() and not path.is_symlink()
        aside = "" if stays else self._set_aside(path)
        (path if stat.S_ISDIR(old.mode) else path.parent).mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(old.mode):
            path.symlink_to(os.fsdecode(old.data or b""))
        else:
            if not stat.S_ISDIR(old.mode):
                write_bytes(path, old.data or b"")
            path.chmod(stat.S_IMODE(old.mode))
        return f"put back{aside}"

    def _remove(self, path: Path, new: Copy | None) -> str:
        if not os.path.lexists(path) or path.parent.resolve() != path.parent:
            return ""  # it went with its folder
        aside = self._set_aside(path)
        if new and new.data and stat.S_ISREG(new.mode) and gitfiles.is_config(path):
            write_bytes(path, gitfiles.harmless_part(new.data))  # a new repository needs one
        return f"taken out{aside}"

    def _set_aside(self, path: Path) -> str:
        """Moved, not deleted, since it might be an edit that the user made meanwhile."""
        if not os.path.lexists(path):
            return ""
        if not os.access(path.parent, os.W_OK):
            path.parent.chmod(path.parent.stat().st_mode | 0o700)
        if path.is_fifo() or path.is_socket():
            path.unlink()
            return ""
        folder = self._context.config.data_dir / "set-aside"
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        place = Path(tempfile.mkdtemp(prefix=f"{self._context.run_id}-", dir=folder), path.name)
        shutil.move(path, place)
        if _CACHE.search(path.as_posix()):
            shutil.rmtree(place.parent)
        return f"; the changed one is kept as {place}"

    def _is_gits(self, path: Path) -> bool:
        """Whether it is guarded only because git obeys it."""
        if not gitfiles.CONTROL.search(path.as_posix()) or under(path, self._trusted):
            return False
        return not self._protects(shown(self._context, path))

    def _is_everyday(self, path: Path, old: Copy | None, new: Copy | None) -> bool:
        if not self._is_gits(path):
            return False
        if new is None:
            return gitfiles.may_go(path)
        if new.data is None or not stat.S_ISREG(new.mode):
            return stat.S_ISDIR(new.mode)
        twins = (p for p, copy in self._before.items() if copy == new and p.name == path.name)
        moved = old is None and path.name not in (".git", "commondir") and any(twins)
        return moved or gitfiles.may_hold(path, (old and old.data) or b"", new.data)

    def _copies(self) -> dict[Path, Copy]:
        statuses = {}
        for path in self._guarded():
            with suppress(OSError):
                statuses[path] = path.lstat()
        copies, room = {}, MOST_BYTES
        for path, status in sorted(statuses.items(), key=lambda item: item[1].st_size):
            version = (status.st_ino, status.st_size, status.st_ctime_ns)
            copies[path] = Copy(
                status.st_mode, None, version if stat.S_ISREG(status.st_mode) else ()
            )
            with suppress(OSError):
                if stat.S_ISLNK(status.st_mode):
                    copies[path] = Copy(status.st_mode, os.fsencode(os.readlink(path)))
                elif stat.S_ISREG(status.st_mode) and (room := room - status.st_size) >= 0:
                    copies[path] = Copy(status.st_mode, path.read_bytes())
        return copies

    def _guarded(self) -> Iterator[Path]:
        for path in self._trusted:
            yield from self._tree(path) if path.parent.resolve() == path.parent else ()
            # A link on the way would lead Hermes to another file of that name.
            yield from (p for p in path.parents if under(p.parent, self._roots) and p.is_symlink())
        for entry, protected in self._walk():
            self._context.secrets.learn(entry)  # while we pass by: the command may print it
            if protected:
                yield Path(entry)
                if entry.is_symlink() and under(to := Path(os.path.realpath(entry)), self._roots):
                    yield from self._tree(to)
            elif entry.name == ".git" and self._confined:
                yield from gitfiles.control_files(Path(entry), self._entries)

    def _walk(self) -> Iterator[tuple[os.DirEntry[str], bool]]:
        """Everything that a command can write, and whether it is protected."""
        named = {part for pattern in self._context.protected for part in pattern.split("/")}
        folders = [(root, "" if root == self._roots[0] else f"{root}/") for root in self._roots]
        while folders:
            folder, prefix = folders.pop()
            for entry in self._entries(folder):
                name, deeper = entry.name, entry.is_dir(follow_symlinks=False)
                protected = self._protects(f"{prefix}{name}/" if deeper else prefix + name)
                if entry.path not in self._own:
                    yield entry, protected
                    if deeper and (protected or name in named or holds_work(entry)):
                        folders.append((Path(entry), f"{prefix}{name}/"))

    def _tree(self, path: Path) -> Iterator[Path]:
        yield path
        if os.path.isdir(path) and not path.is_symlink():
            for entry in self._entries(path):
                yield from self._tree(Path(entry))

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        with suppress(OSError):
            if not os.access(folder, os.R_OK | os.X_OK):
                if not self._begun:
                    self._closed.add(folder)
                elif folder not in self._closed:  # The command may have closed it to hide a change.
                    folder.chmod(folder.stat().st_mode | 0o500)
            with os.scandir(folder) as entries:
                return list(entries)
        return []
