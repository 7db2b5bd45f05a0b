"""Splits line-based files into rows, as their programs write them or as a spreadsheet saved them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import compress, repeat
from operator import not_
from typing import NamedTuple

from .errors import FormatError

SEPARATORS = "\t;,|"
MAX_COLUMNS = 200
_TITLE_LINES = 50
# Stands between fields once their quotes are off. No decoded text holds half a surrogate pair.
_UNQUOTED = "\ud800"
_BREAKS = re.compile("\r\n|[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_CELL = re.compile(r"[^\t\n]+")
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]++|"")*+"(?![^\t\n])')


class Table(NamedTuple):
    """Rows that are not empty. They stay unsplit, because making a list of each is slow."""

    lines: list[int]
    texts: list[str]
    separator: str | None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line number and fields. `columns` is much quicker."""
        return ((line, text.split(self.separator)) for line, text in zip(self.lines, self.texts, strict=True))

    def partition(self, wanted: Callable[[str], object]) -> tuple["Table", "Table"]:
        """The rows whose unsplit text is wanted, and the others. A pattern's `match` is a quick test."""
        marks = list(map(wanted, self.texts))
        return self._only(marks), self._only(list(map(not_, marks)))

    def _only(self, marks: list[object]) -> "Table":
        return Table(list(compress(self.lines, marks)), list(compress(self.texts, marks)), self.separator)

    def columns(self, count: int, required: int = 0) -> list[Sequence[str]]:
        """The first `count` columns. Rows have at least `required` fields, and missing ones are empty."""
        found = self._even_columns(count, required) or self._ragged_columns(count, required)
        return found + [[""] * len(self.lines)] * (count - len(found))

    def columns_and_rest(self, count: int, required: int = 0) -> list[Sequence[str]]:
        """Like `columns`, but the last one takes all further fields, joined by spaces."""
        gap, last = self.separator or _UNQUOTED, count - 1
        texts = [
            gap.join([*row[:last], " ".join(row[last:]).strip()] if len(row) > last else row)
            for _, row in self.rows()
        ]
        return Table(self.lines, texts, gap).columns(count, required)

    def _even_columns(self, count: int, required: int) -> list[Sequence[str]]:
        """Splits all rows in one call, with a marker between them to show whether they are equally wide."""
        gap, height = self.separator or " ", len(self.texts)
        text = f"{gap}\0{gap}".join(self.texts)
        if text.count("\0") != height - 1:
            return []
        width = len(self.texts[0].split(self.separator))
        cells = text.split(self.separator) if required <= width <= count else []
        if len(cells) != height * (width + 1) - 1 or cells[width :: width + 1].count("\0") != height - 1:
            return []
        return [cells[at :: width + 1] for at in range(width)]

    def _ragged_columns(self, count: int, required: int) -> list[Sequence[str]]:
        cells: list[str] = []
        for line, row in self.rows():
            if len(row) < required:
                raise FormatError(f"the row has {len(row)} of the {required} fields that it needs", line)
            if "".join(row[count:]).strip():
                raise FormatError(f"the row has {len(row)} fields, where {count} are expected", line)
            cells += row[:count] + [""] * (count - len(row))
        return [cells[at::count] for at in range(count)]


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


def split_rows(text: str, separator: str | None = "\t", after: int = 0) -> Table:
    """The rows below line `after`. A separator of None is any white space.

    Tab-separated formats have no quoting, so quotes there are text unless a spreadsheet plainly put them in.
    """
    if separator and '"' in text and (separator != "\t" or spreadsheet_quoted(text)):
        return _quoted_rows(text, separator, after)
    texts = text.split("\n")[after:]
    filled = list(map(str.strip, texts, repeat(f" \t\xa0{separator}" if separator else None)))
    numbers = range(after + 1, after + 1 + len(texts))
    return Table(list(compress(numbers, filled)), list(compress(texts, filled)), separator)


def spreadsheet_quoted(text: str) -> bool:
    """Every quote belongs to a quoted cell, and some cell is quoted as no transcriber would quote speech."""
    if '"' in _QUOTED_CELL.sub("", text):
        return False
    # Speech that is quoted from one row to a later one has the tabs of that row inside it.
    cells = (cell[1:-1] for cell in _QUOTED_CELL.findall(text))
    return text.startswith('"') or any('""' in cell or ("\n" in cell and "\t" not in cell) for cell in cells)


def _quoted_rows(text: str, separator: str, after: int) -> Table:
    body = "".join(text.split("\n", after)[after:])
    reader = csv.reader(io.StringIO(body), delimiter=separator, strict=True)
    table = Table([], [], _UNQUOTED)
    line = after + 1
    try:
        for row in reader:
            if "".join(row).strip():
                table.lines.append(line)
                table.texts.append(_UNQUOTED.join(row))
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"a quoted field is not closed properly ({error})", line) from None
    return table


def one_line(text: str) -> str:
    """Tabs and line breaks become spaces, so that a value cannot break its row."""
    return text if text.isprintable() else _BREAKS.sub(" ", text)


def tab_separated(rows: Iterable[Sequence[str]]) -> bytes:
    """Unquoted, unless the text happens to look like a spreadsheet's quoting and would be read as that."""
    data = join_lines("\t".join(map(one_line, row)) for row in rows)
    if b'"' not in data or not spreadsheet_quoted(data.decode()):
        return data
    return _CELL.sub(lambda cell: _in_quotes(cell[0]), data.decode()).encode()


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell


def join_lines(lines: Iterable[str]) -> bytes:
    """UTF-8 with LF. Half of a surrogate pair becomes `?`, so that it cannot block a save."""
    return b"".join([f"{line}\n".encode(errors="replace") for line in lines])
