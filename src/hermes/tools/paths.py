"""Which files a tool may read and write, and writing one safely."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from hermes.config import Config
from hermes.config.extensions import skill_folders
from hermes.errors import ToolError, did_you_mean
from hermes.loop.values import Need
from hermes.tools.context import Context


def readable(context: Context, path: str) -> Path:
    """The resolved path, if a tool may read it. It need not exist."""
    return _confined(context, path, readable_folders, "sandbox.read")


def writable(context: Context, path: str, change: str = "") -> Path:
    """The resolved path, if a tool may write it. `change` is shown if the user must be asked."""
    from hermes.tools.gitfiles import CONTROL

    target = _confined(context, path, writable_folders, "sandbox.write")
    spellings = (target, Path(os.path.normpath(context.workspace / path)))
    if any(protects(context)(shown(context, p)) for p in spellings):
        message = f"The user protects {path}: it must stay as it is. Reach the goal another way."
        raise ToolError(message, "protected")
    trusted = trusted_paths(context)
    if any(CONTROL.search(p.as_posix()) or _under_any_case(p, trusted) for p in spellings):
        text = f"Change {target}, which is later obeyed or run outside the sandbox.\n{change}"
        context.require(Need(text.strip(), f"write:{target}"))
        from hermes.tools.guard import release

        release(target)
    return target


def existing(context: Context, path: str) -> Path:
    """Like `readable`, for what must be there. A near miss is named."""
    target = readable(context, path)
    if target.exists():
        return target
    near = os.listdir(target.parent)[:2000] if target.parent.is_dir() else []
    hint = did_you_mean(target.name, near) or " Use list_files to see what is there."
    raise ToolError(f"There is no {path}.{hint}", "not_found")


def existing_file(context: Context, path: str) -> Path:
    if (target := existing(context, path)).is_file():
        return target
    kind = "a folder. Use list_files" if target.is_dir() else "not a regular file"
    raise ToolError(f"{path} is {kind}.", "not_a_file")


def shown(context: Context, path: Path) -> str:
    """As the model should write it: relative, if it is in the workspace."""
    inside = under(path, [context.workspace])
    return (path.relative_to(context.workspace) if inside else path).as_posix()


def under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in folders)


def writable_folders(context: Context) -> list[Path]:
    return [context.workspace, *_granted(context, context.config.settings.sandbox.write)]


def readable_folders(context: Context) -> list[Path]:
    """Besides the workspace."""
    sandbox = context.config.settings.sandbox
    skills = [] if context.config.guest else skill_folders(context.config)
    return _granted(context, [*sandbox.read, *sandbox.write, *skills])


def own_folders(config: Config) -> list[Path]:
    return [folder.resolve() for folder in (config.home, config.data_dir, config.cache_dir)]


def trusted_paths(context: Context) -> list[Path]:
    """Without the folders above the workspace: whoever put it there meant it to be written."""
    paths = {form for path in context.config.trusted_paths for form in (path, path.resolve())}
    return [path for path in paths if path not in context.workspace.parents]


def store_paths(data_dir: Path) -> list[Path]:
    """Only SQLite may open these: closing one would drop this process's locks on it."""
    folder = data_dir.resolve()
    return [folder / f"hermes.db{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]


def is_store(config: Config, path: Path | os.DirEntry[str]) -> bool:
    named = path.name.lower().startswith("hermes.db")
    return named and _under_any_case(Path(path), store_paths(config.data_dir))


def protects(context: Context) -> Callable[[str], bool]:
    """It takes a name as `shown` gives it, and ignores case, as macOS and Windows do."""
    if not context.protected:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    def anchored(pattern: str) -> str:
        """People also give paths as their shell completes them."""
        pattern = pattern.replace(os.sep, "/")
        full = Path(os.path.realpath(context.workspace / os.path.expanduser(pattern)))
        spelled_out = pattern.startswith(("../", "~/")) or os.path.isabs(pattern)
        if spelled_out and under(full, writable_folders(context)):
            return "/" + shown(context, full).lstrip("/")
        return re.sub(r"^\./", "/", pattern)

    spec = GitIgnoreSpec.from_lines(anchored(pattern).lower() for pattern in context.protected)
    return lambda name: spec.match_file(name.lower())


def _confined(
    context: Context, path: str, more: Callable[[Context], list[Path]], setting: str
) -> Path:
    if "\0" in path or len(path) > 4096:
        raise ToolError("That is not a path. Give one such as docs/a.md.", "invalid_arguments")
    given = os.path.expanduser(path) if path.partition("/")[0] == "~" else path
    # Twice, since after a loop of links the first pass resolves no more of them.
    target = Path(os.path.realpath(os.path.realpath(os.path.join(context.workspace, given))))
    if not under(target, [context.workspace]) and not under(target, more(context)):
        raise ToolError(
            f"{path} leads outside the workspace, {context.workspace}. Use a path inside it, or "
            f"ask the user to add the folder to {setting}.",
            "outside_workspace",
        )
    if is_store(context.config, target):
        raise ToolError(f"{path} is Hermes's own database, which tools never open.", "denied")
    return target


def _granted(context: Context, paths: Iterable[Path]) -> list[Path]:
    """Not one that a command could turn into a link, which would then grant any folder."""
    changeable = [context.workspace, *context.config.settings.sandbox.write]
    kept = (path for path in paths if not under(path.parent, changeable))
    return list(dict.fromkeys(form for path in kept for form in (path.resolve(), path)))


def _under_any_case(path: Path, folders: Iterable[Path]) -> bool:
    return under(Path(str(path).lower()), (Path(str(folder).lower()) for folder in folders))
