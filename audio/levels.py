"""How loud channels are, every 10 ms of transcript time. An hour of one channel takes 1.4 MB."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..core.intervals import Span
from ..core.progress import Progress, no_progress
from ..core.time import MILLISECOND, SECOND, Time
from .files import AudioFile
from .recording import Recording

FRAME: Time = 10 * MILLISECOND
SILENCE = -100.0
"""The level of digital silence, and of time outside the audio."""
_BLOCK_SAMPLES = 2**18
_EMPHASIS = np.float32(0.9)


@dataclass(frozen=True, eq=False)
class Levels:
    """Decibels from full scale, after a treble lift that makes s and f stand out from hum and rumble."""

    start: Time
    db: np.ndarray

    def time(self, frame: int) -> Time:
        return self.start + int(frame) * FRAME

    def frame(self, time: Time) -> int:
        """The nearest boundary between frames, from 0 to their number."""
        return max(0, min((time - self.start + FRAME // 2) // FRAME, len(self.db)))

    def frames(self, span: Span) -> slice:
        return slice(self.frame(span[0]), self.frame(span[1]))

    def mask(self, spans: Iterable[Span]) -> np.ndarray:
        inside = np.zeros(len(self.db), bool)
        for span in spans:
            inside[self.frames(span)] = True
        return inside

    def spans(self, mask: np.ndarray) -> list[Span]:
        return [(self.time(first), self.time(last)) for first, last in runs(mask)]

    @cached_property
    def floor(self) -> float:
        """The level of the background. Digital silence says nothing about that."""
        live = self.db[self.db > SILENCE]
        return float(np.percentile(live, 10)) if len(live) else SILENCE

    @cached_property
    def threshold(self) -> float:
        """Above this something sounds. On a gated line, with no background, quiet is far below the peaks."""
        loud = float(np.percentile(self.db, 99.5)) if len(self.db) else SILENCE
        return max(self.floor + 6, loud - 45)


def runs(mask: np.ndarray) -> np.ndarray:
    """A row for each run of True: its first frame, and the one after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def read_levels(
    recording: Recording, channels: Iterable[int], span: Span, progress: Progress = no_progress
) -> dict[int, Levels]:
    """Levels on one grid, for those of the channels that have audio."""
    sources = {number: source for number in channels if (source := recording.source(number))}
    count = max(0, -((span[0] - span[1]) // FRAME))
    found = {number: Levels(span[0], np.empty(count, np.float32)) for number in sources}
    fastest = max((source.file.rate for source in sources.values()), default=1)
    step = max(1, _BLOCK_SAMPLES * SECOND // (fastest * FRAME))
    # Tracks of one file share a decoding. Going round the recording's cache leaves that to playback.
    read = lru_cache(maxsize=1)(AudioFile.read_narrow)
    for first in range(0, count, step):
        progress(first / count)
        last = min(first + step, count)
        for number, source in sources.items():
            rate = source.file.rate
            begin, end = (source.frame_at(span[0] + frame * FRAME) for frame in (first, last))
            edges = np.linspace(0, end - begin, last - first + 1).round().astype(np.intp)
            # The lift compares samples about 1/16000 s apart, so that it is alike at every rate.
            lag = max(1, round(rate / 16000))
            block, full_scale = read(source.file, begin - lag, end - begin + lag)
            samples = block[:, source.channel.track].astype(np.float32)
            lifted = samples[lag:] - _EMPHASIS * samples[:-lag]
            found[number].db[first:last] = _decibels(lifted, edges, full_scale)
    return found


def _decibels(samples: np.ndarray, edges: np.ndarray, full_scale: float) -> np.ndarray:
    # Taking each frame's mean away keeps a recorder's constant offset from hiding the quiet.
    sizes = np.diff(edges)
    mean = np.add.reduceat(samples, edges[:-1]) / sizes
    power = np.add.reduceat(samples * samples, edges[:-1]) / sizes - mean * mean
    return 10 * np.log10(np.maximum(power / full_scale**2, 10 ** (SILENCE / 10)))
