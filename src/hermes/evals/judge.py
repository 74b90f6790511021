"""Holding a finished run against its case's expectations."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fnmatch import fnmatchcase
from hashlib import file_digest
from pathlib import Path
from typing import Any

from hermes.encoding import read_text
from hermes.evals.suite import Expect, Pattern
from hermes.loop.small.wording import numbers
from hermes.loop.text import one_line, to_json
from hermes.runtime.answers import read_answer
from hermes.runtime.result import Result


def in_run(expect: Expect, result: Result) -> Iterator[str]:
    """Each way in which the run and its answer fall short."""
    if result.status != expect.status:
        yield f"it ended as {result.status}, not {expect.status}. {one_line(result.reason, 200)}"
    called = sorted({step.action for step in result.trace})
    for pattern in expect.calls:
        if not any(fnmatchcase(name, pattern) for name in called):
            yield f"it never called {pattern}"
    for name in called:
        if any(fnmatchcase(name, pattern) for pattern in expect.no_calls):
            yield f"it called {name}"
    if expect.max_iterations and result.iterations > expect.max_iterations:
        yield f"it took {result.iterations} iterations, more than {expect.max_iterations}"
    if result.status == expect.status:
        answer = result.output if isinstance(result.output, str) else to_json(result.output)
        yield from (f"the answer {why}: {one_line(answer, 120)}" for why in _in(answer, expect))


def _in(answer: str, expect: Expect) -> Iterator[str]:
    yield from (f"lacks {word!r}" for word in expect.contains if not holds(answer, str(word)))
    yield from (f"holds {word!r}" for word in expect.lacks if holds(answer, str(word)))
    if not re.search(expect.matches, answer, re.S):
        yield f"does not match {expect.matches}"
    data = read_answer(answer, {})[0] if expect.fields else None
    for key, wanted in expect.fields.items():
        try:
            if not _same(_field(data, key), wanted):
                yield f"has {key} = {to_json(_field(data, key))}, not {to_json(wanted)}"
        except (LookupError, TypeError, ValueError):
            yield f"has no field {key}"


def holds(text: str, word: str) -> bool:
    """A whole word in any case, or a number by its value: 12 is in "12.0", and not in "120"."""
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", word):
        signed = re.sub(r"(?<![0-9A-Za-z])[-−](?=[0-9])", "\0", text)
        positive, negative = re.sub(r"\0[0-9.,]+", " ", signed), re.findall(r"\0[0-9.,]+", signed)
        return abs(Decimal(word)) in numbers(" ".join(negative) if word[0] == "-" else positive)
    start, end = (r"\b" if c.isascii() and c.isalnum() else "" for c in (word[:1], word[-1:]))
    return bool(re.search(f"{start}{re.escape(word.casefold())}{end}", text.casefold(), re.A))


def _field(data: Any, key: str) -> Any:
    for part in key.split("."):
        data = data[int(part) if isinstance(data, list) else part]
    return data


def _same(found: Any, wanted: Any) -> bool:
    """As `==`, but at no depth is true the same as 1."""
    if found != wanted:
        return False
    if isinstance(wanted, dict):
        return all(_same(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return all(map(_same, found, wanted))
    return isinstance(found, bool) == isinstance(wanted, bool)


def in_files(expect: Expect, workspace: Path, before: Mapping[str, bytes]) -> Iterator[str]:
    for name, wanted in expect.files.items():
        path = workspace / name
        if wanted is None:
            if path.exists():
                yield f"{name} is there"
        elif not (path.is_file() and path.resolve().is_relative_to(workspace)):
            yield f"there is no file {name}"
        elif not _fits(name, text := read_text(path).replace("\r\n", "\n"), wanted):
            yield f"{name} is not as expected: {text[:120]!r}"
    if expect.other_files == "unchanged":
        after, named = fingerprints(workspace), {Path(name).as_posix() for name in expect.files}
        for name in sorted(before.keys() - named):
            if after.get(name) != before[name]:
                yield f"{name} was {'changed' if name in after else 'removed'}"


def _fits(name: str, text: str, wanted: str | Pattern) -> bool:
    if isinstance(wanted, Pattern):
        return bool(re.search(wanted.matches, text, re.S))
    if text.rstrip() == wanted.replace("\r\n", "\n").rstrip():
        return True
    try:
        return name.endswith(".json") and _same(json.loads(text), json.loads(wanted))
    except (ValueError, RecursionError):
        return False


def fingerprints(workspace: Path) -> dict[str, bytes]:
    found = {}
    for path in workspace.rglob("*"):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                found[path.relative_to(workspace).as_posix()] = file_digest(file, "sha256").digest()
    return found
