"""Differences in time: boundaries, and speech that only some versions have."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from ..intervals import gaps, union
from ..model import Segment, replace
from ..time import Time, clock
from .differences import Difference, Reading, Sort
from .lineup import Base, Lineup, mostly_shared, shared
from .units import joined


def boundaries(base: Base, lineups: list[Lineup], segment: Segment, tolerance: Time) -> Iterator[Difference]:
    nears = [
        [segment] if lineup.is_base else lineup.own_near(segment) if lineup.timed else []
        for lineup in lineups
    ]
    for side, verb in enumerate(("starts", "ends")):
        edges = [_outermost(near, side) for near in nears if near]
        if max(edges) - min(edges) <= tolerance:
            continue
        times = [
            _edge(base, lineup, near, segment, side) for lineup, near in zip(lineups, nears, strict=True)
        ]
        known = [time for time in times if time is not None]
        if known and max(known) - min(known) > tolerance:
            # Times that lie close together vote together.
            groups = [start for start, _ in union(((time, time + 1) for time in known), tolerance // 2)]
            readings = tuple(
                None
                if time is None
                else Reading(str(groups[bisect_right(groups, time) - 1]), f"{verb} {clock(time, 2)}", time)
                for time in times
            )
            yield Difference(Sort.BOUNDARY, (min(known), max(known)), segment, side, side, readings)


def _outermost(segments: list[Segment], side: int) -> Time:
    return (
        max([segment.end for segment in segments]) if side else min([segment.start for segment in segments])
    )


def _edge(base: Base, lineup: Lineup, near: list[Segment], segment: Segment, side: int) -> Time | None:
    """None where a version has no such edge, because it is only segmented differently."""
    if lineup.is_base:
        return segment.span[side]
    if not near:
        return None
    time = _outermost(near, side)
    start, end = (segment.end, time) if side else (time, segment.start)
    if start < end:
        # It runs on into another of the base's segments.
        others = (other for other in base.transcript.overlapping(start, end) if other.id != segment.id)
        differently = any(lineup.is_own(near[0], other) or not lineup.own_near(other) for other in others)
    else:
        # It has the rest of the segment under another speaker.
        rest = (ours for ours in lineup.transcript.overlapping(end, start) if ours not in near)
        differently = any(lineup.host(ours, ours.span) is segment for ours in rest)
    return None if differently else time


def speech_outside(lineups: list[Lineup]) -> Iterator[Difference]:
    """Speech where the base has none."""
    clusters: list[list[tuple[int, Segment]]] = []
    extras = sorted(
        ((n, s) for n, lineup in enumerate(lineups) for s in lineup.extra),
        key=lambda pair: pair[1].span,
    )
    for version, ours in extras:
        is_own = lineups[version].is_own
        joining = (
            c for c in clusters[-20:] if any(shared(s.span, ours.span) and is_own(ours, s) for _, s in c)
        )
        if (cluster := next(joining, None)) is None:
            clusters.append(cluster := [])
        cluster.append((version, ours))
    for cluster in clusters:
        readings = []
        for n, lineup in enumerate(lineups):
            theirs = tuple(segment for version, segment in cluster if version == n)
            text = joined([segment.text for segment in theirs])
            reading = (
                Reading(f"speech {text}", text or "speech", segments=theirs)
                if theirs
                else Reading("", "no speech")
            )
            readings.append(reading if lineup.timed else None)
        span = cluster[0][1].start, max(segment.end for _, segment in cluster)
        yield Difference(Sort.SPEECH, span, cluster[0][1], cluster[0][0], -1, tuple(readings))


def covering_of(lineup: Lineup, segment: Segment, base: Base) -> list[Segment]:
    """A version's segments for one of the base's: that speaker's, or others' that the base cannot explain."""

    def is_explained(ours: Segment) -> bool:
        there = base.transcript.overlapping(max(ours.start, segment.start), min(ours.end, segment.end))
        return any(lineup.is_own(ours, other) for other in there)

    if lineup.is_base:
        return [segment]
    near = lineup.transcript.overlapping(segment.start, max(segment.end, segment.start + 1))
    return [
        s
        for s in near
        if lineup.is_own(s, segment)
        or (lineup.hears(s, segment) and mostly_shared(s.span, segment.span) and not is_explained(s))
    ]


def cut_at_pauses(segment: Segment, others: Iterable[list[Segment]], tolerance: Time) -> Iterator[Segment]:
    """Without words, a pause that only some versions have must be a segment of its own to be a difference."""
    inner = (gaps((s.span for s in near), (near[0].start, near[-1].end)) for near in others if near)
    cuts = [segment.start]
    for edge in sorted({edge for pauses in inner for a, b in pauses if b - a > tolerance for edge in (a, b)}):
        cuts += [edge] if cuts[-1] < edge < segment.end else []
    for n, span in enumerate(zip(cuts, [*cuts[1:], segment.end], strict=True)):
        # Decisions name segments, so each piece needs the same id every time.
        yield replace(segment, start=span[0], end=span[1], id=segment.id + (n << 45))
