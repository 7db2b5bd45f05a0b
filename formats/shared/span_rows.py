"""Tells apart the three formats whose rows start with two times: .lab, Audacity labels and SAFE-T."""

import re

from ...core.model import Channel, Segment
from ...core.transcript import Transcript
from ..base import FormatError, Match, Source
from ..errors import quoted
from ..table import SEPARATORS, Table
from .headless import Layout, Row, width
from .numbers import is_number

SAD_WORDS = {"speech": True, "non-speech": False, "nonspeech": False, "s": True, "ns": False}
_NOT_AN_END = re.compile(r"dur|length|(?<![a-z])(?:ms|msec|milli|sample|frame)", re.I)


def _fits_cells(row: Row) -> bool:
    return CELLS.has_times(row) or (row[0] == "\\" and len(row) > 2)


def _fits_words(row: Row) -> bool:
    # NIST's formats may start with two numbers too, a file and a channel, but then have times further on.
    later = any(all(map(is_number, row[at : at + 2])) for at in (2, 3) if len(row) > at + 1)
    return WORDS.has_times(row) and not (later and row[1].isdecimal() and len(row[1]) < 3)


CELLS = Layout((0, 1), _fits_cells, tuple(SEPARATORS))
WORDS = Layout((0, 1), _fits_words)


def match(source: Source, name: str) -> Match:
    return Match.POSSIBLE if _which(source) == name else Match.NO


def _which(source: Source) -> str:
    suffix = source.name.lower().rpartition(".")[2]
    if not CELLS.matches(source):
        return "lab" if WORDS.matches(source) else ""
    rows = CELLS.sample(source).rows
    if any(row[0] == "\\" for row in rows):
        return "audacity"
    if suffix == "lab":
        return "lab"
    if any(width(row) > 3 or (suffix == "tsv" and len(row) > 3) for row in rows):
        return "safet"
    activity = all(len(row) > 2 and row[2].lower() in SAD_WORDS for row in rows)
    return (
        "lab"
        if activity and (suffix != "txt" or any("non" in row[2].lower() for row in rows))
        else "audacity"
    )


def read(layout: Layout, source: Source) -> Table:
    sample = layout.sample(source)
    for line, row in sample.titles[-1:]:
        for cell in row[:2] if len(row) > 1 else []:
            if _NOT_AN_END.search(cell):
                raise FormatError(f"the column {quoted(cell)} must be a start or end time in seconds", line)
    table, _ = layout.read(source)
    if table.lines and not sample.rows and not is_number(next(table.rows())[1][0]):
        raise FormatError("the text has no times: each row needs a start and an end", table.lines[0])
    return table


def transcript_of(segments: list[Segment], source: Source) -> Transcript:
    """These files do not name their recording."""
    return Transcript(segments, channels=[Channel(0, source.stem)])
