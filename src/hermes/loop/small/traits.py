"""What sets one task apart from another on the same kind of file."""

import re
from itertools import combinations_with_replacement

from hermes.loop.small.clues import Clues
from hermes.loop.small.job import Job
from hermes.loop.small.moments import dates
from hermes.loop.small.openings import shape
from hermes.loop.small.operations import DELETE, OPERATIONS
from hermes.loop.small.pages import Page
from hermes.loop.small.wording import signs

_LAYOUT = re.compile(r"(one|a) (\w+ )?(per|a) line|in that order")
# An example with one of these would mislead, if the task lacks it.
DECISIVE = {
    "add", "average", "backwards", "before", "blank", "both", "calendar", "case", "change", "clock",
    "column", "comment", "content", "count", "degrees", "delimiter", "difference", "discount",
    "distinct", "double", "enough", "extreme", "facts", "few", "figures", "fill", "folder", "full",
    "groups", "headless", "in place", "join", "least", "listed", "median", "move", "new file",
    "newest", "not", "numbering", "one row", "part of a name", "percent", "product", "profit",
    "raise", "remove", "rename", "repeat", "reverse", "scale", "second", "sort", "split",
    "surcharge", "swap", "threshold", "tick", "two dates", "two endings", "two units", "uncomment",
    "unit", "value", "what share", *OPERATIONS,
    *map(" and ".join, combinations_with_replacement(("data", "lines", "rows"), 2)),
}  # fmt: skip


def traits(job: Job) -> frozenset[str]:
    """The ideas in its words, and what they point to in its files."""
    found = _ideas(job)
    for page, clues in zip(job.pages.values(), job.clues, strict=True):
        found |= _holding(_of_page(job, page, clues, found))
        if "count" in found and page.table:
            found = found - {"count"} | {"sum"} if clues.columns.adds_up else found - {"sum"}
    operations = job.wish.operations if job.wish.handles else []
    return frozenset({*found, *operations, *_holding(_of_job(job))})


def _holding(facts: dict[str, object]) -> set[str]:
    return {fact for fact, holds in facts.items() if holds}


def _ideas(job: Job) -> set[str]:
    wish, kind = job.wish, shape(job)
    words = wish.own_words if kind == "files" else _LAYOUT.sub("", wish.own_words)
    found = {idea for idea, pattern in signs("ideas.toml").items() if pattern.search(words)}
    is_carried = kind == "several" and "move" in found  # from one file to the other
    is_removed = DELETE in wish.operations or ("repeat" in found and job.must_change)
    found |= _holding(
        {"remove": is_removed or is_carried, "add": is_carried or "headless" in found}
    )
    if "remove" in found and job.pages and wish.says("spares"):  # it names what is to stay
        found = found - {"remove"} | {"keep"}
    is_order = "sort" in found and "few" not in found  # as in "the highest first"
    is_reshaped = job.must_change and found & {"add", "remove", "rename"}
    idle: dict[str, object] = {  # words that say nothing here
        "count": found & {"average", "extreme"} and "frequent" not in found,
        "group": not found & {"sum", "count", "average", "add"},
        "both": kind != "several",
        "not": kind != "several",
        "column": kind == "rows" and not is_reshaped,
        "rename": wish.handles,
        "move": wish.handles,
        "extreme": is_order,
        "least": is_order,
    }
    return found - _holding(idle)


def _of_page(job: Job, page: Page, clues: Clues, ideas: set[str]) -> dict[str, object]:
    wish, kind, columns = job.wish, shape(job), clues.columns
    measures = [name for name in columns.measures if name in columns.named]
    phrases = [] if page.path in job.facts else clues.phrases
    tested = re.findall(r"row\[.*?\]", " ".join(columns.equalities))
    is_lookup = kind == "rows" and not (wish.computes or "rate" in ideas or wish.sets_value)
    picks_rows = tested or columns.comparison or ideas & {"row", "repeat", "blank"}
    drops_column = kind == "rows" and "remove" in ideas and columns.named and not picks_rows
    return {
        "value": tested or (phrases and kind != "text"),
        "threshold": columns.comparison,
        "phrase": kind == "several" and phrases,
        "two values": len(tested) > len(set(tested)),
        "one row": is_lookup and len(job.missing) == job.must_change and columns.picks_one,
        "column": drops_column or (kind == "data" and "add" in ideas and not clues.names_a_list),
        "measure": measures,
        "two measures": measures[1:],
        "groups": columns.has_groups and "extreme" in ideas and ideas & {"sum", "most"},
        "figures": re.fullmatch(r"[-\d.,\s]+", page.text),
    }


def _of_job(job: Job) -> dict[str, object]:
    wish, kind = job.wish, shape(job)
    holdings = sorted(page.holds for page in job.pages.values())
    days = dates(wish.own_words) if wish.tells_time else []
    return {
        "content": job.text_parts or (wish.says("by_content") and kind == "names"),
        "part of a name": (job.name_parts or job.endings[1:]) and not job.text_parts,
        "newest": job.pattern and wish.handles and wish.says("by_age"),
        "unnamed": kind == "files" and not (wish.files or job.named),
        "deeper": kind == "files" and not set(job.named) <= set(wish.files),
        "two endings": kind == "files" and job.endings[1:],
        "new file": kind == "files" and job.missing and not wish.handles,
        "two new files": job.missing[1:],
        "to csv": "".join(job.missing).endswith("csv"),
        "to json": "".join(job.missing).endswith("json"),
        "facts": job.facts,
        "clock": wish.tells_time and re.search(r"\d(:\d| ?[ap]m| ?点)", wish.own_words),
        "calendar": days,
        "two dates": days[1:],
        " and ".join(holdings[:1] + holdings[-1:]): kind == "several",
    }
