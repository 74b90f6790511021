"""What Hermes looks at before a small model is asked. It would guess at paths and contents."""

from collections.abc import Container, Iterable

from hermes.loop.small.job import Job
from hermes.loop.small.pages import Page
from hermes.loop.small.wording import terms
from hermes.loop.values import Call

LINES_READ = 500
MOST_SOUGHT = 40  # words


def looks(job: Job, tools: Container[str]) -> list[Call]:
    if "list_files" not in tools or "read_file" not in tools:
        return []
    if job.listing is None:
        return [Call("list_files")]
    words = sorted(terms(job.wish.words)) if "search_files" in tools else []
    if words and job.to_search and job.hits is None:
        return [Call("search_files", {"pattern": _any_of(words)})]
    if unread := [name for name in job.to_open if name not in job.looked_at]:
        return [Call("read_file", {"path": name, "limit": LINES_READ}) for name in unread]
    return [
        Call("search_files", {"pattern": _any_of(unseen), "path": path})
        for path, page in job.pages.items()
        if path not in job.sought_in and (unseen := _unseen(job, page, words))
    ]


def _unseen(job: Job, page: Page, words: Iterable[str]) -> list[str]:
    """Those to seek in the rest of a long file. A line to be changed may have a better match."""
    if page.whole or not page.is_text or page.holds == "data":
        return []
    seen = "" if job.wish.orders and page.holds == "lines" else page.text.lower()
    return [word for word in words if word not in seen and (word[2:] or not word.isascii())]


def _any_of(words: list[str]) -> str:
    return f"(?i){'|'.join(words[:MOST_SOUGHT])}"
