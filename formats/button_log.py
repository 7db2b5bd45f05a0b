"""A push-to-talk log: the start and end of each button-on interval, on a clock of its own."""

import re
from datetime import UTC, datetime
from pathlib import Path

from ..core.intervals import Span, union
from ..core.time import HOUR, Time, from_seconds
from .errors import FormatError, quoted
from .shared import span_rows
from .shared.headless import Layout, Row
from .shared.numbers import MAX_TIME, is_number, read_time
from .source import Source
from .table import SEPARATORS

LARGEST = 10_000_000
_DAY = 24 * HOUR
_DATED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S*")
_UNIX = re.compile(r"\d{9,10}(?:[.,]\d*)?")
_OFF = {"off", "button off", "button-off", "button_off", "nt"}


def _fits(row: Row) -> bool:
    return len(row) > 1 and all(is_number(cell) or _DATED.fullmatch(cell) for cell in row[:2])


# Spaces come before commas, which may be decimal.
_LAYOUT = Layout((0, 1), _fits, ("\t", ";", None, *SEPARATORS[2:]))


def read_button_log(path: Path) -> list[Span]:
    with path.open("rb") as file:
        return parse(file.read(LARGEST + 1), str(path))


def parse(data: bytes, name: str) -> list[Span]:
    try:
        if len(data) > LARGEST:
            raise FormatError(f"a button log can be at most {LARGEST // 10**6} MB")
        return _intervals(Source(data, name))
    except FormatError as error:
        raise FormatError(error.cause, error.line, name) from None


def _intervals(source: Source) -> list[Span]:
    spans: list[Span] = []
    last = None
    for line, row in span_rows.read(_LAYOUT, source).rows():
        cells = [cell.strip() for cell in row]
        if len(cells) < 2:
            raise FormatError("the row needs a start and an end", line)
        if len(cells) > 2 and is_number(cells[2]):
            raise FormatError("the row has a third number; give only the start and the end", line)
        start = _time(cells[0], line, "start time", last)
        end = last = _time(cells[1], line, "end time", start)
        if end < start:
            raise FormatError(f"the end {quoted(cells[1])} is before the start {quoted(cells[0])}", line)
        if spans and abs(end - spans[0][0]) > MAX_TIME or end - start > MAX_TIME:
            raise FormatError(f"the log is longer than {MAX_TIME // HOUR} hours", line)
        if len(cells) == 2 or cells[2].lower() not in _OFF:
            spans.append((start, end))
    if not (joined := union(spans)):
        raise FormatError("the log has no button-on interval")
    return joined


def _time(cell: str, line: int, what: str, previous: Time | None) -> Time:
    if _UNIX.fullmatch(cell):
        return from_seconds(float(cell.replace(",", ".")))
    if _DATED.fullmatch(cell):
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            raise FormatError(f"the {what} {quoted(cell)} is not a date and time", line) from None
        return from_seconds(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    time = read_time(cell, line, what)
    # A time of day starts again at midnight.
    if cell.count(":") == 2 and previous is not None and previous - time > _DAY // 2:
        time += round((previous - time) / _DAY) * _DAY
    return time
