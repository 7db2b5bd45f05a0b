"""Asks the speech model about the sounds least like speech, such as a cough or a knock on the microphone.

The model is by far the slowest part, so it hears only short excerpts, joined into one stream.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..api import FRAME, Progress, Recording, intervals, runs
from ..dsp.bands import PER_SECOND, STEP
from ..dsp.stream import HOP, blocks_16k

Detector = Callable[[Iterable[np.ndarray]], np.ndarray]
"""From blocks of 16 kHz audio to a probability of speech for each frame."""
_CLEAR, _ENOUGH = 0.35, 25
"""A sound with this many steps of such clear voicing is not in doubt."""
_LONGEST, _AROUND, _PAUSE = 2 * PER_SECOND, 8, 15
_ALLOWANCE, _SHARE = 90 * PER_SECOND, 0.04
"""How much the model hears: this many steps, and this share of the recording's length."""
_NOT_SPEECH, _STRUCK_OUT = 0.3, 0.2
_FRAMES = STEP // FRAME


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
    ends = np.cumsum([doubt.excerpt[1] - doubt.excerpt[0] + _PAUSE for doubt in doubts])
    doubts = doubts[: np.searchsorted(ends, _ALLOWANCE + _SHARE * recording.duration / STEP)]

    def stream() -> Iterator[np.ndarray]:
        for done, doubt in enumerate(doubts):
            progress(done / len(doubts))
            first, last = (step + claims[doubt.claim].delay for step in doubt.excerpt)
            blocks = blocks_16k(recording, claims[doubt.claim].channel, (first * STEP, last * STEP))
            samples = np.resize(np.concatenate(list(blocks)), (last - first) * _FRAMES * HOP)
            samples -= samples.mean()
            yield np.pad(samples / (samples.std() + 1e-9), (0, _PAUSE * _FRAMES * HOP))

    heard = detect(stream())
    for doubt, start, end in zip(doubts, [0, *ends], ends, strict=False):
        if heard[(start + _AROUND) * _FRAMES : (end - _PAUSE - _AROUND) * _FRAMES].max() < _NOT_SPEECH:
            claims[doubt.claim].probability[doubt.first : doubt.last] = _STRUCK_OUT
