"""Reading and writing files. One that is replaced keeps its encoding and its line endings."""

import builtins
import json
import re
from collections.abc import Iterator, KeysView, ValuesView
from pathlib import Path
from typing import Any

from hermes.encoding import BOM, encoding_of, read_text
from hermes.system.files import write_bytes
from hermes.tables.layout import csv_rows, delimiter_of
from hermes.tools.chores import sheets
from hermes.tools.chores.bounds import check_loss
from hermes.tools.chores.numbers import spelled, typed

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_COLLECTIONS = (list, tuple, set, Iterator, KeysView, ValuesView)


def read(path: str) -> str:
    return read_text(Path(path)).replace("\r\n", "\n")


def load(path: str) -> Any:
    """A table's rows, the data of a JSON file, or else the lines."""
    text, kind = read(path), Path(path).suffix.lower()
    if kind in _DELIMITERS:
        delimiter = delimiter_of(text)
        return sheets.records(csv_rows(text, delimiter), points=delimiter == ",")
    if kind == ".json":
        return json.loads(text)
    lines = text.rstrip("\n").split("\n") if text else []
    if kind == ".jsonl":
        return [json.loads(line) for line in lines if line.strip()]
    return typed(Path(path).name, lines, points=True)


def save(path: str, value: Any) -> None:
    """Text as it is, and anything else in the form that the name asks for."""
    target = Path(path)
    value = list(value) if isinstance(value, _COLLECTIONS) else value
    if value is None or (isinstance(value, list | dict) and not value):
        raise ValueError(f"There is nothing to save in {path}.")
    data = target.read_bytes() if target.exists() else b""
    encoding = encoding_of(data)
    before = data.decode(encoding, "surrogateescape")
    text = _as_text(value, target.suffix.lower(), before.removeprefix(BOM).replace("\r\n", "\n"))
    check_loss(path, before, text)
    text = re.sub("\r?\n", "\r\n", text) if "\r\n" in before else text
    mark = BOM if before.startswith(BOM) else ""
    write_bytes(target.resolve(), f"{mark}{text}".encode(encoding, "surrogateescape"))


def print(*values: Any, **options: Any) -> None:
    """What is printed may be the answer, so it is written as for a person."""
    listed = (list(value) if isinstance(value, _COLLECTIONS) else value for value in values)
    texts = (
        ", ".join(map(spelled, v)) if isinstance(v, list) and v else spelled(v) for v in listed
    )
    builtins.print(*texts, **options)


def _as_text(value: Any, kind: str, before: str) -> str:
    if isinstance(value, str):
        if kind == ".json":
            json.loads(value)
        return value if before or value.endswith("\n") or not value else f"{value}\n"
    if kind == ".json":
        indent = re.search(r"\n([ \t]+)", before)
        return json.dumps(value, ensure_ascii=False, indent=indent[1] if indent else 2) + "\n"
    if isinstance(value, dict):
        value = list(value.items())
    rows = value if isinstance(value, list) else [value]
    if kind == ".jsonl":
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    if kind in _DELIMITERS and all(isinstance(row, dict | list | tuple) for row in rows):
        return sheets.as_text(rows, before, _DELIMITERS[kind])
    if any(isinstance(row, dict) for row in rows):
        raise TypeError("Each line must be text, not a whole row.")
    lines = (
        ", ".join(map(spelled, r)) if isinstance(r, list | tuple) else spelled(r) for r in rows
    )
    return "".join(line.removesuffix("\n") + "\n" for line in lines)
