"""What sets one task apart from another on the same kind of file."""

import re
from itertools import combinations_with_replacement

from hermes.loop.small.job import Job
from hermes.loop.small.moments import dates
from hermes.loop.small.openings import shape
from hermes.loop.small.operations import DELETE, OPERATIONS
from hermes.loop.small.wording import signs

# An example with one of these would mislead, if the task lacks it.
DECISIVE = {
    "add", "average", "backwards", "before", "blank", "calendar", "case", "change", "clock",
    "comment", "content", "count", "degrees", "delimiter", "difference", "discount", "distinct",
    "enough", "extreme", "few", "figures", "fill", "folder", "full", "groups", "in place", "least",
    "listed", "median", "new file", "newest", "numbering", "one row", "part of a name", "product",
    "profit", "raise", "remove", "repeat", "reverse", "scale", "sort", "split", "surcharge", "swap",
    "threshold", "tick", "two dates", "two endings", "two units", "unit", "value", "what share",
    *OPERATIONS,
    *map(" and ".join, combinations_with_replacement(("data", "lines", "rows"), 2)),
}  # fmt: skip


def traits(job: Job) -> frozenset[str]:
    """The ideas in its words, and what they point to in its files."""
    wish, kind = job.wish, shape(job)
    words = re.sub(r"(one|a) (\w+ )?(per|a) line|in that order", "", wish.own_words)
    words = wish.own_words if kind == "files" else words
    found = {idea for idea, pattern in signs("ideas.toml").items() if pattern.search(words)}
    if DELETE in wish.operations or ("repeat" in found and job.must_change):
        found.add("remove")
    if kind == "several" and "move" in found:
        found |= {"remove", "add"}
    if "sort" in found and "few" not in found:  # as in "the highest first"
        found -= {"extreme", "least"}
    found |= {*(wish.operations if wish.handles else ())}
    found |= {f"to {name.rpartition('.')[2]}" for name in job.missing if job.pages}
    is_lookup = kind == "rows" and not (wish.computes or "rate" in found or wish.sets_value)
    is_lookup = is_lookup and len(job.missing) == job.must_change
    holdings = sorted(page.holds for page in job.pages.values())
    facts = {
        "content": bool(job.text_parts) or (wish.says("by_content") and kind == "names"),
        "facts": bool(job.facts),
        "unnamed": kind == "files" and not (wish.files or job.named),
        "deeper": kind == "files" and not set(job.named) <= set(wish.files),
        "two endings": kind == "files" and len(job.endings) > 1,
        "newest": bool(job.pattern and wish.handles) and wish.says("ranks"),
        "two new files": len(job.missing) > 1,
        "new file": bool(job.missing) and not (job.pages or wish.handles),
        "part of a name": bool(job.name_parts or job.endings[1:]) and not job.text_parts,
        "clock": wish.tells_time and bool(re.search(r"\d(:\d| ?[ap]m| ?点)", words)),
        "calendar": wish.tells_time and bool(dates(words)),
        "two dates": wish.tells_time and len(dates(words)) > 1,
        " and ".join(holdings[:1] + holdings[-1:]): kind == "several",
    }
    for page, clues in zip(job.pages.values(), job.clues, strict=True):
        columns = clues.columns
        measures = [name for name in columns.measures if name in columns.named]
        tested = re.findall(r"row\[.*?\]", " ".join(columns.equalities))
        of_page = {
            "value": bool(columns.equalities or (clues.phrases and kind not in ("text", "sum"))),
            "threshold": bool(columns.comparison),
            "phrase": kind == "several" and bool(clues.phrases),
            "two values": len(tested) > len(set(tested)),
            "one row": columns.picks_one and page.whole and is_lookup,
            "measure": bool(measures),
            "two measures": len(measures) > 1,
            "groups": columns.has_groups and "extreme" in found and bool(found & {"sum", "most"}),
            "figures": bool(re.fullmatch(r"[-\d.,\s]+", page.text)),
        }
        found |= {fact for fact, holds in of_page.items() if holds}
        if "count" in found and page.table:
            found = found - {"count"} | {"sum"} if columns.adds_up else found - {"sum"}
    return frozenset(found | {fact for fact, holds in facts.items() if holds})
