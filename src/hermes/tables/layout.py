"""Finding the table in a file as people save it: its delimiter, its header and its rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import Any

from hermes.errors import ToolError
from hermes.loop.text import one_line
from hermes.tables.cells import date, number

Row = tuple[int, list[str]]  # with its line
SAMPLE = 200
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_GUARDED = re.compile(r'^="([^"]*)"$')  # how exports keep Excel from dropping a leading zero
_SUBTOTALS = frozenset(
    ("Subtotal", "subtotal", "Grand Total", "Grand total", "小计", "合计", "总计")
)
_TOTAL = re.compile(r"(.*? ?)(?:totals?|\bsum|average|[合总小共]\s*计|平均值?|汇总)[:：]?", re.I)
_REMARK = re.compile(
    r"#|\*|//|(?:sources?|notes?|generated|exported)\b|备?注|说明|(?:数据)?来源|制表", re.I
)
_NAME_LIKE_REMARK = re.compile(r"#\w+|(?:source|note)s?(?: [\w.]+){0,2}|(?:注|说明)\w{1,4}", re.I)


def delimiter_of(text: str) -> str:
    if declared := re.match(r'"?sep=(.)', text):  # Excel's own hint
        return declared[1]
    lines = [line for line in islice(_lines(text), SAMPLE) if line.strip()]
    if not lines or ("," not in lines[0] and all(_is_number(s.strip()) for s in lines[1:])):
        return "," if all(number(s.strip()) is not None for s in lines[1:]) else ";"

    def evenness(delimiter: str) -> int:
        widths = [len(row) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
        even = max(Counter(width for width in widths if width > 1).values(), default=0)
        return even if widths[0] > 1 or 3 * even > len(widths) else 0

    csv.field_size_limit(2**30)
    best = max("\t;|,", key=evenness)
    return best if evenness(best) else ","


def csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    quotes = delimiter != "\t" or _is_well_quoted(text)
    reader = _reader(text, delimiter, quotes)
    line, guarded = 1, '="' in text
    try:
        for cells in reader:
            yield line, [_GUARDED.sub(r"\1", cell) for cell in cells] if guarded else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ToolError(f"Line {line} has a stray quotation mark ({error}).", "bad_input") from None


def _reader(text: str, delimiter: str, quotes: bool) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(
        _lines(text), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )


def _is_well_quoted(text: str) -> bool:
    """In most files with tabs, a quotation mark is just a character."""
    try:
        deque(_reader(text if '"' in text else "", "\t", quotes=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in _LINE.finditer(text))


def _is_number(text: str) -> bool:
    return number(text) is not None or number(text, ",") is not None


class Table:
    """After `rows()`, `left_out` holds what was not data. `literal` columns hold no totals."""

    def __init__(self, rows: Iterable[Row], literal: Container[str] = ()) -> None:
        stripped = (
            (line, [cell.strip().replace("\xa0", " ") for cell in cells]) for line, cells in rows
        )
        self._rows = (row for row in stripped if any(row[1]))
        sample = list(islice(self._rows, SAMPLE))
        start = _header_index(sample)
        first = sample[start][1] if sample else []
        self.headed = not _is_data(first)
        self._header = first if self.headed else [""] * len(first)
        self._sample, self.left_out = sample[start + self.headed :], sample[:start]
        groups = sample[start - 1][1] if start and self.headed else []
        self.names = _unique(_grouped(self._header, groups))
        self.unnamed = {index for index, cell in enumerate(self._header) if not cell}
        self.has_decimal_commas = any(
            number(cell) is None and _is_number(cell) for _, cells in sample for cell in cells
        )
        self._literal = {index for index, name in enumerate(self.names) if name in literal}

    def rows(self) -> Iterator[list[str | int]]:
        """Each begins with its line."""
        held: list[Row] = []  # they are data if any follows
        for line, cells in chain(self._sample, self._rows):
            if cells == self._header or self._is_aside(cells):
                (held if self._may_be_data(cells) else self.left_out).append((line, cells))
                continue
            while held:
                yield self._fitted(*held.pop(0))
            yield self._fitted(line, cells)
        self.left_out = sorted(self.left_out + held)

    def _fitted(self, line: int, cells: list[str]) -> list[str | int]:
        width = len(self.names)
        if len(cells) == width:
            return [line, *cells]
        if any(cells[width:]):
            raise ToolError(
                f"Line {line} has {len(cells)} cells, but the header has {width}: "
                f"{shown(cells)}. A value may hold the delimiter without quotes.",
                "bad_input",
            )
        return [line, *cells[:width], *[""] * (width - len(cells))]

    def _may_be_data(self, cells: list[str]) -> bool:
        """Average is a grade too, and a firm may be called Source Inc."""
        label = next(filter(None, cells))
        if cells == self._header or len(cells) < len(self.names):
            return False
        return label.lower() == "average" or bool(_NAME_LIKE_REMARK.fullmatch(label))

    def _is_aside(self, cells: list[str]) -> bool:
        """A total, which would be counted twice, or a remark."""
        if not _SUBTOTALS.isdisjoint(cells):
            return not any(cells[at] in _SUBTOTALS for at in self._literal if at < len(cells))
        label = cells[0] or next(filter(None, cells))
        if (total := _TOTAL.fullmatch(label[-60:])) and cells.index(label) not in self._literal:
            figures = (c for c in cells if c not in ("", "-", "/", label) and c[0] != "#")
            # "North Total" leaves cells empty, which a product called "Colgate Total" does not.
            return all(map(_is_number, figures)) and (not total[1] or "" in cells)
        alone = len(self.names) > 1 and not any(cells[1:])
        return alone and bool(_REMARK.match(label))


def shown(cells: list[str]) -> str:
    return one_line(" | ".join(filter(None, cells)))


def _header_index(sample: list[Row]) -> int:
    """The first row that spans the columns in use. Titles and remarks above it are narrower."""
    rows = [cells for _, cells in sample]
    filled = [{index for index, cell in enumerate(row) if cell} for row in rows]
    wide = [columns for columns in filled if len(columns) > 1]
    used = {index for index, n in Counter(chain(*wide)).items() if 2 * n > len(wide)}
    first, *others = [
        index
        for index, columns in enumerate(filled)
        if used - columns <= {min(used, default=0)} or len(used - columns) * 4 < len(used)
    ] or [0]
    # Lines such as "Account,123" may be as wide, but then a blank line parts them from the table.
    ends = [line + "".join(cells).count("\n") for line, cells in sample]
    for index in (i for i in others[:15] if sample[i][0] > ends[i - 1] + 1):
        preamble = _is_data(rows[first]) or not any(map(_is_data, rows[first:index]))
        if preamble and [*map(_is_data, rows[index : index + 2])] == [False, True]:
            return index
    return first


def _grouped(header: list[str], groups: list[str]) -> list[str]:
    """Names that repeat, such as Q1 under both Sales and Cost, take the name above them."""
    named = [*filter(None, header)]
    if len(set(named)) == len(named) or len([*filter(None, groups)]) < 2:
        return header
    above: Iterator[str] = accumulate(groups + [""] * len(header), lambda left, cell: cell or left)
    pairs = zip(above, header, strict=False)
    return [name if group == name else f"{group} {name}" for group, name in pairs]


def _is_data(cells: list[str]) -> bool:
    """A header holds no numbers, but for years or a count such as of months."""
    numbers = [cell for cell in cells if _is_number(cell)]
    years = all(re.fullmatch(r"(19|20)\d\d(\d\d)?", cell) for cell in numbers)
    counts = any(numbers == [str(n + start) for n in range(len(numbers))] for start in (0, 1))
    return not (years or (counts and len(numbers) > 2)) or bool(cells and date(cells[0]))


def _unique(header: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for index, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"c{index}"
        while name.lower() in names:
            name += f"_{index}"
        names[name.lower()] = name
    return list(names.values())
