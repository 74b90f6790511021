"""`hermes memory`: see and manage what the agent remembers."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hermes.cli.common import (
    ListsByDefault,
    config_option,
    json_option,
    open_journal,
    say,
    say_json,
)
from hermes.config import load
from hermes.errors import ConfigError, ToolError
from hermes.runtime.memory import Memories
from hermes.store.memory import Entry

_limit_option = click.option(
    "--limit", type=click.IntRange(1, 10**6), default=20, metavar="N", help="Default: 20."
)
_ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)


def _with_memories(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--owner", default="", help="A chat user, as in `hermes runs --json`.")
    @click.option(
        "--workspace",
        type=click.Path(path_type=Path, resolve_path=True),
        default=".",
        metavar="DIR",
        help="Whose accounts of runs. Default: the current folder.",
    )
    @config_option
    @json_option
    @wraps(command)
    def run(owner: str, workspace: Path, config_file: Path | None, **options: Any) -> None:
        config = load(config_file)
        command(Memories(open_journal(config), config, owner, workspace), **options)

    return run


@click.group(cls=ListsByDefault)
def memory() -> None:
    """List, search, add and forget memories. Alone, it lists."""


@memory.command("list")
@click.option("--kind", type=click.Choice(["fact", "account"]), help="Only this kind.")
@click.option("--forgotten", is_flag=True, help="List what was forgotten and can be restored.")
@_limit_option
@_with_memories
def list_(memories: Memories, kind: str | None, forgotten: bool, limit: int, as_json: bool) -> None:
    """List facts, and this workspace's accounts of runs, newest first."""
    shelves = [s for s in (memories.facts, memories.accounts) if kind in (None, s.kind)]
    entries = memories.store.entries(shelves, limit + 1, forgotten)
    empty = "Nothing is forgotten." if forgotten else 'Nothing yet. Try: hermes memory add "FACT"'
    _show(entries[:limit], as_json, empty)
    if entries[limit:]:
        say("There are more: use --limit, or `hermes memory search`.", err=True)


@memory.command()
@click.argument("words", nargs=-1, required=True)
@_limit_option
@_with_memories
def search(memories: Memories, words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search facts, accounts and the knowledge folders."""
    entries, problems = memories.find(" ".join(words), limit, memories.accounts)
    _show(entries, as_json, "Nothing matches.")
    for problem in problems:
        say(problem, err=True)


@memory.command()
@click.argument("fact", nargs=-1, required=True)
@_with_memories
def add(memories: Memories, fact: tuple[str, ...], as_json: bool) -> None:
    """Remember a fact."""
    try:
        entry = memories.add(" ".join(fact), "the user")
    except ToolError as error:
        raise ConfigError(str(error)) from None
    _report("Remembered", [entry], as_json)


@memory.command()
@_ids_argument
@click.option("--erase", is_flag=True, help="Delete for good.")
@_with_memories
def forget(memories: Memories, ids: tuple[str, ...], erase: bool, as_json: bool) -> None:
    """Forget entries. `hermes memory restore` brings them back."""
    for entry in (entries := _named(memories, ids)):
        if erase:
            memories.store.erase(entry)
        else:
            memories.store.set_forgotten(entry, True)
    _report("Erased" if erase else "Forgot", entries, as_json)


@memory.command()
@_ids_argument
@_with_memories
def restore(memories: Memories, ids: tuple[str, ...], as_json: bool) -> None:
    """Bring back entries that were forgotten."""
    for entry in (entries := _named(memories, ids)):
        memories.store.set_forgotten(entry, False)
    _report("Restored", entries, as_json)


def _named(memories: Memories, ids: tuple[str, ...]) -> list[Entry]:
    entries = []
    for name in ids:
        if not (entry := memories.store.own(memories.facts.owner, name.removeprefix("#"))):
            raise ConfigError(f"No fact or account has the id {name}. `hermes memory` lists them.")
        entries.append(entry)
    return entries


def _report(verb: str, entries: list[Entry], as_json: bool) -> None:
    if as_json:
        say_json(entries)
    else:
        say("\n".join(f"{verb} {entry.id}: {entry.text.splitlines()[0]}" for entry in entries))


def _show(entries: list[Entry], as_json: bool, if_empty: str) -> None:
    if as_json:
        say_json(entries)
    elif not entries:
        say(if_empty, err=True)
    else:
        for entry in entries:
            own = f"{entry.id}  {entry.kind}, {entry.day}, from {entry.source}"
            title = entry.source if entry.kind == "knowledge" else own
            say("\n    ".join([title, *filter(None, entry.text.splitlines())]))
