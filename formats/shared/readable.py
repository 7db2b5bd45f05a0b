"""What the readable exports share: the order of reading, and what is said about each segment."""

from collections.abc import Iterator
from heapq import merge
from operator import attrgetter
from pathlib import PureWindowsPath
from statistics import median_low
from typing import NamedTuple

from ...core.model import Channel, Kind, Section, Segment
from ...core.time import HOUR, Time, clock
from ...core.transcript import Transcript
from ..base import Feature
from .channels import recording_name

FEATURES = frozenset(
    {
        *(Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.OVERLAP, Feature.KINDS),
        *(Feature.SECTIONS, Feature.TOPICS, Feature.COMMENTS, Feature.RECORDINGS, Feature.CHANNELS),
    }
)
PRECISION: Time = 1000
_MOST_MICROPHONES = 32


class Line(NamedTuple):
    segment: Segment
    times: str
    notes: str
    """The kind unless it is speech, and the microphone when there are several."""


class Heading(NamedTuple):
    title: str
    notes: str


class Part(NamedTuple):
    """One conversation."""

    title: str
    entries: Iterator[Line | Heading]


def parts(transcript: Transcript) -> list[Part]:
    names = {number: _recording(channel) for number, channel in transcript.channels.items()}
    groups: dict[str, list[Segment]] = {}
    for segment in transcript.segments:
        groups.setdefault(names[segment.channel], []).append(segment)
    if len(groups) < 2 or _one_event(transcript, groups):
        groups = {", ".join(filter(None, sorted(groups or set(names.values())))): transcript.segments}
    sections = transcript.ordered_sections()
    # Sections belong to no one recording, so they are listed once.
    return [
        Part(title or "Transcript", _entries(transcript, groups[title], [] if at else sections))
        for at, title in enumerate(sorted(groups))
    ]


def _recording(channel: Channel) -> str:
    return channel.recording or recording_name(channel.path)


def _one_event(transcript: Transcript, groups: dict[str, list[Segment]]) -> bool:
    """Whether the recordings are microphones in one room: opened together, or mostly one to a speaker."""
    if all(PureWindowsPath(channel.path).anchor for channel in transcript.channels.values()):
        return True
    voices = median_low(len({segment.speaker for segment in group}) for group in groups.values())
    return voices == 1 and len(groups) <= _MOST_MICROPHONES


def _entries(
    transcript: Transcript, segments: list[Segment], sections: list[Section]
) -> Iterator[Line | Heading]:
    used = [transcript.channels[number] for number in {segment.channel for segment in segments}]
    several_files = len(set(map(_recording, used))) > 1
    several_tracks = len({channel.index for channel in used}) > 1
    places = {
        channel.id: [_recording(channel)] * several_files + [f"channel {channel.index + 1}"] * several_tracks
        for channel in used
    }
    hours = any(segment.end >= HOUR for segment in segments)
    for item in merge(sections, segments, key=attrgetter("start")):
        start = clock(item.start, hours=hours)
        if isinstance(item, Section):
            yield Heading(item.topic or "Section", ", ".join(filter(None, [item.kind, f"from {start}"])))
        else:
            notes = [item.kind.value] * (item.kind != Kind.SPEECH) + places[item.channel]
            yield Line(item, f"{start} - {clock(item.end, hours=hours)}", ", ".join(filter(None, notes)))
