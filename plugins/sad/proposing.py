"""Turns what was found on each channel into segments, speakers and a report."""

import re
from bisect import bisect_right

from ..api import SECOND, SUGGESTED, Job, Kind, Label, Meaning, Result, Segment, Span, Speaker, Transcript
from .listening import Finding, Role
from .overheard import Overheard

COMPETING = -10.0
"""Decibels from the wearer's level at which another voice competes with theirs."""
_WORTH_A_TAG = SECOND // 3
_JUDGED = {
    Role.DISTANT: "no voice of its own (a table microphone, or a silent wearer)",
    Role.COPY: "the same sound as another channel",
    Role.DEAD: "no sound",
}


def propose(job: Job, found: dict[int, Finding], faintest: float, detector: str, opening: str) -> Result:
    """`opening` is the report's first sentence."""
    speakers = _speakers(job.transcript, [channel for channel in found if found[channel].speech])
    names = {None: "", **{channel: speaker.name for channel, speaker in speakers.items()}}
    segments: list[Segment] = []
    for channel, speaker in speakers.items():
        finding = found[channel]
        heard = [each for each in finding.overheard if each.level >= faintest]
        tags = _tags(job, finding.speech, heard, found, names) if job.profile.background == "tags" else {}
        segments += (
            Segment(*span, speaker.name, channel=channel, labels=tags.get(span, ()), origin=detector)
            for span in finding.speech
        )
        if job.profile.background == "segments":
            segments += (
                Segment(
                    *each.span,
                    names[each.source],
                    channel=channel,
                    kind=Kind.BACKGROUND_SPEECH,
                    labels=(Label(SUGGESTED, _level(each)),),
                    origin=detector,
                )
                for each in heard
            )
    titles = {
        channel.id: channel.name or f"channel {number}"
        for number, channel in enumerate(job.transcript.ordered_channels(), 1)
    }
    unused = [
        speaker.name
        for speaker in job.transcript.ordered_speakers()
        if speaker.channel in found and found[speaker.channel].role in _JUDGED and len(found) > 1
        if speaker.name == titles[speaker.channel] or re.fullmatch(r"speaker\d+", speaker.name)
    ]
    channels = [
        {
            "channel": titles[channel],
            "role": finding.role.value,
            "speaker": names.get(channel),
            "copy_of": None if finding.copy_of is None else titles[finding.copy_of],
            "segments": len(finding.speech),
            "speech": sum(end - start for start, end in finding.speech) / SECOND,
        }
        for channel, finding in found.items()
    ]
    return Result(
        segments=segments,
        speakers=[speaker for speaker in speakers.values() if speaker.name not in job.transcript.speakers],
        unused_speakers=unused,
        curves=[finding.curve for finding in found.values()],
        report=" ".join([opening, *_summary(found, segments, titles)]),
        data={"detector": detector, "channels": channels},
    )


def _speakers(transcript: Transcript, channels: list[int]) -> dict[int, Speaker]:
    """The speaker whose home each channel is, or a new one."""
    at_home = {speaker.channel: speaker for speaker in reversed(transcript.ordered_speakers())}
    taken, speakers = set(transcript.speakers), {}
    for channel in channels:
        names = [transcript.channels[channel].name] if len(transcript.channels) > 1 else []
        names += (f"speaker{number}" for number in range(1, len(taken) + 2))
        free = next(name for name in names if name and name not in taken)
        speakers[channel] = at_home.get(channel) or Speaker(free, channel=channel)
        taken.add(speakers[channel].name)
    return speakers


def _level(heard: Overheard) -> str:
    return f"{round(heard.level)} dB".replace("-", "\N{MINUS SIGN}")


def _tags(
    job: Job,
    speech: list[Span],
    heard: list[Overheard],
    found: dict[int, Finding],
    names: dict[int | None, str],
) -> dict[Span, tuple[Label, ...]]:
    """For each segment that others speak during, a tag that names the loudest of them."""
    tags: dict[Span, tuple[Label, ...]] = {}
    for each in sorted(heard, key=lambda each: each.level):
        tag = job.profile.tag_for(Meaning.EXTREME_BACKGROUND) if each.level >= COMPETING else None
        if not (tag := tag or job.profile.tag_for(Meaning.BACKGROUND)):
            continue
        spelling = tag.alone[0] if tag.alone else tag.example
        label = Label(SUGGESTED, f"{spelling} {names[each.source] or 'someone else'}, {_level(each)}")
        # A stretch bridges its speaker's pauses, and a word said in one of those is not disturbed.
        turns = [each.span] if each.source is None else _during(found[each.source].speech, each.span)
        tags |= {span: (label,) for turn in turns for span in _during(speech, turn, _WORTH_A_TAG)}
    return tags


def _during(spans: list[Span], other: Span, least: int = 1) -> list[Span]:
    """Those of the sorted spans that share at least `least` with `other`."""
    first = bisect_right(spans, other[0], key=lambda span: span[1])
    last = bisect_right(spans, other[1], key=lambda span: span[0])
    return [span for span in spans[first:last] if min(span[1], other[1]) - max(span[0], other[0]) >= least]


def _summary(found: dict[int, Finding], segments: list[Segment], titles: dict[int, str]) -> list[str]:
    speech = sum(segment.kind == Kind.SPEECH for segment in segments)
    voices = sum(bool(finding.speech) for finding in found.values())
    counted = f"It found {_count(speech, 'speech segment')}"
    if len(found) > 1:
        counted += f" on {voices} of {len(found)} channels"
    if background := len(segments) - speech:
        counted += f", and {_count(background, 'stretch', 'es')} of background speech"
    if any(each.source is None for finding in found.values() for each in finding.overheard):
        counted += "; someone seems to speak without a microphone"
    left_out = [
        f"{', '.join(named)}, with {why}"
        for role, why in _JUDGED.items()
        if (named := [titles[channel] for channel in found if found[channel].role == role])
    ]
    return [f"{counted}.", *([f"Left empty: {'; '.join(left_out)}."] if left_out else [])]


def _count(number: int, noun: str, ending: str = "s") -> str:
    return f"{number:,} {noun}{'' if number == 1 else ending}"
