"""Running a command confined: it writes to the workspace and a private folder, reads those and
the toolchains, has no network, and inherits no secret."""

import asyncio
import shlex
import shutil
import subprocess
import tempfile
import threading
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from hermes.config import Config
from hermes.encoding import decode
from hermes.errors import ToolError
from hermes.loop.values import Need
from hermes.resources import in_thread
from hermes.system import toolchains
from hermes.system.processes import Child, Output, happens, spawn, variables
from hermes.system.sandboxes import PLATFORM, SANDBOXES, Policy, Sandbox, failure, system_folders
from hermes.tools.context import Context
from hermes.tools.guard import Guard
from hermes.tools.paths import own_folders, readable_folders, store_paths, under, writable_folders
from hermes.tools.textfile import after_first_word, before_last_word

_UNCONFINED = ("SSH_AUTH_SOCK", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_*", "DOCKER_HOST")
_probing = threading.Lock()


@dataclass(frozen=True)
class Finished:
    code: int | None  # None: it timed out
    stdout: str  # with `merge`, both streams
    stderr: str = ""
    sandbox: str = ""  # the name of the one that it ran in
    put_back: tuple[str, ...] = ()  # what it changed but must not; treat that as a failure

    @property
    def timed_out(self) -> bool:
        return self.code is None


@dataclass(frozen=True)
class Scratch:
    """A run's private folder. Commands may write in `tmp` and `home`, but not replace them."""

    folder: Path
    read: list[Path]


def choose(config: Config) -> tuple[Sandbox | None, list[str]]:
    """The sandbox in use, and why any others are not. Each is really tried, so this blocks."""
    settings, reasons = config.settings.sandbox, list[str]()
    for sandbox in SANDBOXES.values():
        if settings.type == sandbox.name or (settings.type, sandbox.platform) == ("auto", PLATFORM):
            with _probing:  # once, however many runs start together
                why = failure(sandbox.name, settings.image)
            if not why:
                return sandbox, reasons
            reasons.append(f"{sandbox.name}: {why}")
    return None, reasons


async def run_confined(
    argv: Sequence[str],
    context: Context,
    *,
    timeout: float | None = None,
    network: bool = False,
    env: Mapping[str, str] = {},
    read: Sequence[Path] = (),
    merge: bool = False,
    unconfined: bool = False,
    text: str = "",
) -> Finished:
    """`text` is what a person is shown if they must be asked; by default, the arguments."""
    async with started(argv, context, network, env, read, merge, unconfined, text) as running:
        child = running.child
        seconds = timeout or context.config.settings.tools.command_timeout_seconds
        in_time = await happens(child.exited, seconds)
    stdout, stderr = (text_of(output, context) for output in (child.stdout, child.stderr))
    code = child.code if in_time else None
    return Finished(code, stdout, stderr, running.sandbox, tuple(running.guard.changed))


@dataclass(frozen=True)
class Running:
    child: Child
    guard: Guard
    sandbox: str


@asynccontextmanager
async def started(
    argv: Sequence[str],
    context: Context,
    network: bool = False,
    env: Mapping[str, str] = {},
    read: Sequence[Path] = (),
    merge: bool = True,
    unconfined: bool = False,
    text: str = "",
) -> AsyncIterator[Running]:
    """When the block ends, so does the command, and what it must not change is put back."""
    text, settings = text or shlex.join(argv), context.config.settings.sandbox
    network = network or settings.network
    sandbox = await in_thread(_approved_sandbox, context, unconfined, text)
    guard = await in_thread(Guard, context, confined=sandbox is not None)
    if not (guard.complete or (sandbox and sandbox.locks)):
        why = "The protected files are too large to copy, so a change could not be put back"
        context.require(Need(f"{why}. Run: {text}", "command:unguarded"))
    more = toolchains.UNATTENDED | variables(settings.env) | {"HERMES_RUN_ID": context.run_id}
    more |= env
    policy, inherited = None, toolchains.environment(network or not sandbox)
    if sandbox:
        scratch = await scratch_of(context)
        policy = await in_thread(_policy, context, sandbox, scratch, guard, read, network, more)
        argv, environment = sandbox.wrap(argv, policy), sandbox.environment(inherited, policy)
    else:
        environment = inherited | variables(_UNCONFINED) | more
    wrapper = bool(sandbox and not sandbox.passes_signals)
    guard.open()
    try:
        async with spawn(
            argv, context.workspace, environment, merge=merge, wrapper=wrapper
        ) as child:
            yield Running(child, guard, sandbox.name if sandbox else "")
    finally:
        removal = sandbox.remove(policy) if sandbox and sandbox.remove and policy else None
        await _to_the_end(in_thread(_tidy, removal, guard))


def text_of(output: Output, context: Context) -> str:
    mask = context.secrets.mask
    if not output.dropped:
        return mask(decode(bytes(output.head + output.tail))) if output.head else ""
    # Whole lines where there are any, so that neither part ends inside a character.
    head = decode(bytes(output.head[: output.head.rfind(b"\n", -4096) + 1 or None]))
    tail = decode(bytes(output.tail[output.tail.find(b"\n", 0, 4096) + 1 :]))
    head, tail = before_last_word(mask(head)), mask(tail)
    if tail.count("\n") <= 1:
        tail = after_first_word(tail)
    size = len(output.head) + output.dropped + len(output.tail)
    return (  # The notice comes first, where no later shortening removes it.
        f"[{size} bytes of output, of which the middle {output.dropped} were not kept. For all of "
        f"it, send it to a file.]\n{head}\n[…]\n{tail}"
    )


async def scratch_of(context: Context) -> Scratch:
    def make(folder: Path) -> Scratch:
        writable = writable_folders(context)
        read = [*toolchains.folders(writable), *readable_folders(context)]
        (folder / "tmp").mkdir()
        if choose(context.config)[0]:
            toolchains.make_home(folder / "home", [*read, *writable], context.workspace)
        return Scratch(folder, read)

    @asynccontextmanager
    async def opened() -> AsyncIterator[Scratch]:
        folder = Path(tempfile.mkdtemp(prefix="hermes-")).resolve()
        try:
            yield await in_thread(make, folder)
        finally:
            await in_thread(shutil.rmtree, folder, ignore_errors=True)

    return await context.resources.get(Scratch, opened)


def _approved_sandbox(context: Context, unconfined: bool, text: str) -> Sandbox | None:
    if unconfined:
        context.require(Need(f"Run outside the sandbox: {text}", "run_shell:unconfined"))
        return None
    sandbox, reasons = choose(context.config)
    if not sandbox:
        if context.config.settings.sandbox.type != "auto" and reasons:
            message = f"The sandbox that sandbox.type names does not work here. {reasons[0]}"
            raise ToolError(message, "no_sandbox", fatal=True)
        context.require(Need(f"There is no sandbox here. Run: {text}", "command:no_sandbox"))
        return None
    homes = [Path.home().resolve(), context.config.home.resolve()]
    for folder in homes if sandbox.locks else [*homes, *own_folders(context.config)]:
        if under(folder, writable_folders(context)):
            context.require(Need(f"Commands here can reach {folder}. Run: {text}", "command:home"))
    return sandbox


def _policy(
    context: Context,
    sandbox: Sandbox,
    scratch: Scratch,
    guard: Guard,
    read: Sequence[Path],
    network: bool,
    env: Mapping[str, str],
) -> Policy:
    config, write = context.config, writable_folders(context)
    wanted = [*(scratch.read if sandbox.on_host else readable_folders(context)), *read]
    wanted = [path for path in wanted if path.exists() and not under(path, write)]
    own = [path for path in own_folders(config) if path not in (write[0], *write[0].parents)]
    secret = [*config.env_files, config.home / "config.yaml", Path(config.origin.file or "")]
    # In the workspace a project's own files stay readable, and the secrets in them are masked.
    secret = [p for p in secret if p.is_absolute() and (p.parent in own or not under(p, write))]
    secret += [*store_paths(config.data_dir), config.data_dir.resolve() / "blobs"]
    secret += [path / name for path in wanted for name in toolchains.CREDENTIALS]
    visible = [*wanted, *write, *system_folders()]
    return Policy(
        cwd=context.workspace,
        tmp=scratch.folder / "tmp",
        read=[scratch.folder, *toolchains.outermost(wanted)],
        write=[scratch.folder / "home", *filter(Path.exists, write)],
        locked=[*guard.locked(), *(p for p in own if under(p, write) and p.is_dir())],
        hidden=[p for p in secret if p.exists() and under(p, visible) and not p.is_symlink()],
        network=network,
        env={"HOME": str(scratch.folder / "home"), "TMPDIR": str(scratch.folder / "tmp"), **env},
        image=config.settings.sandbox.image,
    )


def _tidy(removal: list[str] | None, guard: Guard) -> None:
    try:
        if removal:
            subprocess.run(removal, capture_output=True, timeout=60)
    finally:
        guard.close()


async def _to_the_end(work: Awaitable[None]) -> None:
    """Even if the caller is cancelled meanwhile."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
