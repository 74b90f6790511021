"""Keeping the index of the knowledge folders in step with the disk."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from hermes.config import Config
from hermes.encoding import read_text
from hermes.errors import ToolError
from hermes.loop.text import count_tokens, one_line, valid
from hermes.store.memory import Draft, Indexed, MemoryStore, Shelf
from hermes.terms import index_terms
from hermes.tools.documents import read_document
from hermes.tools.folders import visible_files
from hermes.tools.paths import under

MAX_FILES = 100_000
MAX_TEXT_BYTES = 10 << 20
MAX_SECONDS = 20  # of indexing for one search; the next goes on from there
PASSAGE_TOKENS = 250
_DOCUMENT = re.compile(r"pdf|docx|pptx|xlsx?|ods")
_TEXT = re.compile(
    r"md|mdx|markdown|txt|text|rst|adoc|org|tex|html?|xml|csv|tsv|jsonl?|ya?ml|toml|sql"
    r"|py|[jt]sx?|go|rs|java|c|h|cpp|cs|rb|php|sh|"
)
_PIECE = re.compile(r".{1,400}$|.{100,400}(?:[。！？]|[.!?] )|.{100,400} |.{400}")
_HEADING = re.compile(r"#{1,6} |\[(Page|Slide|Sheet) ")


def refresh(store: MemoryStore, config: Config) -> tuple[list[Shelf], list[str]]:
    """The shelves to search, and what is missing from them."""
    shelves, problems, stop_at = [], [], time.monotonic() + MAX_SECONDS
    private = [folder.resolve() for folder in (config.data_dir, config.cache_dir)]
    for folder in dict.fromkeys(path.resolve() for path in config.settings.memory.knowledge):
        # A folder that is missing or empty may only be unmounted, so its index is kept.
        if stamps := dict(islice(_stamps(folder, private), MAX_FILES + 1)):
            shelves.append(Shelf("knowledge", place=str(folder)))
            problems += _update(store, shelves[-1], stamps, stop_at)
        else:
            problems.append(f"memory.knowledge: {folder} is missing, or holds no documents.")
    more = [f"And {len(problems) - 3} more like these."] if len(problems) > 4 else problems[3:]
    return shelves, problems[:3] + more


def _stamps(top: Path, private: list[Path]) -> Iterator[tuple[str, str]]:
    skipped = tuple(os.path.join(folder, "") for folder in private if under(folder, [top]))
    for path in [str(top)] if top.is_file() else (entry.path for _, entry in visible_files(top)):
        readable = _is(_TEXT, path) or _is(_DOCUMENT, path)
        if readable and valid(path) == path and not path.startswith(skipped):
            with suppress(OSError):
                status = os.stat(path)
                yield path, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _is(kind: re.Pattern[str], path: str) -> bool:
    return bool(kind.fullmatch(os.path.splitext(path)[1][1:].lower()))


def _update(store: MemoryStore, shelf: Shelf, stamps: dict[str, str], stop_at: float) -> list[str]:
    if len(stamps) > MAX_FILES:
        return [f"{shelf.place} is not indexed: it holds more than {MAX_FILES:,} documents."]
    known = store.files(shelf)
    for path in known.keys() - stamps.keys():
        store.drop_file(shelf, path)
    files = {path: known.get(path, Indexed()) for path in sorted(stamps)}
    stale = [path for path, file in files.items() if file.stamp != stamps[path]]
    # The quick ones come first, and those that failed before never hold up the rest.
    stale.sort(key=lambda path: (bool(files[path].problem), _is(_DOCUMENT, path)))
    for done, path in enumerate(stale):
        if time.monotonic() > stop_at:
            return [f"{len(stale) - done} files are not indexed yet: search again."]
        files[path], drafts = _read(path, stamps[path], shelf)
        store.put_file(shelf, path, files[path], drafts)
    return [f"{path} is not indexed: {f.problem}" for path, f in files.items() if f.problem]


def _read(path: str, stamp: str, shelf: Shelf) -> tuple[Indexed, list[Draft]]:
    try:
        return Indexed(stamp), list(_drafts(Path(path), shelf))
    except (OSError, ToolError) as error:
        lasting = isinstance(error, ToolError) and error.kind != "missing_extra"
        return Indexed(stamp if lasting else "", one_line(str(error), 300)), []


def _drafts(path: Path, shelf: Shelf) -> Iterator[Draft]:
    if is_document := _is(_DOCUMENT, path.name):
        text = str(read_document(path))
    elif path.stat().st_size > MAX_TEXT_BYTES:
        raise ToolError(f"it is larger than {MAX_TEXT_BYTES >> 20} MiB.")
    elif "\0" in (text := read_text(path)):
        return
    name = os.path.splitext(str(path).removeprefix(shelf.place))[0]
    for line, heading, passage in passages(valid(text)):
        source = f"{path}" if is_document else f"{path}:{line}"
        passage = passage if passage.startswith(heading) else f"{heading}\n{passage}"
        yield Draft(source, passage, index_terms(f"{name} {passage}"))


def passages(text: str) -> Iterator[tuple[int, str, str]]:
    """Each with its first line's number and its heading. They end at paragraphs where they can."""
    start, heading, size = 1, "", 0
    pieces: list[str] = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        is_heading = bool(_HEADING.match(line))
        for piece in _PIECE.findall(line) or [""]:
            room = PASSAGE_TOKENS if piece else PASSAGE_TOKENS // 2
            has_body = any(p and not _HEADING.match(p) for p in pieces[-3:]) or len(pieces) > 3
            if pieces and (size + count_tokens(piece) > room or (is_heading and has_body)):
                yield start, heading, "\n".join(pieces).strip()
                pieces, size = [], 0
            if pieces or piece.strip():
                start, size = start if pieces else number, size + count_tokens(piece) + 1
                pieces.append(piece)
            heading = one_line(line, 100) if is_heading else heading
    if pieces:
        yield start, heading, "\n".join(pieces).strip()
