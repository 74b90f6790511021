"""A configured server, and what it was last seen to offer."""

import os
import re
import shutil
from pathlib import Path

from msgspec import Struct

from hermes.config import Config
from hermes.config.extensions import McpServer, server_files, server_folder
from hermes.errors import ToolError
from hermes.loop.values import Json
from hermes.system.processes import base_environment
from hermes.tools.cache import Cache, stamp


class Offer(Struct, frozen=True):
    name: str  # as models and approvals know it
    original: str
    description: str
    parameters: Json
    read_only: bool
    asks: bool  # it needs approval


class Listing(Struct, frozen=True):
    name: str
    tools: tuple[Offer, ...] = ()
    protocol: str = ""
    error: str = ""
    retry_at: float = 0.0  # until then, runs do not wait for it again


class Server:
    def __init__(self, config: Config, name: str, settings: McpServer) -> None:
        self.config, self.name, self.settings = config, name, settings
        self.folder = server_folder(config, name, settings)
        files = server_files(settings, self.folder)
        self.key = ("mcp", name, repr(settings), self.folder, stamp(*files))
        self.cache = Cache(config, Listing, self.key)

    @property
    def arguments(self) -> list[str]:
        return [_text(argument) for argument in self.settings.args]

    @property
    def environment(self) -> dict[str, str]:
        return base_environment() | {k: _text(v) for k, v in self.settings.env.items()}

    def program(self) -> str:
        command = self.settings.command
        if re.search(r"[/\\]", command):
            command = str(self.folder / Path(command).expanduser())
        if found := shutil.which(command, path=self.environment.get("PATH", os.defpath)):
            return found
        advice = "Put its arguments in args" if " " in command else "Install it, or give its path"
        raise self.failure(f"there is no program {command}. {advice}.")

    def failure(self, why: str) -> ToolError:
        return ToolError(f"The MCP server {self.name} did not start: {why}", "unavailable")


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
