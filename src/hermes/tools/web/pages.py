"""A response as text for a model, and the addresses that it may then visit."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from hermes.encoding import decode
from hermes.errors import ToolError, needs_extra
from hermes.loop.state import find_addresses
from hermes.loop.text import one_line
from hermes.loop.values import Outcome
from hermes.resources import in_thread
from hermes.tools.documents import as_markdown, pdf_text
from hermes.tools.web.fetch import Response
from hermes.tools.web.passages import select

MOST_HTML_CHARS = 4 * 2**20
MOST_LINKS = 60
SHORT_CHARS = 1500  # too little to be worth narrowing
WHOLE_CHARS = 3000  # With no more text than this, picking out the main part is not worth a loss.
MAIN_SHARE = 0.7  # of the headings, and of the text outside links, that it must hold
_FURNITURE = "//head|//script|//style|//noscript|//svg|//template|//nav|//footer|//img"
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_LINK = re.compile(r"\]\(<?((?:[^\s()<>]|\([^\s()]*\))+)>?\)")  # its address may hold brackets
_META_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?([\w-]+)", re.I)
# On the web, these names stand for their supersets.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "shift_jis": "cp932"}
_WEB = ("http://", "https://")


@dataclass
class Page:
    text: str
    title: str = ""
    links: dict[str, str] = field(default_factory=dict)  # by address, the label
    partial: bool = False  # the text is only the main part


async def read_page(response: Response, most_chars: int, focus: str) -> Outcome:
    if response.body.startswith(b"%PDF-"):
        page = Page(await pdf_text(response.body))
    else:
        page = await in_thread(_page, response, bool(focus))
    text = await in_thread(_excerpt, page, most_chars, focus)
    found = [str(response.url), *find_addresses(text), *(page.links.keys() & _LINK.findall(text))]
    shown = f"{page.title}\nSource: {response.url}\n{text}".lstrip()
    return Outcome(shown, addresses=unechoed(found, response))


def _excerpt(page: Page, most_chars: int, focus: str) -> str:
    text = page.text
    linked = set(_LINK.findall(text))
    others = [f"- [{label}]({url})" for url, label in page.links.items() if url not in linked]
    if focus and (chosen := select("\n".join([text, "# Links", *others]), focus, most_chars)):
        if len(text) <= SHORT_CHARS:  # keep it all, and add the links that match
            text, notes = "\n".join([text, *sorted(set(others) & set(chosen.split("\n")))]), []
        else:
            text, notes = chosen, [f"[Only the passages on the focus, of {len(text)} characters.]"]
    else:
        notes = ["[Nothing on the page matches the focus.]"] if focus else []
        notes += ["[The main text. focus searches the whole page.]"] if page.partial else []
        if others and sum(map(len, page.links.values())) > len(text):  # it is an index
            text = "\n".join([text, "\n# Links", *others[:MOST_LINKS]])
            if len(others) > MOST_LINKS:
                text += f"\n[{len(others) - MOST_LINKS} more links: focus searches them all.]"
    if len(text) > most_chars:
        notes.append(f"[The first {most_chars} of {len(text)} characters. "
                     "For more, give focus or a larger max_chars.]")  # fmt: skip
        text = text[:most_chars]
    text = text.strip() or "The page has no text. It may need JavaScript, or be a scan."
    return "\n".join([*notes, "", text])


def unechoed(found: Iterable[str], response: Response) -> tuple[str, ...]:
    """A page that repeats the request must not vouch for an address that the model made up."""
    sent, own = unquote(response.invented).lower(), response.url.raw_host
    hosts = {url: re.split(r"[/?#:]", url.partition("//")[2].lower())[0] for url in found}
    return tuple(sorted(url for url, host in hosts.items() if host == own or host not in sent))


def text_of(response: Response) -> str | None:
    """None if the body is not text."""
    meta = _META_CHARSET.search(response.body[:2048])
    label = (response.charset or (meta[1].decode() if meta else "")).lower()
    text = decode(response.body, _WIDER.get(label, label))
    return None if "\0" in text else text


def _page(response: Response, whole: bool) -> Page:
    if (text := text_of(response)) is None:
        raise ToolError(
            f"{response.url} is not a page, but {len(response.body)} bytes of "
            f"{response.media_type}. Download it with run_shell, then use read_file.",
            "unsupported",
        )
    if "html" in response.media_type or _HTML.match(text):
        return _from_html(text, str(response.url), whole)
    return Page(text)


def _from_html(markup: str, url: str, whole: bool) -> Page:
    with needs_extra("web"):
        import lxml.html

    if len(markup) > MOST_HTML_CHARS:
        message = f"{url} is over the limit of {MOST_HTML_CHARS} characters of HTML."
        raise ToolError(f"{message} Download it with run_shell.", "too_large")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
    tree = lxml.html.document_fromstring(f"{markup}<p>".encode(), parser)  # never empty
    tree.make_links_absolute(url, handle_failures="discard")
    title = one_line(tree.findtext("head/title") or "", 200)
    anchors = ((a.get("href", ""), one_line(a.text_content())) for a in tree.iter("a"))
    links = {href: label for href, label in anchors if href.startswith(_WEB) and label}
    for element in tree.xpath(_FURNITURE):
        element.drop_tree()
    if not whole and (main := _main_text(tree, url)):
        return Page(main, title, links, partial=True)
    with needs_extra("web"):
        return Page(as_markdown(lxml.html.tostring(tree, encoding="unicode")), title, links)


def _main_text(tree: Any, url: str) -> str | None:
    """Only for an article: of a list, a shop or a form, trafilatura drops what matters."""
    size = sum(len(text.strip()) for text in tree.xpath("//text()[not(ancestor::a)]"))
    if size <= WHOLE_CHARS:
        return None
    # urllib3, which trafilatura imports, warns of a SOCKS library that is never used here.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    with needs_extra("web"):
        from trafilatura import extract

    main = extract(tree, url, output_format="markdown", include_links=True, favor_recall=True)
    text = _LINK.sub("", main or "")
    headings = [one_line(h.text_content(), 200) for h in tree.xpath("//h2|//h3")[:200]]
    lost = sum(heading[:10] not in text for heading in headings)
    fits = len(text) >= size * MAIN_SHARE and lost <= max(len(headings) * (1 - MAIN_SHARE), 3)
    return main if fits else None
