"""Sorts channels into rooms: those that hear the same sounds. A telephone side is a room by itself."""

from typing import NamedTuple

import numpy as np

from ..dsp.bands import CHUNK, PER_SECOND, Bands, decibels

SILENT = -110.0
"""Below the level of a 16-bit file's last bit."""
_LINKED, _SAME = 0.08, 0.97
"""Unrelated channels correlate by about 0.03, and headsets in a noisy room by 0.2 or more."""
_MOST_CHUNKS, _APART = 40, 4
_REACH = 2 * PER_SECOND
"""How far out of step separate recorders may be."""


class Layout(NamedTuple):
    rooms: list[list[int]]
    copies: dict[int, int]
    """For a row that repeats another's sound, that other row."""
    dead: list[int]
    delays: np.ndarray
    """Steps by which each row is later than the rest of its room."""


def find_rooms(bands: Bands) -> Layout:
    rows = range(len(bands.level))
    dead = [row for row in rows if _is_dead(bands.level[row])]
    likeness, lags, chance = _likeness(bands)
    rooms: list[list[int]] = []
    copies: dict[int, int] = {}
    delays = np.zeros(len(rows), int)
    # Of two copies the longer is kept.
    for row in sorted(set(rows) - set(dead), key=lambda row: (-_seconds(bands.level[row]), row)):
        twins = [other for room in rooms for other in room if likeness[row, other] > _SAME]
        if twins:
            copies[row] = twins[0]
            continue
        linked = [room for room in rooms if (likeness[row, room] > _LINKED + chance[row, room]).any()]
        for room in linked:
            nearest = room[np.argmax(likeness[row, room])]
            delays[room] += lags[nearest, row] - delays[nearest]
        rooms = [room for room in rooms if room not in linked] + [sorted(sum(linked, [row]))]
    for room in rooms:
        delays[room] -= int(np.median(delays[room]))
    # Sound takes up to a step to cross a room, and that is no fault of the recorder's.
    return Layout(sorted(rooms), copies, dead, np.where(np.abs(delays) > 1, delays, 0))


def _seconds(level: np.ndarray) -> int:
    return (len(level) - int(np.argmax(level[::-1] > SILENT))) // PER_SECOND


def _is_dead(level: np.ndarray) -> bool:
    """Digital silence, or a hiss or hum whose level never moves."""
    live = level[level > SILENT].astype(np.float32)
    if not len(live):
        return True
    gated = len(live) < level.size - int(np.argmax(level[::-1] > SILENT)) - PER_SECOND
    return not gated and live.max() - np.percentile(live, 20) < 5


def _likeness(bands: Bands) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: how its bands rise and fall together, how late the first is, and what chance may give.

    Syllables are compared and not turns, which would link any two people who talk to each other.
    """
    count = len(bands.level)
    size = CHUNK + _REACH
    products = np.zeros((count, count, size // 2 + 1), np.complex64)
    squares, steps = np.zeros((2, count, count))
    every = CHUNK * -(-bands.count // (CHUNK * _MOST_CHUNKS))
    for first in range(0, bands.count, every):
        level = decibels(bands.read(first, first + CHUNK))
        live = (level.max(axis=2) > SILENT).sum(axis=0)
        level = np.maximum(level, np.maximum(np.percentile(level, 15, axis=0) + 3, SILENT))
        change = np.clip(level[_APART:] - level[:-_APART], -6, 6).transpose(1, 2, 0)
        # Any two onsets are alike if lined up. Only the same sound also has the same change of timbre.
        change = change - 0.7 * change.mean(axis=1, keepdims=True)
        spectra = np.fft.rfft(change, size).astype(np.complex64)
        products += np.einsum("ibf,jbf->ijf", spectra, spectra.conj())
        # A channel that has ended is not held against its partner.
        squares += np.outer(np.square(change).sum(axis=(1, 2)), live > 0)
        steps += np.minimum.outer(live, live)
    lags = np.arange(-_REACH, _REACH + 1)
    likeness = np.fft.irfft(products, size)[:, :, lags] / np.sqrt(squares * squares.T + 1e-9)[:, :, None]
    best = lags[likeness.argmax(axis=2)]
    # What a lag moves out of a chunk was not compared.
    return likeness.max(axis=2) * CHUNK / (CHUNK - np.abs(best)), best, 2 / np.sqrt(steps + 1)
