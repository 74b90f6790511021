"""Searching and reading the web, and calling HTTP APIs."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from hermes.config.web import MOST_RESULTS
from hermes.errors import ToolError
from hermes.loop.state import find_addresses
from hermes.loop.text import clip
from hermes.loop.values import Outcome
from hermes.resources import in_thread
from hermes.tools.context import Context
from hermes.tools.tool import tool

_Positive = Annotated[int, Meta(ge=1)]
_SHOWN_HEADERS = ("Content-Type", "Location", "Link", "Retry-After", "Allow", "ETag")


@tool(read_only=True, group="web")
async def web_search(
    context: Context,
    query: str,
    num_results: _Positive | None = None,
    recency: Literal["day", "week", "month", "year"] | None = None,
) -> Outcome:
    """Search the web. Returns titles, addresses and snippets; web_read gives a result's text.
    Not for local files."""
    from hermes.tools.web.search import SERVICES, backend_of, search

    if not 0 < len(query.strip()) <= 400:
        raise ToolError("query must be a few words, of 1 to 400 characters.", "invalid_arguments")
    settings = context.config.settings.tools.web_search
    count = min(num_results or settings.max_results, MOST_RESULTS)
    hits = await search(query.strip(), count, recency, context)
    if not hits:
        return Outcome("The search found nothing. Try fewer or other words, or no recency.")
    lines = [
        f"{number}. {hit.title}{hit.date and f' ({hit.date[:10]})'}\n{hit.url}\n{hit.snippet}"
        for number, hit in enumerate(hits, 1)
    ]
    if recency and (service := SERVICES.get(backend_of(settings))) and not service.recency:
        lines.append("[This search service ignores recency: check the dates.]")
    return Outcome("\n".join(lines), addresses=tuple(hit.url for hit in hits))


@tool(read_only=True, group="web")
async def web_read(
    context: Context, url: str, max_chars: _Positive = 12_000, focus: str = ""
) -> Outcome:
    """Read a web page or PDF at an http(s) address. Returns its main text as Markdown. focus is
    keywords in the page's language: only passages on them are kept. It runs no JavaScript."""
    from hermes.tools.web.fetch import Request, failure, fetch
    from hermes.tools.web.pages import read_page
    from hermes.tools.web.rules import parse

    response = await fetch(Request(parse(url)), url.partition("#")[0], context)
    if response.status >= 300:
        advice = "Check the address, or search for another source."
        raise failure(response.status, f"{response.url} answered {response.status}. {advice}")
    return await read_page(response, max_chars, focus)


@tool(group="web")
async def http_request(
    context: Context,
    url: str,
    method: str = "GET",
    headers: dict[str, str] | None = None,
    body: str | dict[str, Any] | list[Any] = "",
) -> Outcome:
    """Call an HTTP API. A body that is an object or a list is sent as JSON. Returns the status,
    main headers and raw body. To read a page, use web_read."""
    from hermes.tools.web.fetch import Request, failure, fetch
    from hermes.tools.web.pages import text_of, unechoed

    request = Request.written(url, method, headers or {}, body)
    response = await fetch(request, url.partition("#")[0], context)
    text = await in_thread(text_of, response)
    moved = "" if response.url == request.url else f" from {response.url}"
    lines = [f"HTTP {response.status}{moved}"]
    lines += [f"{h}: {response.headers[h]}" for h in _SHOWN_HEADERS if h in response.headers]
    described = f"[{len(response.body)} bytes that are not text]" if text is None else "[No body]"
    shown = "\n".join([*lines, "", text or described])
    if response.status >= 400:
        raise failure(response.status, clip(shown, 500), repeatable=not request.changes)
    found = find_addresses(shown[:200_000])
    return Outcome(shown, addresses=unechoed(found, response))
