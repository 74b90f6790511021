"""What a column of written values means. A form is taken only if it reads every value."""

import re
import unicodedata
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

Form = Literal["text", "1,234.5", "1.234,5", "dmy", "mdy", "excel_date"]
MISSING = frozenset(
    ("", "-", "--", "—", "–", "/", "?", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none")
) | {"nil", "\\n", "无", "暂无", "空"}
NOT_PLAIN = "is not a plain number"  # such values may well be labels, as 1月 and 100A are
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})")
_CURRENCY = re.compile(
    r"(?:US|HK|NT|[ACR])?\$|[€£¥₹₩₽元]|USD|EUR|GBP|CNY|RMB|JPY|CHF|HKD|CAD|AUD|INR"
)
_SCALES = {"%": -2, "‰": -3, "万": 4, "亿": 8}
_CODE = re.compile(r"0[0-9]{2,}|[0-9]{16,}|[0-9]{17}[Xx]")  # these would lose digits as numbers
_PHONE = re.compile(r"\+[0-9]{10,15}")
_YEAR_MONTH = re.compile(r"(19|20)\d\d\.(0?[1-9]|1[0-2])")
_QUANTITY = re.compile(r"\W{0,3}\d[\d.,' ]*\D{0,8}|#(?:UNCALCULATED.*|[A-Z/0]+[!?])")
_DAY_COUNT = re.compile(r"[2-6]\d{4}(\.\d+)?")
_DATE_NAME = re.compile(r"(?<![a-z])(date|day|time)$|日期$|时间$", re.I)
_DOTTED_NAME = re.compile(r"(version|版本号?|(?<![a-z])ip(.?address|地址)?)$", re.I)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_DATE = re.compile(
    r"(?P<a>\d{1,4}|[a-z]{3,9})(?:[-/.年 ]|\. )(?P<b>\d\d?|[a-z]{3,9})(?:[-/.月 ]|[,.] )"
    r"(?P<c>\d{1,4})日?(?:(?:,? |t)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"(?P<rest>(?:\.\d+)?(?:z|[+-]\d\d:\d\d)?) ?(?P<half>[ap]m)?)?"
)


def _number_pattern(group: str, point: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:([{group} '’])\d{{2,3}})*[{group} '’]\d{{3}}"
    return re.compile(rf"[+-]?(?=[{point}]?\d)(?:\d*|{grouped})(?:[{point}]\d*)?(?:[eE][+-]?\d+)?")


_NUMBERS = {".": _number_pattern(",", "."), ",": _number_pattern(".", ",")}


def number(text: str, point: str = ".") -> float | None:
    if not _NUMBERS[point].fullmatch(text):
        text = _CURRENCY.sub("", _normal(text)).replace("−", "-").strip()
        text = re.sub(r"^\( ?(.*?) ?\)$|^(.*?) ?-$|^- (.*)", r"-\1\2\3", text)  # accountants' signs
        if scale := _SCALES.get(text[-1:], 0):
            text = f"{text[:-1].rstrip()}e{scale}"
        if not _NUMBERS[point].fullmatch(text):
            return None
    if point == ",":
        text = text.replace(".", "").replace(",", ".")
    try:
        return float(text)
    except ValueError:
        return float(re.sub("[, '’]", "", text))


def date(text: str, order: str = "dmy") -> str | None:
    """In ISO form, which sorts, and which SQLite's functions take."""
    if not (found := _DATE.fullmatch(_normal(text).lower())):
        return None
    a, b, c = found["a"], found["b"], found["c"]
    if a.isdigit() and len(a) == 4:
        order = "ymd"
    elif a.isalpha() or b.isalpha():
        order = "mdy" if a.isalpha() else "dmy"
    elif len(c) != 4 and ("/" not in text or len(c) != 2):
        return None  # more likely a version or a code
    elif "." in text[:3]:
        order = "dmy"
    year, month, day = (dict(zip(order, (a, b, c), strict=True))[part] for part in "ymd")
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "pm")
    century = 0 if len(year) > 2 else 2000 if year < "69" else 1900
    try:
        index = int(month) if month.isdigit() else _MONTHS.split().index(month[:3]) + 1
        moment = str(datetime(century + int(year), index, int(day), hour, minute, second))
    except ValueError:
        return None
    return moment + found["rest"].upper() if found["hour"] else moment[:10]


def excel_date(text: str) -> str | None:
    """A date that lost its format is a count of days."""
    if not _DAY_COUNT.fullmatch(text):
        return None
    moment = datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400))
    return str(moment).removesuffix(" 00:00:00")


def _normal(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


READERS: dict[Form, Callable[[str], float | str | None]] = {
    "text": str,
    "1,234.5": number,
    "1.234,5": partial(number, point=","),
    "dmy": date,
    "mdy": partial(date, order="mdy"),
    "excel_date": excel_date,
}


class Reading(NamedTuple):
    form: Form
    doubt: str = ""  # why the column cannot be computed with until its form is given
    value: str = ""  # the one that raised the doubt


def reading_of(name: str, written: Collection[str], points: bool) -> Reading:
    """`written` holds each value once. With `points`, 1.234 and 1,234 are read as in English."""
    values = [value for value in written if value.lower() not in MISSING]
    if values and _DATE_NAME.search(name) and all(map(excel_date, values)):
        return Reading("text", f"may be a number or the date {excel_date(values[0])}", values[0])
    if all(map(_PLAIN.fullmatch, values)):
        return Reading("1,234.5" if values else "text")
    if _are_codes(name, values):
        return Reading("text")
    pairs: tuple[tuple[Form, Form], ...] = ("1,234.5", "1.234,5"), ("dmy", "mdy")
    for pair in pairs:
        forms = (f for f in pair if all(READERS[f](value) is not None for value in values))
        fitting = list(islice(forms, 1 if points and "1,234.5" in pair else 2))
        if len(fitting) == 2:
            first, second = (READERS[form] for form in pair)
            if odd := next((value for value in values if first(value) != second(value)), ""):
                return Reading("text", f"can mean {first(odd)} or {second(odd)}", odd)
        if fitting:
            return _mixed_units(values) or Reading(fitting[0])
    return _stray(values) or Reading("text")


def _are_codes(name: str, values: list[str]) -> bool:
    """Digits that are no quantity: 1.10 is not 1.1 as a version, nor 2026.10 as a month."""
    if _DOTTED_NAME.search(name) or all(map(_PHONE.fullmatch, values)):
        return True
    if len(values) > 1 and all(map(_YEAR_MONTH.fullmatch, values)):
        return True
    return any(map(_CODE.fullmatch, values)) and all(value.isalnum() for value in values)


def _mixed_units(values: list[str]) -> Reading | None:
    marks = _normal(" ".join(values))
    currencies = set(_CURRENCY.findall(marks.replace("元", "¥")))
    if len(currencies) > 1:
        odd = next(value for value in values if _CURRENCY.search(_normal(value)))
        return Reading("text", f"is among other currencies ({' '.join(sorted(currencies))})", odd)
    if "%" in marks:
        bare = (value for value in values if "%" not in _normal(value) and value != "0")
        if odd := next(bare, ""):
            return Reading("text", "is among percentages", odd)
    return None


def _stray(values: list[str]) -> Reading | None:
    """SQLite would count "1,200 kg" as 1 and "unknown" as 0, and say nothing."""
    sample = values[:1000]
    if 2 * sum(bool(_QUANTITY.fullmatch(v) or number(v)) for v in sample) >= len(sample):
        form: Form = max(("1,234.5", "1.234,5"), key=partial(_count_read, sample))
        problem = NOT_PLAIN
    else:
        form = max(("dmy", "mdy"), key=partial(_count_read, sample))
        problem = "is not a date like the others"
        if 2 * _count_read(sample, form) < len(sample):
            return None
    return Reading("text", problem, next(v for v in values if READERS[form](v) is None))


def _count_read(values: list[str], form: Form) -> int:
    return sum(READERS[form](value) is not None for value in values)
