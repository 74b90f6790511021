"""Talking to one server: starting it, calling it, and starting it again after it has failed."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Self

from mcp import Client, MCPError
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError, SessionNotFoundError
from mcp.types import INTERNAL_ERROR, Implementation
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from hermes import __version__
from hermes.config.secrets import Secrets
from hermes.errors import ToolError
from hermes.loop.values import Json, Outcome
from hermes.names import portable_name
from hermes.resources import Resources, in_thread
from hermes.tools.mcp.results import mend, outcome_of
from hermes.tools.mcp.server import Listing, Offer, Server
from hermes.tools.mcp.transports import Line, over_http, over_pipes

MOST_TOOLS = 5000
BACKOFF_SECONDS, MOST_BACKOFF_SECONDS = 0.25, 4
SLOW_SECONDS, REST_SECONDS = 10, 300  # a start that fails so slowly is not tried again for so long
_UNKNOWN = "The outcome is unknown: it may have run. Check before you repeat it."

for _name in ("mcp", "client"):  # or the library prints tracebacks over the user's terminal
    logging.getLogger(_name).addHandler(logging.NullHandler())


@dataclass
class _Session:
    client: Client
    line: Line
    listing: Listing
    held: Resources
    silences: int = 0  # calls in a row that timed out


class Connection:
    """Shared by every run of the process. No call is ever sent twice."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._held = Resources()  # of the present session, whose own task opens and closes it
        self._retiring: set[asyncio.Task[None]] = set()
        self._failures, self._not_before = 0, 0.0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(self._held.close(), *self._retiring)

    async def listing(self) -> Listing:
        return (await self._session()).listing

    async def call(self, name: str, arguments: Json, seconds: float) -> Outcome:
        session = await self._session()
        refusals = session.line.refusals
        session.held.users += 1
        try:
            async with asyncio.timeout(seconds):
                result = await session.client.call_tool(name, arguments)
        except (TimeoutError, RequestTimeoutError):
            session.silences += 1
            session.line.broken |= session.silences > 1  # one slow call must not cost it its state
            raise self._lost(session, f"gave no answer in {seconds:g} s. {_UNKNOWN}") from None
        except SessionNotFoundError:
            session.line.broken = True
            raise self._lost(session, "had restarted, so this did not run. Call again.") from None
        except MCPError as error:
            closed = isinstance(error, ConnectionClosedError)
            refused = session.line.refusals > refusals
            session.line.broken |= closed or refused  # some say 400 for a session that they lost
            if closed or (refused and error.code == INTERNAL_ERROR):
                raise self._lost(session, f"failed during the call. {_UNKNOWN}") from None
            raise ToolError(f"The server {self._server.name} refused: {error}") from None
        finally:
            session.held.users -= 1
            self._retire_if_broken(session)
        self._failures = session.silences = 0
        return outcome_of(result)

    async def _session(self) -> _Session:
        session = await self._held.get("session", self._open)
        if self._retire_if_broken(session):  # it died while idle
            session = await self._held.get("session", self._open)
        return session

    def _retire_if_broken(self, session: _Session) -> bool:
        """New calls go to a new session at once; those under way may finish in the old one."""
        if session.line.broken and session.held is self._held:
            self._held = Resources()
            self._back_off()
        if session.line.broken and not session.held.users:
            self._retiring.add(task := asyncio.create_task(session.held.close()))
            task.add_done_callback(self._retiring.discard)
        return session.line.broken

    def _back_off(self) -> None:
        pause = min(BACKOFF_SECONDS * 2 ** min(self._failures, 9), MOST_BACKOFF_SECONDS)
        self._failures, self._not_before = self._failures + 1, time.monotonic() + pause

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[_Session]:
        await asyncio.gather(*map(asyncio.shield, self._retiring))  # it may hold a lock or a port
        await asyncio.sleep(self._not_before - time.monotonic())
        server, clock = self._server, asyncio.get_running_loop().time
        known = await in_thread(server.cache.read) or Listing(server.name)
        began, seconds = clock(), server.settings.startup_timeout_seconds
        # An old server may ignore the newer greeting, which takes 10 s, or die of it.
        is_old = known.protocol in HANDSHAKE_PROTOCOL_VERSIONS
        for mode in ("legacy", "auto") if is_old else ("auto", "legacy"):
            line, limit = Line(), asyncio.timeout_at(began + seconds)
            async with AsyncExitStack() as stack:
                try:
                    async with limit:
                        client = await stack.enter_async_context(_client(server, line, mode))
                        offers = await _offers(server, client)
                except Exception as error:
                    why = _cause(error).rstrip(".")
                else:
                    listing = Listing(server.name, offers, client.protocol_version)
                    await in_thread(server.cache.write, listing)
                    yield _Session(client, line, listing, self._held)
                    return
            if limit.expired():
                why = f"no answer in {seconds:g} s (its startup_timeout_seconds)"
                break
        self._back_off()
        failure = server.failure(self._quoting(f"{why}.", line))
        if (limit.expired() or clock() - began > SLOW_SECONDS) and not known.tools:
            rest = Listing(server.name, error=str(failure), retry_at=time.time() + REST_SECONDS)
            await in_thread(server.cache.write, rest)
        raise failure

    def _lost(self, session: _Session, what: str) -> ToolError:
        message = self._quoting(f"The MCP server {self._server.name} {what}", session.line)
        return ToolError(message, "interrupted")

    def _quoting(self, text: str, line: Line) -> str:
        said = line.last_words()
        return Secrets(self._server.config).mask(f"{text} It last said: {said}" if said else text)


def _client(server: Server, line: Line, mode: str) -> Client:
    return Client(
        (over_pipes if server.settings.command else over_http)(server, line),
        mode=mode,
        client_info=Implementation(name="hermes", version=__version__),
        validate_tool_results=False,  # by then the call has run, so its result is worth having
        cache=None,
        middleware=[mend],
    )


async def _offers(server: Server, client: Client) -> tuple[Offer, ...]:
    offers, cursor = {}, None
    while client.server_capabilities.tools is not None:
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            name = portable_name(tool.name, server.name)
            read_only = bool(tool.annotations and tool.annotations.read_only_hint)
            asks = not (read_only or server.settings.trusted)
            description = tool.description or ""
            offers[name] = Offer(name, tool.name, description, tool.input_schema, read_only, asks)
        if len(offers) > MOST_TOOLS:
            raise ValueError(f"it offers more than the limit of {MOST_TOOLS} tools")
        if not page.next_cursor or page.next_cursor == cursor:
            break
        cursor = page.next_cursor
    return tuple(offers.values())


def _cause(error: BaseException) -> str:
    while inner := error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__:
        error = inner
    return str(error) or type(error).__name__
