"""What a transmitter needs to know of the clean audio: when there is sound, and how strong it is."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Levels, intervals

Seconds = tuple[float, float]
_LEAD, _HANG, _SHORTEST_REST = SECOND // 10, SECOND // 4, SECOND // 3


class Survey(NamedTuple):
    frames: int
    rate: int
    button: list[Seconds]
    """When a voice-activated relay would hold the button down."""
    spectrum: np.ndarray
    """The mean power of the speech, in even steps from 0 Hz to half the rate."""

    def power(self, band: tuple[float, float]) -> float:
        hertz = np.linspace(0, self.rate / 2, len(self.spectrum))
        return float(self.spectrum[(band[0] <= hertz) & (hertz <= band[1])].sum())


def survey(blocks: Iterable[np.ndarray], rate: int) -> Survey:
    size = rate // 50
    taper = np.hanning(size).astype(np.float32)
    frames, rest, total, powers = 0, np.zeros(0, np.float32), np.zeros(size // 2 + 1), [np.zeros(0)]
    for block in blocks:
        frames, rest = frames + len(block), np.concatenate([rest, block], dtype=np.float32)
        whole, rest = np.split(rest, [len(rest) // size * size])
        rows = whole.reshape(-1, size)
        rows = rows - rows.mean(axis=1, keepdims=True)
        power = np.abs(np.fft.rfft(rows * taper)) ** 2 * (2 / size / np.square(taper).sum())
        total += power.sum(axis=0)
        powers.append(power.sum(axis=1))
    power = np.concatenate(powers)
    if not len(power):
        return Survey(frames, rate, [], total)
    steps = np.arange(frames * SECOND // rate // FRAME) * FRAME * rate // SECOND // size
    levels = Levels(0, 10 * np.log10(power[steps.clip(max=len(power) - 1)] + 1e-12))
    sounding = levels.db > max(levels.threshold, np.percentile(levels.db, 99) - 30)
    if not sounding.any():  # A steady sound has no background to stand out from.
        sounding[:] = True
    held = intervals.union([(a - _LEAD, b + _HANG) for a, b in levels.spans(sounding)], _SHORTEST_REST)
    button = [(a / SECOND, b / SECOND) for a, b in intervals.crop(held, (0, frames * SECOND // rate))]
    return Survey(frames, rate, button, total / (sounding.mean() * len(power)))
