"""Tells a microphone's own sound from what it picks up of the people at other microphones."""

from collections.abc import Mapping

import numpy as np

from ..core.progress import Progress, no_progress
from .levels import SILENCE, Levels

MARGIN = 6.0
"""Decibels by which a sound must exceed the expected leak to be the microphone's own."""
_ENOUGH_FRAMES = 50
_EARLY_FRAMES, _ECHO_FRAMES, _FADE_PER_FRAME = 3, 30, 0.8


def explained(
    levels: Mapping[int, Levels],
    speech: Mapping[int, np.ndarray],
    channels: list[int],
    progress: Progress = no_progress,
) -> dict[int, np.ndarray]:
    """For each of `channels`, the frames that are no louder than another channel's leak would be.

    `speech` has the frames of each channel's speech segments, from which the leaks are learnt.
    """
    found = {number: np.zeros(len(levels[number].db), bool) for number in channels}
    for done, (other, source) in enumerate(levels.items()):
        progress(done / len(levels))
        hearers = [number for number in channels if number != other]
        if not hearers:
            continue
        echo, talking = _echo(source), speech[other] & (source.db > source.threshold + 10)
        for number in hearers:
            heard, alone = levels[number], talking & ~speech[number]
            if alone.sum() >= _ENOUGH_FRAMES:
                leak = float(np.median(heard.db[alone] - echo[alone])) + MARGIN
            else:
                # With nothing to learn from, a sound belongs where it stands furthest above the background.
                leak = heard.threshold - source.threshold - MARGIN
            found[number] |= heard.db < echo + leak
    return found


def _echo(source: Levels) -> np.ndarray:
    """The sound as it may arrive elsewhere: a little early or late, and lingering in the room."""
    sound = np.where(source.db > source.threshold, source.db, np.float32(2 * SILENCE))
    echo = sound.copy()
    for shift in range(1, _EARLY_FRAMES + 1):
        np.maximum(echo[:-shift], sound[shift:], out=echo[:-shift])
    for shift in range(1, _ECHO_FRAMES + 1):
        np.maximum(echo[shift:], sound[:-shift] - _FADE_PER_FRAME * shift, out=echo[shift:])
    return echo
