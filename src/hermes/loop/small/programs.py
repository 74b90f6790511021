"""A small model's programs: the lines that they start with, and what Hermes adds to them."""

import ast
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from hermes.loop.small.pages import Page

CHORES = "from hermes.tools.chores import *"
_TIME = re.compile(r"\b([01]?\d|2[0-3])(?=:\d\d| ?[ap]m)(?::([0-5]\d))?(?: ?([ap])m)?\b", re.I)
_MODULES = re.compile(
    r"(?<![\w.'\"/])(collections|csv|glob|json|math|os|re|shutil|statistics|subprocess)\.\w"
)
_FORGOTTEN = {  # what it calls as if it were there
    r"datetime\.(date|time)": "import datetime",
    r"datetime(\.(strptime|now|today|fromiso)|\()": "from datetime import datetime",
    r"timedelta\(": "from datetime import timedelta",
    r"(Counter|defaultdict)\(": "from collections import Counter, defaultdict",
    r"(mean|median)\(": "from statistics import mean, median",
    r"(listdir|mkdir|makedirs)\(": "from os import listdir, makedirs, makedirs as mkdir",
    r"(basename|exists|isfile|join)\(": "from os.path import basename, exists, isfile, join",
    r"(get)?size\(": "from os.path import getsize, getsize as size",
    r"Path\(": "from pathlib import Path",
    r"write\(": "write = save",
    r"rename\(": "rename = move",
    r"remove\(": "remove = delete",
}


class Bounds(NamedTuple):
    """The arguments of `chores.keep_to`."""

    create: bool = True
    change: Sequence[str] = (".",)
    remove: Sequence[str] = (".",)
    shorten: bool = True


def loading(pages: Sequence[Page], as_text: bool) -> str:
    """Told to load them, a model does not make up their data."""
    if len(pages) == 1:
        (page,) = pages
        if as_text and page.holds == "lines":
            return f"text = read({page.path!r})\n"
        return f"{page.holds} = load({page.path!r})\n"
    stems = [re.sub(r"\W", "_", PurePosixPath(page.path).stem.lower()) for page in pages]
    if len(set(stems)) < len(stems) or not all(s.isascii() and s.isidentifier() for s in stems):
        names = [f"{page.holds}{number}" for number, page in enumerate(pages, 1)]
    else:
        names = [f"{stem}_{page.holds}" for stem, page in zip(stems, pages, strict=True)]
    return "".join(f"{n} = load({p.path!r})\n" for n, p in zip(names, pages, strict=True))


def clock(task: str) -> str:
    """The task's times of day, as values."""
    lines = ["from datetime import datetime, timedelta\n"]
    for number, found in enumerate(_TIME.finditer(task), 1):
        hour, half = int(found[1]), (found[3] or "").lower()
        hour = hour % 12 + 12 * (half == "p") if half else hour
        lines.append(
            f"time{number} = datetime(1900, 1, 1, {hour}, {int(found[2] or 0)})  # {found[0]}\n"
        )
    return "".join(lines[:4])


def completed(code: str, bounds: Bounds, must_print: bool) -> str:
    """With the imports that it forgets, and with its result printed."""
    code = _respelled(code)
    if not bounds.create:  # it saves what it was asked to tell
        code = re.sub(r"(?m)^save\('[^']*', ", "print(", code)
    imports = [f"import {name}" for name in dict.fromkeys(_MODULES.findall(code))]
    imports += (line for use, line in _FORGOTTEN.items() if re.search(rf"(?<![\w.]){use}", code))
    limits = ", ".join(f"{name}={value!r}" for name, value in bounds._asdict().items())
    start = "\n".join([CHORES, *imports, f"keep_to({limits})"])
    return f"{start}\n\n{_printing(code) if must_print else code}"


def own_part(code: str) -> str:
    return code.partition("\n\n")[2] if code.startswith(CHORES) else code


def _respelled(code: str) -> str:
    """It slips on the names that it was given for its files."""
    from difflib import get_close_matches

    given = re.findall(r"^(\w+_\w+) = load\(", code, re.M)

    def nearest(word: re.Match[str]) -> str:
        is_own = re.search(rf"\b{word[0]} =", code)
        return word[0] if is_own else next(iter(get_close_matches(word[0], given, 1, 0.9)), word[0])

    return re.sub(r"\b\w+_(lines|rows|data)\b", nearest, code)


def _printing(code: str) -> str:
    try:
        last = ast.parse(code).body[-1]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return code
    match last:
        case ast.Assign(targets=[ast.Name(name)]) | ast.Expr(ast.Name(name)) if (
            "print(" not in code
        ):
            return f"{code}\nprint({name})"
    return code
