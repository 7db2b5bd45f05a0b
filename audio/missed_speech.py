"""Speech that a transcript leaves out: in the gaps between its segments, and just past their edges."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ..core.intervals import Span, gaps, union
from ..core.model import Kind, Segment
from ..core.progress import Progress, no_progress
from ..core.segmenting import SHORTEST, Edge
from ..core.time import MILLISECOND, SECOND, Time
from ..core.transcript import Transcript
from .crosstalk import explained
from .levels import FRAME, SILENCE, Levels
from .pauses import PADDING, best_pause, snap

LONGEST: Time = 8 * SECOND
_BRIDGE: Time = 500 * MILLISECOND
_LEAD: Time = 100 * MILLISECOND
_SYLLABLE: Time = 60 * MILLISECOND
_VOICE_RANGE = 25.0
"""Decibels below a person's loud syllables at which sound stops counting as their speech."""


class Region(NamedTuple):
    span: Span
    channel: int
    holds: Literal["sound", "crosstalk", "quiet"]
    score: float
    """Roughly, the seconds of it that are like the wearer's speech."""


class CutEdge(NamedTuple):
    segment: Segment
    edge: Edge
    quiet: Time | None
    """Where the edge belongs; None when the sound goes on too long to tell."""
    score: float


class Microphone(NamedTuple):
    number: int
    heard: Levels
    own: Levels
    """`heard`, silent wherever another channel explains it."""
    weight: np.ndarray
    """From 0 to 1, how like the wearer's speech each frame is."""
    segments: list[Segment]
    """What the transcript accounts for on it."""


def microphones(
    transcript: Transcript,
    levels: Mapping[int, Levels],
    channels: list[int],
    progress: Progress = no_progress,
) -> list[Microphone]:
    """Those of `channels` that have levels. The levels of all the others help to explain them."""
    said = [segment for segment in transcript.segments if segment.kind == Kind.SPEECH]
    speech = {n: each.mask(s.span for s in said if s.channel == n) for n, each in levels.items()}
    found = []
    for number, leaked in explained(levels, speech, [n for n in channels if n in levels], progress).items():
        heard = levels[number]
        own = Levels(heard.start, np.where(leaked, np.float32(SILENCE), heard.db))
        loud = heard.db > heard.threshold
        sample = heard.db[loud & speech[number]] if (loud & speech[number]).any() else heard.db[loud]
        voice = float(np.percentile(sample, 90)) if len(sample) else 0.0
        faintest = max(heard.threshold, voice - _VOICE_RANGE)
        weight = np.clip((own.db - faintest) / max(voice - 5 - faintest, 5), 0, 1)
        weight[heard.mask(s.span for s in said if s.channel != number)] *= 0.5
        wearers = {speaker.name for speaker in transcript.speakers.values() if speaker.channel == number}
        # A stretch labelled non-speech is just what the checks are there to doubt.
        segments = [
            s
            for s in transcript.segments
            if s.kind != Kind.NON_SPEECH
            and (s.channel == number or s.kind == Kind.SPEECH and s.speaker in wearers)
        ]
        found.append(Microphone(number, heard, own, weight, segments))
    return found


def untranscribed(microphones: list[Microphone], duration: Time) -> list[Region]:
    """All that no segment covers, in pieces of at most `LONGEST`, the most speech-like first."""
    regions = [
        region
        for mic in microphones
        for gap in gaps((segment.span for segment in mic.segments), (0, duration))
        if gap[1] - gap[0] >= SHORTEST
        for region in _regions(mic, gap)
    ]
    order = ("sound", "crosstalk", "quiet")
    return sorted(regions, key=lambda region: (order.index(region.holds), -region.score, region.span))


def _regions(mic: Microphone, gap: Span) -> Iterator[Region]:
    frames = mic.heard.frames(gap)
    inside = Levels(mic.heard.time(frames.start), mic.own.db[frames])
    bursts = union(inside.spans(inside.db > mic.heard.threshold), 2 * FRAME)
    strong = (s for s in bursts if s[1] - s[0] >= _SYLLABLE and mic.weight[mic.heard.frames(s)].max() > 0.2)
    padded = [(start - _LEAD, end + _LEAD) for start, end in union(strong, _BRIDGE)]
    # A sliver between a sound and a segment is not worth a listen of its own.
    rest = [span for span in gaps(padded, gap) if span == gap or span[1] - span[0] >= 2 * _LEAD]
    for sound in gaps(rest, gap):
        for piece in _pieces(mic.heard, sound):
            yield Region(piece, mic.number, "sound", _score(mic, piece))
    for span in rest:
        for piece in _pieces(mic.heard, span):
            frames = mic.heard.frames(piece)
            leaked = (mic.heard.db[frames] > mic.heard.threshold) & (mic.own.db[frames] == SILENCE)
            holds = "crosstalk" if leaked.sum() * FRAME >= _SYLLABLE else "quiet"
            yield Region(piece, mic.number, holds, _score(mic, piece))


def _score(mic: Microphone, span: Span) -> float:
    seconds = float(mic.weight[mic.heard.frames(span)].sum()) * FRAME / SECOND
    # Speech rises and falls with its syllables; a fan or a tone does not.
    middle = mic.heard.db[mic.heard.frames((span[0] + _LEAD, span[1] - _LEAD))]
    if not seconds or len(middle) * FRAME < _LEAD:
        return seconds
    return seconds * min(1.0, float(middle.clip(mic.heard.floor).std()) / 8) ** 2


def _pieces(levels: Levels, span: Span) -> Iterator[Span]:
    cuts = [span[0]]
    while span[1] - cuts[-1] > LONGEST:
        ahead = levels.frames((cuts[-1] + LONGEST // 4, cuts[-1] + LONGEST))
        pause = best_pause(Levels(levels.time(ahead.start), levels.db[ahead]))
        cuts.append(sum(pause) // 2 if pause else cuts[-1] + LONGEST * 3 // 4)
    return pairwise([*cuts, span[1]])


def cut_edges(microphones: list[Microphone], padding: Time = PADDING) -> list[CutEdge]:
    """Edges with speech on both sides that no other segment on the channel accounts for, the worst first."""
    found = []
    for mic in microphones:
        outside = mic.weight * ~mic.heard.mask(segment.span for segment in mic.segments)
        for segment in mic.segments:
            if segment.kind != Kind.SPEECH or segment.end <= segment.start:
                continue
            edges: tuple[tuple[Edge, Time, int], ...] = (
                ("start", segment.start, -1),
                ("end", segment.end, 1),
            )
            for edge, time, out in edges:
                beyond = mic.heard.frames((min(time, time + out * _LEAD), max(time, time + out * _LEAD)))
                if (score := float(outside[beyond].sum())) < 1:
                    continue
                quiet = snap(mic.own, time, edge, padding, threshold=mic.heard.threshold)
                # Sound beyond a pause is for the silence checker.
                if quiet is None or (quiet - time) * out > padding:
                    found.append(CutEdge(segment, edge, quiet, score))
    return sorted(found, key=lambda cut: -cut.score)
