"""Reading a file, a page at a time."""

import math
from functools import partial
from io import StringIO
from pathlib import Path
from typing import TextIO

from hermes.errors import ToolError
from hermes.loop.text import count_tokens, head
from hermes.loop.values import Image, Outcome
from hermes.resources import in_thread
from hermes.tools.context import Context
from hermes.tools.paths import existing_file
from hermes.tools.textfile import CHUNK, before_last_word, encoding_name, open_text
from hermes.tools.tool import tool

MOST_COUNTED = 64 * CHUNK  # In a larger file, lines are counted only as far as the page.
_WORTH_A_THREAD = 32_000  # bytes; less is read sooner than a thread starts
_FRAME_TOKENS = 40  # for the header, and the way to the next page


@tool(read_only=True, group="files", timeout=math.inf)  # a document's reader keeps its own time
async def read_file(
    context: Context, path: str, offset: int = 0, limit: int = 0, column: int = 0
) -> Outcome:
    """Read a text, PDF, Word, Excel, PowerPoint or image file. Returns a header, then a page of
    lines verbatim. offset: first line, from 1. limit: line count. column: only to continue a cut
    line. To find text use search_files; to compute over data, run_python."""
    if min(offset, limit, column) < 0:
        message = "offset and column count from 1, and limit is a number of lines."
        raise ToolError(f"{message} For the end of a file, use tail.", "invalid_arguments")
    target = existing_file(context, path)
    size, place = target.stat().st_size, (max(offset, 1), max(column, 1), limit)
    read = partial(_text, context, target, size, place)
    if page := read() if size < _WORTH_A_THREAD else await in_thread(read):
        return Outcome(page, verbatim=True)
    if isinstance(document := await in_thread(_document, target, path), Image):
        return Outcome(f"[{document.media_type}, {size} bytes]", images=(document,))
    page = await in_thread(_page, context, StringIO(document, newline=None), *place, count=True)
    return Outcome(f"[text of a {target.suffix} file, {page}", verbatim=True)


def _text(context: Context, target: Path, size: int, place: tuple[int, int, int]) -> str:
    """A page under its header; empty if the file is not plain text."""
    context.secrets.learn(target)
    if target.suffix.lower() == ".pdf" or not (file := open_text(target)):
        return ""
    with file:
        bom = " BOM" if file.buffer.tell() else ""
        page = _page(context, file, *place, count=size <= MOST_COUNTED)
        endings = ", CRLF" if "\r\n" in (file.newlines or "") else ""
        header = f"{encoding_name(file.encoding)}{bom}{endings}, {size} bytes"
        if page.count("\ufffd") > 3:
            header += ", perhaps another encoding: \ufffd is what did not decode"
    return f"[{header}, {page}"


def _document(target: Path, path: str) -> str | Image:
    from mimetypes import guess_type

    from hermes.tools.documents import is_document, read_document

    if is_document(target):
        return read_document(target)
    kind = guess_type(target.name)[0] or "unknown type"
    raise ToolError(
        f"{path} is binary ({kind}, {target.stat().st_size} bytes): it holds NUL bytes, as "
        "UTF-16 without a BOM also does. Inspect it with run_shell or run_python.",
        "binary_file",
    )


def _page(context: Context, file: TextIO, first: int, column: int, limit: int, count: bool) -> str:
    """The end of the header, the lines, and how to go on."""
    tokens = max(context.result_tokens - _FRAME_TOKENS, 10)
    reader = _Reader(file)
    reader.skip_lines(first - 1)
    reader.skip_in_line(column - 1)
    ahead = reader.peek(tokens * 4 + 1)
    if not ahead:
        if first == column == 1:
            return "0 lines]\nThe file is empty."
        message = f"That is past the end: the file has {reader.total()} lines."
        raise ToolError(message, "invalid_arguments")
    text = _fitted(context, ahead, tokens, limit)
    last = first + text.count("\n", 0, -1)
    total = f" of {reader.total()}" if count else ""
    start = f", from column {column}" if column > 1 else ""
    page = f"lines {first}-{last}{total}{start}]\n{context.secrets.mask(text)}"
    if len(text) == len(ahead):
        return page
    if text.endswith("\n"):
        return f"{page}[More: offset={last + 1}]"
    return f"{page}\n[Line {last} goes on: offset={last}, column={column + len(text)}]"


def _fitted(context: Context, ahead: str, tokens: int, limit: int) -> str:
    """Whole lines that fit once they are masked; failing that, the start of one."""
    lines = ahead.split("\n", limit or 0)
    text = ahead[: len(ahead) - len(lines[-1])] if len(lines) > limit > 0 else ahead
    while (size := count_tokens(context.secrets.mask(text))) > tokens or len(text) > tokens * 4:
        part = head(text[:-1], count_tokens(text) * tokens // max(size, tokens))
        text = part[: part.rfind("\n") + 1] or before_last_word(part)
    return text or ahead[0]


class _Reader:
    """Moves through a file, and holds no more than a chunk of it."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._held, self._lines, self._last = file, "", 0, "\n"

    def _more(self) -> bool:
        chunk = self._file.read(CHUNK // 16)
        self._held += chunk
        self._lines += chunk.count("\n")
        self._last = chunk[-1:] or self._last
        return bool(chunk)

    def skip_lines(self, count: int) -> None:
        passed = 0
        while self._lines < count:
            passed, self._held = self._lines, ""
            if not self._more():
                return
        self._held = self._held.split("\n", count - passed)[-1]

    def skip_in_line(self, count: int) -> None:
        while count and (self._held or self._more()) and self._held[0] != "\n":
            step = len(self._held[:count].partition("\n")[0])
            self._held, count = self._held[step:], count - step

    def peek(self, count: int) -> str:
        while len(self._held) < count and self._more():
            pass
        return self._held[:count]

    def total(self) -> int:
        while self._more():
            self._held = ""
        return self._lines + (self._last != "\n")
