"""The labels of channels that received a source, after Graff et al., "The RATS Collection", section 5.

A transcript keeps only what was found in each channel and what a person corrected. The labels are worked out
from those and the source's segments, so they follow the source and add no segments to the transcript.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple, TypeVar

import msgspec

from .edit import Edit
from .intervals import Span, gaps, union
from .model import Channel, Kind, Property, Segment, Value, replace
from .time import MILLISECOND, SECOND, Time
from .transcript import Transcript, is_bulk, segments_in

PREFIX = "document.projection."
_RECEIVED, _CORRECTED = f"{PREFIX}received.", f"{PREFIX}corrected."
SPOKEN = (Kind.SPEECH, Kind.BACKGROUND_SPEECH)
HANDLE = "projected stretch"
"""The origin of a segment that is in no transcript, and stands for a stretch whose end is being dragged."""
_SHORTEST: Time = 10 * MILLISECOND
_HELD: Time = SECOND // 2
"""On either side of a moved edge, so that a small change to the source leaves no sliver beside it."""
T = TypeVar("T")


class State(StrEnum):
    S = "S"
    NS = "NS"
    T = "T"
    NT = "NT"
    RX = "RX"


MEANINGS = {
    State.S: "speech",
    State.NS: "no speech",
    State.T: "transmitted, not annotated",
    State.NT: "button off",
    State.RX: "not transmitted, not logged",
}
LOST = (State.NT, State.RX)


class Stretch(NamedTuple):
    start: Time
    end: Time
    state: State


class Reception(Value, frozen=True):
    """What was found in one channel, in transcript time."""

    source: int
    failure: str = ""
    """Why the channel could not be aligned."""
    timing: list[float] = []
    """As `timing` gave it. What was found holds only while both channels stay where they were."""
    extent: Span = (0, 0)
    sent: Span = (0, 0)
    """The extent of the source's audio."""
    button_off: list[Span] = []
    dropouts: list[Span] = []


class Setup(Value, frozen=True):
    """The choices that were made last."""

    source: int = 0
    log: str = ""
    continuous: list[int] = []


def _stored(name: str, value: object) -> Property:
    return Property(name, msgspec.json.encode(value).decode())


def _read(transcript: Transcript, name: str, shape: type[T]) -> T | None:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(transcript.value_of(name), type=shape)
    return None


def keep_reception(channel: int, reception: Reception) -> Property:
    return _stored(f"{_RECEIVED}{channel}", reception)


def keep_setup(setup: Setup) -> Property:
    return _stored(f"{PREFIX}setup", setup)


def last_setup(transcript: Transcript) -> Setup | None:
    return _read(transcript, f"{PREFIX}setup", Setup)


def receptions(transcript: Transcript) -> dict[int, Reception]:
    """By channel, for those that received the source that was projected last."""
    setup = last_setup(transcript)
    source, found = setup and transcript.channels.get(setup.source), {}
    for channel in transcript.ordered_channels():
        each = _read(transcript, f"{_RECEIVED}{channel.id}", Reception)
        if each and source and each.source == source.id:
            moved = not each.failure and each.timing != timing(source, channel)
            found[channel.id] = (
                replace(each, failure="it has been moved since it was projected") if moved else each
            )
    return found


def timing(source: Channel, channel: Channel) -> list[float]:
    return [source.offset, source.skew_ppm, channel.offset, channel.skew_ppm]


def corrections(transcript: Transcript, channel: int) -> list[Stretch]:
    return _read(transcript, f"{_CORRECTED}{channel}", list[Stretch]) or []


def annotation(transcript: Transcript, source: int) -> list[Segment]:
    return [s for s in transcript.segments if s.channel == source and s.start < s.end]


def source_stretches(transcript: Transcript, reception: Reception) -> list[Stretch]:
    """S, NS and T. A gap between segments is non-speech, as far as the annotation reaches."""
    segments, channel = annotation(transcript, reception.source), transcript.channels[reception.source]
    reach = reception.sent if segments else (0, 0)
    # A table that labels non-speech too says where it starts and ends.
    with suppress(ValueError):
        start, end = map(int, channel.extra.get("sad.extent", "").split())
        reach = start, end
    stretches = [Stretch(*reception.sent, State.T)]
    for state, spans in (
        (State.NS, [reach]),
        (State.S, [s.span for s in segments if s.kind in SPOKEN]),
        (State.T, [s.span for s in segments if s.kind in (Kind.UNSCORED, Kind.NOT_TRANSMITTED)]),
    ):
        stretches = _painted(stretches, _all(spans, state))
    return within(stretches, reception.sent)


def channel_stretches(
    transcript: Transcript, channel: int, reception: Reception, source: list[Stretch]
) -> list[Stretch]:
    """They cover the channel with no gap or overlap. `source` comes from `source_stretches`."""
    stretches = [Stretch(*reception.extent, State.T)]
    for layer in (
        source,
        _all(reception.dropouts, State.RX),
        _all(reception.button_off, State.NT),
        corrections(transcript, channel),
    ):
        stretches = _painted(stretches, layer)
    return within(stretches, reception.extent)


def all_stretches(transcript: Transcript) -> dict[int, list[Stretch]]:
    """By channel, the source included."""
    found: dict[int, list[Stretch]] = {}
    for channel, reception in receptions(transcript).items():
        if not reception.failure:
            if reception.source not in found:
                found[reception.source] = source_stretches(transcript, reception)
            found[channel] = channel_stretches(transcript, channel, reception, found[reception.source])
    return found


def changes_stretches(edit: Edit) -> bool:
    """False for typing, which is most edits."""
    if is_bulk(edit):
        return True
    before, after = (
        {(s.channel, s.kind, s.span) for s in segments_in(e)} for e in (edit.removed, edit.added)
    )
    return before != after or any(
        isinstance(item, Channel) or (isinstance(item, Property) and item.name.startswith(PREFIX))
        for item in edit.removed + edit.added
    )


def overlapping(stretches: list[Stretch], span: Span) -> list[Stretch]:
    first = bisect_right(stretches, span[0], key=attrgetter("end"))
    return stretches[first : bisect_left(stretches, span[1], key=attrgetter("start"))]


def within(stretches: list[Stretch], span: Span) -> list[Stretch]:
    found = overlapping(stretches, span) if span[0] < span[1] else []
    if found:
        found[0] = found[0]._replace(start=max(found[0].start, span[0]))
        found[-1] = found[-1]._replace(end=min(found[-1].end, span[1]))
    return found


def correcting(transcript: Transcript, channel: int, stretches: list[Stretch]) -> Edit:
    return _with_corrections(transcript, channel, _painted(corrections(transcript, channel), stretches))


def uncorrecting(transcript: Transcript, channel: int, span: Span) -> Edit:
    return _with_corrections(transcript, channel, _without(corrections(transcript, channel), [span]))


def handle(channel: int, stretch: Stretch) -> Segment:
    return Segment(stretch.start, stretch.end, channel=channel, origin=HANDLE)


def move_end(transcript: Transcript, held: Segment, time: Time) -> Edit:
    """Moves a stretch's end, and the next one's start with it, as near to `time` as both allow."""
    reception = receptions(transcript)[held.channel]
    stretches = channel_stretches(
        transcript, held.channel, reception, source_stretches(transcript, reception)
    )
    before, after = overlapping(stretches, (held.end - 1, held.end + 1))
    time = max(min(held.end, before.start + _SHORTEST), min(time, max(held.end, after.end - _SHORTEST)))
    start, end = max(before.start, min(held.end, time) - _HELD), min(after.end, max(held.end, time) + _HELD)
    moved = [Stretch(start, time, before.state), Stretch(time, end, after.state)]
    return correcting(transcript, held.channel, moved)


def _with_corrections(transcript: Transcript, channel: int, stretches: list[Stretch]) -> Edit:
    name = f"{_CORRECTED}{channel}"
    old = transcript.properties.get(name)
    return Edit.between([old] if old else [], [_stored(name, stretches)] if stretches else [])


def _all(spans: Iterable[Span], state: State) -> list[Stretch]:
    return [Stretch(start, end, state) for start, end in union(spans)]


def _without(stretches: list[Stretch], spans: list[Span]) -> list[Stretch]:
    free = gaps(spans, (stretches[0].start, stretches[-1].end)) if stretches else []
    return [piece for span in free for piece in within(stretches, span)]


def _painted(under: list[Stretch], over: list[Stretch]) -> list[Stretch]:
    if not over:
        return under
    joined: list[Stretch] = []
    for each in sorted([*_without(under, [(start, end) for start, end, _ in over]), *over]):
        if joined and joined[-1].end == each.start and joined[-1].state == each.state:
            joined[-1] = joined[-1]._replace(end=each.end)
        elif each.start < each.end:
            joined.append(each)
    return joined
