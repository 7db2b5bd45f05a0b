"""Who speaks when on one channel, overlap included."""

import re
from collections import Counter
from functools import partial

import numpy as np

from ..api import (
    SECOND,
    Job,
    Kind,
    Result,
    Segment,
    Span,
    Speaker,
    Transcript,
    TurnscribeError,
    intervals,
    is_untouched,
    read_levels,
)
from ..dsp.stream import HOP, WINDOW, blocks_16k, on_all_cores, windows
from ..sad import neural
from ..sad.spans import Shape, speech_spans
from .encoder import Encoder
from .voices import Voice, identify, speakers_among, voices_in

_STEP = WINDOW // 4
_WITHIN = 0.05
"""One recording makes all its voices more alike, by this much."""


def find(job: Job, encoder: Encoder, model: neural.Model, channel: int, count: int) -> Result:
    if not job.recording.available(channel):
        raise TurnscribeError(f"channel {channel + 1} has no audio.")
    whole = (0, job.recording.duration)
    blocks = blocks_16k(job.recording, channel, whole, job.progress)
    heard = list(on_all_cores(partial(voices_in, model, encoder), windows(blocks, WINDOW, _STEP)))
    levels = read_levels(job.recording, [channel], whole)[channel]
    speaking = who_speaks(heard, len(levels.db), encoder.alike + _WITHIN, count)
    turns = sorted(filter(None, (speech_spans(row, levels, Shape()) for row in speaking)))
    names = _names(job.transcript, channel, turns)
    segments = [
        Segment(*span, name, channel=channel, origin=encoder.name)
        for name, spans in zip(names, turns, strict=True)
        for span in spans
    ]
    return Result(
        segments=segments,
        speakers=[Speaker(name, channel=channel) for name in names if name not in job.transcript.speakers],
        unused_speakers=_numbered(job.transcript, channel) if segments else [],
        report=_report(len(names), count, len(segments)),
        data={"speakers": names, "model": encoder.name},
        counts_as="sad",
    )


def _report(found: int, count: int, segments: int) -> str:
    if not found:
        return "No speech was found."
    report = f"Speakers found: {found}. Segments: {segments:,}."
    if not count:
        return f"{report} If the number of speakers is wrong, give it and run again."
    return report + " The others say too little, or sound too alike to tell apart." * (found < count)


def who_speaks(heard: list[list[Voice]], frames: int, alike: float, count: int) -> np.ndarray:
    """A row of frames for each speaker. Windows vote on how many speak at once, and then on who."""
    if not any(heard):
        return np.zeros((0, frames), bool)
    speakers = speakers_among([voice for window in heard for voice in window], alike, count)
    votes = np.zeros((len(speakers), frames + WINDOW // HOP), np.uint8)
    voters = np.zeros(votes.shape[1], np.uint8)
    for window in filter(None, heard):
        place = slice(window[0].first, window[0].first + len(window[0].speaking))
        said = np.zeros_like(votes[:, place])
        for voice, speaker in zip(window, identify(window, speakers), strict=True):
            said[speaker] |= voice.speaking
        votes[:, place] += said
        voters[place] += 1
    at_once = np.floor(votes.sum(axis=0) / voters.clip(1) + 0.5)
    speaking, every = np.zeros(votes.shape, bool), np.arange(votes.shape[1])
    for rank in (1, 2):
        best = votes.argmax(axis=0)
        speaking[best, every] |= (at_once >= rank) & (votes[best, every] > 0)
        votes[best, every] = 0
    return speaking[:, :frames]


def _numbered(transcript: Transcript, channel: int) -> list[str]:
    """The channel's speakers whom nobody has named."""
    own = (speaker.name for speaker in transcript.ordered_speakers() if speaker.channel == channel)
    return [name for name in own if re.fullmatch(r"speaker\d+", name)]


def _names(transcript: Transcript, channel: int, turns: list[list[Span]]) -> list[str]:
    """A voice takes the name that people have given it on this channel, or else a free one."""
    settled = [s for s in transcript.segments if s.channel != channel or s.text or not is_untouched(s)]
    # Renaming a speaker is a person's work too, though it leaves the segments untouched.
    unnamed = set(_numbered(transcript, channel))
    named = [s for s in transcript.segments if s.speaker not in unnamed or s.text or not is_untouched(s)]
    given = Transcript(s for s in named if s.channel == channel and s.kind == Kind.SPEECH and s.speaker)
    shared: Counter[tuple[int, str]] = Counter()
    for voice, spans in enumerate(turns):
        for span in spans:
            for segment in given.overlapping(*span):
                shared[voice, segment.speaker] += intervals.total(intervals.crop([segment.span], span))
    names: dict[int, str] = {}
    for (voice, name), time in shared.most_common():
        if time >= SECOND and voice not in names and name not in names.values():
            names[voice] = name
    taken = {s.speaker for s in settled} | (set(transcript.speakers) - unnamed)
    free = (f"speaker{n}" for n in range(1, len(taken) + len(turns) + 1) if f"speaker{n}" not in taken)
    return [names.get(voice) or next(free) for voice in range(len(turns))]
