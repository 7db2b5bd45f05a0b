"""The checks of a segment among its neighbours, and of a whole transcript."""

from collections.abc import Iterator, Sequence

from ..drafts import is_draft
from ..markup import Part, tokenize
from ..model import Kind, Segment
from ..profile import Profile
from ..progress import Progress, counted, no_progress
from ..spelling import Speller
from ..time import MILLISECOND, Time, clock, to_seconds
from ..transcript import Transcript, time_order
from .findings import Finding, Flaw, Rule
from .text import bulk_checker, text_flaws

# Transcript files round their times, some to a hundredth of a second.
_ROUNDING: Time = 10 * MILLISECOND
# "I don't know" can be said very fast, so a rate means little for so few words.
_FEW_WORDS = 3


def segment_findings(
    transcript: Transcript,
    profile: Profile,
    segment: Segment,
    duration: Time,
    speller: Speller | None = None,
) -> list[Finding]:
    """`duration` is that of the audio, or 0 when none is known. An overlap is the later segment's."""
    earlier = (
        other
        for other in transcript.overlapping(segment.start, segment.start + 1, segment.lane)
        if time_order(other) < time_order(segment) and _voice(other) == _voice(segment)
    )
    before = max(earlier, key=lambda other: other.end, default=None)
    return _findings(profile, segment, before, duration, text_flaws(profile, segment.text, speller))


def check(
    transcript: Transcript,
    profile: Profile,
    duration: Time = 0,
    speller: Speller | None = None,
    progress: Progress = no_progress,
) -> list[Finding]:
    """Every segment's findings, in time order."""
    findings: list[Finding] = []
    furthest: dict[object, Segment] = {}
    flaws_in = bulk_checker(profile, speller)
    for segment in counted(transcript.segments, progress):
        voice = _voice(segment)
        before = furthest.get(voice)
        findings += _findings(profile, segment, before, duration, flaws_in(segment.text))
        if before is None or segment.end > before.end:
            furthest[voice] = segment
    return findings


def _voice(segment: Segment) -> object:
    """What cannot overlap itself: a speaker on any microphone, or one microphone's unnamed segments."""
    own = segment.speaker and segment.kind in (Kind.SPEECH, Kind.SPEAKER_NOISE)
    return segment.speaker, segment.kind, None if own else segment.channel


def _findings(
    profile: Profile, segment: Segment, before: Segment | None, duration: Time, flaws: Sequence[Flaw]
) -> list[Finding]:
    found = [Finding(rule, message, segment) for rule, message in _faults(profile, segment, before, duration)]
    for flaw in flaws:
        found.append(Finding(flaw.rule, flaw.message, segment, (flaw.start, flaw.end), flaw.fix))
    return found


def _faults(
    profile: Profile, segment: Segment, before: Segment | None, duration: Time
) -> Iterator[tuple[Rule, str]]:
    seconds = to_seconds(segment.end - segment.start)
    if seconds <= 0:
        yield Rule.REVERSED, "The segment ends before it starts." if seconds else "The segment has no length."
    elif before and before.end > segment.start:
        yield Rule.OVERLAP, f"The segment before it in its lane runs on until {clock(before.end)}."
    if segment.start < 0:
        yield Rule.PAST_AUDIO, "The segment starts before the audio."
    elif duration and max(segment.span) > duration + _ROUNDING:
        yield Rule.PAST_AUDIO, f"The segment runs past the end of the audio, at {clock(duration)}."
    if is_draft(segment):
        yield Rule.DRAFT, f"The text is a machine's draft ({segment.draft}) that no person has accepted."
    if segment.kind is not Kind.SPEECH:
        return
    if not segment.text.strip():
        yield Rule.EMPTY, "The segment has no text."
    if seconds > profile.longest_segment:
        yield Rule.LONG, f"The segment lasts {seconds:.1f} s; the limit is {profile.longest_segment:g} s."
    most = max(seconds * profile.words_per_second, _FEW_WORDS)
    if seconds > 0 and len(segment.text.split()) > most:
        words = sum(token.part is Part.WORD for token in tokenize(profile, segment.text))
        if words > most:
            yield Rule.WORD_RATE, f"{words} words are too many for {seconds:.2f} s."
