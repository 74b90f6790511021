"""What ordinary work needs in a sandbox: the user's programs, their settings, and a home."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from hermes.system.processes import base_environment, variables

_IN_HOME = """
    .pyenv .virtualenvs .conda/envs miniconda3 anaconda3 miniforge3 micromamba Library/Python
    .local/bin .local/lib .local/pipx .local/share/pipx .local/share/mise .local/share/uv/python
    .local/share/uv/tools .local/share/pnpm .nvm .volta .bun .deno .asdf .tool-versions .rbenv
    .sdkman .m2/repository .rustup .cargo/bin .cargo/registry go/bin go/pkg/mod .fonts
    .local/share/fonts Library/Fonts .cache/matplotlib/fontlist*.json .matplotlib/fontlist*.json
    .config/git/ignore .config/git/attributes .gitignore .gitignore_global
"""
_ROOTS = "VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT JAVA_HOME GOROOT RUSTUP_HOME NVM_DIR"
_SETTINGS = f"""{_ROOTS} PYENV_VERSION RUSTUP_TOOLCHAIN PYTHONPATH PYTHONDONTWRITEBYTECODE
    LD_LIBRARY_PATH CC CXX GIT_AUTHOR_* GIT_COMMITTER_* GIT_SSL_CAINFO PIP_CERT"""
_NETWORK = "*_PROXY *_proxy PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX HF_ENDPOINT GOPROXY"
_GIT_SETTINGS = (
    r"^(user\.(name|email)|init\.defaultbranch|safe\.directory|filter\.lfs\..*"
    r"|core\.(autocrlf|eol|excludesfile))$"
)
CREDENTIALS = ("credentials", "credentials.toml", ".npmrc", ".env")  # at the top of a toolchain
UNATTENDED = {
    "TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat", "EDITOR": "false",
    "VISUAL": "false", "GIT_EDITOR": "true", "GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never", "DEBIAN_FRONTEND": "noninteractive", "PIP_NO_INPUT": "1",
    "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "MPLBACKEND": "Agg",
    "TAR_OPTIONS": "--no-same-owner",  # root cannot give files away in a sandbox
}  # fmt: skip


def environment(network: bool) -> dict[str, str]:
    """The user's programs come first, and Hermes's own Python last."""
    found = base_environment() | variables(_SETTINGS.split() + _NETWORK.split() * network)
    own = Path(sys.executable).parent
    active = [Path(found["VIRTUAL_ENV"], own.name)] if "VIRTUAL_ENV" in found else []
    path = dict.fromkeys(map(str, [*active, *os.get_exec_path(), own]))
    return found | {"PATH": os.pathsep.join(path)}


def users_python() -> str:
    for folder in environment(False)["PATH"].split(os.pathsep):
        found = shutil.which("python3", path=folder) or shutil.which("python", path=folder)
        if found and "WindowsApps" not in found:  # a stub that opens the store
            return found
    return sys.executable


def python_path(*first: Path) -> str:
    return os.pathsep.join([*map(str, first), *variables(["PYTHONPATH"]).values()])


def folders(writable: Sequence[Path]) -> list[Path]:
    """Where the user's programs live. Nothing that a command can write has a say in this."""
    home, found = Path.home(), environment(False)
    programs = [Path(folder) for folder in found["PATH"].split(os.pathsep)]
    roots = [Path(found[name]) for name in _ROOTS.split() if name in found]
    roots += [Path(sys.prefix), Path(sys.base_prefix)]
    roots += [p.parent for p in programs if p.name == "bin" and _is_prefix(p.parent)]
    paths = [p for p in (*programs, *roots) if p.is_absolute() and not _inside(p, writable)]
    paths += [base for path in paths for base in _base_python(path)]
    paths += [path for pattern in _IN_HOME.split() for path in home.glob(pattern)]
    paths += [Path(value) for name, value in found.items() if "CERT" in name or "_CA" in name]
    broad = {home, *home.parents, home / ".local", Path("/tmp")}
    broad |= {parent for folder in writable for parent in folder.parents}
    kept = {path for path in paths if path.is_absolute() and os.path.exists(path)}
    kept = {path for path in kept if not _inside(path, writable)}
    kept = (kept | {path.resolve() for path in kept}) - broad
    return [path for path in kept if path.resolve() not in broad]


def outermost(paths: Sequence[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(paths):
        if not _inside(path, kept[-1:]):
            kept.append(path)
    return kept


def make_home(folder: Path, visible: Sequence[Path], workspace: Path) -> None:
    """A home to write caches in, with links to what may be seen of the real one. So no program
    trips over a file of settings that it cannot read."""
    folder.mkdir()
    for path in outermost(
        [path for path in visible if Path.home() in path.parents and path.exists()]
    ):
        link = folder / path.relative_to(Path.home())
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path)
    if not os.path.lexists(folder / ".gitconfig"):
        (folder / ".gitconfig").write_bytes(b"".join(_git_settings(workspace)))


def _git_settings(workspace: Path) -> Iterator[bytes]:
    """Who the user is, without their tokens, helpers and signing keys."""
    path = os.pathsep.join(p for p in os.get_exec_path() if not _inside(Path(p), [workspace]))
    if not (git := shutil.which("git", path=path)):
        return
    command = [git, "config", "--global", "--includes", "--null", "--get-regexp", _GIT_SETTINGS]
    listed = subprocess.run(command, cwd=workspace, stdin=subprocess.DEVNULL, capture_output=True)
    yield b"[core]\nquotepath = false\n"  # Chinese names as they are
    for entry in filter(None, listed.stdout.split(b"\0")):
        name, _, value = entry.replace(b"\\", b"\\\\").replace(b'"', b'\\"').partition(b"\n")
        section, _, key = name.rpartition(b".")
        yield b'[%s]\n%s = "%s"\n' % (section, key, value.replace(b"\n", b"\\n"))


def _is_prefix(folder: Path) -> bool:
    """An installation, as opposed to a project that has a `bin` of its own."""
    return os.path.isdir(folder / "lib") and not os.path.exists(folder / ".git")


def _base_python(folder: Path) -> list[Path]:
    """The installation that a virtual environment was made from."""
    python = folder / "bin/python"
    return [python.resolve().parent.parent] if os.path.exists(folder / "pyvenv.cfg") else []


def _inside(path: Path, folders: Sequence[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
