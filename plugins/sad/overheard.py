"""Whose speech can be heard on whose microphone, and how loudly."""

from typing import NamedTuple

import numpy as np

from ..api import SECOND, Span, intervals
from ..dsp.bands import STEP, Bands
from .wearers import Room

_BRIDGE = 3 * SECOND
_ABOVE_NOISE = 3.0


class Overheard(NamedTuple):
    span: Span
    source: int | None
    """The channel of the wearer who is overheard. None for someone with no microphone."""
    level: float
    """Decibels from the usual level of this microphone's own wearer."""


def overheard(
    bands: Bands, room: Room, turns: dict[int | None, list[Span]], channels: list[int]
) -> dict[int, list[Overheard]]:
    """By microphone, a stretch for each run of another's turns. `turns[None]` are those of a stranger."""
    stretches = {source: intervals.union(spans, _BRIDGE) for source, spans in turns.items()}
    loudness = {
        source: [_peaks(bands.level[room.rows[source]][_steps(span)]) for span in spans]
        for source, spans in stretches.items()
        if source is not None
    }
    found: dict[int, list[Overheard]] = {}
    for mic in loudness:
        level, own = bands.level[room.rows[mic]], np.zeros(bands.count, bool)
        for span in turns[mic]:
            own[_steps(span)] = True
        usual, found[mic] = _peaks(level[own]), []
        for source in (source for source in stretches if source != mic):
            for number, span in enumerate(stretches[source]):
                if source is None:
                    here = _peaks(level[_steps(span)][~own[_steps(span)]])
                else:
                    # Predicted and not measured, since the wearer may be talking over it.
                    here = loudness[source][number] + room.heard[source, mic] - room.heard[source, source]
                if here > room.floor[mic] + _ABOVE_NOISE:
                    found[mic].append(
                        Overheard(span, None if source is None else channels[source], here - usual)
                    )
    return found


def _steps(span: Span) -> slice:
    return slice(span[0] // STEP, -(-span[1] // STEP))


def _peaks(level: np.ndarray) -> float:
    """The level of the vowels, whatever the share of pauses."""
    rank = len(level) * 9 // 10
    return float(np.partition(level, rank)[rank]) if len(level) else -np.inf
