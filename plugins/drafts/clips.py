"""A segment's sound from its own microphone, in pieces that fit Whisper's window."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import soxr

from ..api import SECOND, Recording, Segment, Time
from .whisper import RATE, voice

LONGEST: Time = 28 * SECOND
SHORTEST = int(0.14 * RATE)
"""Less holds no word, and would attract one from its neighbour."""
PEAK = 0.5
SILENT = 1e-4
"""A peak under this is the last bits of digital silence."""
VOICED = 0.25
"""Low, because the detector is unsure of short words, and the recogniser has its own say afterwards."""


class Clip(NamedTuple):
    segment: int
    start: Time
    samples: np.ndarray
    voice: float
    channel: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @property
    def end(self) -> Time:
        return self.start + len(self.samples) * SECOND // RATE

    def halves(self) -> list["Clip"]:
        cut = _pause(self.samples, len(self.samples) // 3, len(self.samples) * 2 // 3)
        later = self._replace(start=self.start + cut * SECOND // RATE, samples=self.samples[cut:])
        return [self._replace(samples=self.samples[:cut]), later]


def voiced_clips(recording: Recording, segment: Segment) -> Iterator[Clip]:
    """Whisper writes something for any sound, so it is not given what holds no voice."""
    start, end = segment.start, min(segment.end, recording.duration)
    while start < end:
        stop = min(end, start + LONGEST)
        samples = np.nan_to_num(recording.samples(segment.channel, start, stop)[0], posinf=0, neginf=0)
        samples = soxr.resample(samples, recording.rate(segment.channel), RATE)
        if stop < end:
            samples = samples[: _pause(samples, len(samples) // 2, len(samples) - RATE)]
            stop = start + len(samples) * SECOND // RATE
        if len(samples) >= SHORTEST:
            samples = samples - samples.mean()
            if (peak := np.abs(samples).max()) > SILENT:
                sureness = voice(samples * (PEAK / peak))
                if sureness >= VOICED:
                    yield Clip(segment.id, start, samples, sureness, segment.channel)
        start = stop


def _pause(samples: np.ndarray, first: int, last: int) -> int:
    """The middle of the quietest fifth of a second."""
    width = RATE // 5
    energy = np.cumsum(np.square(samples[first:last], dtype=np.float64))
    return first + int(np.argmin(energy[width:] - energy[:-width])) + width // 2
