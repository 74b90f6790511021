"""Numbers that are spelled out, in English or Chinese, as digits."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{digit: n for n, digit in enumerate("零一二三四五六七八九")},
    "两": 2, "十": 10, "百": 100, "千": 1000, "万": 10_000, "hundred": 100, "thousand": 1000,
}  # fmt: skip
_WORD = f"(?:{_SMALL} {_TENS} hundred thousand)".replace(" ", "|")
_DIGIT = "二两三四五六七八九"
# "One" and 一 are mostly no count, as in "which one" and 一下.
_SPELLED = re.compile(
    rf"\b(?!one\b(?! hundred| thousand| and a)){_WORD}(?:[ -]{_WORD})*\b"
    rf"|(?<![周期第])(?![{_DIGIT}]{{1,2}}折)(?:[{_DIGIT}一]?(?:十|(?<=[{_DIGIT}一])[百千万])零?)+[{_DIGIT}一]?"
    rf"|(?<![周期第])(?![{_DIGIT}]{{1,2}}折)[{_DIGIT}]|百(?=公里)",
    re.I | re.A,
)
_UNITS = (
    ("kg|kilo(?:gram)?s?|公斤|千克", "g|grams?|克", "g", 1000),
    ("[lL]|lit(?:re|er)s?|升", "ml|毫升", "ml", 1000),
    ("m|met(?:re|er)s?|米", "cm|厘米", "cm", 100),
    ("GB", "MB", "MB", 1024),
    ("hours?(?! and \\d| \\d)|个?小时(?! ?\\d)", "minutes?|分钟", "minutes", 60),
)
_FRACTIONS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(\d+) and a half": r"\1.5",
    r"(?:(\d+)|an) hours? and a half": lambda found: f"{found[1] or 1}.5 hours",
    r"(\d+) and a quarter": r"\1.25",
    r"(\d+) and 3 quarters?": r"\1.75",
    r"(\d+) ?块 ?([1-9])(?:毛|(?!\d))": r"\1.\2元",
    r"(\d+) ?(个|斤|米|公里|公斤)半": r"\1.5\2",
    r"(\d+) dozen": r"\1 x 12",
    r"(?<=half )a dozen": "of 12",
    r"\ba dozen": "12",
    r"第([一二三四五六七八九])行": lambda found: f"第{_VALUES[found[1]]}行",
    r"(?<=below |above |under )zero": "0",
    r"(\d) per ?cent\b": r"\1%",
    r"百分之 ?(\d+)": r"\1%",
    r"3 quarters of an?": "0.75",
    r"一(?=月)": "1",
    r"half an hour|半个?小时": "30 minutes",
    r"\ban hour(?= and)": "1 hour",
}


def in_digits(text: str) -> str:
    text = _SPELLED.sub(lambda found: str(_value(found[0].lower())), text)
    for pattern, digits in _FRACTIONS.items():
        text = re.sub(pattern, digits, text)
    return text


def as_percent_off(text: str) -> str:
    """八五折 says what is paid, 85%."""

    def percent_off(found: re.Match[str]) -> str:
        tens, ones = (int(_VALUES.get(digit, digit)) for digit in found.groups("0"))
        return f" {100 - 10 * tens - ones}% off "

    return re.sub(rf"打? ?([1-9一{_DIGIT}])\.?([1-9一{_DIGIT}])? ?折", percent_off, text)


def in_like_units(text: str) -> str:
    """Kilograms as grams and the like, where it has both."""
    for large, small, name, factor in _UNITS:
        amount = rf"(\d+(?:\.\d+)?)[ -]?(?:{large})(?![a-z])"
        if re.search(rf"\d[ -]?(?:{small})(?![a-z])", text):
            scale = partial(_scaled, factor, name)
            text = re.sub(amount, scale, text)
    return text


def _scaled(factor: int, unit: str, found: re.Match[str]) -> str:
    return f"{(Decimal(found[1]) * factor).normalize():f} {unit}"


def _value(spelled: str) -> int:
    values = [_VALUES[word] for word in re.findall(r"[a-z]+|[^a-z -]", spelled)]
    if not spelled.isascii() and len(values) > 2 and values[-2] > 10 > values[-1]:
        values.append(values[-2] // 10)  # 一百二 is 120
    total = part = 0
    for value in values:
        if value >= 100 or (value == 10 and not spelled.isascii()):
            total = (total + part) * value if value > total > 0 else total + (part or 1) * value
            part = 0
        else:
            part += value
    return total + part


def all_figures(text: str) -> list[str]:
    """Its numbers as code, but for those in dates, times and words."""
    found = re.findall(
        r"\d+[:/-]\d[\d:/-]*|[A-Za-z]\d+|(\d{1,15}(?:,\d{3})*(?:\.\d+)?)", text, re.A
    )
    return [str(Decimal(number.replace(",", ""))) for number in found if number]


def figures(text: str) -> list[str]:
    return list(dict.fromkeys(all_figures(text)))
