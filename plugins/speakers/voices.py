"""Finds the voices in each window of a channel, and which of them are the same person."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..dsp.stream import HOP
from ..sad import neural
from .encoder import Encoder, unit

_ENOUGH, _CLEAR = 30, 150
"""Frames of speech that make a print at all, and one that may found a speaker."""
_MOST_PRINTS = 1200
"""Speakers are founded on at most this many prints, so that time grows only with the audio."""
_APART = 0.1
"""Taken off the likeness of two voices that were told apart within a window."""


class Voice(NamedTuple):
    first: int
    """The first frame of its window."""
    speaking: np.ndarray
    alone: int
    """Frames in which nobody else speaks."""
    print: np.ndarray


def voices_in(model: neural.Model, encoder: Encoder, window: tuple[int, np.ndarray]) -> list[Voice]:
    start, samples = window
    local = neural.local_speakers(model, samples)
    frames, found = samples[: len(local) * HOP].reshape(-1, HOP), []
    for speaking in local.T:
        alone = speaking & (local.sum(axis=1) == 1)
        used = alone if alone.sum() >= _ENOUGH else speaking
        if used.sum() >= _ENOUGH:
            found.append(Voice(start // HOP, speaking, int(alone.sum()), encoder.embed(frames[used].ravel())))
    return found


def speakers_among(voices: list[Voice], alike: float, count: int = 0) -> np.ndarray:
    """A print for each speaker. With a `count` of 0 they are counted."""
    clear = [voice for voice in voices if voice.alone >= _CLEAR]
    if len(clear) < max(1, count):
        clear = sorted(voices, key=lambda voice: -voice.alone)[: max(1, count)]
    clear = clear[:: -(-len(clear) // _MOST_PRINTS)]
    prints, firsts = np.array([v.print for v in clear]), np.array([v.first for v in clear])
    weights = np.array([voice.alone + 1.0 for voice in clear])
    likeness = prints @ prints.T - _APART * (firsts[:, None] == firsts)
    np.fill_diagonal(likeness, -np.inf)
    sums, left = prints * weights[:, None], np.ones(len(clear), bool)
    # A few odd prints are a cough or a laugh, and not another person.
    least = min(weights.sum() / 30, 2000)
    surely = alike + (1 - alike) / 3
    while left.sum() > 1:
        a, b = divmod(int(likeness.argmax()), len(clear))
        found = (weights[left] >= least).sum()
        if likeness[a, b] < alike and (not count or found == count):
            break
        if left.sum() <= count and likeness[a, b] < surely:
            break
        # Someone who was counted may hardly speak, and the place must not go to half of another.
        if found <= count and min(weights[a], weights[b]) >= least and likeness[a, b] < surely:
            break
        likeness[a] = likeness[:, a] = np.average(likeness[[a, b]], axis=0, weights=weights[[a, b]])
        likeness[b] = likeness[:, b] = -np.inf
        sums[a], weights[a], left[b] = sums[a] + sums[b], weights[a] + weights[b], False
    largest = np.argsort(-weights[left])[: count or max(1, (weights[left] >= least).sum())]
    return unit(sums[left][largest])


def identify(window: list[Voice], speakers: np.ndarray) -> tuple[int, ...]:
    """The speaker of each voice of a window. Two voices go to one speaker only if they sound much alike."""
    likeness = np.array([voice.print for voice in window]) @ speakers.T

    def fit(choice: tuple[int, ...]) -> float:
        return likeness[range(len(window)), choice].sum() + _APART * len(set(choice))

    return max(product(*np.argsort(-likeness)[:, :3].tolist()), key=fit)
