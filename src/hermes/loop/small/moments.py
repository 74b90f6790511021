"""The dates and times of day in a task, as code."""

import re
from collections.abc import Sequence

MOST = 3
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t?ember|t|ober)?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_DATES = (
    r"(?:(?P<year>\d{4}) ?[-年] ?|(?=\d+ ?月))(?P<month>[01]?\d) ?[-月] ?(?P<day>[0-3]?\d)",
    rf"\b{_DAY} (?:of )?{_MONTH}\b(?:,? (?P<year>\d{{4}}))?",
    rf"\b{_MONTH} {_DAY}\b(?:,? (?P<year>\d{{4}}))?",
)
_TIME = re.compile(
    r"(?P<late>下午|晚上)? ?(?<![\d:])(?P<hour>[01]?\d|2[0-3])(?=:\d\d| ?[ap]m\b| ?点)"
    r"(?:(?::| ?点 ?)(?P<minute>[0-5]?\d|半))?(?: ?(?P<half>[ap])m\b)?",
    re.I,
)


def dates(task: str) -> list[re.Match[str]]:
    found = (date for pattern in _DATES for date in re.finditer(pattern, task, re.I | re.A))
    return sorted(found, key=re.Match.start)


def moments(task: str) -> str:
    lines = []
    for n, found in enumerate(dates(task), 1):
        year, month = found["year"] or "datetime.now().year", _month(found["month"])
        lines.append(f"date{n} = datetime({year}, {month}, {int(found['day'])})\n")
    for n, found in enumerate(_TIME.finditer(task), 1):
        hour, half = int(found["hour"]), "p" if found["late"] else (found["half"] or "").lower()
        hour = hour % 12 + 12 * (half == "p") if half else hour
        minute = 30 if found["minute"] == "半" else int(found["minute"] or 0)
        lines.append(f"time{n} = datetime(1900, 1, 1, {hour}, {minute})  # {found[0].strip()}\n")
    return "".join(lines[:MOST])


def months(task: str) -> list[int]:
    found = re.finditer(rf"\b(?=[A-Z])(?ai:{_MONTH})\b|(\d\d?) ?月", task)
    return [_month(month["month"] or month[2]) for month in found]


def date_parts(task: str, texts: Sequence[str]) -> list[str]:
    """The days, or else the months or the year of a task, as the texts' dates would have them."""
    whole = "\n".join(texts)
    days = _days(task)
    year = "".join(re.findall(r"(?<![\d-])((?:19|20)\d\d)(?![\d-])", task)[:1])
    if re.search(r"\d{4}-\d\d", whole):
        parts = [f"-{month:02}-{day:02}" for month, day in days]
        parts = parts or [f"{year}-{month:02}{'-' * (not year)}" for month in months(task)]
        return parts or [f"{year}-"] * bool(
            year and re.search(rf"(in|of|for|from|during) {year}|{year} ?年", task)
        )
    if re.search(r"\b\d\d/\d\d/\d{4}", whole) and not re.search(r"\b\d\d/(1[3-9]|[23]\d)/", whole):
        parts = [f"{day:02}/{month:02}/" for month, day in days]
        return parts or [f"/{month:02}/{year}" for month in months(task)]
    return []


def date_limit(task: str) -> tuple[str, str] | None:
    """Of "before March 2024" and the like, the sign and the start of an ISO date."""
    said = re.search(r"\b(before|after|since) (.{4,20})|([\d年月日 -]{4,14})[之以]?([前后])", task)
    text = (said[2] or said[3]) if said else ""
    if not (said and (year := re.search(r"(?:19|20)\d\d", text))):
        return None
    days = [f"-{month:02}-{day:02}" for month, day in _days(text)]
    limit = year[0] + "".join(days[:1] or [f"-{month:02}" for month in months(text)[:1]])
    word = said[1] or said[4]
    if word in ("before", "前"):
        return "<", limit
    return (">=", limit) if word == "since" else (">", f"{limit}~")


def _days(task: str) -> list[tuple[int, int]]:
    return [(_month(found["month"]), int(found["day"])) for found in dates(task)]


def _month(name: str) -> int:
    return int(name) if name.isdigit() else _MONTHS.index(name.casefold()) + 1
