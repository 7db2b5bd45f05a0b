"""Asks the speech model about the sounds least like speech, such as a cough or a knock on the microphone.

The model is by far the slowest part, so it hears only short excerpts.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ..api import Progress, Recording, intervals, runs
from ..dsp.bands import PER_SECOND, STEP
from ..dsp.foreground import moving
from ..dsp.stream import HOP, blocks_16k

Detector = Callable[[Iterable[np.ndarray]], np.ndarray]
"""From blocks of 16 kHz audio to a probability of speech for each frame."""
_CLEAR, _ENOUGH = 0.35, 25
"""A sound with this many steps of such clear voicing is not in doubt."""
_LONGEST, _AROUND, _PAUSE = 2 * PER_SECOND, 8, 15
_ALLOWANCE, _SHARE = 90 * PER_SECOND, 0.04
"""How much the model hears: this many steps, and this share of the recording's length."""
_SPEECH = 0.85
"""In so short an excerpt the model gives words 0.9 or more, and noises anything up to that."""
_STRUCK_OUT = 0.2


class Claim(NamedTuple):
    """That a channel has speech, with a probability for each step."""

    channel: int
    probability: np.ndarray
    voicing: np.ndarray
    delay: int
    """Steps by which the channel's audio is later than these."""


class _Doubt(NamedTuple):
    clear: int
    claim: int
    first: int
    last: int

    @property
    def excerpt(self) -> tuple[int, int]:
        start = max(self.first, (self.first + self.last - _LONGEST) // 2)
        return start - _AROUND, min(self.last, start + _LONGEST) + _AROUND


def strike_out(claims: list[Claim], recording: Recording, detect: Detector, progress: Progress) -> None:
    """Lowers the probabilities where the model hears no speech."""
    doubts = sorted(
        _Doubt(int((claim.voicing[first:last] > _CLEAR).sum()), number, first, last)
        for number, claim in enumerate(claims)
        for first, last in intervals.union(runs(claim.probability > 0.5).tolist(), bridge=_PAUSE)
    )
    doubts = [doubt for doubt in doubts if doubt.clear < _ENOUGH]
    ends = np.cumsum([doubt.excerpt[1] - doubt.excerpt[0] for doubt in doubts])
    doubts = doubts[: np.searchsorted(ends, _ALLOWANCE + _SHARE * recording.duration / STEP)]
    for done, doubt in enumerate(doubts):
        progress(done / len(doubts))
        claim = claims[doubt.claim]
        start, end = ((step + claim.delay) * STEP for step in doubt.excerpt)
        samples = np.concatenate(list(blocks_16k(recording, claim.channel, (start, end))))
        # One at a time: after other speech the model takes almost any sound for more of it.
        if detect([_loud_part(samples - samples.mean())]).max() < _SPEECH:
            claim.probability[doubt.first : doubt.last] = _STRUCK_OUT


def _loud_part(samples: np.ndarray) -> np.ndarray:
    """Fades out what is faint, which may be a neighbour's speech."""
    power = np.square(samples[: len(samples) // HOP * HOP]).reshape(-1, HOP).mean(axis=1)
    gain = np.minimum(1, 20 * moving(np.maximum, power, 7) / (power.max() + 1e-20))
    return (samples * np.interp(np.arange(len(samples)) / HOP - 0.5, range(len(gain)), gain)).astype(
        np.float32
    )
