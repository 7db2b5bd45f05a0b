"""Which segments belong in one speaker's view, and which in everyone's."""

from .model import Kind, Segment
from .transcript import Transcript

_BACKGROUND = (Kind.BACKGROUND_SPEECH, Kind.BACKGROUND_NOISE)


def of_one_speaker(transcript: Transcript, segments: list[Segment], name: str) -> list[Segment]:
    """What they said and, in the background, what their microphone picked up."""
    home = transcript.speakers[name].channel if name in transcript.speakers else None
    return [s for s in segments if (s.channel == home if s.kind in _BACKGROUND else s.speaker == name)]


def of_everyone(transcript: Transcript, segments: list[Segment]) -> list[Segment]:
    """Detected crosstalk repeats each turn once for every microphone, so only its wearer's view lists it."""
    crosstalk = Kind.BACKGROUND_SPEECH
    if not any(kind == crosstalk for _, kind in transcript.lanes):
        return segments
    worn = {speaker.channel for speaker in transcript.speakers.values()}
    return [s for s in segments if s.kind != crosstalk or not s.origin or s.passes or s.channel not in worn]


def whose_view(transcript: Transcript, segment: Segment) -> str:
    """A speaker whose view has the segment; empty if there is none."""
    if segment.kind not in _BACKGROUND:
        return segment.speaker
    return next((s.name for s in transcript.ordered_speakers() if s.channel == segment.channel), "")
