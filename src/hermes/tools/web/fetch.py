"""One HTTP exchange under the network rules, redirects included."""

import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from hermes.errors import ToolError
from hermes.loop.text import to_json
from hermes.loop.values import Need
from hermes.net import proxy_for, session_for
from hermes.tools.context import Context, Unmet
from hermes.tools.web.rules import SAFE_METHODS, Rules, is_among, parse, place

MOST_BYTES = 32 * 2**20  # after decompression
MOST_REDIRECTS = 10
_METHODS = (*SAFE_METHODS, "POST", "PUT", "PATCH", "DELETE")
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Hermes)"}
_KINDS = {401: "permission_denied", 403: "permission_denied", 404: "not_found", 408: "timeout",
          410: "not_found", 429: "rate_limited"}  # fmt: skip


@dataclass(frozen=True)
class Request:
    url: URL
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: str = ""

    @classmethod
    def written(cls, url: str, method: str, headers: dict[str, str], body: object) -> "Request":
        """From a model's arguments."""
        headers = {name.title(): value for name, value in headers.items()}
        if method.upper() not in _METHODS:
            raise ToolError(f"method must be one of {', '.join(_METHODS)}.", "invalid_arguments")
        if own := headers.keys() & {"Host", "Content-Length", "Transfer-Encoding"}:
            raise ToolError(
                f"Leave out the {min(own)} header: it is set for you.", "invalid_arguments"
            )
        text = body if isinstance(body, str) else to_json(body)
        if text:
            kind = "application/json" if text.lstrip()[:1] in ("{", "[") else "text/plain"
            headers.setdefault("Content-Type", f"{kind}; charset=utf-8")
        return cls(parse(url), method.upper(), headers, text)

    @property
    def changes(self) -> bool:
        # Many servers take the method from a header such as X-HTTP-Method-Override.
        return self.method not in SAFE_METHODS or any("method" in h.lower() for h in self.headers)

    def __str__(self) -> str:
        parts = (self.method, str(self.url), self.headers and to_json(self.headers), self.body)
        return " ".join(str(part) for part in parts if part)

    def redirected(self, status: int, location: str) -> "Request":
        url = parse(str(self.url.join(URL(location))))
        # The caller's headers may hold a credential, which is for the first site alone.
        moved = replace(self, url=url, headers=self.headers if _same_site(self.url, url) else {})
        again = status in (307, 308) or self.method == "HEAD"
        return moved if again else replace(moved, method="GET", body="")


@dataclass(frozen=True)
class Response:
    url: URL
    status: int
    headers: Mapping[str, str]
    media_type: str
    charset: str | None
    body: bytes
    invented: str = ""  # the request, if the model made up any of it


async def fetch(request: Request, written: str, context: Context) -> Response:
    """Send it, and follow redirects. `written` is the address as the model gave it."""
    rules, jar = Rules(context), aiohttp.CookieJar(unsafe=True)
    # An open redirect would pass on what the model wrote, so this holds for every hop.
    invented = bool(request.headers or request.body) or not is_among(written, context.addresses)
    first, changed = str(request), False
    for _ in range(MOST_REDIRECTS + 1):
        change = Need(str(request), f"send:{place(request.url)}") if request.changes else None
        try:
            own_text = str(request) if invented else ""
            ips = await rules.admit(request.url, invented=own_text, change=change)
            with explained(request.url, repeatable=not (changed or request.changes)):
                response = await _send(request, ips, jar, context)
            location = response.headers.get("Location")
            if response.status not in (301, 302, 303, 307, 308) or not location:
                return replace(response, invented=first if invented else "")
            if request.changes:  # the host was approved for this call, and so is its redirect
                rules.context = replace(context, granted={*context.granted, _outlet(request)})
            changed |= request.changes
            with explained(request.url, repeatable=False):
                request = request.redirected(response.status, location)
        except (Unmet, ToolError) as error:
            if not changed:
                raise
            # Asking or retrying would send the change twice.
            why = f"{request.url} needs approval" if isinstance(error, Unmet) else error
            message = f"The request was sent: do not repeat it. Its redirect failed: {why}"
            raise ToolError(message, "redirect_stopped") from None
    message = f"Gave up after {MOST_REDIRECTS} redirects, at {request.url}. Use another source."
    raise ToolError(message, "redirect_stopped")


def _outlet(request: Request) -> str:
    return f"host:{place(request.url)}"


def _same_site(before: URL, after: URL) -> bool:
    """The same origin, or the same host moving up to HTTPS."""
    return before.raw_host == after.raw_host and (
        (after.scheme, after.port) == (before.scheme, before.port)
        or (before.port, after.scheme, after.port) == (80, "https", 443)
    )


async def _send(
    request: Request, ips: list[str], jar: aiohttp.CookieJar, context: Context
) -> Response:
    async def through(session: aiohttp.ClientSession) -> Response:
        async with session.request(
            request.method,
            request.url,
            headers=_HEADERS | dict(request.headers),
            data=request.body.encode() or None,
            cookies=jar.filter_cookies(request.url),
            allow_redirects=False,
        ) as answer:
            jar.update_cookies(answer.cookies, request.url)
            return await read(answer)

    if proxy_for(str(request.url)):
        return await through(await session_for(str(request.url), context.shared))
    connector = aiohttp.TCPConnector(resolver=_Judged(ips))
    async with aiohttp.ClientSession(connector=connector) as session:
        return await through(session)


class _Judged(AbstractResolver):
    """Answers with the addresses that were judged, so that DNS cannot change its mind."""

    def __init__(self, ips: list[str]) -> None:
        self._ips = ips

    async def resolve(self, host: str, port: int = 0, family: int = 0) -> list[ResolveResult]:
        families = {ip: socket.AF_INET6 if ":" in ip else socket.AF_INET for ip in self._ips}
        return [
            ResolveResult(hostname=host, host=ip, port=port, family=kind, proto=0, flags=0)
            for ip, kind in families.items()
        ]

    async def close(self) -> None:
        pass


async def read(answer: aiohttp.ClientResponse) -> Response:
    too_large = ToolError(
        f"{answer.url} is over the limit of {MOST_BYTES >> 20} MiB. Download it with run_shell.",
        "too_large",
    )
    if answer.method != "HEAD" and (answer.content_length or 0) > MOST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in answer.content.iter_chunked(2**16):
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    kind, charset = answer.content_type, answer.charset
    return Response(answer.url, answer.status, answer.headers, kind, charset, bytes(body))


def failure(status: int, message: str, *, repeatable: bool = True) -> ToolError:
    kind = _KINDS.get(status, "server_error" if status >= 500 else "http_error")
    return ToolError(message, kind, repeatable=repeatable)


@contextmanager
def explained(url: URL, *, repeatable: bool = True) -> Iterator[None]:
    """Turn the client's errors into ones that a model can act on."""
    try:
        yield
    except aiohttp.ClientSSLError as error:
        message = f"No secure connection to {place(url)}: {error}. Use another source."
        raise ToolError(message, "tls_error") from None
    except ValueError as error:
        raise ToolError(
            f"Bad request or redirect for {place(url)}: {error}", "http_error"
        ) from None
    except (aiohttp.ClientError, OSError) as error:
        unsent = isinstance(error, aiohttp.ClientConnectorError)
        doubt = "" if repeatable or unsent else " It may have taken effect: check before repeating."
        kind = "timeout" if isinstance(error, TimeoutError) else "connection"
        message = f"The request to {place(url)} failed: {str(error) or kind}.{doubt}"
        raise ToolError(message, kind, repeatable=repeatable or unsent) from None
