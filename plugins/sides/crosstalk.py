"""The lag from each talker's echo on the other side."""

from contextlib import suppress
from statistics import median

import numpy as np

from ..api import SECOND, Levels, Progress, Recording, TurnscribeError, from_seconds
from ..dsp.alignment import align_channel
from .lag import Lag

_FEWEST = 3
_LONGEST_ECHO = 1.5
"""Seconds that an echo may take on its way back. Calls over the internet show more than one."""
_AGREEMENT = 0.05


def lag_from_crosstalk(recording: Recording, levels: dict[int, Levels], progress: Progress) -> Lag | None:
    """`levels` are those of side A and then B, in the time of their files.

    An echo always comes late. So A's voice gives too large a lag and B's too small a one, by about as much.
    """
    a, b = levels
    matches: list[tuple[float, float]] = []
    for turn, (source, other, sign) in enumerate([(a, b, 1), (b, a, -1)]):
        # A side with too little speech has no echo to seek.
        with suppress(TurnscribeError):
            # Its verdict is too strict here: a network's delay varies, and echo comes and goes.
            found = align_channel(
                recording, source, other, lambda share, turn=turn: progress((turn + share) / 2)
            )
            matches += [(each.time + each.lag * turn, sign * each.lag) for each in found.lags]
    voices: tuple[list[float], list[float]] = [], []
    for time, lag in matches:
        voices[_strength(levels[b], time + lag) > _strength(levels[a], time)].append(lag)
    of_a, of_b = map(_agreed, voices)
    if of_a is not None and of_b is not None:
        return Lag("crosstalk", "sure", (of_a + of_b) / 2, min(of_a, of_b), max(of_a, of_b))
    if of_a is not None:
        return Lag("crosstalk", "likely", of_a, of_a - _LONGEST_ECHO, of_a)
    if of_b is not None:
        return Lag("crosstalk", "likely", of_b, of_b, of_b + _LONGEST_ECHO)
    return None


def _strength(levels: Levels, seconds: float) -> float:
    time = from_seconds(seconds)
    return float(np.max(levels.db[levels.frames((time - SECOND, time + SECOND))], initial=levels.floor))


def _agreed(lags: list[float]) -> float | None:
    middle = median(lags or [0])
    close = [lag for lag in lags if abs(lag - middle) <= _AGREEMENT]
    return median(close) if len(close) >= max(_FEWEST, len(lags) / 2) else None
