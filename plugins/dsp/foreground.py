"""What stands out from the steady background of a few seconds of sound, and whether it is voiced."""

from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .stream import RATE

STEP, _SIZE = RATE // 50, RATE // 25
"""Spectra of 40 ms, every 20 ms. Their bins are 25 Hz wide."""
_TAPER = np.hanning(_SIZE).astype(np.float32)
_BANDS = np.array([4, 12, 20, 28, 38, 50, 64, 80, 98, 118, 140])
"""From 100 to 3500 Hz, so that the sample rate makes no difference."""
_STEADY = 151
"""A sound that holds for this many steps is background."""
_RANGE = 55
"""Decibels below the window's loudest band from which on everything counts as equally quiet."""
_HARMONICS = np.arange(4, 48)
"""The bins from 100 to 1200 Hz, where a voice's harmonics are clearest."""
_PERIODS = np.arange(RATE // 450, RATE // 70, 2)
_COMBS = np.cos(2 * np.pi * np.outer(_HARMONICS, _PERIODS) / _SIZE).astype(np.float32)


class Foreground:
    """Measures for each `STEP` of the samples. None of them depends on the recording's gain."""

    def __init__(self, samples: np.ndarray) -> None:
        margin = (_SIZE - STEP) // 2
        padded = np.pad(samples - samples.mean(), (margin, margin + -len(samples) % STEP), "reflect")
        spectra = np.fft.rfft(sliding_window_view(padded, _SIZE)[::STEP] * _TAPER)[:, : _BANDS[-1]]
        self._power = spectra.real**2 + spectra.imag**2
        self.centres = (np.arange(len(spectra)) + 0.5) * STEP

    @cached_property
    def bands(self) -> np.ndarray:
        """Decibels in each band."""
        power = np.add.reduceat(self._power, _BANDS[:-1], axis=1)
        db = 10 * np.log10(moving(np.add, power, 3) + 1e-30)
        return np.maximum(db, db.max() - _RANGE)

    @cached_property
    def rise(self) -> np.ndarray:
        """Decibels above the background, in the three bands that rise most."""
        background = steady(moving(np.add, self.bands, 5) / 5, _STEADY)
        return np.sort(self.bands - background, axis=1)[:, -3:].mean(axis=1)

    @cached_property
    def voicing(self) -> np.ndarray:
        """How evenly spaced the spectrum's peaks are: about 0.3 for noise, and over 0.5 for a clear vowel."""
        power = self._power[:, _HARMONICS]
        # Hum and whine have even peaks too, but have them all the time.
        usual = np.percentile(power, 30, axis=0) + power.max() * 1e-6 + 1e-30
        peaks = np.log(np.maximum(power / usual, 2.25))
        ripple = peaks - moving(np.add, peaks.T, 9).T / 9
        size = np.sqrt((ripple**2).sum(axis=1) * len(_HARMONICS) / 2) + 1e-3
        # Not `@`, whose own threads would compete with the other windows for the cores.
        match = np.einsum("tb,bp->tp", ripple, _COMBS) / size[:, None]
        return (moving(np.add, match, 3) / 3).max(axis=1)


def audible(rise: np.ndarray, reach: int) -> np.ndarray:
    """1 within `reach` rows of a sound, and 0 where there is only steady noise, which rises up to 5 dB."""
    return np.clip((moving(np.maximum, rise, 2 * reach + 1) - 6) / 2, 0, 1)


def steady(values: np.ndarray, width: int) -> np.ndarray:
    """Without the peaks narrower than `width` rows. It follows a step, as when a fan starts, at once."""
    return moving(np.maximum, moving(np.minimum, values, width), width)


def moving(combine: np.ufunc, values: np.ndarray, width: int) -> np.ndarray:
    """The sum, lowest or highest of the `width` rows around each row. `width` is odd."""
    values = np.pad(values, [(width // 2, width // 2)] + [(0, 0)] * (values.ndim - 1), "reflect")
    if combine is np.add:
        return sliding_window_view(values, width, axis=0).sum(axis=-1)
    covered = 1
    while covered < width:
        shift = min(covered, width - covered)
        values, covered = combine(values[shift:], values[:-shift]), covered + shift
    return values
