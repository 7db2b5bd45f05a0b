"""Finds pauses, and where speech begins and ends, in frame levels."""

import numpy as np

from ..core.intervals import Span, union
from ..core.segmenting import Edge
from ..core.time import MILLISECOND, SECOND, Time
from .levels import FRAME, Levels, runs

PADDING: Time = 50 * MILLISECOND
REACH: Time = SECOND
CLOSURE: Time = 80 * MILLISECOND
"""Quiet up to this long can be inside a word, as between the s and the t of "stop"."""


def depth(levels: Levels) -> np.ndarray:
    """How many decibels each frame lies below the speech around it; 0 where that speech sounds."""
    low, high = np.percentile(levels.db, [5, 90])
    # Nearer the background than the peaks, or a soft "um" would pass for a pause.
    return np.clip(max(low + 0.4 * (high - low), high - 35) - levels.db, 0, 15)


def best_pause(levels: Levels, margin: Time = SECOND) -> Span | None:
    """The longest and deepest pause, with some favour for the middle. None when the level never dips.

    Its middle is `margin` from both ends, or a fifth of the length if that is less.
    """
    count = len(levels.db)
    if not count:
        return None
    below, keep_off = depth(levels), min(margin // FRAME, count // 5)

    def worth(pause: tuple[int, int]) -> float:
        share = sum(pause) / 2 / count
        return float(below[slice(*pause)].sum()) * (share * (1 - share)) ** 0.5

    # A click does not end a pause. The quiet before the first word and after the last is not one.
    pauses = [
        (first, last)
        for first, last in union(map(tuple, runs(below > 1).tolist()), bridge=2)
        if first > 0 and last < count and keep_off <= (first + last) / 2 <= count - keep_off
    ]
    best = max(pauses, key=worth, default=None)
    return best and (levels.time(best[0]), levels.time(best[1]))


def speech_share(levels: Levels, time: Time) -> float:
    """How much of the speech comes before `time`, from 0 to 1."""
    speech = depth(levels) == 0
    return float(speech[: levels.frame(time)].sum() / speech.sum())


def snap(
    levels: Levels,
    time: Time,
    edge: Edge,
    padding: Time = PADDING,
    reach: Time = REACH,
    threshold: float | None = None,
) -> Time | None:
    """Where an edge near `time` belongs: `padding` outside the speech. None if no such place is in reach.

    An edge in speech moves outwards and one in quiet inwards. The padding takes at most half of a pause.
    `threshold` is by default that of `levels`, which should then hold some background.
    """
    around = reach + 2 * padding + CLOSURE + FRAME
    frames = levels.frames((time - around, time + around))
    near = Levels(levels.time(frames.start), levels.db[frames])
    sounding = near.db > (levels.threshold if threshold is None else threshold)
    # One frame by itself is a tick or the background's own flutter.
    sounds = union((span for span in near.spans(sounding) if span[1] - span[0] > FRAME), CLOSURE)
    # An end is a start with time running backwards.
    sign = 1 if edge == "start" else -1
    sounds = sorted(sorted((sign * start, sign * end)) for start, end in sounds)
    index = next((n for n, (_, end) in enumerate(sounds) if end > sign * time), None)
    if index is None or abs(sounds[index][0] - sign * time) > reach:
        return None
    onset = sounds[index][0]
    room = (onset - sounds[index - 1][1]) // 2 if index else padding
    return max(levels.start, min(sign * (onset - min(padding, room)), levels.time(len(levels.db))))
