"""What Hermes adds to a small model's program before it runs."""

import ast
import re
from collections.abc import Sequence
from typing import NamedTuple

from hermes.loop.small.wording import base

CHORES = "from hermes.tools.chores import *"
_MODULES = re.compile(
    r"(?<![\w.'\"/])(collections|csv|glob|json|math|os|re|shutil|statistics|subprocess)\.\w"
)
_FORGOTTEN = {  # what it calls as if it were there
    r"datetime\.(date|time)": "import datetime",
    r"datetime(\.(strptime|now|today|fromiso)|\()": "from datetime import datetime",
    r"timedelta\(": "from datetime import timedelta",
    r"(Counter|defaultdict)\(": "from collections import Counter, defaultdict",
    r"(median|mode)\(": "from statistics import median, mode",
    r"fnmatchcase\(": "from fnmatch import fnmatchcase",
    r"(ceil|floor|sqrt)\(": "from math import ceil, floor, sqrt",
    r"(listdir|mkdir|makedirs)\(": "from os import listdir, makedirs, makedirs as mkdir",
    r"(basename|exists|isfile|join|splitext)\(": "from os.path import *",
    r"getsize\b|size\(": "from os.path import getsize, getsize as size",
    r"Path\(": "from pathlib import Path",
    r"write\(": "write = save",
    r"remove\(": "remove = delete",
}


class Bounds(NamedTuple):
    """The arguments of `chores.keep_to`."""

    create: bool = True
    change: Sequence[str] = (".",)
    remove: Sequence[str] = (".",)
    shorten: bool = True


def mended(code: str, names: Sequence[str], only_reads: bool) -> str:
    """Without the slips that it is known to make. `names` are of files."""
    code = _respelled(_with_names(code, names))
    code = re.sub(r"\b(\w*lines)(?=\.replace\()", r"('\\n'.join(\1) + '\\n')", code)  # as if text
    # It saves what it was asked to tell.
    return re.sub(r"(?m)^save\('[^']*', ", "print(", code) if only_reads else code


def completed(code: str, bounds: Bounds, must_print: bool) -> str:
    """With the imports that it needs, and with its result printed."""
    imports = [f"import {name}" for name in dict.fromkeys(_MODULES.findall(code))]
    imports += (
        line for use, line in _FORGOTTEN.items() if re.search(rf"(?<![\w.])(?:{use})", code)
    )
    limits = ", ".join(f"{name}={value!r}" for name, value in bounds._asdict().items())
    start = "\n".join([CHORES, *imports, f"keep_to({limits})"])
    return f"{start}\n\n{_printing(code) if must_print else code}"


def own_part(code: str) -> str:
    return code.partition("\n\n")[2] if code.startswith(CHORES) else code


def _with_names(code: str, names: Sequence[str]) -> str:
    """It slips on the capitals and dashes of a name, and leaves out the folder of a source."""
    cased = {_plain(name): name for name in names}
    whole = {base(name): name for name in reversed(names)}

    def spelled(found: re.Match[str]) -> str:
        name = found[2] if found[2] in names else cased.get(_plain(found[2]), found[2])
        name = whole.get(name, name) if found[1] else name
        return found[0] if name == found[2] else f"{found[1] or ''}{name!r}"

    return re.sub(r"((?:delete|move|copy|rename)\(\[?)?'([^'\n]*)'", spelled, code)


def _plain(name: str) -> str:
    return re.sub(r"[ _-]", "", name.lower())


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
