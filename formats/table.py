"""Splits line-based files into rows, as their programs write them or as a spreadsheet saved them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from .errors import FormatError

SEPARATORS = "\t;,|"
MAX_COLUMNS = 200
_TITLE_LINES = 50
_BREAKS = re.compile("\r\n|[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]++|"")*+"(?![^\t\n])')


class Table(NamedTuple):
    """Rows that are not empty, each with the number of its line."""

    lines: list[int]
    rows: list[list[str]]

    def where(self, wanted: Callable[[list[str]], object]) -> "Table":
        kept = [at for at, row in enumerate(self.rows) if wanted(row)]
        return Table([self.lines[at] for at in kept], [self.rows[at] for at in kept])

    def columns(self, count: int, required: int = 0) -> list[Sequence[str]]:
        """The first `count` columns. Rows have at least `required` fields, and missing ones are empty."""
        widths = set(map(len, self.rows))
        if widths and not required <= min(widths) <= max(widths) <= count:
            for line, row in zip(*self, strict=True):
                if len(row) < required:
                    raise FormatError(f"the row has {len(row)} of the {required} fields that it needs", line)
                if "".join(row[count:]).strip():
                    raise FormatError(f"the row has {len(row)} fields, where {count} are expected", line)
        rows = self.rows if max(widths, default=0) <= count else [row[:count] for row in self.rows]
        found: list[Sequence[str]] = list(zip_longest(*rows, fillvalue=""))
        return found + [("",) * len(rows)] * (count - len(found))


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]
    """As `column_name` gives them."""
    cells: list[str]


def column_name(cell: str) -> str:
    """`Speaker Type` and `speakerType;unicode` are both `speakertype`."""
    return re.sub(r"[;:].*|[\W_]", "", cell).lower()


def find_header(head: str, required: Collection[str]) -> Header | None:
    """The first line that names all the required columns. Lines above it are titles."""
    for number, line in enumerate(head.split("\n")[:_TITLE_LINES], 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            while cells and not cells[-1].strip():
                cells.pop()
            names = [column_name(cell) for cell in cells[:MAX_COLUMNS]]
            if set(required) <= set(names):
                return Header(number, separator, names, cells[:MAX_COLUMNS])
    return None


def find_separator(head: str, fits: Callable[[list[str]], object]) -> str | None:
    """For tables with no header: the separator that gives the most rows that fit, if any does."""
    lines = head.split("\n")[: 2 * _TITLE_LINES]

    def fitting(separator: str) -> int:
        rows = (next(csv.reader([line], delimiter=separator), []) for line in lines)
        return sum(1 for row in rows if row and fits(row))

    best = max(SEPARATORS, key=fitting)
    return best if fitting(best) else None


def split_rows(text: str, separator: str | None = "\t", after: int = 0, verbatim: bool = False) -> Table:
    """The rows below line `after`. A separator of None is any white space.

    Tab-separated formats have no quoting, so quotes there are text unless a spreadsheet plainly put them in.
    `verbatim` is for a reader that knows that none did.
    """
    if separator and '"' in text and not verbatim and (separator != "\t" or _spreadsheet_quoted(text)):
        return _quoted_rows(text, separator, after)
    lines = text.split("\n")
    blank = f" \t\xa0{separator}" if separator else None
    numbers = [number for number, line in enumerate(lines[after:], after + 1) if line.strip(blank)]
    return Table(numbers, [lines[number - 1].split(separator) for number in numbers])


def _spreadsheet_quoted(text: str) -> bool:
    """Every quote belongs to a quoted cell, and some cell is quoted as no transcriber would quote speech."""
    if '"' in _QUOTED_CELL.sub("", text):
        return False
    return text.startswith('"') or any('""' in cell[1:-1] for cell in _QUOTED_CELL.findall(text))


def _quoted_rows(text: str, separator: str, after: int) -> Table:
    body = "".join(text.split("\n", after)[after:])
    reader = csv.reader(io.StringIO(body), delimiter=separator, strict=True)
    table = Table([], [])
    line = after + 1
    try:
        for row in reader:
            if "".join(row).strip():
                table.lines.append(line)
                table.rows.append(row)
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"a quoted field is not closed properly ({error})", line) from None
    return table


def one_line(text: str) -> str:
    """Tabs and line breaks become spaces, so that a value cannot break its row."""
    return text if text.isprintable() else _BREAKS.sub(" ", text)


def join_lines(lines: Iterable[str]) -> bytes:
    """UTF-8 with LF. Half of a surrogate pair becomes `?`, so that it cannot block a save."""
    return b"".join([f"{line}\n".encode(errors="replace") for line in lines])
