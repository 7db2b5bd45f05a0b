"""A channel as a stream of 16 kHz samples, and overlapping windows on such a stream."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import soxr

from ..api import FRAME, SECOND, Progress, Recording, Span, thread_count

RATE = 16000
HOP = RATE * FRAME // SECOND
"""Samples in a frame."""
WINDOW, _OVERLAP = 10 * RATE, 40 * HOP
_BLOCK_SAMPLES = 2**18
_THREADS = thread_count(8)
A = TypeVar("A")
B = TypeVar("B")

Measure = Callable[[np.ndarray], tuple[np.ndarray, list[np.ndarray]]]
"""Takes a window's samples. Gives positions among them, and curves that have a value at each position."""


def blocks_16k(
    recording: Recording, channel: int, span: Span, progress: Progress | None = None
) -> Iterator[np.ndarray]:
    """The span in transcript time, clock skew removed. Nothing for a channel that has no audio."""
    source = recording.source(channel)
    if not source:
        return
    rate = source.file.rate * source.pace
    resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1)
    first, last = map(source.frame_at, span)
    for start in range(first, last, _BLOCK_SAMPLES):
        if progress:
            progress((start - first) / (last - first))
        count = min(_BLOCK_SAMPLES, last - start)
        block = np.ascontiguousarray(source.file.read(start, count)[:, source.channel.track])
        yield resampler.resample_chunk(block, last=start + count == last) if resampler else block


def windows(blocks: Iterable[np.ndarray], size: int, step: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each window's first sample and its samples.

    The last one moves back to end with the stream, so only a stream shorter than `size` gives a short one.
    """
    held, held_from, start = np.zeros(0, np.float32), 0, 0
    for block in blocks:
        held = np.concatenate([held, block], dtype=np.float32)
        while start + size <= held_from + len(held):
            held, held_from = held[start - held_from :], start
            yield start, held[:size]
            start += step
    if len(held) > (size if start else 0):
        yield held_from + max(0, len(held) - size), held[-size:]


def on_all_cores(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """In order, and taking only a few items ahead, because they hold audio."""
    waiting: deque[Future[B]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * _THREADS:
                yield waiting.popleft().result()
        yield from map(Future.result, waiting)


def frame_count(samples: int) -> int:
    return -(-samples // HOP)


def measure_frames(blocks: Iterable[np.ndarray], measure: Measure, curves: int) -> np.ndarray:
    """A row for each curve and a column for each frame. Windows are measured on all cores."""

    def on_frames(window: tuple[int, np.ndarray]) -> tuple[int, np.ndarray]:
        start, samples = window
        frames = np.arange(frame_count(start), frame_count(start + len(samples)))
        positions, found = measure(samples)
        values = [np.interp((frames + 0.5) * HOP - start, positions, curve) for curve in found]
        return frame_count(start), np.array(values, np.float32)

    parts, done = [np.zeros((curves, 0), np.float32)], 0
    for first, values in on_all_cores(on_frames, windows(blocks, WINDOW, WINDOW - _OVERLAP)):
        # A window knows least about its edges, so neighbours each give up some of what they share.
        seam = done - min(done, _OVERLAP // HOP // 2)
        parts[-1] = parts[-1][:, : parts[-1].shape[1] - (done - seam)]
        parts.append(values[:, seam - first :])
        done = first + values.shape[1]
    return np.concatenate(parts, axis=1)
