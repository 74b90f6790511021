"""The search back ends. Each service with an API is a row in one table."""

import html
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
from yarl import URL

from hermes.config.web import WebSearchSettings
from hermes.errors import ToolError, needs_extra
from hermes.loop.text import one_line
from hermes.loop.values import Json
from hermes.net import proxy_for, session_for
from hermes.resources import in_thread
from hermes.tools.context import Context
from hermes.tools.web.fetch import explained, failure, read


class Hit(NamedTuple):
    title: str
    url: str
    snippet: str
    date: str = ""


class Service(NamedTuple):
    base_url: str
    path: str
    method: str
    ask: Callable[[str, int], Json]  # from the query and the count
    recency: tuple[str, ...]  # its parameter, then its words for a day, week, month and year
    results: str  # where they lie in the answer
    fields: tuple[str, ...]  # its names for those of a Hit
    variable: str = ""  # that holds its key
    key_header: tuple[str, str] = ("Authorization", "Bearer {}")
    keyless: Json | None = None  # the headers to send instead, if it works without a key


SPANS = ("day", "week", "month", "year")
SERVICES = {
    "searxng": Service(
        "", "/search", "GET", lambda query, _: {"q": query, "format": "json"},
        ("time_range", *SPANS), "results", ("title", "url", "content", "publishedDate"),
        keyless={},
    ),
    "tavily": Service(
        "https://api.tavily.com", "/search", "POST",
        lambda query, count: {"query": query, "max_results": count},
        ("time_range", *SPANS), "results", ("title", "url", "content", "published_date"),
        "TAVILY_API_KEY", keyless={"X-Tavily-Access-Mode": "keyless"},
    ),
    "brave": Service(
        "https://api.search.brave.com", "/res/v1/web/search", "GET",
        lambda query, count: {"q": query, "count": count},
        ("freshness", "pd", "pw", "pm", "py"), "web.results",
        ("title", "url", "description", "page_age"),
        "BRAVE_API_KEY", ("X-Subscription-Token", "{}"),
    ),
    "bocha": Service(
        "https://api.bocha.cn", "/v1/web-search", "POST",
        lambda query, count: {"query": query, "count": count},
        ("freshness", "oneDay", "oneWeek", "oneMonth", "oneYear"), "data.webPages.value",
        ("name", "url", "snippet", "datePublished"), "BOCHA_API_KEY",
    ),
    "deepseek": Service(
        "https://api.deepseek.com", "/v1/tools/search", "POST",
        lambda query, count: {"query": query[:128], "count": count},
        (), "results", ("title", "url", "snippet", "date"), "DEEPSEEK_API_KEY",
    ),
}  # fmt: skip


def backend_of(settings: WebSearchSettings) -> str:
    """DeepSeek's is never guessed: its key was set for the model, and each search costs money."""
    if settings.backend != "auto":
        return settings.backend
    if settings.base_url:
        return "searxng"
    keyed = (name for name in ("tavily", "brave", "bocha") if os.getenv(SERVICES[name].variable))
    return next(keyed, "ddgs")


async def search(query: str, count: int, recency: str | None, context: Context) -> list[Hit]:
    settings = context.config.settings.tools.web_search
    if (name := backend_of(settings)) == "ddgs":
        rows = await in_thread(_scrape, query, count, recency, settings.region)
        fields: tuple[str, ...] = ("title", "href", "body")
    else:
        rows, fields = await _ask(name, query, count, recency, context), SERVICES[name].fields
    found = (Hit(*(str(row.get(f) or "") for f in fields)) for row in rows if isinstance(row, dict))
    hits = {hit.url: hit for hit in found if re.fullmatch(r"https?://\S+", hit.url)}
    return [
        Hit(_plain(hit.title, 150), hit.url, _plain(hit.snippet, 400), hit.date)
        for hit in list(hits.values())[:count]
    ]


def _plain(text: str, width: int) -> str:
    return one_line(html.unescape(re.sub(r"</?(strong|b|em)>", "", text)), width)


async def _ask(name: str, query: str, count: int, recency: str | None, context: Context) -> Any:
    settings, service = context.config.settings.tools.web_search, SERVICES[name]
    base = (settings.base_url or service.base_url).rstrip("/").removesuffix(service.path)
    url, asked = URL(base + service.path), service.ask(query, count)
    if recency and service.recency:
        asked[service.recency[0]] = service.recency[1 + SPANS.index(recency)]
    headers = {"Accept": "application/json"} | _credentials(name, settings)
    params, json = (asked, None) if service.method == "GET" else (None, asked)
    session = await session_for(str(url), context.shared)
    with explained(url):
        async with session.request(
            service.method, url, params=params, json=json, headers=headers, allow_redirects=False
        ) as answer:
            response = await read(answer)
    try:
        data = msgspec.json.decode(response.body, type=Json)
    except (msgspec.DecodeError, RecursionError):
        data = None
    code = str((data or {}).get("code"))  # Bocha can fail under HTTP 200
    status = int(code) if response.status == 200 and code.isdecimal() else response.status
    if status != 200 or data is None:
        said = one_line(response.body.decode(errors="replace"), 200)
        raise failure(status, f"{name} answered {status}: {said} {_advice(name, status)}")
    rows: Any = data
    for step in service.results.split("."):
        rows = rows.get(step) if isinstance(rows, dict) else None
    return rows if isinstance(rows, list) else []


def _credentials(name: str, settings: WebSearchSettings) -> Json:
    """A key from the environment goes only to the service that it is named for."""
    service = SERVICES[name]
    if key := settings.api_key or (not settings.base_url and os.getenv(service.variable)):
        return {service.key_header[0]: service.key_header[1].format(key)}
    if service.keyless is None:
        places = "tools.web_search.api_key" + f" or {service.variable}" * (not settings.base_url)
        raise ToolError(f"{name} needs a key. The user must set {places}.", "not_configured")
    return service.keyless


def _advice(name: str, status: int) -> str:
    if status == 429 or status >= 500:
        return "Try again later."
    if (name, status) == ("searxng", 403):
        return "The user must add json to search.formats in SearXNG's settings.yml."
    return "The user should check tools.web_search: its address, key and balance."


def _scrape(query: str, count: int, recency: str | None, region: str | None) -> Any:
    with needs_extra("web"):
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException, RatelimitException, TimeoutException

    region = region or ("cn-zh" if re.search("[\u4e00-\u9fff]", query) else "us-en")
    try:
        client = DDGS(proxy=proxy_for("https://duckduckgo.com"))
        return client.text(
            query, region=region, timelimit=recency and recency[0], max_results=count
        )
    except DDGSException as error:
        if str(error) == "No results found.":
            return []
        kinds = {RatelimitException: "rate_limited", TimeoutException: "timeout"}
        raise ToolError(
            f"The keyless search failed: {one_line(str(error), 200)} If it goes on failing, "
            "the user can name a search service in tools.web_search.backend.",
            kinds.get(type(error), "connection"),
        ) from None
