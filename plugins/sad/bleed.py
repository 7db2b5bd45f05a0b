"""Learns from a recording how each wearer's voice reaches the other microphones, and predicts that bleed."""

import numpy as np

from ..dsp.bands import QUIETEST, Bands
from .rooms import SILENT
from .wearers import CELL, Room

_PAST = 32
"""Steps for which a room rings."""
_FADES = (0.6, 0.9)
"""The power that is left after each step, in an early and a late tail. A room is a mixture of the two."""
_STRETCH, _STRETCHES_EACH, _MOST_STEPS, _ROUNDS = 10, 24, 4000, 20
_UNEXPLAINED = 5.0


def sources(bands: Bands, room: Room, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
    """The power by band, step and microphone, and what may explain it, by band, step and term.

    The terms are each wearer's sound, its early tail and its late tail, and then a constant for noise.
    """
    power = bands.read(first - _PAST, last + 1)[:, room.rows].transpose(2, 0, 1)
    worn = np.ascontiguousarray(power[:, :, room.wearers])
    # Some of the next step, since separate recorders are never quite in time.
    terms = [worn[:, _PAST:-1] + 0.1 * worn[:, _PAST + 1 :]]
    for fade in _FADES:
        tail = worn * (1 - fade)
        for shift in (1, 2, 4, 8, 16):
            tail[:, shift:] += fade**shift * tail[:, :-shift]
        terms.append(tail[:, _PAST - 1 : -2])
    return power[:, _PAST:-1], np.concatenate([*terms, np.ones_like(terms[0][:, :, :1])], axis=2)


def learn(bands: Bands, room: Room) -> np.ndarray:
    """Weights by band, term and microphone: `terms @ weights` is the power expected without an own voice."""
    cells = _examples(room)
    stretches = [sources(bands, room, cell * CELL, (cell + _STRETCH) * CELL) for cell in cells]
    power, terms = (np.concatenate(each, axis=1) for each in zip(*stretches, strict=True))
    cells = np.minimum(np.add.outer(cells, range(_STRETCH)).ravel(), room.level.shape[1] - 1)
    weights = np.zeros((bands.width, terms.shape[2], len(room.rows)), np.float32)
    for mic in range(len(room.rows)):
        others = [wearer for wearer in room.wearers if wearer != mic]
        leaks = room.heard[others, mic] - room.heard[others, others]
        steps = np.flatnonzero(_only_bleed(room, mic, others, leaks)[cells].repeat(CELL))
        steps = steps[:: len(steps) // _MOST_STEPS + 1]
        gains = np.zeros(len(room.rows))
        gains[others] = 10 ** (leaks / 10) / 3
        start = [*np.tile(gains[room.wearers], 1 + len(_FADES)), 10 ** (room.floor[mic] / 10) / bands.width]
        weights[:, :, mic] = _fit(terms[:, steps], power[:, steps, mic], np.array(start, np.float32))
    return weights


def _examples(room: Room) -> list[int]:
    """The first cells of stretches in which each wearer speaks alone, and of some from all through."""
    total = -(-room.level.shape[1] // _STRETCH)
    pools = [np.unique(np.flatnonzero(room.solos[wearer]) // _STRETCH) for wearer in room.wearers]
    chosen = [pool[:: len(pool) // _STRETCHES_EACH + 1] for pool in pools]
    return (np.unique(np.concatenate([*chosen, np.arange(0, total, total // 64 + 1)])) * _STRETCH).tolist()


def _only_bleed(room: Room, mic: int, others: list[int], leaks: np.ndarray) -> np.ndarray:
    """Cells in which, by the overall levels, the microphone has nothing but bleed and noise."""
    bleed = np.max(room.level[others] + leaks[:, None], axis=0, initial=room.floor[mic])
    bleed[1:] = np.maximum(bleed[1:], bleed[:-1] - 8)
    own = room.level[mic] > bleed + _UNEXPLAINED
    return (np.convolve(own, [1, 1, 1], "full")[1:-1] == 0) & (room.level[mic] > SILENT)


def _fit(terms: np.ndarray, power: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Weights of 0 or more that minimise the Itakura-Saito distance, so that quiet steps count like loud."""
    weights = np.ones((len(terms), len(start), 1), np.float32)
    terms = terms * start
    for done in range(_ROUNDS if terms.size else 0):
        inverse = 1 / ((terms @ weights)[:, :, 0] + QUIETEST)
        # Once the fit is near, a breath or a soft word among the examples must not raise it.
        ratio = np.minimum(power * inverse, 4 if done > 3 else 100)
        rise, fall = (np.stack([ratio * inverse, inverse], axis=1) @ terms).transpose(1, 0, 2)
        weights *= ((rise + 1e-6) / (fall + 1e-6))[:, :, None]
    return weights[:, :, 0] * start
