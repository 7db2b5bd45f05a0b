"""Where people talk and which time is scored, from segments and from what NIST's formats left on them."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from ..intervals import Span, union
from ..model import Channel, Kind, Segment
from ..time import MILLISECOND, Time, from_seconds
from ..transcript import Transcript
from .pairing import Pair, recording_pairs

NOISE_MARGIN: Time = 500 * MILLISECOND
"""How far md-eval widens a speaker's noise, unless a word or the edge of a turn comes first."""
_ANNOTATED = {"SEGMENT", "SU", "EDIT", "FILLER", "IP", "CB", "A/P", "LEXEME", "NON-LEX"}


def place_of(pair: Pair) -> tuple[str, int]:
    """The recording, and the channel from 0."""
    return pair.recording, (pair.reference_channels or pair.hypothesis_channels)[0].index


def spans_of(segments: Sequence[Segment], kind: Kind) -> list[Span]:
    return [(segment.start, segment.end) for segment in segments if segment.kind == kind]


def voices(segments: Sequence[Segment], channels: Sequence[Channel]) -> dict[str, list[Span]]:
    """Each speaker's turns. Where nobody is named, each channel is one speaker."""
    speech = [segment for segment in segments if segment.kind == Kind.SPEECH]
    # An RTTM's words outside its SPEAKER rows are no turns, unless it has only words.
    turns = [segment for segment in speech if "rttm.no_turn" not in segment.extra] or speech
    unnamed = {channel.id: f"channel {at}" if channels[1:] else "" for at, channel in enumerate(channels, 1)}
    found: dict[str, list[Span]] = {}
    for turn in turns:
        found.setdefault(turn.speaker or unnamed[turn.channel], []).append((turn.start, turn.end))
    return found


def table_extents(channels: Sequence[Channel]) -> list[Span]:
    """How far a RATS or OpenSAT table reaches, counting the rows of plain non-speech."""
    found = (channel.extra.get("sad.extent", "").split() for channel in channels)
    return [(int(f[0]), int(f[1])) for f in found if len(f) == 2 and all(map(_is_whole, f))]


def _is_whole(text: str) -> bool:
    return text.removeprefix("-").isdecimal() and len(text) < 17


def hull(spans: Sequence[Span]) -> list[Span]:
    """One span from the first start to the last end, or none."""
    return [(min(spans)[0], max([end for _, end in spans]))] if spans else []


def listed_regions(listing: Transcript | None, found: Sequence[Pair]) -> list[list[Span] | None]:
    """For each pair, the regions that a UEM or ECF gives it; None where it is not listed."""
    if listing is None:
        return [None] * len(found)
    spans, by_stem = _indexed(listing)
    listed: list[dict[int, list[Channel]]] = []
    for side in ([p.reference_channels for p in found], [p.hypothesis_channels for p in found]):
        own = Transcript(channels=[channel for channels in side for channel in channels])
        stems = dict.fromkeys(map(_stem, own.channels.values()))
        near = Transcript(channels=[channel for stem in stems for channel in by_stem.get(stem, ())])
        # Names must match, or one recording's regions would be laid over every other file of a folder.
        groups = recording_pairs(own, near, lone=False)
        listed.append({channel.id: theirs for ours, theirs in groups for channel in ours})
    regions: list[list[Span] | None] = []
    for pair in found:
        ours = pair.reference_channels or pair.hypothesis_channels
        theirs = [c for own in pair.reference_channels for c in listed[0][own.id]]
        theirs = theirs or [c for own in pair.hypothesis_channels for c in listed[1][own.id]]
        indexes = {channel.index for channel in ours}
        chosen = [c for c in theirs if c.index in indexes or c.extra.get("rttm.channel", "").upper() == "NA"]
        regions.append(union(span for c in chosen for span in spans.get(c.id, ())) if chosen else None)
    return regions


@lru_cache(maxsize=1)
def _indexed(listing: Transcript) -> tuple[dict[int, list[Span]], dict[str, list[Channel]]]:
    """One listing, which is never edited, serves every file of a folder in turn."""
    spans: dict[int, list[Span]] = {}
    by_stem: dict[str, list[Channel]] = {}
    for segment in listing.segments:
        spans.setdefault(segment.channel, []).append(segment.span)
    for channel in listing.channels.values():
        by_stem.setdefault(_stem(channel), []).append(channel)
    return spans, by_stem


def _stem(channel: Channel) -> str:
    return channel.recording.casefold().partition(".")[0]


def annotated_extent(pair: Pair) -> list[Span]:
    """What md-eval scores when it has no UEM."""
    spans = [s.span for s in pair.reference if s.kind in (Kind.SPEECH, Kind.SPEAKER_NOISE)]
    rows = [span for name, span in _rttm_rows(pair) if name in _ANNOTATED]
    return hull([*spans, *rows, *_words(pair), *table_extents(pair.reference_channels)])


def left_out(pair: Pair, turns: Sequence[Span], openings: Container[Time]) -> tuple[list[Span], Time | None]:
    """The time around speakers' noises, which md-eval does not score, and when it stops scoring for good.

    It stops at a noise or unscored span that no word or edge of a turn follows. It also overlooks a margin
    that begins at one of the `openings` of the scored time.
    """
    rows = [span for name, span in _rttm_rows(pair) if name == "NON-LEX"]
    noises = union([*spans_of(pair.reference, Kind.SPEAKER_NOISE), *rows])
    unscored = union(spans_of(pair.reference, Kind.UNSCORED))
    if not (noises or unscored):
        return [], None
    words, turns = union(_words(pair)), [(start, end) for start, end in turns if start < end]
    starts, ends = (sorted(span[side] for span in (*words, *turns)) for side in (0, 1))
    word_edges = [edge for word in words for edge in word]

    # A turn that starts or ends with the noise does not stop the margin.
    def preceding(start: Time) -> list[Time]:
        if bisect_right(word_edges, start) % 2:
            return [start]
        at_start, at_end = bisect_left(starts, start), bisect_right(ends, start)
        return starts[at_start - 1 : at_start] + ends[at_end - 1 : at_end]

    def following(end: Time) -> list[Time]:
        if bisect_right(word_edges, end) % 2:
            return [end]
        at_start, at_end = bisect_left(starts, end), bisect_right(ends, end)
        return starts[at_start : at_start + 1] + ends[at_end : at_end + 1]

    zones = []
    for start, end in noises:
        before = max([0, start - NOISE_MARGIN, *preceding(start)])
        zones.append((start if before in openings else before, min([end + NOISE_MARGIN, *following(end)])))
    stops = [span[0] for span in unscored[-1:] if not following(span[1])]
    stops += [zones[-1][0] for noise in noises[-1:] if not following(noise[1])]
    return zones, min(stops, default=None)


def _words(pair: Pair) -> list[Span]:
    return [(word.start, word.end) for segment in pair.reference for word in segment.words]


def _rttm_rows(pair: Pair) -> Iterator[tuple[str, Span]]:
    """The type and span of RTTM rows that did not become segments."""
    for holder in (*pair.reference, *pair.reference_channels):
        if "rttm.rows" in holder.extra:
            for row in holder.extra["rttm.rows"].splitlines():
                try:
                    name, *times = row.replace("*", "").split()[:3]
                    start, length = from_seconds(float(times[0])), times[1].replace("<NA>", "0")
                    yield name, (start, start + from_seconds(float(length)))
                except (ValueError, IndexError, OverflowError):
                    continue  # SPKR-INFO and its like have no time.
