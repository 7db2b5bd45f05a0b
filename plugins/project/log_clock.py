"""Puts a button log on the transcript's clock, by where the channels' carriers come and go."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Span, Time, TurnscribeError
from .carrier import Receiver
from .sound import PER_SECOND, Sound, averaged

_COARSE, _TRIES = 5, 5
_REACH = 2 * PER_SECOND
"""Frames either side of the rough offset in which the exact one is looked for."""
_SLACK = 10
"""Frames by which a log may be out unnoticed, where only the speech shows the button."""
_MOST_SKEW = 300e-6
_CLEAR = 12.0
"""Nats by which an explanation must beat a simpler one."""
_LONGEST = 48 * 3600 * SECOND


class Clock(NamedTuple):
    """Transcript time = offset + log time x (1 + skew)."""

    offset: Time
    skew: float = 0.0

    def spans(self, log: list[Span]) -> list[Span]:
        return [
            (self.offset + a + round(a * self.skew), self.offset + b + round(b * self.skew)) for a, b in log
        ]


def button_off(on: list[Span], sound: Sound) -> np.ndarray:
    off = np.ones(len(sound.level), bool)
    for first, last in ((np.array(on) + FRAME // 2) // FRAME - sound.first).clip(0, len(off)):
        off[first:last] = False
    return off


def likely_clocks(log: list[Span], receivers: list[Receiver], unmoved: Time) -> Iterator[Clock]:
    """Best first. `unmoved` is the offset of a log that keeps the source's time."""
    if log[-1][1] - log[0][0] > _LONGEST:
        raise TurnscribeError("the button log is longer than 48 hours; cut it to this session")
    return (_refined(log, receivers, rough, unmoved) for rough in _rough(log, receivers))


def _end(receivers: list[Receiver]) -> int:
    return max(each.sound.first + len(each.grade) for each in receivers)


def _rough(log: list[Span], receivers: list[Receiver]) -> Iterator[Time]:
    """Where the log best explains the channels' levels, in pauses as well as in speech."""
    step, start = _COARSE * FRAME, min(each.sound.first for each in receivers)
    pressed = np.zeros((log[-1][1] - log[0][0]) // step + 1, np.float32)
    for first, last in (np.array(log) - log[0][0]) // step:
        pressed[first : last + 1] = 1
    count = (_end(receivers) - start) // _COARSE + 1
    size = 1 << (count + len(pressed)).bit_length()
    pattern, score = np.fft.rfft(pressed, size).conj(), np.zeros(size)
    for receiver in receivers:
        level, quiet = receiver.sound.level.astype(np.float32), averaged(receiver.grade, 5) == 0
        in_pauses = (level - level[quiet].mean()) * quiet if quiet.any() else 0 * level
        for curve, signed in (
            (level, False),
            (receiver.grade > 0, True),
            (in_pauses, False),
            (averaged(np.abs(level - averaged(level, 31)), 5), True),
        ):
            coarse = averaged(curve, _COARSE)[::_COARSE]
            coarse = np.pad(
                (coarse - coarse.mean()) / (coarse.std() + 0.1),
                ((receiver.sound.first - start) // _COARSE, 0),
            )
            match = np.fft.irfft(np.fft.rfft(coarse, size) * pattern, size)
            score += np.square(match.clip(0) if signed else match)
    for _ in range(_TRIES):
        lag = int(score.argmax())
        yield start * FRAME + (lag if lag <= count else lag - size) * step - log[0][0]
        score[np.arange(lag - _REACH // _COARSE, lag + _REACH // _COARSE) % size] = 0


def _refined(log: list[Span], receivers: list[Receiver], rough: Time, unmoved: Time) -> Clock:
    start, end = min(each.sound.first for each in receivers), _end(receivers)
    idle, clicks = np.zeros((2, end - start + 1))
    slack = _SLACK
    for receiver in receivers:
        off = button_off(Clock(rough).spans(log), receiver.sound)
        at = receiver.sound.first - start
        different = receiver.sounds_different(off)
        idle[at + 1 : at + 1 + len(off)] += receiver.idleness(off, ~off) * (different | (receiver.grade > 0))
        slack = 0 if different else slack
        clicks[at : at + len(off)] += _clicks(receiver)
    # What is gained by a press, and by a release, at each frame.
    before = np.cumsum(idle)
    gains = clicks + before, clicks - before
    edges = (np.array(log) + rough + FRAME // 2) // FRAME - start

    def scores(edges: np.ndarray, lags: np.ndarray) -> np.ndarray:
        return np.sum(
            [gains[n].take(edges[:, n, None] + lags, mode="clip").sum(axis=0) for n in (0, 1)], axis=0
        )

    near = edges[(edges[:, 1] > -_REACH) & (edges[:, 0] < len(idle) + _REACH)]
    lags, middle, margin = np.arange(-_REACH, _REACH + 1), (end - start) / 2, _CLEAR + len(near) / 2
    found = []
    for drift in np.unique((np.linspace(-1, 1, 61) * _MOST_SKEW * middle).astype(int)).tolist():
        skew = drift / middle
        own = scores(near + np.round((near - middle) * skew).astype(int), lags)
        shift = int(lags[own.argmax()]) * FRAME + round((rough - (start + middle) * FRAME) * skew)
        found.append((own.max() - margin * bool(drift), Clock(rough + shift, skew)))
    score, clock = max(found)
    as_logged = scores(edges, np.arange(-slack, slack + 1) + round((unmoved - rough) / FRAME)).max()
    close = abs(clock.offset - unmoved) <= 2 * FRAME and not clock.skew
    return (
        Clock(unmoved)
        if close or (score - as_logged < margin and log[0][0] + unmoved < end * FRAME)
        else clock
    )


def _clicks(receiver: Receiver) -> np.ndarray:
    """Evidence of a transient that the source does not have, such as some radios make as they switch."""
    level = receiver.sound.level.astype(np.float32)
    padded = np.pad(level, 4, mode="edge")
    jump = level - np.maximum(padded[:-8], padded[8:])
    return ((jump - 5).clip(0, 8) * (averaged(receiver.grade, 3) < 1)).astype(np.float32)
