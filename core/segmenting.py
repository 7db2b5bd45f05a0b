"""Edits to segments. None of them lets one speaker's segments come to overlap."""

from collections.abc import Iterable
from typing import Literal

from . import projection
from .drafts import merged_mark
from .edit import Edit
from .errors import EditError
from .intervals import Span, gaps
from .model import Kind, Segment, new_id, replace
from .text import clean, with_words_moved
from .time import MILLISECOND, Time, clock
from .transcript import Transcript, position, segments_in

Edge = Literal["start", "end"]
SHORTEST: Time = 10 * MILLISECOND


def _compete(one: Segment, other: Segment) -> bool:
    # A person speaks once at a time, but can be overheard on several microphones at once.
    exclusive = bool(one.speaker) and one.kind == Kind.SPEECH
    return one.id != other.id and one.lane == other.lane and (exclusive or one.channel == other.channel)


def clashes(transcript: Transcript, segment: Segment) -> list[Segment]:
    """The segments that this one overlaps and should not."""
    return [
        other for other in transcript.overlapping(*segment.span, segment.lane) if _compete(segment, other)
    ]


def _taken(segment: Segment) -> EditError:
    who = segment.speaker or "This channel"
    return EditError(f"{who} already has a segment from {clock(segment.start)} to {clock(segment.end)}.")


def create(transcript: Transcript, wanted: Segment, limit: Time) -> Segment:
    """The wanted segment, trimmed to the audio and to the longest stretch that its speaker has free."""
    others = clashes(transcript, wanted)
    free = gaps((other.span for other in others), (max(0, wanted.start), min(limit, wanted.end)))
    start, end = max(free, key=lambda span: span[1] - span[0], default=(0, 0))
    if end - start < SHORTEST:
        raise _taken(others[0]) if others else EditError("Select at least 10 ms of the recording.")
    return replace(wanted, start=start, end=end)


def _room(transcript: Transcript, segment: Segment, reach: Span, limit: Time) -> Span:
    """How far towards `reach` the segment may grow. An overlap that a file came with may only shrink."""
    wide = replace(segment, start=min(reach[0], segment.start), end=max(reach[1], segment.end))
    others = clashes(transcript, wide)
    low = max([0, *(other.end for other in others if other.start < segment.start)])
    high = min([limit, *(other.start for other in others if other.end > segment.end)])
    return min(low, segment.start), max(high, segment.end)


def move_edge(transcript: Transcript, segment: Segment, edge: Edge, time: Time, limit: Time) -> Edit:
    """Moves an edge as near to `time` as the neighbours, the other edge and the audio allow."""
    if segment.origin == projection.HANDLE:
        return projection.move_end(transcript, segment, time)
    low, high = _room(transcript, segment, (time, time), limit)
    if edge == "start":
        moved = replace(segment, start=max(low, min(time, segment.end - SHORTEST)))
    else:
        moved = replace(segment, end=min(high, max(time, segment.start + SHORTEST)))
    return Edit.between([segment], [moved])


def split(segment: Segment, time: Time, caret: int) -> Edit:
    """Cuts the sound at `time` and the text at `caret`. The later half is the last value added."""
    if not segment.start + SHORTEST <= time <= segment.end - SHORTEST:
        raise EditError("Put the audio cursor inside the segment, where it should be split.")
    text = clean(segment.text)
    before, after = text[:caret].rstrip(), text[caret:].lstrip()
    count, skipped = len(before.split()), len(text.split()) - len(after.split())
    first = with_words_moved(segment, before, {n: n for n in range(count)})
    second = with_words_moved(segment, after, {n + skipped: n for n in range(len(after.split()))})
    # A half that gets none of a draft's words has not had them thrown away.
    first, second = (half if half.text or not text else replace(half, draft="") for half in (first, second))
    return Edit((segment,), (replace(first, end=time), replace(second, start=time, id=new_id())))


def neighbour(transcript: Transcript, segment: Segment, step: Literal[-1, 1]) -> Segment:
    """The same speaker's previous or next segment."""
    lane = transcript.lanes[segment.lane]
    index = position(lane, segment) + step
    while 0 <= index < len(lane):
        if _compete(segment, lane[index]):
            return lane[index]
        index += step
    raise EditError(
        f"{segment.speaker or 'This channel'} has no {'later' if step > 0 else 'earlier'} segment."
    )


def merge(transcript: Transcript, segments: Iterable[Segment]) -> Edit:
    """Joins segments into the first of them, keeping every word, time, label and comment."""
    parts = sorted(segments, key=lambda segment: segment.span)
    if len({part.lane for part in parts}) > 1:
        raise EditError("Only one speaker's segments can be merged. Give them to one speaker first.")
    labels, count = [], 0
    for part in parts:
        size = len(part.text.split())
        shifted = with_words_moved(replace(part, words=()), part.text, {n: n + count for n in range(size)})
        labels += shifted.labels
        count += size
    merged = replace(
        parts[0],
        end=max(part.end for part in parts),
        text=" ".join(part.text.strip() for part in parts if part.text.strip()),
        words=tuple(word for part in parts for word in part.words),
        labels=tuple(dict.fromkeys(labels)),
        draft=merged_mark(parts),
        su_type=parts[-1].su_type or parts[0].su_type,
        comment=" ".join(dict.fromkeys(part.comment for part in parts if part.comment)),
    )
    return exchange(transcript, parts, [merged])


def reassign(transcript: Transcript, segments: Iterable[Segment], name: str) -> Edit:
    """Gives segments to a speaker. One that was on its speaker's microphone moves to the new speaker's."""
    before = [segment for segment in segments if segment.speaker != name]
    home = transcript.speakers[name].channel

    def given(segment: Segment) -> Segment:
        old = transcript.speakers.get(segment.speaker)
        follows = segment.kind == Kind.SPEECH and old is not None and old.channel == segment.channel
        return replace(
            segment, speaker=name, channel=home if follows and home is not None else segment.channel
        )

    return exchange(transcript, before, [given(segment) for segment in before])


def change_kind(transcript: Transcript, segments: list[Segment], kind: Kind, speaker: str) -> Edit:
    """`speaker` is who was overheard, for background speech. Back in the foreground, it is the wearer."""
    wearers = {each.channel: each.name for each in reversed(transcript.ordered_speakers())}
    background = (Kind.BACKGROUND_SPEECH, Kind.BACKGROUND_NOISE)

    def changed(old: Segment) -> Segment:
        if kind in background:
            return replace(old, kind=kind, speaker=speaker)
        known = old.speaker and old.kind not in background
        return replace(old, kind=kind, speaker=old.speaker if known else wearers.get(old.channel, speaker))

    return exchange(transcript, segments, [changed(segment) for segment in segments])


def moves_automatic_boundary(edit: Edit) -> bool:
    spans = {segment.id: segment.span for segment in segments_in(edit.added)}
    return any(old.origin and spans.get(old.id) != old.span for old in segments_in(edit.removed))


def exchange(transcript: Transcript, before: list[Segment], after: list[Segment]) -> Edit:
    """Replaces segments, unless that makes an overlap that was not there already."""
    old = {segment.id: segment for segment in before}
    new = Transcript(after)
    for segment in after:
        staying = [other for other in clashes(transcript, segment) if other.id not in old]
        for other in staying + clashes(new, segment):
            was = old.get(other.id, other)
            if segment.id not in old or was not in clashes(transcript, old[segment.id]):
                raise _taken(other)
    return Edit.between(before, after)
