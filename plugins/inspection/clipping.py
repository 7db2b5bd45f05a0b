"""Flattened peaks, at full scale or at any level to which they were later turned down."""

from typing import NamedTuple

import numpy as np

from ..api import runs

_FULL_SCALE = 0.979
"""Just under the largest sample of mu-law."""
_FLAT = 0.004
_COARSEST = 0.065
"""The largest step between neighbouring values of a-law, as a share of them."""
_FAINTEST = 0.01


class Plateaus(NamedTuple):
    """Where a second of sound stays at its highest value, or at its lowest."""

    height: float
    spans: np.ndarray
    piled: bool
    """More samples lie there than the round top of a wave would give."""


def find_plateaus(samples: np.ndarray, rate: int, start: int) -> list[Plateaus]:
    """`start` is the first sample's place in the file."""
    found = []
    for at in range(0, len(samples), rate):
        for sign in (1, -1):
            second = sign * samples[at : at + rate]
            top = float(second.max())
            flat = second >= top * (1 - _FLAT)
            full = top >= _FULL_SCALE and np.count_nonzero(second == top) >= 3
            # A constant offset is no peak.
            if top < _FAINTEST or not (full or (flat[1:] & flat[:-1]).any()) or second.min() > top / 2:
                continue
            spans, lower = runs(flat), second[~flat]
            step = min(max(1 - lower.max() / top, _FLAT), _COARSEST)
            shoulders = np.count_nonzero(lower > top * (1 - _FLAT - 3.2 * step))
            # The top of a sine holds as many samples as three such steps below it.
            piled = np.count_nonzero(flat) >= 2 * shoulders + 5 and np.diff(spans).max() >= 3
            found.append(Plateaus(sign * top, _joined(spans, rate // 20) + start + at, bool(piled or full)))
    return found


def clipped(plateaus: list[Plateaus]) -> list[tuple[int, int]]:
    """A ceiling that is plain in one second also counts where the sound only just reaches it."""
    ceilings = {round(abs(each.height), 3) for each in plateaus if each.piled}
    reached = (each for each in plateaus if round(abs(each.height), 3) in ceilings)
    return [(first, last) for each in reached for first, last in each.spans.tolist()]


def _joined(spans: np.ndarray, bridge: int) -> np.ndarray:
    apart = spans[1:, 0] - spans[:-1, 1] > bridge
    return np.column_stack([spans[np.r_[True, apart], 0], spans[np.r_[apart, True], 1]])
