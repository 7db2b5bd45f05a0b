"""Finds which microphones of a room have a voice of their own, without knowing their gains."""

from typing import NamedTuple

import numpy as np

from ..dsp.bands import Bands, decibels
from .rooms import SILENT

CELL = 10
"""Steps in a cell, which is about a syllable."""
_VOICED = 0.24
_CLOSE = 5.5
"""Decibels. A distant microphone's closeness is near 0, a lapel's near 12 and a headset's near 24."""
_SHARES = (0.12, 0.05, 0.015, 0)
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
    voiced = (live.sum(axis=0) > 1) & (voicing > _VOICED) & (above > 6)

    def judged(solos: np.ndarray) -> Room:
        heard = [
            [_quantile(row[solo & on], 0.5) for row, on in zip(level, live, strict=True)] for solo in solos
        ]
        room = Room(rows, [], level, floor, solos, np.maximum(heard, floor), np.zeros(len(rows)))
        for mic in np.flatnonzero(solos.any(axis=1)).tolist():
            # Echoes blur the harmonics, so a voice is cleanest on its own microphone.
            cleaner = voicing[mic, solos[mic]].mean() - np.delete(voicing[:, solos[mic]], mic, axis=0).mean()
            room.closeness[mic] = _closeness(room, mic) + np.clip(20 * cleaner - 1, -1, 2)
        return room

    # The very best cells may be a sneeze, but they are all that someone who says little has.
    tries = [judged(_solos(above - others, voiced, share)) for share in _SHARES]
    best = [
        next((each for each in tries if each.closeness[mic] > _CLOSE + 2.5), tries[1]).solos[mic]
        for mic in range(len(rows))
    ]
    room = judged(np.array(best))
    return room._replace(wearers=_wearers(room))


def _wearers(room: Room) -> list[int]:
    """Those close to a voice. Of two that are close to the same voice, the closer."""
    heard, kept = room.heard, []
    for mic in np.argsort(-room.closeness).tolist():
        shifts = [
            heard[mic, mic] - heard[mic, other] + heard[other, other] - heard[other, mic] for other in kept
        ]
        if room.closeness[mic] >= _CLOSE and min(shifts, default=_DISTINCT) >= _DISTINCT:
            kept.append(mic)
    return sorted(kept)


def _cells(bands: Bands, row: int) -> np.ndarray:
    """The level and the voicing of each cell."""
    spare = (0, -bands.count % CELL)
    power = np.pad(10 ** (bands.level[row].astype(np.float32) / 10), spare).reshape(-1, CELL)
    voicing = np.pad(bands.voicing[row], spare).reshape(-1, CELL)
    return np.stack([decibels(power.mean(axis=1)), (power * voicing).sum(axis=1) / power.sum(axis=1)])


def _quantile(levels: np.ndarray, share: float) -> float:
    return float(np.quantile(levels, share)) if len(levels) else SILENT


def _solos(lead: np.ndarray, voiced: np.ndarray, share: float) -> np.ndarray:
    """For each microphone, the voiced cells whose lead comes near that of its best `share`."""
    best = [
        np.sort(row[cells])[-max(2, int(share * cells.sum())) :][0] if cells.any() else np.inf
        for row, cells in zip(lead, voiced, strict=True)
    ]
    return voiced & (lead > np.array(best)[:, None] - 4.5)


def _closeness(room: Room, mic: int) -> float:
    """Each of three measures can be fooled, by a soft voice or a noisy microphone, but seldom all."""
    others = [other for other in range(len(room.rows)) if other != mic]
    above = room.heard[mic] - room.floor
    clearer = float(np.mean(above[mic] - above[others]))
    louder, nearer = [], []
    for other in (other for other in others if room.solos[other].any()):
        difference = room.heard[mic] - room.heard[other]
        # Third microphones tell how much louder the one voice is than the other.
        thirds = [difference[third] for third in others if third != other]
        louder.append(difference[mic])
        nearer.append(difference[mic] - np.median(thirds or [0]))
    return float(0.4 * clearer + 0.2 * np.mean(louder) + 0.4 * np.mean(nearer)) if louder else clearer
