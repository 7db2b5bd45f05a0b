"""Ranks segments by how little they sound like the rest of their speaker's."""

from collections.abc import Iterator

import numpy as np

from ..api import SECOND, Job, Kind, Result, Segment, TurnscribeError, intervals
from ..dsp.stream import HOP, RATE, blocks_16k, on_all_cores
from .encoder import Encoder, unit

_SHORTEST, _SURE, _LONGEST = 0.3, 3.0, 20
"""Seconds of speech that can be judged at all, that count in full, and that are listened to."""
_DOUBT = 0.3
"""How many clear segments the neutral guess at a label's likeness is worth."""


def prints_of(job: Job, encoder: Encoder, segments: list[Segment]) -> list[tuple[Segment, np.ndarray, float]]:
    """Those that can be judged, each with its print and the seconds of speech that went into it."""

    def sounds() -> Iterator[np.ndarray]:
        for done, segment in enumerate(segments):
            job.progress(done / len(segments))
            yield _speech(job, segment)

    def measure(speech: np.ndarray) -> tuple[np.ndarray | None, float]:
        return encoder.embed(speech) if len(speech) >= _SHORTEST * RATE else None, len(speech) / RATE

    measured = zip(segments, on_all_cores(measure, sounds()), strict=True)
    return [(segment, voice, seconds) for segment, (voice, seconds) in measured if voice is not None]


def verify(job: Job, encoder: Encoder) -> Result:
    named = [s for s in job.transcript.segments if s.kind == Kind.SPEECH and s.speaker]
    segments = [segment for segment in named if job.recording.available(segment.channel)]
    if not segments:
        raise TurnscribeError("no speech segment has both a speaker and audio.")
    judged = prints_of(job, encoder, segments)
    if not judged:
        raise TurnscribeError("every segment is too short, silent or overlapped to tell its voice.")
    heard, prints, seconds = zip(*judged, strict=True)
    found = suspicion(np.array(prints), np.array(seconds), [s.speaker for s in heard], encoder.alike)
    verdicts = {segment.id: verdict for segment, verdict in zip(heard, found, strict=True)}
    rows = [
        {
            "start": segment.start / SECOND,
            "end": segment.end / SECOND,
            "speaker": segment.speaker,
            "likely_speaker": likely,
            "score": round(score, 4),
            "recording": job.transcript.channels[segment.channel].recording,
            "id": segment.id,
        }
        for segment in segments
        for likely, score in [verdicts.get(segment.id, (segment.speaker, 0.0))]
    ]
    rows.sort(key=lambda row: -row["score"])
    others = sum(row["likely_speaker"] != row["speaker"] for row in rows)
    report = f"Segments that sound more like another speaker: {others:,} of {len(judged):,}."
    if unclear := len(segments) - len(judged):
        report += f" Too short, silent or overlapped to judge: {unclear:,}."
    if unheard := len(named) - len(segments):
        report += f" Left out, because their channels have no audio: {unheard:,}."
    return Result(report=report, data={"segments": rows})


def suspicion(
    prints: np.ndarray, seconds: np.ndarray, labels: list[str], alike: float
) -> list[tuple[str, float]]:
    """For each print its likeliest speaker, and a score that is above 0 where the label looks wrong."""
    names, own = np.unique(labels, return_inverse=True)
    every, sure = np.arange(len(own)), np.minimum(1, seconds / _SURE)
    trust = sure
    likely, scores = own, np.zeros(len(own))
    # Wrong labels blur their speaker's print, so later rounds all but leave them out.
    for _ in range(3):
        weighted = prints * trust[:, None]
        sums = np.zeros((len(names), prints.shape[1]))
        np.add.at(sums, own, weighted)
        likeness = prints @ unit(sums).T
        # A segment is no evidence for itself. With little other, its label is neither borne out nor not.
        rest = (prints * unit(sums[own] - weighted)).sum(axis=1)
        evidence = np.bincount(own, trust)[own] - trust
        labelled = (evidence * rest + _DOUBT * (alike + (1 - alike) / 3)) / (evidence + _DOUBT)
        likeness[every, own] = -1
        rival = likeness.max(axis=1)
        likely = np.where(rival > labelled, likeness.argmax(axis=1), own)
        # A voice that is nobody's is suspect too, though short speech sounds like nobody anyway.
        scores = (np.maximum(rival, alike * sure) - labelled) * sure
        trust = sure * np.where(likely != own, 0.05, 1)
    return list(zip(names[likely].tolist(), scores.tolist(), strict=True))


def _speech(job: Job, segment: Segment) -> np.ndarray:
    """The segment's sound, without its pauses and without what others say on its channel."""
    others = (
        other.span
        for other in job.transcript.overlapping(*segment.span)
        if other.channel == segment.channel and other.speaker != segment.speaker and other.kind == Kind.SPEECH
    )
    blocks, left = [np.zeros(0, np.float32)], _LONGEST * SECOND
    for start, end in intervals.gaps(
        others, (max(0, segment.start), min(segment.end, job.recording.duration))
    ):
        if left > 0:
            blocks += blocks_16k(job.recording, segment.channel, (start, min(end, start + left)))
            left -= end - start
    samples = np.concatenate(blocks)
    frames = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    if len(frames) < _SHORTEST * RATE / HOP:
        return frames.ravel()
    power = np.convolve(frames.var(axis=1), np.ones(15), "same")
    return frames[power > np.percentile(power, 95) / 1000].ravel()
