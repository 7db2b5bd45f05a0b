"""A segment's sound from its own microphone, in pieces that fit Whisper's window."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import soxr

from ..api import SECOND, Recording, Segment, Time
from .whisper import FRAME, RATE, voicing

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
    voicing: np.ndarray
    channel: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @property
    def voice(self) -> float:
        """How sure the detector is of speech, where it is surest."""
        return float(self.voicing.max())

    @property
    def end(self) -> Time:
        return self.start + len(self.samples) * SECOND // RATE

    def speech(self, start: float, end: float) -> float:
        """Seconds of it between two times."""
        first, last = (max(0, int(time * RATE / FRAME)) for time in (start, end))
        return int((self.voicing[first:last] > 0.5).sum()) * FRAME / RATE

    def halves(self) -> list["Clip"]:
        cut = _pause(self.samples, len(self.samples) // 3, len(self.samples) * 2 // 3)
        earlier = self._replace(samples=self.samples[:cut], voicing=self.voicing[: cut // FRAME])
        later = self._replace(samples=self.samples[cut:], voicing=self.voicing[cut // FRAME :])
        return [earlier, later._replace(start=earlier.end)]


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
                clip = Clip(segment.id, start, samples, voicing(samples * (PEAK / peak)), segment.channel)
                if clip.voice >= VOICED:
                    yield clip
        start = stop


def _pause(samples: np.ndarray, first: int, last: int) -> int:
    """The middle of the quietest fifth of a second."""
    width = RATE // 5
    energy = np.cumsum(np.square(samples[first:last], dtype=np.float64))
    return first + int(np.argmin(energy[width:] - energy[:-width])) + width // 2
