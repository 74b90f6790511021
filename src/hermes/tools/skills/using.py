"""Each kind of skill as a tool, and the procedures that a task triggers."""

import json
import math
import os
import re
import sys
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from hermes.errors import ToolError
from hermes.loop.text import clip, tail
from hermes.loop.values import Json, Outcome, ToolSpec
from hermes.names import portable_name
from hermes.resources import in_thread
from hermes.system.processes import variables
from hermes.tools.context import Context
from hermes.tools.entry import DEFAULT, Entry, relay
from hermes.tools.skills.classes import run_class
from hermes.tools.skills.reading import GUIDE, SCRIPT, Skill, procedure
from hermes.tools.tool import ANYWHERE, Tool

PROCEDURE_TOKENS = 6000
MOST_FILES = 30  # named after a procedure
MOST_ARGUMENT_BYTES = 120_000  # Linux takes 128 KiB in one argument


def skill_entry(skill: Skill, setting: str) -> Entry:
    # A procedure is no stand-in for a built-in tool of its name, so it has a name of its own.
    name = portable_name(f"skill_{skill.name}" if skill.kind == "guide" else skill.name)
    groups = tuple(filter(None, (skill.options.get("group"), "skills", DEFAULT)))
    guidance = partial(_guidance, skill) if skill.triggers or skill.kind == "guide" else None
    load = partial(_tool, skill, name)
    return Entry(name, "skill", load, groups, skill.name, setting, guidance, skill.hidden)


def _tool(skill: Skill, name: str) -> Tool:
    about = skill.description
    if skill.kind == "guide":
        spec = ToolSpec(
            name, f"Get the procedure for: {about}", {"type": "object", "properties": {}}
        )
        return relay(spec, partial(_read_guide, skill), read_only=True, local=True)
    spec = ToolSpec(name, about, skill.parameters)
    if skill.kind == "class":
        return relay(spec, partial(run_class, skill), **{"local": True} | skill.options)
    options = skill.options | {"timeout": math.inf, "writes": ANYWHERE}
    return relay(spec, partial(_run_script, skill), **options)


def _guidance(skill: Skill, task: str) -> str:
    lowered = task.lower()
    triggers = (f"/{skill.name}", *(() if skill.hidden else skill.triggers))
    if not any(word in lowered and _stands_in(lowered, word) for word in map(str.lower, triggers)):
        return ""
    try:
        return f"Follow the skill {skill.name}:\n{_instructions(skill)}"
    except (OSError, ValueError):  # it changed a moment ago; the next run names the fault
        return ""


def _stands_in(text: str, word: str) -> bool:
    """As a whole word or its plural, in a language that has spaces."""
    before = r"(?<![a-z0-9])" if word[0].isascii() else ""
    after = r"(?:e?s)?(?![a-z0-9/])" if word[-1].isascii() and word[-1].isalnum() else ""
    return bool(re.search(f"{before}{re.escape(word)}{after}", text))


async def _read_guide(skill: Skill, arguments: Json, context: Context) -> Outcome:
    return Outcome(await in_thread(_instructions, skill), verbatim=True)


def _instructions(skill: Skill) -> str:
    folder = Path(skill.path)
    text = clip(procedure(folder), PROCEDURE_TOKENS, f"; all of it is in {folder / GUIDE}")
    found = (Path(top, n).relative_to(folder) for top, _, names in os.walk(folder) for n in names)
    files = (f.as_posix() for f in found if f.name != GUIDE and not f.parts[0].startswith("."))
    if skill.kind == "guide" and (named := sorted(islice(files, MOST_FILES))):
        return f"{text}\n\nIts files are in {folder}: {', '.join(named)}"
    return text or skill.description


async def _run_script(skill: Skill, arguments: Json, context: Context) -> Any:
    from hermes.tools.sandbox import run_confined

    if len((argument := json.dumps(arguments, ensure_ascii=False)).encode()) > MOST_ARGUMENT_BYTES:
        message = f"The arguments are over {MOST_ARGUMENT_BYTES} bytes. Send less at a time."
        raise ToolError(message, "invalid_arguments")
    seconds = skill.options["timeout"] or context.config.settings.tools.timeout_seconds
    done = await run_confined(
        [sys.executable, str(Path(skill.path, SCRIPT)), argument],
        context,
        timeout=seconds,
        network=skill.network,
        env=variables(skill.env),
        read=[Path(path) for path in (skill.path, *skill.read)],
    )
    if done.put_back:
        raise ToolError(
            f"It changed protected files, now put back: {', '.join(done.put_back)}.", "protected"
        )
    if done.timed_out:
        raise ToolError(f"The skill timed out after {seconds:g} s. Ask for less.", "timeout")
    if done.code:
        said = tail(f"{done.stdout}\n{done.stderr}".strip(), 500) or "It printed nothing."
        raise ToolError(f"The skill failed with exit code {done.code}. {said}")
    for text in (done.stdout, done.stdout.strip().rpartition("\n")[2]):  # it may log first
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return done.stdout.strip()
