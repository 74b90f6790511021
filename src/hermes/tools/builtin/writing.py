"""Writing and editing text files, in the encoding and line endings that they already have."""

import json
import os
import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from hermes.config.secrets import MASK
from hermes.encoding import BOM, encoding_of
from hermes.errors import ToolError
from hermes.loop.text import one_line, valid
from hermes.loop.values import Outcome
from hermes.system.files import write_bytes
from hermes.tools.context import Context
from hermes.tools.paths import existing_file, shown, writable
from hermes.tools.textfile import NOT_TEXT, encoding_name, is_binary
from hermes.tools.tool import tool

MOST_BYTES = 64 * 2**20
_MASK_ADVICE = (
    f"{MASK} stands for a real value that you cannot see, and must not replace it. Nothing was "
    "written. Use edit_file on just the other lines."
)
# Models are asked for text, but for a JSON file they often send the object itself.
_Content = Annotated[Any, Meta(extra_json_schema={"type": "string"})]


@tool(writes="path", group="files")
def write_file(context: Context, path: str, content: _Content) -> Outcome:
    """Create or replace a text file with content; folders are made. To change part of a file, use
    edit_file."""
    if isinstance(content, dict | list) and path.lower().endswith((".json", ".ipynb")):
        content = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
    if not isinstance(content, str):
        raise ToolError("content must be the file's text, as one string.", "invalid_arguments")
    if path.endswith("/"):
        raise ToolError(f"{path} is a folder. Name a file in it, and it is made.", "not_a_file")
    if path.lower().endswith(NOT_TEXT) and not content.startswith("%PDF-"):
        raise ToolError(f"{path} is not a text format. Make it with run_python.", "binary_file")
    target = writable(context, path, f"New content:\n{content}")
    before, encoding = "", "utf_8"
    if target.exists() and existing_file(context, path).stat().st_size <= MOST_BYTES:
        before, encoding = _loaded(target) or (before, encoding)
    text = _with_endings(valid(content), before)
    if before.startswith(BOM):
        text = BOM + text.removeprefix(BOM)
    data = _save(path, target, text, before, encoding)
    lines = text.count("\n") + (text[-1:] not in ("", "\n"))
    form = "" if encoding == "utf_8" else f", {encoding_name(encoding)} as before"
    name = shown(context, target)
    return Outcome(f"Wrote {name}: {lines} lines, {len(data)} bytes{form}.", changed=(name,))


@tool(writes="path", group="files")
def edit_file(context: Context, path: str, old: str, new: str, all: bool = False) -> Outcome:
    """Replace the exact text old with new in a file. old must occur once, unless all is true.
    Returns the lines changed. Not for new files."""
    if not old or old == new:
        message = "old must be text from the file, and differ from new. To append, quote its end."
        raise ToolError(message, "invalid_arguments")
    if existing_file(context, path).stat().st_size > MOST_BYTES:
        message = f"{path} is over the limit of {MOST_BYTES >> 20} MiB for an edit. Use run_shell."
        raise ToolError(message, "too_large")
    target = writable(context, path, f"Replace{' every' if all else ''}:\n{old}\nWith:\n{new}")
    if not (loaded := _loaded(target)):
        raise ToolError(
            f"{path} cannot be edited as text without loss. Use run_python.", "binary_file"
        )
    before, encoding = loaded
    pattern = re.compile(r"(?:\r\n?|(?<!\r)\n)".join(map(re.escape, re.split(r"\r?\n", old))))
    if not (first := pattern.search(before)):
        context.secrets.learn(target)
        raise ToolError(_why_not_found(context, path, before, old), "no_match")
    line = before.count("\n", 0, first.start()) + 1
    if not all and (second := pattern.search(before, first.start() + 1)):
        again = before.count("\n", 0, second.start()) + 1
        raise ToolError(
            f"old occurs more than once in {path}, first on lines {line} and {again}. Include "
            "more of the text around it, or pass all=true.",
            "ambiguous",
        )
    new = _with_endings(valid(new), before[first.start() :], before)
    text, count = pattern.subn(lambda _: new, before)
    _save(path, target, text, before, encoding)
    last = line + new.count("\n", 0, -1)
    where = f"{count} places, from line {line}" if count > 1 else f"lines {line}-{last}"
    name = shown(context, target)
    return Outcome(f"Edited {name}: {where}.", changed=(name,))


def _loaded(target: Path) -> tuple[str, str] | None:
    """The text and its encoding, if together they give back exactly the same bytes."""
    if is_binary(data := target.read_bytes()):
        return None
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding, "surrogateescape")
        return (text, encoding) if text.encode(encoding, "surrogateescape") == data else None
    except UnicodeError:
        return None


def _with_endings(text: str, *examples: str) -> str:
    """With the first line ending found in the examples, if that is not a plain LF."""
    ending = next((found[0] for e in examples if (found := re.search(r"\r\n?|\n", e))), "\n")
    return text if ending == "\n" else re.sub(r"\r?\n", ending, text)


def _save(path: str, target: Path, text: str, before: str, encoding: str) -> bytes:
    if text.count(MASK) > before.count(MASK):
        raise ToolError(_MASK_ADVICE, "masked_secret")
    if target.exists() and not os.access(target, os.W_OK):  # a rename would get past the mode
        raise ToolError(f"{path} is read-only. Ask the user first.", "permission_denied")
    try:
        data = text.encode(encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        raise ToolError(
            f"{path} is in {encoding_name(encoding)}, which has no {text[error.start]!r}. Nothing "
            "was written. Do without it, or convert the file to UTF-8 first.",
            "encoding",
        ) from None
    write_bytes(target, data)
    return data


def _why_not_found(context: Context, path: str, text: str, old: str) -> str:
    from difflib import get_close_matches

    if MASK in old:
        return _MASK_ADVICE
    lines = [line[:300] for line in context.secrets.mask(text[: 2**18]).splitlines()]
    wanted = (line[:300] for line in old.splitlines() if line.strip())
    missing = next((line for line in wanted if line not in lines), "")
    advice = "Read the file, and copy the text exactly, with its spaces."
    if not (near := get_close_matches(missing, lines, n=1, cutoff=0.6) if missing else []):
        return f"old is not in {path}. {advice}"
    nearest = f"line {lines.index(near[0]) + 1}:\n{valid(near[0])}"
    return f"old is not in {path}. {advice} Nearest to `{one_line(missing, 40)}` is {nearest}"
