"""Reads TDF. What Turnscribe has no place for goes into `extra` and properties, under `tdf.` names."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from ...core.model import Kind, Property, Section, Segment, Speaker, replace
from ...core.transcript import Transcript
from ..base import Match
from ..errors import FormatError, quoted
from ..shared.channels import channel_table
from ..shared.numbers import read_counts, read_times
from ..source import Source
from ..table import Header, Table, find_header, one_line, split_rows
from .columns import DRAFT_MARK, HEADER, KIND_MARKS, NAMES, speaker_cells, speaker_from
from .sections import BOUNDARIES, TYPES, read_sections, section_finder

_REQUIRED = ("file", "channel", "start", "end", "speaker", "transcript")
_NUMBERS = ("section", "turn", "segment")
_KINDS = {mark: kind for kind, mark in KIND_MARKS.items()}
# An old converter left out the semicolons.
_META = re.compile(rf"(?:^|;;\s*)MM\s+({TYPES}|{BOUNDARIES})\b")
_NUMBER = re.compile(r"\s*+[-+]?[\d.,]*+\s*+|None")

Columns = dict[str, Sequence[str]]


def recognise(source: Source) -> Match:
    header = find_header(source.head, _REQUIRED)
    if header is None:
        return Match.NO
    return Match.CERTAIN if "speakertype" in header.names else Match.POSSIBLE


def parse(source: Source) -> Transcript:
    header = _header(source)
    table = split_rows(source.text, header.separator, header.line)
    remarks, table = table.partition(_remark_pattern(header, table.separator or "").match)
    meta, comments = _remarks(remarks, header)
    _check_ending(source.text, header, table)
    required = max(map(header.names.index, _REQUIRED)) + 1
    cells = table.columns(len(header.names), required)
    columns: Columns = {name: ("",) * len(table.lines) for name in NAMES}
    unknown: Columns = {}
    for at, (name, title) in enumerate(zip(header.names, header.cells, strict=True)):
        if name in NAMES and header.names.index(name) == at:
            columns[name] = cells[at]
        elif name or any(cells[at]):
            title = one_line(title)
            unknown[title if name and title not in unknown else f"column{at + 1};unicode"] = cells[at]
    _check_numbers(columns, table.lines)

    sections = read_sections(meta)
    indexes = read_counts(columns["channel"], table.lines, "channel")
    files = list(map(str.strip, columns["file"]))
    channels, ids = channel_table(files, indexes, source.stem, "tdf.file")
    segments, speakers = _segments(columns, table.lines, ids, sections)
    for title, values in unknown.items():
        for segment, value in zip(segments, values, strict=True):
            if value:
                segment.extra[f"tdf.column.{title}"] = value
    kept = {"tdf.comments": "\n".join(comments), "tdf.columns": "\t".join(unknown)}
    properties = [Property(name, value) for name, value in kept.items() if value]
    return Transcript(segments, speakers, channels, sections, properties)


def _header(source: Source) -> Header:
    header = find_header(source.text[:65_536], _REQUIRED)
    if not source.text.strip():
        raise FormatError("the file is empty")
    if HEADER.startswith(source.text) and source.text != HEADER:
        raise FormatError("the file is cut short in its header", 1)
    if header is None:
        raise FormatError(f"the TDF header is missing, or lacks one of the columns {', '.join(_REQUIRED)}", 1)
    return header


def _remark_pattern(header: Header, separator: str) -> re.Pattern[str]:
    """Comments, meta lines and repeated headers. A spreadsheet moves them along with the file column."""
    column, gap = header.names.index("file"), re.escape(separator)
    again = re.escape(separator.join(header.cells[:4]))
    return re.compile(rf"(?:[^{gap}]*{gap}){{{column}}} *(?:;;|MM \w+{gap}\[)|;;[^{gap}]*$|{again}")


def _remarks(table: Table, header: Header) -> tuple[dict[str, tuple[int, str]], list[str]]:
    """The meta lines about sections, and all other meta lines and comments."""
    meta: dict[str, tuple[int, str]] = {}
    comments = []
    for line, row in table.rows():
        text = "\t".join(map(one_line, row)).strip()
        if match := _META.search(text):
            value = text[text.find("[") : text.rfind("]") + 1]
            if meta.setdefault(match[1], (line, value))[1] != value:
                raise FormatError(f"{match[1]} differs from that on line {meta[match[1]][0]}", line)
        elif row[:4] != header.cells[:4]:
            comments.append(text if text.startswith(";;") else f";;{text}")
    return meta, comments


def _check_ending(text: str, header: Header, table: Table) -> None:
    """Real files end with no line break and without the last two fields, but never earlier than that."""
    if table.lines and table.lines[-1] == text.count("\n") + 1:
        found = len(table.texts[-1].split(table.separator))
        needed = max(at for at, name in enumerate(header.names, 1) if name in (*_REQUIRED, *_NUMBERS))
        if found < needed:
            cause = f"the file is cut short: its last row has {found} of {len(header.names)} fields"
            raise FormatError(cause, table.lines[-1])


def _check_numbers(columns: Columns, lines: list[int]) -> None:
    """Words in these columns are the sign of a stray tab, which has moved part of the text there."""
    for name in _NUMBERS:
        for cell in filterfalse(str.isdecimal, dict.fromkeys(columns[name])):
            if not _NUMBER.fullmatch(cell):
                cause = f"the {name} number {quoted(cell)} is not a number; is there a tab in the text?"
                raise FormatError(cause, lines[columns[name].index(cell)])


def _segments(
    columns: Columns, lines: list[int], channels: list[int], sections: list[Section]
) -> tuple[list[Segment], list[Speaker]]:
    starts = read_times(columns["start"], lines, "start time")
    ends = read_times(columns["end"], lines, "end time")
    section_at = section_finder(sections)
    names = map(str.strip, columns["speaker"])
    voices = list(zip(names, columns["speakertype"], columns["speakerdialect"], strict=True))
    # A speaker is as the first of their rows describes them.
    usual = {"": speaker_cells(Speaker(""))}
    for voice in dict.fromkeys(voices):
        usual.setdefault(voice[0], voice)
    segments = []
    rows = zip(
        starts, ends, voices, channels, *(columns[name] for name in NAMES[2:4] + NAMES[7:]), strict=True
    )
    for start, end, voice, channel, start_cell, end_cell, text, section, turn, number, mark, su_type in rows:
        extra = {"tdf.section": section, "tdf.turn": turn, "tdf.segment": number}
        # XTrans writes times finer than our microseconds.
        if len(start_cell) > 8 and start_cell[-7:].isdecimal():
            extra["tdf.start"] = start_cell.strip().replace(",", ".")
        if len(end_cell) > 8 and end_cell[-7:].isdecimal():
            extra["tdf.end"] = end_cell.strip().replace(",", ".")
        if voice != usual[voice[0]]:
            extra["tdf.speaker"] = "\t".join(map(one_line, (*usual[voice[0]], *voice[1:])))
        mark, drafted, source = mark.partition(DRAFT_MARK)
        mark = mark.rstrip() if drafted else mark
        kind = _KINDS.get(mark, Kind.SPEECH)
        if kind is Kind.SPEECH and (mark or sections) and mark != (expected := section_at(start)[1]):
            extra["tdf.sectionType"] = f"{one_line(expected)}\t{one_line(mark)}"
        segment = Segment(start, end, voice[0], text, channel, kind, (), (), su_type, "", "", extra)
        segments.append(replace(segment, draft=source.strip() or "machine") if drafted else segment)
    return segments, [speaker_from(*voice) for name, voice in usual.items() if name]
