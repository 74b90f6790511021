"""MCP servers' tools. Their lists are cached, so a server starts only when one is called."""

import asyncio
import math
import time
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING

from hermes.config import Config
from hermes.config.extensions import mcp_servers
from hermes.errors import MissingExtra, ToolError, needs_extra
from hermes.loop.text import head, to_json
from hermes.loop.values import Json, Need, Outcome, ToolSpec
from hermes.resources import Resources, in_thread
from hermes.tools.context import Context
from hermes.tools.entry import DEFAULT, Entry, relay
from hermes.tools.mcp.server import Listing, Offer, Server
from hermes.tools.tool import Tool

if TYPE_CHECKING:
    from hermes.tools.mcp.connection import Connection

__all__ = ["Listing", "Offer", "Server", "list_servers", "survey"]
DESCRIPTION_TOKENS = 500


async def list_servers(config: Config, shared: Resources) -> list[Listing]:
    """Really start each server, and give its tools or its error."""
    listings, _ = await survey(config, shared, fresh=True)
    return listings


async def survey(
    config: Config, shared: Resources, *, fresh: bool = False
) -> tuple[list[Listing], list[Entry]]:
    """What the servers offer. Those that must be asked start side by side."""
    settings, problems = await in_thread(mcp_servers, config)
    off = config.settings.tools.disabled
    servers = [Server(config, n, s) for n, s in settings.items() if not (s.disabled or n in off)]
    listings = await asyncio.gather(*(_listing(server, shared, fresh) for server in servers))
    entries = [
        Entry(
            offer.name,
            "mcp",
            partial(_tool, server, offer),
            (server.name, "mcp", DEFAULT),
            offer.original,
            f"mcpServers.{server.name}",
        )
        for server, listing in zip(servers, listings, strict=True)
        for offer in listing.tools
    ]
    return [*listings, *(Listing(name, error=why) for name, why in problems.items())], entries


async def _listing(server: Server, shared: Resources, fresh: bool) -> Listing:
    known = None if fresh else await in_thread(server.cache.read)
    if known and (not known.error or time.time() < known.retry_at):
        return known
    try:
        return await (await _connection(server, shared)).listing()
    except (ToolError, MissingExtra) as error:
        return Listing(server.name, error=str(error))


async def _connection(server: Server, shared: Resources) -> "Connection":
    def load() -> AbstractAsyncContextManager["Connection"]:
        with needs_extra("mcp"):
            from hermes.tools.mcp.connection import Connection

        return Connection(server)

    if server.settings.command:
        server.program()  # a missing one is told before the slow import
    connection = await in_thread(load)
    return await shared.get(server.key, lambda: connection)


def _tool(server: Server, offer: Offer) -> Tool:
    async def call(arguments: Json, context: Context) -> Outcome:
        connection = await _connection(server, context.shared)
        offers = (await connection.listing()).tools
        if not (now := next((o for o in offers if o.original == offer.original), None)):
            message = f"The server {server.name} no longer has this tool. Do without it."
            raise ToolError(message, "not_found")
        if now.asks and not offer.asks:  # the cached list was out of date
            context.require(Need(f"{offer.name} {to_json(arguments)}", offer.name))
        seconds = server.settings.timeout_seconds or context.config.settings.tools.timeout_seconds
        return await connection.call(offer.original, arguments, seconds)

    description = head(offer.description, DESCRIPTION_TOKENS) or offer.original
    spec = ToolSpec(offer.name, description, offer.parameters)
    options = {"read_only": offer.read_only, "dangerous": offer.asks, "group": server.name}
    return relay(spec, call, timeout=math.inf, local=True, **options)
