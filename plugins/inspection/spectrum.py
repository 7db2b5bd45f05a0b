"""What a channel's levels in a few bands tell: whether it is dead, and where it is narrowband."""

import numpy as np

from ..api import runs
from ..dsp.bands import decibels
from ..dsp.foreground import moving, steady

PER_SECOND = 50
NARROW_RATE = 9500
"""A file with fewer samples a second has no room for anything but the telephone's band."""
_BANDS = [(200, 600), (600, 1200), (1200, 2200), (2200, 3400), (4500, 5500), (5500, 7500)]
_VOICE, _TOP, _ABOVE = slice(0, 4), 3, slice(4, None)
_FAINTEST, _LEAST_RANGE = -66.0, 5.0
_LEAST_SPEECH = 1.5 * PER_SECOND
_CLIFF = 22.0
"""Decibels by which the top of the telephone's band must stand over all above it."""


def band_levels(samples: np.ndarray, rate: int) -> np.ndarray:
    """Decibels from full scale, by step and band. What is left after the last whole step is ignored."""
    size = rate // PER_SECOND
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    taper = np.hanning(size).astype(np.float32)
    frames = (frames - frames.mean(axis=1, keepdims=True)) * taper
    power = np.square(np.abs(np.fft.rfft(frames, norm="forward"))) * (2 / np.square(taper).mean())
    sums = [power[:, low * size // rate : high * size // rate].sum(axis=1) for low, high in _BANDS]
    return decibels(np.column_stack(sums))


def loud_level(levels: np.ndarray) -> float:
    """The level of strong speech, however little of the time there is any."""
    voice = levels[:, _VOICE].max(axis=1)
    strongest = np.sort(voice)[-PER_SECOND // 2 :][0]
    return float(np.percentile(voice[voice >= strongest - 30], 90))


def why_dead(levels: np.ndarray) -> str:
    """Empty for a live channel."""
    # Silence before a recorder starts or after it stops is no sign of life.
    sounding = np.flatnonzero(levels.max(axis=1) > -110)
    if not len(sounding):
        return "it is silent"
    levels = levels[sounding[0] : sounding[-1] + 1]
    # Nor are clicks, which the median of a fifth of a second ignores.
    size = min(PER_SECOND // 5, len(levels))
    held = np.median(levels[: len(levels) // size * size].reshape(-1, size, len(_BANDS)), axis=1)
    loud = np.sort(held, axis=0)[-min(3, 1 + len(held) // 25)]
    if loud.max() < _FAINTEST:
        return f"it stays under {_FAINTEST:.0f} dB"
    ranges = (loud - np.percentile(held, 10, axis=0))[loud > loud.max() - 40]
    return "its level hardly changes" if ranges.max() < _LEAST_RANGE and len(held) >= 5 else ""


def narrowband(levels: np.ndarray) -> list[tuple[int, int]]:
    """Steps with speech in the telephone's band, while nothing above it rises over the steady hiss."""
    smooth = decibels(moving(np.add, 10 ** (levels / 10), 3) / 3)
    voice, top, above = smooth[:, _VOICE].max(axis=1), smooth[:, _TOP], smooth[:, _ABOVE].max(axis=1)
    nearby = moving(np.maximum, voice, 2 * PER_SECOND + 1)
    speech = (voice > steady(voice, 2 * PER_SECOND + 1) + 10) & (voice > loud_level(levels) - 35)
    # The noise of 8-bit coding rises with the speech too, but stays far under it.
    rises = above > steady(above, 2 * PER_SECOND + 1) + 8
    wide = rises & (above > top - 25) & (above > voice - 32) & (above > nearby - 45)
    # A click spreads over three steps.
    wide = moving(np.add, wide.astype(np.int8), 7) >= 5
    # The last of a wideband syllable may be too faint to show.
    speech &= ~moving(np.maximum, wide, 11)
    found = []
    for first, last in runs(~wide):
        steps = first + np.flatnonzero(speech[first:last])
        if len(steps) < _LEAST_SPEECH:
            continue
        cliff = top[steps] - above[steps]
        # A dull voice or microphone also has little up there, but has it with every syllable.
        dull = np.mean(rises[steps] & (cliff < _CLIFF + 5)) > 0.3
        if np.percentile(cliff, 90) >= _CLIFF and not dull:
            found.append(
                (int(steps[0]) if first else 0, int(steps[-1]) + 1 if last < len(wide) else int(last))
            )
    return found
