"""Which text a task wants replaced, and by what."""

import re
from collections.abc import Iterable

from hermes.loop.small.blanks.base import MOST_WAYS, TEXT, WRITTEN, Blanks, literal
from hermes.loop.small.wording import FILLERS, shared, strangers
from hermes.loop.text import has

PLACEHOLDER = re.compile(r"(?a)\{\{ *(.+?) *\}\}|\{(.+?)\}|\[(.+?)\]|<(.+?)>|\b([A-Z][A-Z_]{2,})\b")
_QUOTED_PAIR = re.compile(
    r"[\"“]([^\"”]+)[\"”] ?(?:with|to|[都全部]*[改换替]换?[成为]) ?[\"“]([^\"”]*)[\"”]"
)
_WITH = re.compile(r"\bwith (\S*\w(?: [A-Z\d][\w-]*)*)(?= in | every| through|[.,;] |\.?$)")
_OLD = (
    r"(?:\bfrom |从|由)(.{1,40}?)(?: to |[改换调挪移])",
    r"(?i:replac\w+|chang\w+|swap|switch|rename|turn|update|correct) (.{1,60}?)"
    r" (?:with|to|for|into|by) ",
    r"(?:instead of|in place of|rather than|, not|where it says|\bas) (.{1,40})",
    r"(?:把|将|从|由|写成了?|打成了?)([^，。]{1,30}?)(?:[都全改换替]|[，。了])",
)


def replacements(blanks: Blanks, text: str) -> list[str]:
    """Code for `text` as it is to be."""
    quotes = set(blanks.quotes)
    pairs = _QUOTED_PAIR.findall(blanks.job.task)
    if pairs and all(old in text for old, _ in pairs):
        return [_replacing(pairs)]
    there = {quote for quote in quotes if quote in text}
    if len(there) == 1 and len(quotes) == 2:
        return [_replacing([(min(there), min(quotes - there))])]
    if len(marks := _marks(blanks, text)) > 1:
        return [_replacing((mark, TEXT) for mark in marks)]
    said = re.search(_OLD[1], blanks.words)
    if said and any(number not in text for number in re.findall(r"\d+", said[1])):
        return []  # the rest of its words would match too much
    header = [name for page in blanks.job.loaded for row in page.table[:1] for name in row]
    olds = spoken_of(blanks, text, blanks.new_value)
    olds = [old for old in olds if old not in header or blanks.wish.says("column")]
    new = _new(blanks, text, olds)
    if new.isdigit():  # it does not go in place of a word
        olds = [old for old in olds if not (old.isalpha() and old.islower())]
    return [_replacing([(old, new)]) for old in olds]


def spoken_of(blanks: Blanks, text: str, new: str = "") -> list[str]:
    """What the task speaks of that the text has: the likeliest alone, if there is one."""
    quoted = [quote for quote in blanks.quotes if quote in text and quote != new]
    if found := quoted or _marks(blanks, text) or old_values(blanks, text, new):
        return found
    found = _spans(blanks.words.replace(new or "\0", " "), text)
    names = [span for span in found if not span.islower()]
    words = list(dict.fromkeys(re.findall(r"[A-Za-z]{3,}", text)))[:MOST_WAYS]
    return names or found or words * blanks.says("misspelt")


def old_values(blanks: Blanks, text: str, new: str) -> list[str]:
    """As in "from X to Y", if the text has X."""
    for said in filter(None, (re.search(pattern, blanks.words) for pattern in _OLD)):
        old = said[1].strip(" \"“”'$£.").removeprefix("the " * (" to the " in blanks.words))
        letter = [word for word in old.split()[-1:] if len(word) == 1 and has(text, word)]
        found = [old] if old in text else letter or _spans(old.replace(new or "\0", " "), text)
        if old and found:
            return found[:1]
    return []


def _new(blanks: Blanks, text: str, olds: list[str]) -> str:
    name = " ".join(strangers(blanks.words, text))
    said = [*reversed(blanks.quotes), *_WITH.findall(blanks.words)[:1], blanks.new_value]
    found = (new for new in (*said, name * (name in blanks.words)) if new and new not in olds)
    return next(found, WRITTEN if blanks.says("misspelt") else TEXT)


def _replacing(pairs: Iterable[tuple[str, str]]) -> str:
    code = "text"
    for old, new in pairs:
        code = f"replaced({code}, {old!r}, {literal(new)})"
    return code


def _marks(blanks: Blanks, text: str) -> list[str]:
    """Its placeholders that the task names."""
    found = dict.fromkeys(found[0] for found in PLACEHOLDER.finditer(text))
    return [mark for mark in found if mark in blanks.words]


def _spans(words: str, text: str) -> list[str]:
    whole = [w for w in re.findall(r"(?a)\w[\w@./:-]*\w", words) if not w.isalpha() and w in text]
    parts = (s for s in shared(words, [text, ""], most=3) if not any(s in w for w in whole))
    return sorted({*whole, *parts} - FILLERS, key=lambda span: (span.islower(), -len(span), span))
