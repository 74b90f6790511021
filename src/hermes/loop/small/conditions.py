"""What a task says that the rows of a table must be, as code."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from hermes.loop.small.columns import Columns
from hermes.loop.small.moments import date_limit, date_parts
from hermes.loop.small.numerals import figures, in_digits
from hermes.loop.small.wording import are_listed, shared, terms
from hermes.loop.text import has

BLANK = "('', None)"
_DATE = re.compile(r"\d{4}-\d\d|\d\d/\d\d/\d{4}")
_YES_OR_NO = re.compile(
    r"(yes|y|true|paid|done|closed|是|已.*)|no|n|false|un\w+|open|due|pending|否|[未待].*", re.I
)
_ASSENT = re.compile(r"\b(actually|coming|attending|confirmed|accepted)\b")
_DENIAL = re.compile(
    r"(?i)\b(not|yet|still|left to|outstanding|owe[sd]?|un\w+ed|inactive)\b|(?<!do)n't"
    r"|[没未](?![用有])"
)
_BEFORE_A_DENIED_VALUE = (
    r"(?i)((\bnot|n't|leav\w+ out|skip\w*|other than|except|excluding|ignor\w+|apart from)"
    r"( (been|yet|marked|in|as|from|the|count|counting|include)| \w+(?= \w+\d))* "
    r"|不[是算在]|除了|没有?) ?\W?"
)
_BLANKS = re.compile(r"(?i)\b(blank|empty|missing)\b|[空缺]")
_HAS_NONE = re.compile(r"\b(no|without|not|\w+n't|un\w+ed)\b(?! (header|heading))|[没未]")
_SKIPS_BLANKS = re.compile(
    r"(?i)\b(skip|ignor|leav\w+ out|exclud)[^.]*\b(no|blank|empty|without|missing)|跳过|不算"
)
_NUMBER = r"[$£€¥]?(\d[\d,]*(?:\.\d+)?)"
_COMPARISONS = {  # the longer phrases first
    ">=": rf"(?:at least|no less than|不[低少]于|至少) ?{_NUMBER}|{_NUMBER}.{{0,3}}以上"
    rf"|{_NUMBER}(?: \S+)? (?:or (?:more|over|above|older|higher)|and (?:over|up))",
    "<=": rf"(?:at most|no more than|不超过) ?{_NUMBER}"
    rf"|{_NUMBER}(?: \S+)? or (?:less|fewer|under|below|lower)",
    "<": r"(?:(?:less|fewer|lower|shorter|smaller|cheaper|younger) than|\bunder|below"
    rf"|[小低少]于|不[到足]) ?(?:(?:\w+ )??{_NUMBER})?",
    ">": rf"(?:(?:more|\w+er) than|\bover|above|超过|[大高多]于) ?(?:(?:\w+ )??{_NUMBER})?",
    "==": r"(?:run|ran|sold|are|re) out|none left|out of stock|(?<!as )\bzero|(?:is|are) free\b"
    r"|\b(?:is|at|down to|have|has|with|of) 0\b(?!\.\d)"
    r"|(?<![改设调])[是为] ?0(?![\d.])|不要[门钱]|免费|卖[完光]|[缺没断]货|用完",
}


class Test(NamedTuple):
    code: str
    column: str
    rows: frozenset[int]  # those in view that pass it


def comparisons(words: str) -> Iterator[tuple[str, str, str]]:
    """Each with its sign, its figure if it has one, and the words that follow."""
    for sign, pattern in _COMPARISONS.items():
        if found := re.search(pattern, words, re.I):
            figure = next(filter(None, found.groups()), "0" * (sign == "=="))
            yield sign, figure.replace(",", ""), words[found.end() :]


def comparison(table: Columns) -> str:
    """Of a column with a number, or with another column."""
    words = in_digits(table.words)
    for sign, figure, after in comparisons(words):
        if not figure and re.match(r"(it|that)\b", after) and len(given := figures(words)) == 1:
            figure = given[0]
        limits = [n for n in table.measures if not figure and terms(n) & terms(after[:25])][:1]
        left = [name for name in table.measures if name not in limits]
        near = [name for name in left if terms(name) & terms(after[:12])]
        left = near or table.named_among(left) or left
        if len(left) == 1 and (figure or limits):
            return f"row[{left[0]!r}] {sign} {figure or f'row[{limits[0]!r}]'}"
    for name in table.named_among(table.measures):  # such as "5 stars"
        said = re.search(rf"(?<!to )(?<!be )\b([1-9]\d*)[ -]{re.escape(name.rstrip('s'))}", words)
        if said and said[1] in table.texts[name]:
            return f"row[{name!r}] == {said[1]}"
    return ""


def tests(table: Columns) -> list[Test]:
    """At most one for each column. Comparisons are not among them."""
    found: dict[str, Test] = {}
    for finder in (_exact, _flags, _numbered, _dated, _blank):
        for test in finder(table):
            found.setdefault(test.column, test)
    return list(found.values()) or [*_partial(table)][:1]


def equal(table: Columns, column: str, values: Sequence[str], holds: bool = True) -> Test:
    typed = [table.cells[column][table.texts[column].index(value)] for value in values]
    sign = ("in" if holds else "not in") if values[1:] else ("==" if holds else "!=")
    code = f"row[{column!r}] {sign} {typed if values[1:] else typed[0]!r}"
    return _test(table, column, code, lambda cell: (cell in values) == holds)


def _test(table: Columns, column: str, code: str, passes: Callable[[str], object]) -> Test:
    rows = (at for at, cell in enumerate(table.texts[column]) if passes(cell))
    return Test(code, column, frozenset(rows))


def _exact(table: Columns) -> Iterator[Test]:
    for column in dict.fromkeys(table.values.values()):
        values = [value for value, name in table.values.items() if name == column]
        denied = (re.search(_BEFORE_A_DENIED_VALUE + re.escape(v), table.words) for v in values)
        wanted = [value for value, is_denied in zip(values, denied, strict=True) if not is_denied]
        yield equal(table, column, wanted or values, bool(wanted))


def _flags(table: Columns) -> Iterator[Test]:
    """A column of yes and no that the task names, or speaks of in a denial."""
    wanted = not _DENIAL.search(table.words)
    is_any_meant = not (wanted or table.values) or _ASSENT.search(table.words)
    for name in table.labels if is_any_meant else table.named_among(table.labels):
        answers = {cell: _YES_OR_NO.fullmatch(cell) for cell in table.texts[name]}
        if len(answers) == 2 and all(answers.values()):
            fitting = (cell for cell, is_ in answers.items() if is_ and bool(is_[1]) == wanted)
            yield from (equal(table, name, [cell]) for cell in fitting)


def _numbered(table: Columns) -> Iterator[Test]:
    """Such as room 204, or a two-bedroom flat."""
    for name in table.named:
        stem = re.escape(name.rstrip("s号"))
        form = rf"(?i){stem} #?(\d{{1,9}})\b|(\d{{1,9}})(?:-| ?号){stem}(?!s)"
        found = re.search(form, in_digits(table.words))
        if found and (number := found[1] or found[2]) in table.texts[name]:
            yield equal(table, name, [number])


def _dated(table: Columns) -> Iterator[Test]:
    """Days, months, a year or a limit, in a column of dates."""
    dated = [name for name in table.labels if any(map(_DATE.match, table.texts[name]))]
    words = in_digits(table.words)
    for name in (table.named_among(dated) or dated)[:1]:
        cell, texts = f"row[{name!r}]", table.texts[name]
        if limit := date_limit(words):
            yield _test(table, name, f"'' != {cell} {limit[0]} {limit[1]!r}", bool)
        elif parts := date_parts(words, texts):
            code = " or ".join(f"{part!r} in {cell}" for part in parts)
            test = _test(table, name, f"({code})" if parts[1:] else code, partial(_holds, parts))
            if not table.page.whole or 0 < len(test.rows) < len(texts):
                yield test


def _blank(table: Columns) -> Iterator[Test]:
    words = table.words
    gaps = [name for name, cells in table.cells.items() if "" in cells or None in cells]
    named = [name for name in gaps if name in table.named or terms(name) & terms(words)]
    if _SKIPS_BLANKS.search(words):
        yield from (_test(table, name, f"row[{name!r}] not in {BLANK}", bool) for name in named)
    elif _BLANKS.search(words) or (named and _HAS_NONE.search(words)):
        for name in named or gaps * (len(gaps) == 1):
            yield _test(table, name, f"row[{name!r}] in {BLANK}", ("", "None").__contains__)


def _partial(table: Columns) -> Iterator[Test]:
    """Such as a first name, or one of the tags in a cell."""
    headings = terms(" ".join([table.page.path, *table.cells]))
    for name in table.labels:
        found = [p for p in shared(table.words, table.texts[name]) if not terms(p) <= headings]
        found = [phrase for phrase in found if not phrase.isdigit() or len(phrase) > 2]
        if found[1:] and any(_has_all(found, cell) for cell in table.texts[name]):
            code = " and ".join(f"has(row[{name!r}], {phrase!r})" for phrase in found)
            yield _test(table, name, code, partial(_has_all, found))
        elif phrases := found if are_listed(found, table.words) else found[:1]:
            code = f"has(row[{name!r}], {', '.join(map(repr, phrases))})"
            yield _test(table, name, code, partial(_has_any, phrases))


def _holds(parts: Sequence[str], cell: str) -> bool:
    return any(part in cell for part in parts)


def _has_any(phrases: Sequence[str], cell: str) -> bool:
    return has(cell, *phrases)


def _has_all(phrases: Sequence[str], cell: str) -> bool:
    return all(has(cell, phrase) for phrase in phrases)
