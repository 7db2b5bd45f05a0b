"""The lag at which two talkers least often speak at once."""

import numpy as np

from ..api import FRAME, SECOND, Levels, intervals, runs
from .lag import Lag

_PER_SECOND = SECOND // FRAME
_BLUR = 0.8
"""Seconds. Blurring finds the middle of a range of lags that all leave no overlap."""
_AS_GOOD = 0.8
"""A lag that scores this share of the best one's score cannot be ruled out."""
_LEAST_ERROR = 0.5
"""Seconds. One talker may simply be quicker to answer than the other."""
_WEAK, _CLEAR, _SURE = 1.5, 3.0, 4.0
"""The best score, in standard deviations of the scores at all lags."""
_SLIGHT = 0.1
"""Overlap, as a share of what two unrelated talkers would have."""
_FEWEST_TURNS = 3


def talking(levels: Levels) -> np.ndarray:
    """1 for each frame of the side's own talk, whose echo on the other side is too faint to count."""
    loud = levels.db > max(levels.floor + 10, np.percentile(levels.db, 99) - 28)
    turns = intervals.union(levels.spans(loud), 3 * SECOND // 10)
    return levels.mask(turn for turn in turns if turn[1] - turn[0] > SECOND // 7).astype(np.float32)


def lag_from_turns(a: Levels, b: Levels, longest: float) -> Lag:
    """The levels cover the same span."""
    first, second = talking(a), talking(b)
    if min(len(runs(side > 0)) for side in (first, second)) < _FEWEST_TURNS:
        return Lag("turn-taking", "unsure", 0, -longest, longest, "a side has too few turns")
    count = len(first)
    reach = min(round(longest * _PER_SECOND), count)
    size = 1 << (2 * count).bit_length()
    spectra = [np.fft.rfft((side - side.mean()) / side.std(), size) for side in (first, second)]
    blur = np.exp(-2 * (np.pi * _BLUR * np.fft.rfftfreq(size, 1 / _PER_SECOND)) ** 2)
    apart = -np.fft.irfft(spectra[0].conj() * spectra[1] * blur, size) / count
    # As if one side were turned round the other, so that every lag compares the whole of both.
    chance = np.sqrt(np.square(apart).sum() / count)
    steps = np.arange(-reach, reach + 1)
    lags, scores = steps / _PER_SECOND, apart[steps]
    at = int(scores.argmax())
    best, curve = float(lags[at]), list(zip(lags[::5].tolist(), scores[::5].tolist(), strict=True))
    overlap = np.mean(first * np.roll(second, -steps[at])) / first.mean() / second.mean()
    # A short call has too few turns for a clear score, and must have next to no overlap instead.
    if scores[at] < (_WEAK if overlap <= _SLIGHT else _CLEAR) * chance:
        return Lag(
            "turn-taking", "unsure", best, -longest, longest, "no lag clearly keeps the talkers apart", curve
        )
    good = runs(scores >= _AS_GOOD * scores[at])
    low = min(float(lags[good[0, 0]]), best - _LEAST_ERROR)
    high = max(float(lags[good[-1, 1] - 1]), best + _LEAST_ERROR)
    doubt = ""
    if len(good) > 1:
        doubt = "several lags fit about equally well"
    elif good[0, 0] == 0 or good[0, 1] == len(lags):
        doubt = "the best lag lies at the limit of the search"
    elif scores[at] < _SURE * chance and apart.max() * _AS_GOOD > scores[at]:
        doubt = "a lag beyond the limit of the search fits better"
    certainty = "unsure" if doubt else "sure" if scores[at] >= _SURE * chance else "likely"
    return Lag("turn-taking", certainty, best, low, high, doubt, curve)
