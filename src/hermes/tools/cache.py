"""What was learned of skills and servers, kept so that the next start need not ask again."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from hermes import __version__
from hermes.config import Config
from hermes.system.files import write_bytes

T = TypeVar("T")


class Cache(Generic[T]):
    """One value. A cache that cannot be read or written only costs time."""

    def __init__(self, config: Config, kind: type[T], *key: Any) -> None:
        digest = hashlib.sha256(ascii((__version__, key)).encode()).hexdigest()[:24]
        self._path, self._kind = config.cache_dir / "tools" / f"{digest}.json", kind

    def read(self) -> T | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=self._kind)
        return None

    def write(self, value: T) -> None:
        with suppress(OSError, UnicodeError):
            write_bytes(self._path, msgspec.json.encode(value))


def stamp(*files: str | Path) -> str:
    """It changes when one of the files does."""
    parts = []
    for file in files:
        with suppress(OSError):
            status = Path(file).stat()
            parts.append(f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}")
    return " ".join(parts)
