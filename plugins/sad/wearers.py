"""Finds which microphones of a room have a voice of their own, without knowing their gains."""

from typing import NamedTuple

import numpy as np

from ..dsp.bands import Bands, decibels
from .rooms import SILENT

CELL = 10
"""Steps in a cell, which is about a syllable."""
VOICED = 0.24
_CLOSE = 5.5
"""Decibels. A distant microphone's closeness is near 0, a lapel's near 12 and a headset's near 24."""
_DISTINCT = 8.0
"""Decibels by which the balance of two microphones must shift between two voices."""


class Room(NamedTuple):
    """Arrays are indexed by position in `rows`."""

    rows: list[int]
    wearers: list[int]
    """Positions in `rows`."""
    level: np.ndarray
    """By microphone and cell."""
    floor: np.ndarray
    solos: np.ndarray
    """By microphone, the cells in which it stands out most from the others."""
    heard: np.ndarray
    """`heard[a, b]` is the usual level on b during the solos of a."""
    closeness: np.ndarray
    """How much louder a microphone hears its own voice than one from across the room."""

    def clearest(self) -> int:
        return int(np.argmax(np.percentile(self.level, 95, axis=1) - self.floor))


def survey(bands: Bands, rows: list[int]) -> Room:
    level, voicing = np.stack([_cells(bands, row) for row in rows], axis=1)
    live = level > SILENT
    floor = np.array([_quantile(each[on], 0.05) for each, on in zip(level, live, strict=True)])
    above = np.maximum(level - floor[:, None], 0)
    # Differences between microphones depend on where a sound is, and gains only shift them.
    others = (above.sum(axis=0) - above) / np.maximum(live.sum(axis=0) - 1, 1)
    shared = live.sum(axis=0) > 1
    solos = np.stack(list(map(_solos, above - others, shared & (voicing > VOICED) & (above > 6))))
    heard = np.array(
        [[_quantile(each[solo & on], 0.5) for each, on in zip(level, live, strict=True)] for solo in solos]
    )
    heard = np.maximum(heard, floor)
    wearers = [n for n in range(len(rows)) if solos[n].any()]
    closeness = np.zeros(len(rows))
    for n in wearers:
        # Echoes blur the harmonics, so a voice is cleanest on its own microphone.
        cleaner = voicing[n, solos[n]].mean() - np.delete(voicing, n, axis=0)[:, solos[n]].mean()
        closeness[n] = _closeness(n, wearers, heard, floor) + np.clip(20 * cleaner - 1, -1, 2)
    kept: list[int] = []
    for n in sorted(wearers, key=lambda n: -closeness[n]):
        shifts = [heard[n, n] - heard[n, other] + heard[other, other] - heard[other, n] for other in kept]
        if closeness[n] >= _CLOSE and min(shifts, default=_DISTINCT) >= _DISTINCT:
            kept.append(n)
    return Room(rows, sorted(kept), level, floor, solos, heard, closeness)


def _cells(bands: Bands, row: int) -> np.ndarray:
    """The level and the voicing of each cell."""
    spare = (0, -bands.count % CELL)
    power = np.pad(10 ** (bands.level[row].astype(np.float32) / 10), spare).reshape(-1, CELL)
    voicing = np.pad(bands.voicing[row], spare).reshape(-1, CELL)
    return np.stack([decibels(power.mean(axis=1)), (power * voicing).sum(axis=1) / power.sum(axis=1)])


def _quantile(levels: np.ndarray, share: float) -> float:
    return float(np.quantile(levels, share)) if len(levels) else SILENT


def _solos(lead: np.ndarray, voiced: np.ndarray) -> np.ndarray:
    if not voiced.any():
        return voiced
    # The very best may be a cough, or a knock on the microphone.
    best = np.sort(lead[voiced])[-max(3, voiced.sum() // 400) :][0]
    return voiced & (lead > best - 5)


def _closeness(n: int, voices: list[int], heard: np.ndarray, floor: np.ndarray) -> float:
    """Each of three measures can be fooled, by a soft voice or a noisy microphone, but seldom all."""
    others = [other for other in range(len(floor)) if other != n]
    above = heard[n] - floor
    clearer = float(np.mean(above[n] - above[others]))
    louder, nearer = [], []
    for other in set(voices) - {n}:
        difference = heard[n] - heard[other]
        # Third microphones tell how much louder the one voice is than the other.
        thirds = [difference[third] for third in others if third != other]
        louder.append(difference[n])
        nearer.append(difference[n] - np.median(thirds or [0]))
    return float(0.4 * clearer + 0.2 * np.mean(louder) + 0.4 * np.mean(nearer)) if louder else clearer
