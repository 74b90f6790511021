"""Measuring and shortening text. One estimator serves every budget."""

import re
from typing import Any

_TIMES = re.compile(r"\b(\d+\.\d+ ?(m?s|seconds)|\d+ ?ms|\d\d:\d\d:[\d.]+|0x[0-9a-f]{6,})\b")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def count_tokens(text: str) -> int:
    """About four ASCII characters a token, and one token for each CJK character."""
    wide = 0 if text.isascii() else (len(text.encode(errors="replace")) - len(text)) // 2
    return wide + (max(len(text) - wide, 0) + 3) // 4


def head(text: str, tokens: int) -> str:
    """The longest start of `text` that fits in `tokens`, give or take a little."""
    part = text[: max(tokens, 0) * 4]
    while part and (size := count_tokens(part)) > tokens:
        part = part[: len(part) * tokens // size]
    return part


def tail(text: str, tokens: int) -> str:
    return head(text[::-1][: tokens * 4], tokens)[::-1]


def clip(text: str, tokens: int, hint: str = "") -> str:
    """Keep the start and the end, and say how much lay between."""
    if count_tokens(text) <= tokens:
        return text
    start, end = head(text, tokens * 3 // 5), tail(text, tokens // 3)
    return f"{start}\n[… {len(text) - len(start) - len(end)} characters left out{hint} …]\n{end}"


def one_line(text: str, width: int = 80) -> str:
    line = " ".join(text[: width * 4].split())
    return line if len(line) <= width and len(text) <= width * 4 else line[: width - 1] + "…"


def without_times(text: str) -> str:
    """Without the durations, clock times and memory addresses that differ from run to run."""
    return _TIMES.sub("", text)


def valid(text: str) -> str:
    """Replace lone surrogates, which can be neither stored nor sent."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def printable(text: str) -> str:
    """Spell out the characters that would drive a terminal or reorder what it shows."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def to_json(value: Any) -> str:
    import msgspec  # compiled, so `tools.chores` could not load it in a container

    return msgspec.json.encode(value, enc_hook=str).decode()


def has(text: object, *phrases: object) -> bool:
    """Any of them, as whole words: "unpaid" has no "paid". Small letters match capitals too."""
    return any(_as_words(str(phrase)).search(str(text)) for phrase in phrases)


def _as_words(phrase: str) -> re.Pattern[str]:
    first, last = phrase[:1], phrase[-1:]
    start = r"(?<![A-Za-z])" if first.isalpha() else r"(?<!\d)" * first.isdigit()
    end = r"(e?s)?(?![A-Za-z])" if last.isalpha() else r"(?!\d)" * last.isdigit()
    pattern = start * first.isascii() + re.escape(phrase) + end * last.isascii()
    return re.compile(pattern, re.I if phrase.islower() else 0)
