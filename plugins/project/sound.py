"""A channel's level in a few bands, every 10 ms: fine enough to place a carrier's coming and going."""

from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Progress, Source, Span
from ..dsp.bands import decibels, in_chunks

PER_SECOND = SECOND // FRAME
_EDGES = np.array([2, 6, 11, 17, 24, 31, 37])
"""In bins, which are 100 Hz apart. The last band runs to `_TOP`."""
_TOP, _BATCH = 48, 16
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
    transform, summing = _transform(size, edges)
    bands, level = np.empty((count, len(edges)), np.float16), np.empty(count, np.float16)

    def work(low: int, high: int) -> None:
        low, high = low * _FRAMES_PER_STEP, min(high * _FRAMES_PER_STEP, count)
        begin, finish = (source.frame_at((first + frame) * FRAME) for frame in (low, high))
        block, full_scale = source.file.read_narrow(begin, finish - begin + size)
        starts = np.linspace(0, finish - begin, high - low, endpoint=False).astype(np.intp)
        # In batches too small for BLAS to start threads beside ours.
        batches = np.resize(starts, (-(-len(starts) // _BATCH), _BATCH))
        samples = block[:, source.channel.track].astype(np.float32)
        parts = np.lib.stride_tricks.sliding_window_view(samples, size)[batches] @ transform
        power = (np.square(parts, out=parts) @ summing).reshape(-1, len(edges) + 1)[: high - low]
        found = decibels(power / full_scale**2 + _FLOOR)
        bands[low:high], level[low:high] = found[:, :-1], found[:, -1]

    for _ in in_chunks(-(-count // _FRAMES_PER_STEP), work, progress):
        pass
    return Sound(first, bands, level)


def _transform(size: int, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A windowed Fourier transform, and what sums its squares to the bands and then the speech band.

    For frames this short a product is quicker than an FFT, and it can leave out the high bins.
    """
    bins = np.arange(edges[0], min(size // 2, _TOP))
    turns = 2 * np.pi * np.arange(size)[:, None] * bins / size
    window = np.sin(np.pi * (np.arange(size)[:, None] + 0.5) / size) * 2 / size
    band = np.tile(np.searchsorted(edges, bins, "right") - 1, 2)[:, None]
    summing = np.hstack([band == np.arange(len(edges)), band < len(_EDGES) - 1])
    return (np.hstack([np.cos(turns), np.sin(turns)]) * window).astype(np.float32), summing.astype(np.float32)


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


def likeness(one: np.ndarray, other: np.ndarray) -> float:
    """Their correlation, or 0 where either is constant or empty."""
    if not len(one):
        return 0.0
    one, other = one - one.mean(dtype=float), other.astype(float) - other.mean(dtype=float)
    return float((one * other).sum() / (np.sqrt((one * one).sum() * (other * other).sum()) + 1e-9))
