"""What the RATS and OpenSAT tables share: labelled rows that cover a recording without a gap.

Plain non-speech between the other rows does not become segments. The channel remembers its fields and how far
the table reaches, and it is made again on writing.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

from ...core.intervals import Span, gaps, union
from ...core.model import Channel, Kind, Segment, replace
from ...core.transcript import Transcript
from ..errors import FormatError, quoted
from ..losses import kinds_other_than
from .headless import Row
from .numbers import read_times

LABEL = "sad.label"
"""A label other than the usual one for the segment's kind, such as `RX`."""
PROVENANCE = "sad.provenance"
EXTENT = "sad.extent"
"""On a channel: the start of its first row and the end of its last, in microseconds."""
_FILLER = "sad.filler:"
_LABELS = {
    Kind.UNSCORED: ("nonScorable", "Mixed", "Uncertain", "T"),
    Kind.SPEECH: ("S", "RI"),
    Kind.NOT_TRANSMITTED: ("NT", "RX"),
    Kind.NON_SPEECH: ("NS", "RS"),
}
_USUAL = {"speech": "S", "non-speech": "NS", "nonspeech": "NS"}
_KNOWN = {label.lower(): (kind, label) for kind, labels in _LABELS.items() for label in labels}
_KNOWN |= {word: _KNOWN[label.lower()] for word, label in _USUAL.items()}
_PARTITION = re.compile(r"(?:train|dev|eval|test)(?:[-_]?\d)?|unassigned", re.I)

other_kinds = kinds_other_than(*_LABELS)


def is_label(cell: str) -> bool:
    return cell.lower() in _KNOWN


def starts_with_partition(row: Row) -> bool:
    """RATS rows start with a partition and a file, OpenSAT's with a file and a channel."""
    return bool(_PARTITION.fullmatch(row[0])) or not re.fullmatch(r"\d{0,2}(?:[.,]0)?|[A-Za-z]", row[1])


def read_segments(
    lines: list[int], channels: list[int], timed: Sequence[Sequence[str]], kept: Mapping[str, Sequence[str]]
) -> list[Segment]:
    """`timed` has the start, end and label columns. `kept` has the columns for `extra`, by key."""
    starts, ends = read_times(timed[0], lines, "start time"), read_times(timed[1], lines, "end time")
    segments = []
    for at, cell in enumerate(timed[2]):
        if not is_label(cell.strip()):
            raise FormatError(
                f"{quoted(cell)} is not a speech activity label such as S, NS or speech", lines[at]
            )
        kind, label = _KNOWN[cell.strip().lower()]
        extra = {key: column[at].strip() for key, column in kept.items()}
        if label != _LABELS[kind][0]:
            extra[LABEL] = label
        segments.append(Segment(starts[at], ends[at], channel=channels[at], kind=kind, extra=extra))
    return segments


def without_filler(segments: list[Segment], channels: list[Channel]) -> Transcript:
    fillers: dict[int, dict[str, str]] = {}
    extents: dict[int, Span] = {}
    others = []
    for segment in segments:
        start, end = extents.get(segment.channel, segment.span)
        extents[segment.channel] = min(start, segment.start), max(end, segment.end)
        plain = segment.kind == Kind.NON_SPEECH and not (
            LABEL in segment.extra or segment.text or segment.speaker
        )
        if not plain or fillers.setdefault(segment.channel, segment.extra) != segment.extra:
            others.append(segment)
    for channel in channels:
        channel.extra[EXTENT] = " ".join(map(str, extents[channel.id]))
        channel.extra.update({_FILLER + key: value for key, value in fillers.get(channel.id, {}).items()})
    return Transcript(others, channels=channels)


def extent(channel: Channel) -> Span:
    """How far the table that the channel came from reached; (0, 0) for any other channel."""
    match = re.fullmatch(r"(-?\d{1,15}) (-?\d{1,15})", channel.extra.get(EXTENT, ""))
    return (int(match[1]), int(match[2])) if match else (0, 0)


def label(segment: Segment) -> str:
    labels = _LABELS[segment.kind]
    return kept if (kept := segment.extra.get(LABEL, "")) in labels else labels[0]


def provenance(segment: Segment) -> str:
    return segment.extra.get(PROVENANCE, "automatic" if segment.origin else "manual")


def covering(
    transcript: Transcript,
    places: Mapping[int, tuple[str, str]],
    overlap: bool = False,
    kinds: Sequence[Kind] = tuple(_LABELS),
    from_zero: bool = False,
) -> Iterator[tuple[tuple[str, str], Segment]]:
    """Each place's rows in time order, with non-speech in the gaps. Earlier `kinds` win an overlap."""
    groups: dict[tuple[str, str], tuple[list[Channel], list[Segment]]] = {}
    for channel in transcript.ordered_channels():
        groups.setdefault(places[channel.id], ([], []))[0].append(channel)
    for segment in transcript.segments:
        groups[places[segment.channel]][1].append(segment)
    for place, (channels, segments) in sorted(groups.items()):
        spans = [*map(extent, channels), *(segment.span for segment in segments)]
        whole = 0 if from_zero else min(start for start, _ in spans), max(end for _, end in spans)
        rows = [s for s in segments if s.kind in kinds] if overlap else _flattened(segments, kinds)
        extra = {k.removeprefix(_FILLER): v for k, v in channels[0].extra.items() if k.startswith(_FILLER)}
        origin = next((segment.origin for segment in segments if segment.origin), "")
        free = gaps([row.span for row in rows], whole)
        rows += [Segment(*span, kind=Kind.NON_SPEECH, origin=origin, extra=extra) for span in free]
        yield from ((place, row) for row in sorted(rows, key=attrgetter("span")))


def _flattened(segments: list[Segment], kinds: Sequence[Kind]) -> list[Segment]:
    rows: list[Segment] = []
    for kind in kinds:
        joined: list[Segment] = []
        for segment in segments:
            if segment.kind != kind or segment.end <= segment.start:
                continue
            if joined and segment.start < joined[-1].end:
                joined[-1] = replace(joined[-1], end=max(segment.end, joined[-1].end))
            else:
                joined.append(segment)
        taken = union(row.span for row in rows)
        starts, ends = [start for start, _ in taken], [end for _, end in taken]
        for segment in joined:
            if over := taken[bisect_right(ends, segment.start) : bisect_left(starts, segment.end)]:
                rows += [replace(segment, start=start, end=end) for start, end in gaps(over, segment.span)]
            else:
                rows.append(segment)
    return rows
