"""A channel as a stream of 16 kHz samples, and overlapping windows on such a stream."""

from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from ..api import FRAME, SECOND, Progress, Recording, Span

RATE = 16000
HOP = RATE * FRAME // SECOND
"""Samples in a frame."""
_BLOCK_SAMPLES = 2**18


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


def frame_count(samples: int) -> int:
    return -(-samples // HOP)
