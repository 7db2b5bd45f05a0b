"""NIST's Un-partitioned Evaluation Map: the regions of each recording that are scored."""

from ..core.intervals import Span, gaps, union
from ..core.model import Kind, Segment
from ..core.time import Time
from ..core.transcript import Transcript
from .base import Feature, Format, Match, Source
from .losses import caveat
from .shared.channels import named_channels
from .shared.headless import Layout, Row, is_channel, width
from .shared.names import places
from .shared.numbers import read_times, spell_time
from .shared.sad_rows import extent
from .table import join_lines

REGION = "uem.region"
"""Marks a segment that is a scored region, not somebody's speech."""


def _fits(row: Row) -> bool:
    # Kaldi's `segments` has the same shape, with a recording's name in place of the channel.
    return width(row) == 4 and _LAYOUT.has_times(row) and is_channel(row[1]) and len(row[1]) <= 4


_LAYOUT = Layout((2, 3), _fits, comments=True)


def recognise(source: Source) -> Match:
    return Match.POSSIBLE if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, _ = _LAYOUT.read(source)
    files, names, begins, finishes = table.columns(4, 4)
    channels, ids = named_channels(files, names, source.stem, "rttm")
    starts, ends = (
        read_times(begins, table.lines, "start time"),
        read_times(finishes, table.lines, "end time"),
    )
    rows = zip(starts, ends, ids, strict=True)
    segments = [Segment(start, end, channel=at, extra={REGION: "yes"}) for start, end, at in rows]
    return Transcript(segments, channels=channels)


def scored_regions(transcript: Transcript) -> dict[int, list[Span]]:
    """By `Channel.id`: the regions read from a UEM, or else the whole recording, less what is unscored."""
    by_channel: dict[int, list[Segment]] = {}
    last: dict[str, Time] = {}
    for segment in transcript.segments:
        by_channel.setdefault(segment.channel, []).append(segment)
        recording = transcript.channels[segment.channel].recording
        last[recording] = max(last.get(recording, 0), segment.end)
    regions = {}
    for number, segments in by_channel.items():
        channel = transcript.channels[number]
        start, end = extent(channel)
        # Abutting regions stay apart, as they were read.
        marked = [segment.span for segment in segments if REGION in segment.extra]
        unscored = [segment.span for segment in segments if segment.kind == Kind.UNSCORED]
        wanted = marked or [(start, max(end, last[channel.recording]))]
        if unscored or any(one[1] > other[0] for one, other in zip(wanted, wanted[1:], strict=False)):
            whole = wanted[0][0], max(end for _, end in wanted)
            wanted = gaps(union([*gaps(wanted, whole), *unscored]), whole)
        regions[number] = [span for span in wanted if span[0] < span[1]]
    return regions


def write(transcript: Transcript) -> bytes:
    where = places(transcript, "rttm")
    regions = sorted((where[number], spans) for number, spans in scored_regions(transcript).items())
    return join_lines(
        " ".join([*place, *map(spell_time, span)]) for place, spans in regions for span in spans
    )


def _caveats(transcript: Transcript) -> list[str]:
    count = sum(REGION not in s.extra and s.kind != Kind.UNSCORED for s in transcript.segments)
    return caveat(
        "UEM gives the scored time, from 0 to the last segment's end, in place of {}.", count, "segment"
    )


FORMAT = Format(
    name="uem",
    title="UEM",
    suffixes=(".uem",),
    features=frozenset({Feature.CHANNELS, Feature.RECORDINGS}),
    partly={Feature.KINDS: lambda transcript: 0, Feature.OVERLAP: lambda transcript: 0},
    caveats=_caveats,
    segmented=False,
    recognise=recognise,
    parse=parse,
    write=write,
)
