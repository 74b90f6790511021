"""One run's Chromium: starting it behind the checkpoint, acting in it, and describing its page."""

import asyncio
import os
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import islice
from urllib.parse import urljoin

from yarl import URL

from hermes.errors import ToolError, needs_extra
from hermes.loop.text import one_line
from hermes.loop.values import Image, Json, Outcome
from hermes.resources import in_thread
from hermes.system.browsers import can_sandbox, find_browser
from hermes.tools.context import Context
from hermes.tools.web.checkpoint import Checkpoint
from hermes.tools.web.passages import select
from hermes.tools.web.rules import is_among, parse
from hermes.tools.web.tunnel import open_tunnel

with needs_extra("browser"):
    from playwright import async_api as pw

MOST_TABS = 10
QUIET_SECONDS, SETTLE_SECONDS = 0.25, 5
_NO_WAY_ROUND = (
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
Action = Callable[["Browser"], Awaitable[object]]


async def perform(context: Context, action: Action, *, focus: str = "") -> Outcome:
    """Do one thing in this run's browser, and describe the page that results."""
    browser = await context.resources.get(("browser", context.run_id), lambda: _open(context))
    try:
        return await browser.perform(context, action, focus)
    except pw.Error as error:
        said = [
            one_line(error.message.partition("\n")[0], 300).rstrip(".") + ".",
            *browser.take_notes(),
        ]
        advice = "Look with browser_snapshot, or try another way."
        raise ToolError(" ".join([*said, advice]), "browser_error") from None


class Browser:
    def __init__(self, session: pw.BrowserContext, checkpoint: Checkpoint) -> None:
        self._session, self._checkpoint = session, checkpoint
        self._doing: asyncio.Future[object] | None = None
        self._loading: set[pw.Request] = set()
        self._stirred = 0.0
        self.confirms = False  # the answer to a confirmation dialog
        checkpoint.site = lambda: URL(self.page.url).raw_host if session.pages else None
        session.on("page", self._on_page)
        session.on("dialog", self._on_dialog)
        session.on("request", lambda request: self._on_traffic(request, True))
        session.on("requestfinished", lambda request: self._on_traffic(request, False))
        session.on("requestfailed", lambda request: self._on_traffic(request, False))

    async def perform(self, context: Context, action: Action, focus: str) -> Outcome:
        checkpoint = self._checkpoint
        if not (checkpoint.begin(context) and self._doing):
            self._loading.clear()
            self.confirms = checkpoint.invented = False
            self._doing = asyncio.ensure_future(action(self))
        result = await checkpoint.unless_held(self._doing)
        if isinstance(result, Image):
            return Outcome(f"A screenshot of {self.page.url}", images=(result,))
        await checkpoint.unless_held(self._settle())
        return await checkpoint.unless_held(self._describe(focus))

    @property
    def page(self) -> pw.Page:
        """The newest tab."""
        if not self._session.pages:
            message = "No page is open: the browser closes whenever the run stops or waits."
            raise ToolError(f"{message} Start from browser_open.", "not_found")
        return self._session.pages[-1]

    async def open(self, address: str) -> None:
        url, checkpoint = parse(address), self._checkpoint
        checkpoint.invented = not is_among(address, checkpoint.rules.context.addresses)
        await checkpoint.rules.admit(url, invented=f"open {url}" * checkpoint.invented)
        page = self.page if self._session.pages else await self._session.new_page()
        response = await page.goto(str(url), wait_until="commit", timeout=0)
        if response and not response.ok:
            checkpoint.notes["status"] = f"The server answered {response.status}."

    async def back(self) -> None:
        page = self.page
        if await page.evaluate("history.length") == 1 and len(self._session.pages) > 1:
            await page.close()
        else:
            await page.go_back(wait_until="commit", timeout=0)

    async def element(self, ref: str) -> pw.Locator:
        found = re.fullmatch(r"\[?(?:ref=)?((?:f\d+)?e\d+)\]?", ref.strip())
        page = self.page
        with suppress(pw.Error):
            if found and await (element := page.locator(f"aria-ref={found[1]}")).count():
                return element
        message = f"The page has no element {ref[:40]!r}. Give a ref from the latest snapshot"
        raise ToolError(f"{message}, such as e12; browser_snapshot takes a new one.", "not_found")

    async def require_typing(self, element: pw.Locator, text: str) -> None:
        """A page can send on whatever is typed into it, so that counts as sending it."""
        frame = await (await element.element_handle()).owner_frame()
        address = frame.url if frame and frame.url.startswith("http") else self.page.url
        url = parse(address.removeprefix("blob:"))
        self._checkpoint.rules.require_outlet(url, f"type {text!r} into {url}")

    def take_notes(self) -> list[str]:
        notes, self._checkpoint.notes = self._checkpoint.notes, {}
        return list(islice(reversed(notes.values()), 5))

    async def _settle(self) -> None:
        self._stirred = began = time.monotonic()
        with suppress(pw.TimeoutError):
            while (now := time.monotonic()) < began + SETTLE_SECONDS:
                if not self._loading and now > self._stirred + QUIET_SECONDS:
                    return await self.page.wait_for_load_state("domcontentloaded")
                await asyncio.sleep(0.05)
        self._checkpoint.notes["loading"] = "Still loading: browser_snapshot can wait for more."

    async def _describe(self, focus: str) -> Outcome:
        page = self.page
        tree = (await page.aria_snapshot(mode="ai")).replace(" [cursor=pointer]", "")
        tree = re.sub(r"(?m)^(  )+", lambda found: " " * (len(found[0]) // 2), tree)
        if focus:
            tree = (
                await in_thread(select, tree, focus, 8000)
                or "Nothing on the page matches the focus."
            )
        # Only links: the rest of the page may show what the model itself typed.
        links = [page.url]
        for link in re.findall(r'(?m)^ *- /url: "?(\S+?)"?$', tree):
            with suppress(ValueError):
                links.append(urljoin(page.url, link))
        head = [one_line(await page.title(), 200), page.url, *(f"[{n}]" for n in self.take_notes())]
        text = "\n".join(filter(None, [*head, tree or "The page is empty."]))
        return Outcome(text, addresses=tuple({u: 0 for u in links if u.startswith("http")}))

    def _on_traffic(self, request: pw.Request, loading: bool) -> None:
        self._stirred = time.monotonic()
        (self._loading.add if loading else self._loading.discard)(request)

    async def _on_page(self, page: pw.Page) -> None:
        def refused(download: pw.Download) -> None:
            self._checkpoint.notes["download"] = f"Not downloaded; try web_read: {download.url}"

        page.on("download", refused)
        if len(self._session.pages) > MOST_TABS:
            await self._session.pages[0].close()

    async def _on_dialog(self, dialog: pw.Dialog) -> None:
        accept = self.confirms or dialog.type in ("alert", "beforeunload")
        how = "accepted" if accept else "dismissed; click with confirm=true to accept it"
        self._checkpoint.notes["dialog"] = f"Dialog {one_line(dialog.message, 200)!r}: {how}."
        with suppress(pw.Error):
            await (dialog.accept() if accept else dialog.dismiss())


@asynccontextmanager
async def _open(context: Context) -> AsyncIterator[Browser]:
    checkpoint = Checkpoint(context)
    async with AsyncExitStack() as stack:
        pages = await stack.enter_async_context(open_tunnel(checkpoint.passed))
        sockets = await stack.enter_async_context(open_tunnel(checkpoint.socket))
        playwright = await stack.enter_async_context(pw.async_playwright())
        # Chromium gives the `socks` entry to WebSockets, which DevTools does not pause.
        chromium = await _launch(playwright, f"http={pages};https={pages};socks={sockets}", context)
        stack.push_async_callback(chromium.close)
        # At the browser's level this sees every tab, frame and worker; a page's routes do not.
        devtools = await chromium.new_browser_cdp_session()

        async def judge(paused: Json) -> None:
            which = {"requestId": paused["requestId"]}
            with suppress(pw.Error):  # the page may have gone meanwhile
                if await checkpoint.passes(paused):
                    await devtools.send("Fetch.continueRequest", which)
                else:
                    await devtools.send("Fetch.failRequest", which | {"errorReason": "Aborted"})

        devtools.on("Fetch.requestPaused", judge)
        stack.callback(checkpoint.close)
        await devtools.send("Fetch.enable")
        session = await chromium.new_context(accept_downloads=False, service_workers="block")
        session.set_default_timeout(10_000)
        yield Browser(session, checkpoint)


async def _launch(playwright: pw.Playwright, proxies: str, context: Context) -> pw.Browser:
    settings = context.config.settings.tools.browser
    try:
        return await playwright.chromium.launch(
            executable_path=find_browser(settings.executable),
            headless=settings.headless,
            chromium_sandbox=settings.sandbox and can_sandbox(),
            args=[f"--proxy-server={proxies}", *_NO_WAY_ROUND],
            env={k: v for k, v in os.environ.items() if context.secrets.mask(v) == v},
            handle_sigint=False,
        )
    except pw.Error as error:
        raise ToolError(
            f"The browser did not start: {one_line(error.message, 300)} The user must install "
            "Chrome or Chromium, or set tools.browser.executable (or tools.browser.sandbox).",
            "not_configured",
        ) from None
