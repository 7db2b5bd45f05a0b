"""From a probability of speech in each frame to segments that are good to transcribe from."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Levels, Span, Time, best_pause, from_seconds, intervals, runs

SURE, POSSIBLE = 0.6, 0.25
"""Speech must reach the first probability somewhere, and lasts for as long as it stays above the second."""
CRUMB: Time = SECOND
"""Speech shorter than this is a word or two, which is easier to transcribe together with its neighbour."""


class Shape(NamedTuple):
    shortest_speech: Time = from_seconds(0.1)
    shortest_pause: Time = from_seconds(0.4)
    padding: Time = from_seconds(0.1)
    longest: Time = 15 * SECOND


def speech_spans(probability: np.ndarray, levels: Levels, shape: Shape) -> list[Span]:
    """Spans in time order that never overlap. `probability` is on the grid of `levels`."""
    probability = probability[: len(levels.db)]
    heard = [
        (levels.time(first), levels.time(last))
        for first, last in runs(probability >= POSSIBLE)
        if probability[first:last].max() >= SURE
    ]
    speech = [
        (start, end)
        for start, end in intervals.union(heard, bridge=max(0, shape.shortest_pause - 1))
        if end - start >= shape.shortest_speech
    ]
    speech = _join_crumbs(speech, 2 * shape.shortest_pause)
    padded = _pad(speech, shape.padding, (levels.start, levels.time(len(levels.db))))
    return [piece for span in padded for piece in _split(span, levels, shape.longest)]


def _join_crumbs(speech: list[Span], reach: Time) -> list[Span]:
    """Each crumb joins its nearer neighbour, unless both are out of reach."""
    pauses = [(before[1], after[0]) for before, after in pairwise(speech)]
    bridges = [
        min(beside, key=lambda pause: pause[1] - pause[0])
        for index, (start, end) in enumerate(speech)
        if end - start < CRUMB and (beside := pauses[max(0, index - 1) : index + 1])
    ]
    return intervals.union(speech + [(start, end) for start, end in bridges if end - start < reach])


def _pad(speech: list[Span], padding: Time, within: Span) -> list[Span]:
    """Neighbours share a pause that is too short for the padding of both."""
    middles = [(before[1] + after[0]) // 2 for before, after in pairwise(speech)]
    limits = [within[0], *middles, within[1]]
    return [
        (max(start - padding, limits[index]), min(end + padding, limits[index + 1]))
        for index, (start, end) in enumerate(speech)
    ]


def _split(span: Span, levels: Levels, longest: Time) -> list[Span]:
    longest = max(longest, 4 * FRAME)
    pieces, waiting = [], [span]
    while waiting:
        start, end = waiting.pop()
        if end - start <= longest:
            pieces.append((start, end))
            continue
        # Looking only this far ahead keeps an hour without a break from taking quadratic time.
        frames = levels.frames((start, min(end, start + 3 * longest)))
        part = Levels(levels.time(frames.start), levels.db[frames])
        if pause := best_pause(part):
            cut = sum(pause) // 2
        else:
            third = len(part.db) // 3
            cut = part.time(third + int(part.db[third:-third].argmin()))
        waiting += [(cut, end), (start, cut)]
    return pieces
