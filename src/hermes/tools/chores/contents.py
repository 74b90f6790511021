"""Reading and writing files. One that is replaced keeps its encoding and its line endings."""

import builtins
import json
import os
import re
from collections.abc import Iterator, Sequence, Set, ValuesView
from pathlib import Path
from typing import Any, NamedTuple

from hermes.encoding import BOM, encoding_of
from hermes.loop.text import valid
from hermes.system.files import write_bytes
from hermes.tables.cells import reading_of
from hermes.tools.chores.bounds import check_loss
from hermes.tools.chores.numbers import Number, spelled, typed
from hermes.tools.chores.sheets import Sheet, workbook
from hermes.tools.sheets import SPREADSHEETS
from hermes.tools.textfile import NOT_TEXT, encoding_name, is_binary

_TABLES = (".csv", ".tsv")


class _Saved(NamedTuple):
    value: Any
    data: bytes
    original: bytes | None


_unread: dict[Path, _Saved] = {}


def read(path: str) -> str:
    return _with_lf(_opened(path))


def load(path: str) -> Any:
    """A table's rows, the data of a JSON file, or else the lines."""
    kind = Path(path).suffix.lower()
    if kind in SPREADSHEETS and is_binary(Path(path).read_bytes()):
        return workbook(Path(path))
    if kind in _TABLES:
        return Sheet(_opened(path), kind).records()
    text = read(path)
    if kind == ".json":
        return json.loads(text)
    lines = text.rstrip("\n").split("\n") if text else []
    if kind == ".jsonl":
        return [json.loads(line) for line in lines if line.strip()]
    reading = reading_of(Path(path).name, set(lines), points=True)
    return lines if reading.form == "text" else [typed(line, path, reading) for line in lines]


def save(path: str, value: Any, header: object = None) -> None:
    """Text as it is, and anything else in the form that the name asks for."""
    target, kind, content = Path(path).resolve(), Path(path).suffix.lower(), _listed(value)
    if content is None or (isinstance(content, list | dict) and not content):
        raise ValueError(f"There is nothing to save in {path}.")
    if isinstance(header, list) and isinstance(content, list) and not isinstance(content[0], dict):
        content = [header, *content]  # dicts bring their own
    if kind in (*NOT_TEXT, *SPREADSHEETS) or isinstance(content, bytes):
        raise ValueError(f"save writes only text, which {path} would not be. Use a library.")
    original = target.read_bytes() if target.exists() else None
    if original is not None and not os.access(target, os.W_OK):  # a rename gets past the mode
        raise PermissionError(f"{path} is read-only.")
    marked, encoding = _decoded(path, original or b"")
    before = marked.removeprefix(BOM)
    text = _as_text(content, kind, before)
    if (last := _unread.get(target)) and last.data == original:
        original = last.original
        if value is not last.value and not f"{text}\n".startswith(_with_end(before)):
            target.unlink() if original is None else write_bytes(target, original)
            raise ValueError(f"Each save replaces {path}. Collect the values, and save them once.")
    check_loss(path, before, text)
    try:
        data = (BOM * marked.startswith(BOM) + text).encode(encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        raise ValueError(f"{path} is in {encoding_name(encoding)}, with no {lacking!r}.") from None
    write_bytes(target, data)
    _unread[target] = _Saved(value, data, original)


def print(*values: Any, **options: Any) -> None:
    """What is printed may be the answer, so it is written as for a person."""
    builtins.print(*(valid(_line(_listed(value))) for value in values), **options)


def _opened(path: str) -> str:
    _unread.pop(Path(path).resolve(), None)
    return _decoded(path, Path(path).read_bytes())[0].removeprefix(BOM)


def _decoded(path: str, data: bytes) -> tuple[str, str]:
    """With its encoding. A byte that is no character comes back as it was, if it is saved."""
    if is_binary(data) or data.startswith(b"%PDF-"):
        raise ValueError(f"{path} is not a text file.")
    encoding = encoding_of(data)
    return data.decode(encoding, "surrogateescape"), encoding


def _with_lf(text: str) -> str:
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def _with_end(text: str) -> str:
    return f"{text}\n" if text and not text.endswith(("\n", "\r")) else text


def _listed(value: Any) -> Any:
    is_many = isinstance(value, Sequence | Set | ValuesView | Iterator)
    return list(value) if is_many and not isinstance(value, str | bytes) else value


def _line(value: Any) -> str:
    is_many = isinstance(value, list | tuple) and value
    return ", ".join(map(spelled, value)) if is_many else spelled(value)


def _as_text(value: Any, kind: str, before: str) -> str:
    if isinstance(value, dict) and kind not in (".json", ".jsonl"):
        value = list(value.items())
    rows = value if isinstance(value, list) else [value]
    if kind in _TABLES:
        cells = [[row] if isinstance(row, Number) else _listed(row) for row in rows]
        if all(isinstance(row, dict | list) for row in cells):
            return Sheet(before, kind).replaced(cells)
    if isinstance(value, str):
        if kind == ".json":
            json.loads(value)
        text = value if before else _with_end(value)
    elif kind == ".json":
        indent = re.search(r"\n([ \t]+)", before)
        text = json.dumps(value, ensure_ascii=False, indent=indent[1] if indent else 2) + "\n"
    elif kind == ".jsonl":
        text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    elif any(isinstance(row, dict) for row in rows):
        raise TypeError("Each line must be text, not a whole row.")
    else:
        text = "".join(_line(row).removesuffix("\n") + "\n" for row in rows)
    if 2 * before.count("\r\n") > before.count("\n"):
        return re.sub("\r?\n", "\r\n", text)
    return text.replace("\n", "\r") if "\r" in before and "\n" not in before else text
