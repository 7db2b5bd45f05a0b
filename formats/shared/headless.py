"""Finds the rows of a table that has no header, whatever separates its fields and whatever title it has."""

import csv
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ...core.model import Property
from ...core.transcript import Transcript
from ..source import Source
from ..table import SEPARATORS, Table, one_line, split_rows
from .numbers import is_number

Row = list[str]
SPACES_FIRST = (None, *SEPARATORS)
_SAMPLE = 40
_COMMENT = re.compile(r"\s*[;#]")


class Sample(NamedTuple):
    separator: str | None
    titles: list[tuple[int, Row]]
    """The lines above the first row, with their numbers."""
    rows: list[Row]
    """Those of the first rows that fit."""
    misfits: int


class Layout(NamedTuple):
    times: tuple[int, int]
    """The columns that hold times."""
    fits: Callable[[Row], object]
    separators: tuple[str | None, ...] = SPACES_FIRST
    """In order of preference. None is any white space."""
    comments: bool = False
    """Whether `;` and `#` open comment lines."""

    def has_times(self, row: Row) -> bool:
        return len(row) > self.times[1] and all(is_number(row[at]) for at in self.times)

    def sample(self, source: Source) -> Sample:
        samples = (self._sample(source.head, separator) for separator in self.separators)
        return max(samples, key=lambda sample: len(sample.rows))

    def matches(self, source: Source) -> bool:
        sample = self.sample(source)
        return len(sample.rows) > sample.misfits

    def read(self, source: Source) -> tuple[Table, list[str]]:
        """The rows and the comment lines."""
        sample, text = self.sample(source), source.text
        table = split_rows(text, sample.separator)
        comments: list[str] = []
        if self.comments and (";" in text or "#" in text):
            remarks, table = table.partition(_COMMENT.match)
            gap = remarks.separator
            comments = [one_line(line.replace(gap, " ") if gap else line).strip() for line in remarks.texts]
        if sample.titles:
            below = sum(line <= sample.titles[-1][0] for line in table.lines[:_SAMPLE])
            table = Table(table.lines[below:], table.texts[below:], table.separator)
        return table, comments

    def _sample(self, head: str, separator: str | None) -> Sample:
        numbered = _first_rows(head, separator, self.comments)
        rows = [row for _, row in numbered if self.fits(row)]
        count = next(
            (at for at, (_, row) in enumerate(numbered) if not rows or self._is_data(row, rows[0])), 0
        )
        return Sample(separator, numbered[:count], rows, len(numbered) - count - len(rows))

    def _is_data(self, row: Row, model: Row) -> bool:
        """A damaged first row must be reported, not skipped as a title."""
        timed = any(is_number(row[at]) for at in self.times if at < len(row))
        return timed or bool(self.fits(row)) or (bool(row[0]) and row[0] == model[0])


@lru_cache(maxsize=10)
def _first_rows(head: str, separator: str | None, comments: bool) -> list[tuple[int, Row]]:
    """Cached, because every format looks at the same lines."""
    lines = (
        (number, line)
        for number, line in enumerate(head.split("\n"), 1)
        if line.strip().strip(f"{SEPARATORS} ") and not (comments and _COMMENT.match(line))
    )
    return [(number, _fields(line, separator)) for number, line in islice(lines, _SAMPLE)]


def _fields(line: str, separator: str | None) -> Row:
    return (
        [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
        if separator
        else line.split()
    )


def width(row: Row) -> int:
    """Without the empty cells that a spreadsheet adds on the right."""
    return max((at for at, cell in enumerate(row, 1) if cell), default=0)


def is_channel(cell: str) -> bool:
    return bool(re.fullmatch(r"[\w<>-]{1,12}", cell))


def keep_comments(format: str, comments: list[str]) -> list[Property]:
    return [Property(f"{format}.comments", "\n".join(comments))] if comments else []


def kept_comments(format: str, transcript: Transcript) -> list[str]:
    """With `;;` in front, which every NIST tool takes for a comment."""
    lines = transcript.value_of(f"{format}.comments").split("\n")
    return [one_line(line if line.startswith(";;") else f";; {line}") for line in lines if line]
