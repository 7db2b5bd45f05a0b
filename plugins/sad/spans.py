"""From a probability of speech in each frame to segments that are good to transcribe from."""

from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Levels, Span, Time, best_pause, from_seconds, intervals, runs

SURE, POSSIBLE = 0.5, 0.35
"""Speech must reach the first probability somewhere, and lasts for as long as it stays above the second."""


class Shape(NamedTuple):
    shortest_speech: Time = from_seconds(0.1)
    shortest_pause: Time = from_seconds(0.3)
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
    padded = _pad(speech, shape.padding, (levels.start, levels.time(len(levels.db))))
    return [piece for span in padded for piece in _split(span, levels, shape.longest)]


def _pad(speech: list[Span], padding: Time, within: Span) -> list[Span]:
    """Neighbours share a pause that is too short for the padding of both."""
    middles = [(before[1] + after[0]) // 2 for before, after in zip(speech, speech[1:], strict=False)]
    limits = [within[0], *middles, within[1]]
    return [
        (max(start - padding, limits[index]), min(end + padding, limits[index + 1]))
        for index, (start, end) in enumerate(speech)
    ]


def _split(span: Span, levels: Levels, longest: Time) -> list[Span]:
    (start, end), pieces = span, []
    longest = max(longest, 2 * FRAME)
    while end - start > longest:
        part = Levels(start, levels.db[levels.frames((start, start + longest))])
        pause = best_pause(part)
        cut = sum(pause) // 2 if pause else start + longest // 2
        pieces.append((start, cut))
        start = cut
    return [*pieces, (start, end)]
