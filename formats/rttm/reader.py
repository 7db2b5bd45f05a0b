"""Reads RTTM. Turns are read a column at a time; words and other rows are then attached to them."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import compress, repeat
from operator import add, attrgetter
from typing import NamedTuple

from ...core.model import Channel, Kind, Label, Segment, Speaker, Word, replace
from ...core.time import Time
from ...core.transcript import Transcript
from ...core.words import runs, segment_of
from ..base import FormatError, Match, Source
from ..errors import quoted
from ..shared.channels import named_channels
from ..shared.headless import Layout, keep_comments, width
from ..shared.names import as_token
from ..shared.numbers import read_confidences, read_time, read_times
from .rows import AS_READ, FIELDS, KINDS, NA, NO_TURN, ROWS, SEXES, SUBTYPE_LAYER, TYPES, unescaped

_LAYOUT = Layout((3, 4), lambda row: row[0].upper() in TYPES and 8 <= width(row) <= 10, comments=True)
_EMPTY = {NA, "<na>", ""}


class Row(NamedTuple):
    line: int
    channel: int
    type: str
    start: str
    duration: str
    word: str
    subtype: str
    speaker: str
    confidence: str
    look_ahead: str

    @property
    def time(self) -> Time:
        return 0 if self.start == NA else read_time(self.start.rstrip("*"), self.line, "start time")


def recognise(source: Source) -> Match:
    return Match.CERTAIN if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, comments = _LAYOUT.read(source)
    types, files, names, *fields = table.columns(10, 8)
    if fields[5].count(NA) < len(types):
        # Half of a name with a space in it would land here.
        read_confidences(fields[5], table.lines)
    channels, ids = named_channels(files, names, source.stem, "rttm")
    only_turns = types.count("SPEAKER") == len(types)
    types = ["SPEAKER"] * len(types) if only_turns else _types(types, table.lines)
    columns: list[Sequence] = [table.lines, ids, types, *fields]
    others: list[Row] = []
    if not only_turns:
        # A noise that is spelled out is a token among the words, not a stretch of its own.
        timed = [
            t == "SPEAKER" or (t in KINDS and w in _EMPTY) for t, w in zip(types, fields[2], strict=True)
        ]
        rest = [at for at, is_segment in enumerate(timed) if not is_segment]
        others = [Row(table.lines[at], ids[at], *(_cell(c[at]) for c in columns[2:])) for at in rest]
        columns = [list(compress(column, timed)) for column in columns]
    segments = _segments(*columns)
    speakers = {row.speaker: _speaker(row) for row in others if row.type == "SPKR-INFO" and row.speaker != NA}
    if others:
        segments = _attach(segments, others, channels)
    remarks = keep_comments("rttm", [comment.replace("\xa0", " ") for comment in comments])
    return Transcript(segments, speakers.values(), channels, properties=remarks)


def _cell(cell: str) -> str:
    cell = cell.strip()
    return NA if cell in _EMPTY else cell


def _types(cells: Sequence[str], lines: list[int]) -> Sequence[str]:
    types = {cell: cell.strip().upper() for cell in dict.fromkeys(cells)}
    for cell, name in types.items():
        if name not in TYPES:
            raise FormatError(f"{quoted(cell)} is not a type of RTTM row", lines[cells.index(cell)])
    return list(map(types.__getitem__, cells))


def _times(cells: Sequence[str], lines: Sequence[int], what: str) -> list[Time]:
    """A star marks a time as approximate."""
    return read_times([cell.rstrip("*") for cell in cells] if "*" in "".join(cells) else cells, lines, what)


def _segments(lines: Sequence[int], channels: Sequence[int], *columns: Sequence[str]) -> list[Segment]:
    types, begins, durations, words, subtypes, speakers, confidences, look_aheads = columns
    starts = _times(begins, lines, "start time")
    ends = map(add, starts, _times(durations, lines, "duration"))
    names = {cell: "" if _cell(cell) == NA else cell.strip() for cell in set(speakers)}
    kinds = map(KINDS.__getitem__, types)
    segments = list(map(Segment, starts, ends, map(names.__getitem__, speakers), repeat(""), channels, kinds))
    details = (words, subtypes, confidences, look_aheads)
    if any(c and (c[0] not in _EMPTY or c.count(c[0]) < len(c)) for c in details):
        for segment, *cells in zip(segments, *details, strict=True):
            if not _EMPTY.issuperset(cells):
                segment.extra[FIELDS] = _joined([_cell(cell) for cell in cells])
    return segments


def _joined(cells: Sequence[str]) -> str:
    return " ".join(cell if cell == NA else as_token(cell) for cell in cells)


def _speaker(row: Row) -> Speaker:
    extra = {} if row.confidence == NA else {"rttm.confidence": row.confidence}
    return Speaker(row.speaker, sex=SEXES.get(row.subtype.lower(), ""), extra=extra)


def _attach(segments: list[Segment], others: list[Row], channels: list[Channel]) -> list[Segment]:
    turns: dict[tuple[int, str], list[Segment]] = {}
    for segment in segments:
        if segment.kind == Kind.SPEECH:
            turns.setdefault((segment.channel, segment.speaker or NA), []).append(segment)
    rows: dict[tuple[int, str], list[Row]] = {}
    for row in others:
        rows.setdefault((row.channel, row.speaker), []).append(row)
    done = [segment for segment in segments if segment.kind != Kind.SPEECH]
    loose: dict[int, list[Row]] = {}
    for voice, theirs in rows.items():
        lexemes = [row for row in theirs if row.type == "LEXEME" and row.word != NA]
        events = [row for row in theirs if row.type != "LEXEME" or row.word == NA]
        own = _with_words(turns.pop(voice, []), lexemes)
        if own:
            _keep_on_turns(own, [row for row in events if row.type != "SPKR-INFO"])
        else:
            loose.setdefault(voice[0], []).extend(events)
        done += own
    for number, events in loose.items():
        channels[number].extra[ROWS] = _kept(events)
    return done + [turn for own in turns.values() for turn in own]


def _with_words(turns: list[Segment], lexemes: list[Row]) -> list[Segment]:
    """One speaker's turns in time order, with the words that they cover, and segments for any other words."""
    turns.sort(key=attrgetter("start"))
    if not lexemes:
        return turns
    lines = [row.line for row in lexemes]
    begins = _times([row.start for row in lexemes], lines, "start time")
    lengths = _times([row.duration for row in lexemes], lines, "duration")
    confidences = read_confidences([row.confidence for row in lexemes], lines)
    starts = [turn.start for turn in turns]
    said: dict[int, list[tuple[Word, str]]] = {}
    for row, start, length, confidence in zip(lexemes, begins, lengths, confidences, strict=True):
        middle = start + length // 2
        at = bisect_right(starts, middle) - 1
        word = Word("_".join(unescaped(row.word).split()), start, start + length, confidence)
        said.setdefault(at if at >= 0 and middle <= turns[at].end else -1, []).append((word, row.subtype))
    for words in said.values():
        words.sort(key=lambda pair: pair[0].start)
    stray = said.pop(-1, [])
    for at, words in said.items():
        turns[at] = _saying(turns[at], words)
    name = "" if lexemes[0].speaker == NA else lexemes[0].speaker
    for run in runs([word for word, _ in stray]):
        segment = segment_of([word for word, _ in stray[run]], name, lexemes[0].channel)
        turns.append(_saying(replace(segment, extra={NO_TURN: "yes"}), stray[run]))
    return sorted(turns, key=attrgetter("start"))


def _saying(turn: Segment, said: list[tuple[Word, str]]) -> Segment:
    words = tuple(word for word, _ in said)
    labels = tuple(Label(SUBTYPE_LAYER, kind, at, at) for at, (_, kind) in enumerate(said) if kind != "lex")
    turn.extra[AS_READ] = str(turn.span)
    return replace(turn, text=" ".join(word.text for word in words), words=words, labels=labels)


def _keep_on_turns(turns: list[Segment], events: list[Row]) -> None:
    starts = [turn.start for turn in turns]
    placed = [(max(0, bisect_right(starts, row.time) - 1), row) for row in events]
    # Units that only repeat their turns are made again on writing, and so follow any edit.
    if all(_repeats(turns[at], row) for at, row in placed if row.type == "SU"):
        placed = [(at, row) for at, row in placed if row.type != "SU"]
    kept: dict[int, list[Row]] = {}
    for at, row in placed:
        kept.setdefault(at, []).append(row)
    for at, rows in kept.items():
        turns[at].extra[ROWS] = _kept(rows)


def _repeats(turn: Segment, row: Row) -> bool:
    end = row.time + read_time(row.duration.rstrip("*"), row.line, "duration")
    return row.subtype == "unannotated" and bool(turn.words) and turn.span == (row.time, end)


def _kept(rows: list[Row]) -> str:
    return "\n".join(_joined([row.type, *(t.replace(",", ".") for t in row[3:5]), *row[5:]]) for row in rows)
