"""Shell commands and Python. The sandbox is loaded when the first one runs."""

import math
import os
import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hermes.config.secrets import MASK
from hermes.errors import ToolError
from hermes.loop.small.programs import CHORES
from hermes.loop.text import valid
from hermes.loop.values import Need, Outcome
from hermes.tools.context import Context
from hermes.tools.tool import ANYWHERE, tool

if TYPE_CHECKING:
    from hermes.tools.sandbox import Finished

MOST_COMMAND_BYTES = 120_000  # Linux takes no longer argument
_DENIED = (
    r"permission denied|not permitted|read-only file system|resource busy|out of pty devices"
    r"|network is unreachable|name resolution|resolve host|name or service not known"
    r"|(couldn't|could not|failed to) connect|connection refused|nodename nor servname"
    r"|\b(EACCES|EPERM|EROFS|EAI_AGAIN|ENOTFOUND)\b|权限不够|只读文件系统"
)
_ABSENT = r"No such file|not found|没有那个文件"
_ABSOLUTE = r"""(?:^|[\s'"=<>])((?:~|\.\.)?/[^\s'"]+)"""
# Runs in the user's Python, and hands over to Hermes's own if only that has a module.
_PICK_PYTHON = """import importlib.util, subprocess, sys
script, own, *modules = sys.argv[1:]
python = sys.executable if all(map(importlib.util.find_spec, modules)) else own
sys.exit(subprocess.call([python, script]))"""


@tool(writes=ANYWHERE, timeout=math.inf, group="shell")
async def run_shell(
    context: Context,
    command: str,
    timeout: float = 0,
    network: bool = False,
    unconfined: bool = False,
    background: bool = False,
) -> Outcome:
    """Run a shell command in the workspace, sandboxed: no input, network or outside files (use
    $TMPDIR). Returns its output. timeout is in seconds. network and unconfined need approval: ask
    only if needed. background returns a job id at once. Not for reading or editing a file."""
    from hermes.system.processes import shell_command
    from hermes.tools.sandbox import run_confined

    _check(command, "command")
    if timeout < 0 or len(command.encode()) > MOST_COMMAND_BYTES:
        message = "timeout must be positive, and a command under 120 kB. Put a long one in a file."
        raise ToolError(message, "invalid_arguments")
    if network and not (unconfined or context.config.settings.sandbox.network):
        context.require(Need(f"Run with network access: {command}", "run_shell:network"))
    argv = shell_command(command, in_container=_in_container(context) and not unconfined)
    if background:
        from hermes.tools.builtin.jobs import start

        return await start(context, argv, command, network, unconfined, timeout or None)
    finished = await run_confined(
        argv,
        context,
        timeout=timeout,
        network=network,
        merge=True,
        unconfined=unconfined,
        text=command,
    )
    return outcome_of(finished, command, context)


@tool(writes=ANYWHERE, timeout=math.inf, group="shell")
async def run_python(context: Context, code: str) -> Outcome:
    """Run a Python script in the workspace, sandboxed like run_shell. Returns what it prints; no
    variable outlasts the call. For network or more time, use run_shell."""
    from hermes.resources import in_thread
    from hermes.system.toolchains import python_path
    from hermes.tools.sandbox import run_confined, scratch_of

    _check(code, "code")
    folder = (await scratch_of(context)).folder
    folder, lent = await in_thread(_with_chores, folder) if CHORES in code else (folder, [])
    script = folder / f"script_{os.urandom(4).hex()}.py"
    await in_thread(script.write_bytes, valid(code).encode())
    argv = await in_thread(_python_for, code, str(script), _in_container(context))
    env = {"PYTHONPATH": python_path(context.workspace, *lent if _in_container(context) else ())}
    text = f"Python:\n{code}"
    finished = await run_confined(argv, context, env=env, read=lent, merge=True, text=text)
    # Under one name, so that the same failure reads the same each time.
    output = finished.stdout.replace(str(script), "<script>")
    return outcome_of(replace(finished, stdout=output), code, context)


def outcome_of(finished: "Finished", command: str, context: Context) -> Outcome:
    output = finished.stdout.rstrip()
    if finished.put_back:
        names = "\n".join(finished.put_back[:20])
        return Outcome(
            f"It changed files that a command must not change:\n{names}\nLeave protected files "
            f"alone. For settings or hooks, a file tool asks the user.\nIts output:\n{output}",
            "protected",
        )
    if finished.timed_out:
        advice = "Give run_shell a longer timeout, or use background."
        return Outcome(f"It timed out and was ended. {advice} Output so far:\n{output}", "timeout")
    hint = ""
    if finished.sandbox and _seems_denied(output[-4000:], command, context, bool(finished.code)):
        hint = (
            "\n[The sandbox may be why: it allows no network, and only the workspace and $TMPDIR "
            "for files. If so, call run_shell with network=true, or else unconfined=true.]"
        )
    if finished.code:
        return Outcome(f"Exit code {finished.code}.\n{output or 'No output.'}{hint}", "exit_status")
    return Outcome(f"{output}{hint}" if output else "Exit code 0, no output.")


def _seems_denied(output: str, command: str, context: Context, failed: bool) -> bool:
    """What bubblewrap hides looks as if it were not there."""
    if re.search(_DENIED, output, re.I):
        return failed or len(output) < 1000  # A later command may have hidden the failure.
    if "not a git repository" in output:  # Its repository may lie above the workspace.
        return any((f / ".git").exists() for f in (context.workspace, *context.workspace.parents))
    if not (failed and re.search(_ABSENT, output)):
        return False
    command = command.replace(str(context.workspace), ".").replace("$HOME", "~")
    return any(not path.startswith("/dev/") for path in re.findall(_ABSOLUTE, command))


def _check(text: str, name: str) -> None:
    if not text.strip() or "\0" in text or text != valid(text):
        raise ToolError(f"{name} must be text, and not empty.", "invalid_arguments")
    if MASK in text:
        message = f"{MASK} only stands for a value that you cannot see. Read it from its file."
        raise ToolError(message, "masked_secret")


def _in_container(context: Context) -> bool:
    return context.config.settings.sandbox.type == "docker"


def _with_chores(scratch: Path) -> tuple[Path, list[Path]]:
    """A folder whose scripts can import `chores`, and what the sandbox must let them read."""
    import charset_normalizer

    folder, package = scratch / "chores", Path(__file__).resolve().parents[2]
    folder.mkdir(exist_ok=True)
    with suppress(OSError):  # Windows makes no links, but has no sandbox to hide the package
        (folder / "hermes").symlink_to(package)
    return folder, [package, Path(charset_normalizer.__file__).parents[1]]


def _python_for(code: str, script: str, in_container: bool) -> list[str]:
    """The user's Python, unless it lacks a module that the code imports and Hermes's own has."""
    from importlib.machinery import PathFinder

    from hermes.system.toolchains import users_python

    if in_container:
        return ["python3", script]
    if CHORES in code:
        return [sys.executable, script]
    python = users_python()
    lines = re.findall(r"(?:^|;)[ \t]*(?:from +(\w+)|import +([\w., ]+))", code, re.M)
    names = {word for line in lines for word in re.findall(r"(?:^|,) *(\w+)", "".join(line))}
    ours = sorted(name for name in names - sys.stdlib_module_names if PathFinder.find_spec(name))
    return [python, "-c", _PICK_PYTHON, script, sys.executable, *ours] if ours else [python, script]
