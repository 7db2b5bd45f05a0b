"""Tells a meeting's microphones from a corpus's unrelated recordings, when one file lists them."""

from operator import attrgetter

from ..core.intervals import Span, crop, total, union
from ..core.model import Channel, Kind, Segment, replace
from ..core.redaction import is_timed_span
from ..core.transcript import Transcript

LARGEST_SESSION = 32


def is_one_session(transcript: Transcript) -> bool:
    """Whether all channels share one clock. A channel is named once its audio is opened with the others'."""
    return any(channel.name for channel in transcript.channels.values()) or share_timeline(transcript)


def share_timeline(transcript: Transcript) -> bool:
    """A guess from the segments' times alone."""
    count = len({channel.recording for channel in transcript.channels.values()})
    return count <= 1 or (count <= LARGEST_SESSION and _take_turns(transcript))


def sessions(transcript: Transcript) -> dict[str, Transcript]:
    """Each unrelated recording by its name, or else the transcript itself, with an empty name."""
    if is_one_session(transcript):
        return {"": transcript}
    groups: dict[str, tuple[list[Channel], list[Segment]]] = {}
    for channel in transcript.ordered_channels():
        groups.setdefault(channel.recording, ([], []))[0].append(channel)
    for segment in transcript.segments:
        groups[transcript.channels[segment.channel].recording][1].append(segment)
    return {name: part_of(transcript, *group) for name, group in groups.items()}


def part_of(transcript: Transcript, channels: list[Channel], segments: list[Segment]) -> Transcript:
    """With the speakers of these segments, and all sections and properties."""
    ids = {channel.id for channel in channels}
    names = filter(None, dict.fromkeys(segment.speaker for segment in segments))
    speakers = [
        replace(speaker, number=0, channel=speaker.channel if speaker.channel in ids else None)
        for speaker in sorted((transcript.speakers[name] for name in names), key=attrgetter("number", "name"))
    ]
    return Transcript(
        segments, speakers, channels, transcript.sections.values(), transcript.properties.values()
    )


def _take_turns(transcript: Transcript) -> bool:
    """People in one session take turns; unrelated recordings overlap as much as chance has it."""
    spans: dict[str, list[Span]] = {}
    for segment in transcript.segments:
        # Background speech is another's turn, overheard.
        if segment.kind != Kind.BACKGROUND_SPEECH and not is_timed_span(segment):
            spans.setdefault(transcript.channels[segment.channel].recording, []).append(segment.span)
    speech = [joined for joined in map(union, spans.values()) if joined]
    seen = by_chance = worst = 0.0
    for own in speech:
        extent = own[0][0], own[-1][1]
        others = crop((span for other in speech if other is not own for span in other), extent)
        overlap = total(own) + total(others) - total([*own, *others])
        seen += overlap
        by_chance += total(own) * total(others) / (extent[1] - extent[0])
        worst = max(worst, overlap / total(own))
    return worst <= 0.4 or seen <= 0.8 * by_chance
