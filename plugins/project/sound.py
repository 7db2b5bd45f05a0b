"""A channel's level in a few bands, every 10 ms: fine enough to place a carrier's coming and going."""

from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Progress, Source, Span
from ..dsp.bands import decibels, in_chunks

PER_SECOND = SECOND // FRAME
_EDGES = np.array([2, 6, 11, 17, 24, 31, 37])
"""In bins, which are 100 Hz apart. The last band runs to the top."""
_FLOOR = 1e-11
_FRAMES_PER_STEP = 6
"""Makes a chunk half a minute long."""
GRADES = 5


class Sound(NamedTuple):
    first: int
    """Frames are counted from the transcript's time 0, so this may be negative."""
    bands: np.ndarray
    """Decibels by frame and band."""
    level: np.ndarray


def extent(source: Source) -> Span:
    return source.time_of(0), source.time_of(source.file.frames)


def measure(source: Source, progress: Progress) -> Sound:
    start, end = extent(source)
    first = -(-start // FRAME)
    count, size = max(1, end // FRAME - first), source.file.rate // PER_SECOND
    edges = _EDGES[size // 2 - 1 > _EDGES]
    window = (np.sin(np.pi * (np.arange(size) + 0.5) / size) * 2).astype(np.float32)
    bands, level = np.empty((count, len(edges)), np.float16), np.empty(count, np.float16)

    def work(low: int, high: int) -> None:
        low, high = low * _FRAMES_PER_STEP, min(high * _FRAMES_PER_STEP, count)
        begin, finish = (source.frame_at((first + frame) * FRAME) for frame in (low, high))
        block, full_scale = source.file.read_narrow(begin, finish - begin + size)
        starts = np.linspace(0, finish - begin, high - low, endpoint=False).astype(np.intp)
        frames = np.lib.stride_tricks.sliding_window_view(block[:, source.channel.track], size)[starts]
        spectrum = np.fft.rfft(
            (frames * (window / full_scale)).astype(np.float32, copy=False), norm="forward"
        )
        power = np.add.reduceat(np.square(np.abs(spectrum)), edges, axis=1) + _FLOOR
        bands[low:high], level[low:high] = decibels(power), decibels(power[:, :6].sum(axis=1))

    for _ in in_chunks(-(-count // _FRAMES_PER_STEP), work, progress):
        pass
    return Sound(first, bands, level)


def placed(values: np.ndarray, first: int, on: Sound, fill: float) -> np.ndarray:
    """Values that start at frame `first`, on the frames of another sound."""
    found = np.full(len(on.level), fill, values.dtype)
    low, high = max(first, on.first), min(first + len(values), on.first + len(found))
    if low < high:
        found[low - on.first : high - on.first] = values[low - first : high - first]
    return found


def grades(source: Sound) -> np.ndarray:
    """How loud the source is in each frame, from 0 for quiet."""
    level = source.level.astype(np.float32)
    floor, top = np.percentile(level, [5, 97])
    quiet = max(floor + 7, top - 30)
    return np.searchsorted(np.linspace(quiet, max(top, quiet + 1), GRADES)[:-1], level).astype(np.int8)


def averaged(values: np.ndarray, frames: int) -> np.ndarray:
    """The mean of the `frames` values about each."""
    padded = np.pad(values, (frames // 2 + 1, (frames - 1) // 2), mode="edge")
    sums = np.cumsum(padded, dtype=np.float64)
    return ((sums[frames:] - sums[:-frames]) / frames).astype(np.float32)
