"""Where every request of the browser waits until the network rules have passed it.

A request that needs approval is held, not dropped. The call that caused it asks; after a yes the
same call comes again and only lets it go, so no click is made twice.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from yarl import URL

from hermes.errors import HermesError, ToolError
from hermes.loop.text import one_line
from hermes.loop.values import Json, Need
from hermes.net import proxy_for
from hermes.tools.context import Context, Unmet
from hermes.tools.web.rules import SAFE_METHODS, Rules, parse, place

T = TypeVar("T")


class Checkpoint:
    def __init__(self, context: Context) -> None:
        self.rules = Rules(context)
        self.site: Callable[[], str | None] = lambda: None  # the host of the page in view
        self.invented = False  # the model made up the address that is being opened
        self.notes: dict[str, str] = {}  # for the next result, one for each subject
        self._passed: dict[tuple[str | None, int | None], list[str]] = {}
        self._needs: asyncio.Queue[Need] = asyncio.Queue()
        self._asked = self._denied = ""  # the keys of needs
        self._next_call = asyncio.Event()
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._next_call.set()

    def begin(self, context: Context) -> bool:
        """Judge what is held again, for a new call. True if it is the call that asked."""
        again = bool(self._asked) and context.ref == self.rules.context.ref
        self._asked, self._denied = "", "" if again else self._asked
        self.rules, self._needs = replace(self.rules, context=context), asyncio.Queue()
        self._next_call.set()
        self._next_call = asyncio.Event()
        return again

    async def unless_held(self, work: Awaitable[T]) -> T:
        """The work's result; or `Unmet` once a request is held. Only a task then runs on."""
        task, held = asyncio.ensure_future(work), asyncio.create_task(self._needs.get())
        task.add_done_callback(lambda done: done.cancelled() or done.exception())  # may be left
        try:
            await asyncio.wait([task, held], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            task.cancel()
            raise
        finally:
            held.cancel()
        if held.done():
            if task is not work:
                task.cancel()
            self._asked = held.result().key
            raise Unmet(held.result())
        return task.result()

    async def passes(self, paused: Json) -> bool:
        """For the DevTools event `Fetch.requestPaused`, which comes for each redirect too."""
        request, kind = paused["request"], paused["resourceType"]
        try:
            url = parse(request["url"])
        except ToolError:
            self.notes["scheme"] = f"Blocked {one_line(request['url'])}: not a web address."
            return False
        shown = f"{request['method']} {url} {request.get('postData', '')}".rstrip()
        led_on = self.invented and kind == "Document" and "redirectedRequestId" in paused
        ips = await self._admit(url, kind, shown, request["method"] not in SAFE_METHODS, led_on)
        if ips is not None:
            self._passed[url.raw_host, url.port] = ips
        return ips is not None

    async def passed(self, host: str, port: int) -> list[str] | None:
        """A connection is only for a request that passed: never for Chromium's own errands."""
        return self._passed.get((host.rstrip("."), port))

    async def socket(self, host: str, port: int) -> list[str] | None:
        """A WebSocket can send anything, so it counts as a change."""
        url = URL.build(scheme="http" if port == 80 else "https", host=host, port=port)
        return await self._admit(url, "WebSocket", f"a WebSocket to {place(url)}", True, False)

    async def _admit(
        self, url: URL, kind: str, shown: str, changes: bool, invented: bool
    ) -> list[str] | None:
        text = f"Let the browser send changes to {place(url)} during this run. First: {shown}"
        change = Need(text, f"browser:{place(url)}", lasting=True) if changes else None
        # Nobody wants to be asked about a beacon, or another site's advertisement.
        matters = kind == "Document" or (
            kind != "Ping" and _domain(url.raw_host) == _domain(self.site())
        )
        waited = False
        while not self._closed:
            next_call = self._next_call
            try:
                proxy_for(str(url))  # an unusable proxy is best reported here
                return await self.rules.admit(url, invented=shown * invented, change=change)
            except (ToolError, HermesError) as error:
                self.notes[place(url)] = str(error)
                return None
            except Unmet as unmet:
                if not matters or (waited and unmet.need.key == self._denied):
                    self.notes[place(url)] = (
                        f"Blocked, as neither approved nor in network.allow: {one_line(shown)}"
                    )
                    return None
                self._needs.put_nowait(unmet.need)
            await next_call.wait()
            waited = True
        return None


def _domain(host: str | None) -> list[str]:
    return (host or "").split(".")[-2:]
