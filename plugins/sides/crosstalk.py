"""The lag from each talker's echo on the other side.

Aligning whole channels would not do: it follows the loud parts of both, and here an echo is the faintest.
"""

from statistics import median
from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Levels, Progress, Source
from ..dsp.fine_lag import SECONDS, excerpt, fine_lag
from ..dsp.foreground import moving
from .lag import Lag

_PER_SECOND = SECOND // FRAME
_LONGEST_ECHO = 1.5
"""Seconds that an echo may take on its way back. Calls over the internet show more than one."""
_GUESSES, _EXCERPTS, _FEWEST = 3, 24, 3
_STRONG = 8.0
"""Standard deviations by which an excerpt must match."""
_AGREEMENT = 0.02
_FAINTER = 6
"""Decibels by which an echo is at least weaker than its voice."""


class Side(NamedTuple):
    source: Source
    levels: Levels
    """In the time of the file, and as many for both sides."""


def lag_from_crosstalk(a: Side, b: Side, progress: Progress) -> Lag | None:
    """An echo comes late, so A's voice gives too large a lag and B's too small a one, by about as much."""
    of_a = _echo(a, b, lambda share: progress(share / 2))
    of_b = _echo(b, a, lambda share: progress((1 + share) / 2))
    if of_a is not None and of_b is not None:
        return Lag("crosstalk", "sure", (of_a - of_b) / 2, min(of_a, -of_b), max(of_a, -of_b))
    if of_a is not None:
        return Lag("crosstalk", "likely", of_a, of_a - _LONGEST_ECHO, of_a)
    if of_b is not None:
        return Lag("crosstalk", "likely", -of_b, -of_b, _LONGEST_ECHO - of_b)
    return None


def _guesses(voice: Levels, other: Levels) -> list[int]:
    """The lags, in frames, at which the other side's faint sound most rises and falls with the voice."""
    size = 1 << (2 * len(voice.db)).bit_length()
    first, second = ((s.db - moving(np.add, s.db, 21) / 21).clip(-6, 6) for s in (voice, other))
    first *= _near_peak(voice, 20)
    second *= ~_near_peak(other, 10)
    match, found = np.fft.irfft(np.fft.rfft(first, size).conj() * np.fft.rfft(second, size), size), []
    for _ in range(_GUESSES):
        found.append((int(match.argmax()) + size // 2) % size - size // 2)
        match[(found[-1] + np.arange(-10, 11)) % size] = -np.inf
    return found


def _near_peak(levels: Levels, decibels: float) -> np.ndarray:
    return moving(np.maximum, levels.db, 21) > np.percentile(levels.db, 99) - decibels


def _echo(voice: Side, other: Side, progress: Progress) -> float | None:
    """Seconds by which the voice is later in the other side's file than in its own."""
    best: list[float] = []
    for done, guess in enumerate(_guesses(voice.levels, other.levels)):
        progress(done / _GUESSES)
        lags, rough = [], guess / _PER_SECOND
        for time in _heard_alone(voice.levels, other.levels, guess):
            late, strength = fine_lag(excerpt(voice.source, time), excerpt(other.source, time + rough))
            lags += [rough + late] * (strength >= _STRONG and abs(late) <= 2 * _AGREEMENT)
        agreeing = ([lag for lag in lags if abs(lag - one) <= _AGREEMENT] for one in lags)
        best = max([best, *agreeing], key=len)
    return median(best) if len(best) >= _FEWEST else None


def _heard_alone(voice: Levels, other: Levels, lag: int) -> list[float]:
    """The middles, in seconds, of excerpts in which the voice is strong and the other side is not."""
    size = SECONDS * _PER_SECOND
    first = max(0, -lag)
    count = max(0, len(voice.db) - abs(lag)) // size
    own, there = (
        np.sort(levels.db[start : start + count * size].reshape(count, size), axis=1)[:, -size // 10]
        for levels, start in ((voice, first), (other, first + lag))
    )
    chosen = np.flatnonzero((own > np.percentile(voice.db, 99) - 20) & (own > there + _FAINTER))
    chosen = chosen[:: len(chosen) // _EXCERPTS + 1]
    return ((first + (chosen + 0.5) * size) / _PER_SECOND).tolist()
