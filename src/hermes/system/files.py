"""Replacing a file safely."""

import os
import stat
from pathlib import Path


def write_bytes(path: Path, data: bytes) -> None:
    """All or nothing. Folders are made, and a file that is replaced keeps its mode and owner."""
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    partial = path.with_name(f".hermes-{os.urandom(6).hex()}")
    try:
        with partial.open("xb") as file:
            if old and old.st_uid != partial.stat().st_uid and os.geteuid() == 0:
                os.chown(partial, old.st_uid, old.st_gid)
            if old:
                partial.chmod(stat.S_IMODE(old.st_mode))
            file.write(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
