"""Holes of 15 to 30 ms in the middle of a syllable, as a lost frame of a mobile call leaves them.

The closure before a p or t is as short and can be as quiet, but the voice dies away into it.
A dropout has sound at full strength right up to both of its edges.
"""

from typing import NamedTuple

import numpy as np

from ..api import runs
from ..dsp.foreground import moving

MARGIN = 0.15
"""Seconds that must be seen on each side of a hole."""
# Lengths are in cells of about a millisecond.
_CORE, _SHORTEST, _LONGEST = 9, 12, 34
_FLANK = 10
"""Long enough to hold a pulse of a deep voice."""
_DEPTH = 15.0
"""Decibels from the weaker flank down to the hole."""
_QUANTUM = 1 / 8192
"""The noise of 8-bit telephone audio. Nothing counts as quieter."""
_RANGE = 35.0
"""Decibels under the loud speech at which noise gates open and close."""


class Hole(NamedTuple):
    first: int
    last: int
    level: float
    """Decibels from full scale of the weaker flank."""


def find_holes(samples: np.ndarray, rate: int, start: int) -> list[Hole]:
    """`start` is the first sample's place in the file."""
    size = max(2, round(rate / 1000))
    # Copied with a row for each place in the cell, since NumPy is slow along a short last axis.
    cells = np.ascontiguousarray(samples[: len(samples) // size * size].reshape(-1, size).T)
    high, low = cells.max(axis=0), cells.min(axis=0)
    swing = moving(np.maximum, high, _CORE) - moving(np.minimum, low, _CORE)
    around = moving(np.maximum, swing, 31)
    sides = np.minimum(np.roll(around, 20), np.roll(around, -20))
    reach, holes = _LONGEST + 3 * _FLANK + 1, []
    for begin, end in runs((swing * 8 < sides) & (sides > 8 * _QUANTUM)):
        middle = begin + int(swing[begin:end].argmin())
        if end - begin > _LONGEST or not reach <= middle < len(swing) - reach:
            continue
        if found := _judge(cells[:, middle - reach : middle + reach + 1], reach):
            first, last = (start + int(middle - reach + edge) * size for edge in found[:2])
            if not holes or first >= holes[-1].last:
                holes.append(Hole(first, last, found.level))
    return holes


def in_speech(holes: list[Hole], loud: float) -> list[tuple[int, int]]:
    return [(hole.first, hole.last) for hole in holes if hole.level > loud - _RANGE]


def _judge(cells: np.ndarray, middle: int) -> Hole | None:
    core = slice(middle - _CORE // 2, middle + _CORE // 2 + 1)
    power = np.square(cells - cells[:, core].mean()).mean(axis=0)
    floor, weaker = power[core].mean(), min(power[:middle].max(), power[middle:].max())
    # The looser edge is for a hole into which a filter or a codec has rung.
    for limit in (6 * floor + _QUANTUM**2, 6 * floor + weaker / 1000):
        sounding = np.flatnonzero(power > limit)
        place = sounding.searchsorted(middle)
        if not 0 < place < len(sounding):
            continue
        first, last = int(sounding[place - 1]) + 1, int(sounding[place])
        if not _SHORTEST <= last - first <= _LONGEST:
            continue
        inside, near, far = _levels(power, first, last)
        # Sound that swells or dies away beside the hole, or differs across it, speaks for a consonant.
        uneven = np.ptp(near) / 2 + max(0, (far - near).max()) + max(0, (near - far).max())
        # Rumble can pass through zero as slowly as this, but does not change within a cell.
        treble_inside, treble_near, _ = _levels(cells.var(axis=0), first, last)
        if near.min() - inside - uneven >= _DEPTH and treble_near.min() - treble_inside >= _DEPTH / 3:
            return Hole(first, last, float(near.min()))
    return None


def _levels(power: np.ndarray, first: int, last: int) -> tuple[float, np.ndarray, np.ndarray]:
    """Decibels in the hole, on its two flanks, and beyond them."""
    near = power[first - _FLANK : first], power[last : last + _FLANK]
    far = power[first - 3 * _FLANK : first - _FLANK], power[last + _FLANK : last + 3 * _FLANK]
    means = np.array([part.mean() for part in (power[first + 3 : last - 3], *near, *far)])
    levels = 10 * np.log10(means + _QUANTUM**2 / 4)
    return levels[0], levels[1:3], levels[3:]
