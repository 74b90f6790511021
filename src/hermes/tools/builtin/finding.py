"""Finding files by name, and text in files."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from hermes.errors import ToolError
from hermes.loop.text import valid
from hermes.tools.context import Context
from hermes.tools.folders import Entry, holds_work, walk
from hermes.tools.paths import existing, is_store, own_folders, readable, shown
from hermes.tools.textfile import CHUNK, after_first_word, before_last_word, open_text
from hermes.tools.tool import tool

if TYPE_CHECKING:
    from regex import Pattern

File = Path | Entry
OVERVIEW = 300  # Without a pattern, deeper levels are listed while there are no more than this.
MOST_LISTED = 10_000
MOST_MATCHES = 500
MOST_REPEATS = 100_000  # the product of a pattern's counts, since each repeat is compiled
SHOWN_CHARACTERS = 300
_NOT_ENTERED = "Folders such as .git and node_modules are skipped unless path names them."


@tool(read_only=True, group="files")
def list_files(context: Context, path: str = ".", pattern: str = "") -> str:
    """List the files under a folder, with sizes in bytes. pattern is a glob matched at any depth,
    such as *.py, src/**/*.{js,ts}. To look inside files use search_files."""
    root, glob = _root_and_glob(context, path)
    if not root.is_dir():
        return f"{shown(context, root)} {root.stat().st_size}"
    prefix = "" if root == context.workspace else f"{shown(context, root)}/"
    pattern = pattern.removeprefix("./").removeprefix(prefix) or glob
    entries, notes = _walk(context, root, pattern), []
    found = list(islice(entries, MOST_LISTED if pattern else OVERVIEW + 1))
    if not found:
        return f"Nothing in {path} matches {pattern}. {_NOT_ENTERED}" if pattern else "It is empty."
    if not pattern and len(found) > OVERVIEW:
        levels = max(found[-1][0].count("/"), 1)
        found += islice(entries, MOST_LISTED if levels == 1 else 0)
        found = [(name, entry) for name, entry in found if name.count("/") < levels]
        if any(entry.is_dir() for _, entry in found):
            notes.append(f"[Only {levels} level(s) deep. Give path or pattern for more.]")
    if len(found) >= MOST_LISTED:
        found = found[:MOST_LISTED]
        notes.append(f"[Stopped at {MOST_LISTED} entries. Narrow it, or count with run_shell.]")
    lines = [f"{prefix}{name}{_size(entry)}" for name, entry in sorted(found, key=lambda f: f[0])]
    return valid("\n".join([f"[{len(lines)} entries]", *notes, *lines]))


@tool(read_only=True, group="files")
def search_files(context: Context, pattern: str, path: str = ".") -> str:
    """Search the text files under path for a regular expression; (?i) ignores case. Returns
    file:line:text. To find files by name use list_files."""
    root, glob = _root_and_glob(context, path)
    compiled, notes = _compiled(pattern)
    deadline = time.monotonic() + context.config.settings.tools.timeout_seconds * 0.8
    files: Iterable[File] = (e for _, e in _walk(context, root, glob)) if root.is_dir() else [root]
    lines: list[str] = []
    unread: list[File] = []
    try:
        lines += islice(_search(context, files, compiled, deadline, unread), MOST_MATCHES)
    except (TimeoutError, MemoryError):  # the lines so far are kept
        notes.append("[Stopped early: it took too long. Simplify the pattern, or narrow the path.]")
        if not lines:
            raise ToolError(notes[-1].strip("[]"), "too_slow") from None
    if len(lines) == MOST_MATCHES:
        notes.append(f"[Stopped at {MOST_MATCHES} matches. Narrow it, or count with run_shell.]")
    if not (lines or notes) and re.search(r"\w[(\[]|\$\w|\\\|", pattern):
        notes.append(r"[As a regular expression: for ( [ or $ itself write \( \[ \$; | means or.]")
    if unread:
        kinds = "unreadable or binary files, such as PDF or Word"
        notes.append(f"[Not searched: {len(unread)} {kinds}.]")
    return valid("\n".join([*notes, *lines] if lines else [f"No matches. {_NOT_ENTERED}", *notes]))


def _search(
    context: Context,
    files: Iterable[File],
    pattern: "Pattern[str]",
    deadline: float,
    unread: list[File],
) -> Iterator[str]:
    for target in (file for file in files if file.is_file()):
        if (file := _opened(context, target)) is None:
            unread.append(target)
            continue
        with file:
            for number, line, at in _matches(file, pattern, deadline):
                yield f"{shown(context, Path(target))}:{number}:{_around(line, at)}"


def _root_and_glob(context: Context, path: str) -> tuple[Path, str]:
    """Models also put a glob in the path, as in a shell."""
    folder = re.match(r"(?:[^*{]*/)?(?=[^/]*[*{])", path)
    if not folder or readable(context, path).exists():
        return existing(context, path), ""
    return existing(context, folder[0]), path[folder.end() :]


def _walk(context: Context, root: Path, glob: str) -> Iterator[tuple[str, Entry]]:
    """Without links that lead outside, or Hermes's own logs, where each search would be found."""
    own = set(map(str, own_folders(context.config)))
    fits = _glob(glob) if glob else None
    for name, entry in walk(root, lambda folder: holds_work(folder) and folder.path not in own):
        if entry.is_symlink() and not _leads_inside(context, entry.path):
            continue
        if not fits or fits(f"{name}/" if entry.is_dir() else name):
            yield name, entry


def _leads_inside(context: Context, link: str) -> bool:
    with suppress(ToolError, OSError):
        return readable(context, link).exists()
    return False


def _size(entry: Entry) -> str:
    with suppress(OSError):
        return "/" if entry.is_dir() else f" {entry.stat().st_size}"
    return ""


def _glob(pattern: str) -> Callable[[str], object]:
    """As in .gitignore, with {a,b} as well, and in any case."""
    import regex
    from pathspec import GitIgnoreSpec

    globs = [pattern]
    while len(globs) < 100 and (braces := re.fullmatch(r"(.*){([^{}]*)}(.*)", globs[0][:1000])):
        globs = globs[1:] + [braces[1] + word + braces[3] for word in braces[2].split(",")]
    try:
        parts = [p.regex.pattern for p in GitIgnoreSpec.from_lines(globs).patterns if p.regex]
    except ValueError:
        raise ToolError(f"{pattern} is not a glob, as *.py is.", "invalid_arguments") from None
    compiled = regex.compile("|".join(map(str, parts)) or "(?!)", regex.I)
    return lambda name: compiled.search(name, timeout=1)


def _compiled(pattern: str) -> tuple["Pattern[str]", list[str]]:
    """Unlike `re`, this library can be timed out, and lets the event loop run meanwhile."""
    import regex

    counts = (int(count) or 1 for count in re.findall(r"{\s*(\d+)", pattern[:2000]))
    if not 0 < len(pattern) <= 2000 or math.prod(counts) > MOST_REPEATS:
        message = "pattern must have 1 to 2,000 characters, and no vast {counts}."
        raise ToolError(message, "invalid_arguments")
    try:
        return regex.compile(pattern, regex.M), []
    except (regex.error, RecursionError) as error:
        note = f"[Not a regular expression ({error}), so it was taken literally.]"
        return regex.compile(regex.escape(pattern)), [note]


def _opened(context: Context, target: File) -> TextIO | None:
    if is_store(context.config, target):
        return None
    context.secrets.learn(target)
    with suppress(OSError):
        return open_text(target)
    return None


def _matches(
    file: TextIO, pattern: "Pattern[str]", deadline: float
) -> Iterator[tuple[int, str, int]]:
    """Each matching line's number, its text, and where in that the match starts."""

    def find(text: str, start: int = 0) -> int | None:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        match = pattern.search(text, start, concurrent=True, timeout=left)
        return match.start() if match else None

    number, reported, overlap = 1, 0, ""
    while chunk := file.read(CHUNK // 16):
        chunk = overlap + chunk + file.readline(CHUNK)
        overlap = chunk[-4096:].rpartition("\n")[2]  # of a line too long for one chunk
        start = counted = 0
        while start < len(chunk) and (at := find(chunk, start)) is not None:
            start = chunk.rfind("\n", 0, at) + 1
            end = chunk.find("\n", at) + 1 or len(chunk) + 1
            number, counted = number + chunk.count("\n", counted, start), start
            line = chunk[start : end - 1]
            # A match in the chunk may run over several lines, so try this one alone.
            if start < len(chunk) and number > reported and (at := find(line)) is not None:
                yield (reported := number), line, at
            start = end
        number += chunk.count("\n", counted)


def _around(line: str, at: int) -> str:
    if len(line) <= SHOWN_CHARACTERS:
        return line
    start = max(at - SHOWN_CHARACTERS // 3, 0)
    part = line[start : start + SHOWN_CHARACTERS]
    part = f"…{after_first_word(part)}" if start else part
    return f"{before_last_word(part)}…" if start + SHOWN_CHARACTERS < len(line) else part
