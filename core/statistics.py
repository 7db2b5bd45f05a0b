"""Counts for one transcript: speech, overlap, speakers, progress and working time. Times are seconds."""

from collections import defaultdict

from msgspec import Struct

from . import passes
from .intervals import Span, total, union
from .markup import Part, tokenize
from .model import Kind, Segment
from .profile import Profile
from .progress import Progress, no_progress
from .time import SECOND, Time, clock, from_seconds, to_seconds
from .transcript import Transcript

ACTIVE_SECONDS = "active seconds."
"""With a person's name after it, the property that holds how long they have worked on the transcript."""

Table = list[list[str]]
"""The first row is the headings."""


class SpeakerRow(Struct):
    name: str
    time: float
    share: float
    """Percent of all speakers' time."""
    segments: int
    words: int


class PassRow(Struct):
    name: str
    done: int
    total: int
    people: list[str]


class PersonRow(Struct):
    name: str
    active: float
    times_real_time: float | None


class Statistics(Struct):
    duration: float
    duration_from_audio: bool
    """False when no audio was at hand, so that the last segment's end stands for the length."""
    speech: float
    speech_share: float
    """Percent of the duration."""
    overlap: float
    overlap_share: float
    """Percent of the speech."""
    speakers: list[SpeakerRow]
    passes: list[PassRow]
    people: list[PersonRow]


def measure(
    transcript: Transcript, profile: Profile, audio: Time = 0, progress: Progress = no_progress
) -> Statistics:
    """`audio` is the recording's length, or 0 when that is not known."""
    duration = max([audio, *(segment.end for segment in transcript.segments)])
    said: dict[str, list[Segment]] = {speaker.name: [] for speaker in transcript.ordered_speakers()}
    voices: dict[str | int, list[Span]] = defaultdict(list)
    for segment in transcript.segments:
        if segment.kind == Kind.SPEECH:
            said.setdefault(segment.speaker, []).append(segment)
            # Where nobody is named, each microphone stands for a person.
            voices[segment.speaker or segment.channel].append(segment.span)
    turns = [span for spans in voices.values() for span in union(spans)]
    speech, overlap = total(turns), total(_overlaps(turns))
    times = {name: total(segment.span for segment in segments) for name, segments in said.items()}
    spoken, speakers = sum(times.values()), []
    for name, segments in said.items():
        progress(len(speakers) / len(said))
        texts = (segment.text for segment in segments if segment.transcribed)
        words = sum(token.part is Part.WORD for text in texts for token in tokenize(profile, text))
        time = times[name]
        speakers.append(SpeakerRow(name, to_seconds(time), _percent(time, spoken), len(segments), words))
    return Statistics(
        to_seconds(duration),
        audio > 0,
        to_seconds(speech),
        _percent(speech, duration),
        to_seconds(overlap),
        _percent(overlap, speech),
        speakers,
        [PassRow(*row) for row in passes.progress(transcript.segments, profile)],
        _people(transcript, duration),
    )


def tables(found: Statistics) -> list[Table]:
    """The figures in words, the same in the window and on the command line."""
    length = "Recording" if found.duration_from_audio else "Up to the last segment (no audio)"
    whole = [
        ["Sound", "Time", "Share"],
        [length, _clock(found.duration), ""],
        ["Speech", _clock(found.speech), f"{found.speech_share:.1f}% of the length"],
        ["Overlap", _clock(found.overlap), f"{found.overlap_share:.1f}% of the speech"],
    ]
    speakers = [["Speaker", "Time", "Share", "Segments", "Words"]] + [
        [
            row.name or "(nobody named)",
            _clock(row.time),
            f"{row.share:.1f}%",
            f"{row.segments:,}",
            f"{row.words:,}",
        ]
        for row in found.speakers
    ]
    progress = [["Pass", "Done", "Share", "By"]] + [
        [
            row.name,
            f"{row.done:,} of {row.total:,}",
            f"{_percent(row.done, row.total):.1f}%",
            ", ".join(row.people),
        ]
        for row in found.passes
    ]
    people = [["Worked on it", "Active time", "Times real time"]] + [
        [row.name, _clock(row.active), "" if row.times_real_time is None else f"{row.times_real_time:.2f}"]
        for row in found.people
    ]
    return [table for table in (whole, speakers, progress, people) if len(table) > 1]


def _overlaps(spans: list[Span]) -> list[Span]:
    found, reached = [], None
    for start, end in sorted(spans):
        if reached is not None:
            found.append((start, min(end, reached)))
        reached = end if reached is None else max(end, reached)
    return found


def _people(transcript: Transcript, duration: Time) -> list[PersonRow]:
    worked = {
        name.removeprefix(ACTIVE_SECONDS): int(fact.value)
        for name, fact in sorted(transcript.properties.items())
        if name.startswith(ACTIVE_SECONDS) and fact.value.isdecimal() and len(fact.value) < 12
    }
    return [
        PersonRow(name, seconds, round(seconds * SECOND / duration, 2) if duration else None)
        for name, seconds in worked.items()
    ]


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def _clock(seconds: float) -> str:
    return clock(from_seconds(seconds), 1)
