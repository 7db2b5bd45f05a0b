"""What is left to correct of an automatic segmentation, and how much of it was changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from .intervals import Span, gaps, total
from .model import Kind, Segment
from .passes import SEGMENT, made_by
from .proposal import ORIGINAL, SILENT, Curve, noted
from .time import MILLISECOND, SECOND, Time, to_seconds
from .transcript import Transcript

SHORTEST_GAP: Time = 500 * MILLISECOND
LONGEST_GAP: Time = 15 * SECOND


class Stretch(NamedTuple):
    span: Span
    channel: int
    segment: Segment | None
    """None for a gap."""


def accounted_for(transcript: Transcript, channel: int, span: Span) -> list[Span]:
    return [s.span for s in transcript.overlapping(*span) if s.channel == channel and _explains(s)]


def _explains(segment: Segment) -> bool:
    """Automatic background explains nothing yet: the wearer may have been missed under it."""
    return segment.kind == Kind.SPEECH or made_by(segment, SEGMENT) is not None


def _by_channel(segments: Iterable[Segment]) -> dict[int, list[Segment]]:
    found = defaultdict(list)
    for segment in segments:
        found[segment.channel].append(segment)
    return found


def waiting(
    transcript: Transcript, channels: Collection[int], duration: Time, with_gaps: bool
) -> Iterator[Stretch]:
    """Segments that nobody has made or corrected, and gaps that nobody has heard: a channel at a time."""
    silent = _by_channel(segment for _, segment in noted(transcript, SILENT))
    segments = _by_channel(transcript.segments)
    for channel in channels:
        found = [
            Stretch(segment.span, channel, segment)
            for segment in segments[channel]
            if segment.kind == Kind.SPEECH and made_by(segment, SEGMENT) is None
        ]
        known = [segment.span for segment in (*filter(_explains, segments[channel]), *silent[channel])]
        for start, end in gaps(known, (0, duration)) if with_gaps else ():
            pieces = -((start - end) // LONGEST_GAP) if end - start >= SHORTEST_GAP else 0
            edges = [start + (end - start) * n // pieces for n in range(pieces + 1)] if pieces else []
            found += [Stretch(span, channel, None) for span in zip(edges, edges[1:], strict=False)]
        yield from sorted(found, key=lambda stretch: stretch.span)


def doubt(stretch: Stretch, curves: Mapping[int, Curve]) -> float:
    """From 0 to 1: how weak a segment's evidence of speech is, or how strong a gap's strongest."""
    if (curve := curves.get(stretch.channel)) is None:
        return 0.0
    values = sorted(
        curve.values[max(0, stretch.span[0]) // curve.step : max(0, stretch.span[1]) // curve.step]
    )
    if not values:
        return 0.0
    if stretch.segment:
        return 1 - values[len(values) // 2] / 255
    return values[max(0, len(values) - 1 - 100 * MILLISECOND // curve.step)] / 255


def changes(transcript: Transcript) -> str:
    """What people have done to the segments that they were given, over all their sittings."""
    originals = dict(noted(transcript, ORIGINAL))
    if not originals:
        return ""
    now = {name: transcript.by_id.get(int(name)) for name in originals if name.isdecimal()}
    same = sum(
        s is not None and (s.span, s.kind) == (originals[n].span, originals[n].kind) for n, s in now.items()
    )
    gone = sum(segment is None for segment in now.values())
    added = removed = 0
    given = _by_channel(originals.values())
    made = _by_channel(s for s in transcript.segments if s.passes and made_by(s, SEGMENT) is not None)
    for channel in transcript.channels:
        before, after = ([s.span for s in side[channel] if s.kind == Kind.SPEECH] for side in (given, made))
        both = total(before + after)
        added, removed = added + both - total(before), removed + both - total(after)
    return (
        f"Of {len(now):,} given, {same:,} were kept as they were, {len(now) - same - gone:,} changed and "
        f"{gone:,} rejected or merged: "
        f"{to_seconds(added):.1f} s of speech added and {to_seconds(removed):.1f} s removed."
    )
