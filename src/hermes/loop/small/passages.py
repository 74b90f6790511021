"""A small change is made by writing its passage again. In a program, the model misses the spot."""

import re

from hermes.loop.small.pages import Page
from hermes.loop.small.wording import numbers, terms

PASSAGE_BYTES = 360
PASSAGE_LINES = 8
MOST_CHANGED = 3  # lines
_INSERTION = re.compile(r"\b(add|insert|put)\b.*\b(after|before|between|above|below)\b|插入", re.I)


def passage(page: Page, task: str) -> str:
    """All of a short file, or the one place in it that has most of the task's words."""
    if not (page.whole and page.is_text and page.holds == "lines") or "```" in page.text:
        return ""
    if len(page.text.encode()) <= PASSAGE_BYTES:
        return page.text
    wanted, lines = terms(task.replace(page.path, "")), page.text.split("\n")
    windows = ["\n".join(lines[n : n + PASSAGE_LINES]) for n in range(len(lines))]
    scores = [len(wanted & terms(window)) for window in windows]
    top = max(scores)
    best = [n for n, score in enumerate(scores) if score == top]
    found = windows[best[len(best) // 2]].strip("\n")
    is_one_place = top and best[-1] - best[0] < PASSAGE_LINES
    return found if is_one_place and len(found.encode()) <= 2 * PASSAGE_BYTES else ""


def heading(path: str) -> str:
    return f"New {path}:\n```\n"


def merged(old: str, new: str) -> str:
    """The new lines among the old empty ones, which a model does not keep count of."""
    from difflib import SequenceMatcher

    lines = old.split("\n")
    places = [n for n, line in enumerate(lines) if line.strip()]
    before, after = _filled(old), _filled(new)
    for kind, i, j, k, m in reversed(SequenceMatcher(None, before, after).get_opcodes()):
        if kind == "insert":
            at = places[i - 1] + 1 if i else 0
            lines[at:at] = after[k:m]
        elif kind != "equal" and j - i == m - k:
            for place, line in zip(places[i:j], after[k:m], strict=True):
                lines[place] = line
        elif kind != "equal":
            lines[places[i] : places[j - 1] + 1] = after[k:m]
    return "\n".join(lines)


def objection(old: str, new: str, task: str, may_shorten: bool) -> str:
    from difflib import SequenceMatcher

    before, after = _filled(old), _filled(new)
    kept = sum(block.size for block in SequenceMatcher(None, before, after).get_matching_blocks())
    if before == after:
        return "it changes nothing"
    if len(before) - kept > (0 if _INSERTION.search(task) else MOST_CHANGED) or (
        len(after) < len(before) and not may_shorten
    ):
        return "it loses lines"
    if len(after) - kept > MOST_CHANGED:
        return "it adds too much"
    return "it leaves out a number" if numbers(task) - numbers(f"{old} {new}") else ""


def _filled(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]
