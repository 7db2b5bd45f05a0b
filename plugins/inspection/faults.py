"""Reads a channel once, a few seconds at a time, and gathers what is wrong with it."""

from typing import NamedTuple

import numpy as np

from ..api import SECOND, Progress, Source, Span, intervals
from ..dsp.bands import in_chunks
from . import clipping, dropouts, spectrum

_ONE_CLIPPING = SECOND // 4
"""Clipped peaks this close together are one finding."""


class Faults(NamedTuple):
    """Spans are in transcript time."""

    dead: str
    """The reason, or nothing for a live channel."""
    clipped: list[Span]
    dropouts: list[Span]
    narrowband: list[Span]


def find_faults(source: Source, progress: Progress) -> Faults:
    file, rate = source.file, source.file.rate
    step, margin = rate // spectrum.PER_SECOND, round(dropouts.MARGIN * rate)

    def measure(first: int, last: int) -> tuple[np.ndarray, list, list]:
        start, end = first * step, last * step
        block, full_scale = file.read_narrow(start - margin, end - start + 2 * margin)
        padded = block[:, source.channel.track] / np.float32(full_scale)
        samples, holes = padded[margin:-margin], dropouts.find_holes(padded, rate, start - margin)
        return (
            spectrum.band_levels(samples, rate),
            clipping.find_plateaus(samples, rate, start),
            [hole for hole in holes if start <= hole.first < end],
        )

    def timed(spans: list[tuple[int, int]], unit: int = 1, bridge: int = 0) -> list[Span]:
        times = ([source.time_of(min(edge * unit, file.frames)) for edge in span] for span in spans)
        return intervals.union(((start, end) for start, end in times), bridge)

    chunks = list(in_chunks(max(1, -(-file.frames // step)), measure, progress))
    levels = np.concatenate([chunk[0] for chunk in chunks])
    plateaus, holes = ([each for chunk in chunks for each in chunk[part]] for part in (1, 2))
    dead = spectrum.why_dead(levels)
    if rate < spectrum.NARROW_RATE:
        narrow = [(0, len(levels))]
    else:
        narrow = [] if dead else spectrum.narrowband(levels)
    return Faults(
        dead,
        timed(clipping.clipped(plateaus), bridge=_ONE_CLIPPING),
        timed(dropouts.in_speech(holes, spectrum.loud_level(levels))),
        timed(narrow, step),
    )
