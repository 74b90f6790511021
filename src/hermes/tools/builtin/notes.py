"""notes_*: search, read and write an Obsidian vault, and nothing outside it."""

import heapq
import math
import os
import re
import threading
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from hermes.config.secrets import MASK
from hermes.errors import ToolError, did_you_mean
from hermes.loop.text import one_line
from hermes.system.files import write_bytes
from hermes.terms import terms
from hermes.tools.context import Context
from hermes.tools.paths import under, writable
from hermes.tools.tool import ANYWHERE, tool
from hermes.tools.vault import Note, Vault, fold

MOST_RESULTS = 500
MOST_LINKS = 50
_writing = threading.Lock()


@tool(read_only=True, timeout=120)
def notes_search(
    context: Context,
    query: str = "",
    tag: str = "",
    since: date | None = None,
    until: date | None = None,
    folder: str = "",
    limit: int = 30,
) -> str:
    """Find notes in the Obsidian vault by words, tag, folder and dates (YYYY-MM-DD, inclusive); all
    are optional. Returns each note's path, date, tags and a line of it, best or newest first.
    """
    vault, words = Vault(_root(context)), list(dict.fromkeys(terms(query) or fold(query).split()))
    inside = fold(folder.strip("./") + "/").lstrip("/")
    found = []
    for note in vault:
        if not fold(note.name).startswith(inside) or (tag and not note.has_tag(tag)):
            continue
        share, weight = _fit(note, words)
        if share >= 0.5 and (since or date.min) <= note.day <= (until or date.max):
            found.append((share, weight, note.day, note.name))
    whole = [entry for entry in found if entry[0] == 1]
    if not (found := whole or found):
        return f"None of the {len(vault.names)} notes in {vault.root} matches."
    best = heapq.nlargest(min(max(limit, 1), MOST_RESULTS), found)
    lines = [_summary(Note(vault.root, name), words) for *_, name in best]
    if not whole:
        lines.insert(0, "No note has all the words. These have some:")
    if more := len(found) - len(best):
        lines.append(f"[{more} more. Narrow the search, or raise limit.]")
    return "\n".join(lines)


@tool(read_only=True, timeout=120)
def notes_read(context: Context, path: str) -> str:
    """Read a note of the vault by its path, title or alias. Returns it whole, with its front
    matter, the notes that it links to and those that link to it.
    """
    vault = Vault(_root(context))
    link = re.sub(r"^!?\[\[([^|#\]]*).*", r"\1", path.strip())
    names = vault.matches(link) or [
        note.name for note in vault if fold(link) in map(fold, note.values("aliases", "alias"))
    ]
    if not names:
        hint = did_you_mean(link, vault.names[:5000]) or " Find it with notes_search."
        raise ToolError(f"The vault has no note {path}.{hint}", "not_found")
    if len(names) > 1:
        raise ToolError(f"Several notes are called {path}. Give one path: {_listed(names)}")
    note = Note(vault.root, names[0])
    links = [(vault.matches(to, note.name) or [f"{to} (no such note)"])[0] for to in note.links]
    related = {"Links to": links, "Linked from": list(vault.backlinks(note.name))}
    ends = [f"[{label}: {_listed(others)}]" for label, others in related.items() if others]
    return "\n".join([f"[{_heading(note)}]", note.text.rstrip(), *ends])


@tool(writes=ANYWHERE)
def notes_write(
    context: Context,
    path: str,
    content: str,
    mode: Literal["create", "append", "replace"] = "create",
) -> str:
    """Write a Markdown note at `path` in the vault, such as Reports/Week 3.md. `content` may have
    front matter, #tags and [[links]]. An existing note needs the mode append or replace.
    """
    root = _root(context)
    target = _target(context, root, path)
    if MASK in content:
        raise ToolError(f"The content holds {MASK}, which stands for a secret. Leave it out.")
    with _writing:
        old = target.read_bytes() if target.exists() else b""
        if old and mode == "create":
            raise ToolError(f"{path} exists. Choose another path, or the mode append or replace.")
        end = "\r\n" if b"\r\n" in old else "\n"
        data = "".join(line + end for line in re.split(r"\r?\n", content.rstrip("\r\n"))).encode()
        if old and mode == "append":
            if old.decode(errors="ignore").encode() != old or b"\0" in old:
                raise ToolError(f"{path} is not UTF-8, so appending would damage it. Replace it.")
            data = old + (b"" if old.endswith(b"\n") else end.encode()) + data
        kept = ""
        if old and mode == "replace" and not under(target, [context.workspace]):  # beyond undo
            kept = f".trash/{target.stem} {datetime.now():%Y-%m-%d %H%M%S.%f}.md"
            write_bytes(root / kept, old)
        write_bytes(target, data)
    wrote = f"Wrote {target.relative_to(root).as_posix()}."
    return f"{wrote} The old text is in {kept}." if kept else wrote


def _root(context: Context) -> Path:
    root = (context.config.settings.tools.notes.vault or context.workspace).resolve()
    if not root.is_dir():
        raise ToolError(f"tools.notes.vault is {root}, which is not a folder.", "not_found")
    return root


def _target(context: Context, root: Path, path: str) -> Path:
    target = Path(os.path.realpath(root / (path if path.lower().endswith(".md") else f"{path}.md")))
    if not under(target, [root]) or any(p.startswith(".") for p in target.relative_to(root).parts):
        raise ToolError(f"{path} is hidden, or outside the vault. Give a path like Inbox/Idea.md.")
    inside = under(target, [context.workspace])
    return writable(context if inside else replace(context, workspace=root), str(target))


def _fit(note: Note, words: list[str]) -> tuple[float, float]:
    """The share of the words that it has, and their weight. A word in the title counts most."""
    if not words:
        return 1, 0
    text, title = fold(note.text), fold(note.name)
    counts = [_count(word, text) + 20 * _count(word, title) for word in words]
    return sum(map(bool, counts)) / len(words), sum(map(math.log1p, counts))


def _count(word: str, text: str) -> int:
    """An English term is a stem, and counts at the start of a word."""
    if not (count := text.count(word)) or not word.isascii():
        return count
    return len(re.findall(f"{re.escape(word)}(?<![a-z]{re.escape(word)})", text))


def _heading(note: Note) -> str:
    return " ".join([note.name, f"({note.day})", *(f"#{tag}" for tag in note.tags[:10])])


def _summary(note: Note, words: list[str]) -> str:
    lines = [line for line in note.body.splitlines() if line.strip()] or [""]
    line = max(lines, key=lambda line: sum(word in fold(line) for word in words))
    start = min((at for word in words if (at := fold(line).find(word)) >= 0), default=0)
    excerpt = line[max(start - 40, 0) :] if words else " ".join(lines[:5])
    return f"{_heading(note)}: {one_line(excerpt, 140)}"


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_LINKS} more" if len(names) > MOST_LINKS else ""
    return ", ".join(names[:MOST_LINKS]) + more
