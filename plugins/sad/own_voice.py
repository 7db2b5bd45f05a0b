"""Decides when each wearer speaks, from what is left on their microphone once the bleed is accounted for."""

from typing import NamedTuple

import numpy as np

from ..api import Progress
from ..dsp.bands import QUIETEST, Bands, decibels, in_chunks
from ..dsp.foreground import moving
from . import bleed
from .rooms import SILENT
from .wearers import Room

_MARGIN = 100
"""Steps on each side of a chunk that are its context."""
_VOWEL_BANDS = 11
"""The bands up to 1550 Hz."""
_VOWEL, _SOUND, _STRANGER = 4.5, 3.0, 3.5
"""Decibels of excess over the predicted bleed."""
_VOICED = 0.18
_RANGE = 35
"""Decibels below a wearer's usual level at which even a consonant is no longer theirs."""
_SHARED = 1.75
"""A distant voice is partly taken for bleed, so the excess that it leaves elsewhere understates it."""
_CLOSURE, _BEFORE, _AFTER = 11, 12, 24
"""Steps of quiet within a word, and of sound before and after a vowel that belong to it."""


class Evidence(NamedTuple):
    """By microphone of the room and step."""

    vowel: np.ndarray
    """From -100 to 100, and above 0 for a vowel of the wearer's."""
    sound: np.ndarray
    """True for any sound of the microphone's own."""
    excess: np.ndarray
    """Decibels above the predicted bleed and noise."""


def weigh(bands: Bands, room: Room, progress: Progress) -> Evidence:
    weights, shape = bleed.learn(bands, room), (len(room.rows), bands.count)
    found = Evidence(np.zeros(shape, np.int8), np.zeros(shape, bool), np.zeros(shape, np.int8))

    def work(first: int, last: int) -> None:
        begin, end = max(0, first - _MARGIN), min(last + _MARGIN, bands.count)
        for whole, part in zip(found, _weigh(bands, room, weights, begin, end), strict=True):
            whole[:, first:last] = part[first - begin : last - begin].T

    for _ in in_chunks(bands.count, work, progress):
        pass
    return found


def _weigh(bands: Bands, room: Room, weights: np.ndarray, first: int, last: int) -> list[np.ndarray]:
    """The fields of `Evidence`, by step and microphone."""
    power, terms = bleed.sources(bands, room, first, last)
    expected = terms @ weights + QUIETEST
    # The root keeps one band from deciding, yet lets a voice show in the gaps of a louder one.
    excess = _mean(2 * decibels(np.sqrt(power / expected).mean(axis=0)), 3)
    low = decibels(power[:_VOWEL_BANDS].sum(axis=0) / expected[:_VOWEL_BANDS].sum(axis=0))
    level = bands.level[room.rows, first:last].T - room.heard.diagonal().astype(np.float32)
    voicing = _mean(bands.voicing[room.rows, first:last].T.astype(np.float32), 3)
    live = bands.level[room.rows, first:last].T > SILENT
    foreign = np.maximum(_SHARED * _shared_excess(room, excess, level, live), _drift(room, excess, level))
    # A soft word is believed only while another microphone could have shown it to be from afar.
    softest = 0.45 * room.closeness + 6 * (live.sum(axis=1, keepdims=True) > 1)
    # A vowel must pass every test. Each is scaled so that 1 is a clear pass.
    tests = [
        (np.minimum(excess, low) - foreign - _VOWEL) / 4,
        (voicing - _VOICED) / 0.06,
        (level + softest) / 5,
    ]
    vowel = _mean(np.clip(np.min(tests, axis=0), -1, 1), 5)
    return [100 * vowel, (excess - foreign > _SOUND) & (level > -_RANGE), excess.clip(-100, 100).round()]


def _drift(room: Room, excess: np.ndarray, level: np.ndarray) -> np.ndarray:
    """How much stronger than was learnt the bleed is just now. People move, and gains get turned up."""
    drift = np.zeros_like(excess)
    loudest = moving(np.maximum, level[:, room.wearers], 41).argmax(axis=1)
    for number, source in enumerate(room.wearers):
        turn = loudest == number
        for mic in set(range(len(room.rows))) - {source}:
            ahead = level[:, source] - level[:, mic] if mic in room.wearers else np.inf
            sample = np.sort(excess[turn & (level[:, source] > -15) & (ahead > 3), mic])
            if len(sample) >= 25:
                drift[turn, mic] = np.clip(sample[len(sample) // 3], 0, 12)
    return drift


def _shared_excess(room: Room, excess: np.ndarray, level: np.ndarray, live: np.ndarray) -> np.ndarray:
    """For each microphone, the excess that most others have too. A wearer's voice leaves none there."""
    count = len(room.rows)
    rank = np.maximum(live.sum(axis=1, keepdims=True) - 2, 0) // 3
    order = np.sort(np.where(live, excess, np.inf), axis=1)
    low, next_up = (np.take_along_axis(order, at, axis=1) for at in (rank, rank + 1))
    others = np.nan_to_num(np.where(excess > low, low, next_up), posinf=0)
    below = -decibels(_mean(10 ** (level / 10), 9)) / np.maximum(room.closeness, 1)
    far = np.clip((below - 0.1) / 0.2, 0, 1)
    # Two wearers who speak at once both have an excess. With no third microphone only loudness tells.
    trust = far.min(axis=1, keepdims=True) if count == len(room.wearers) == 2 else 0.75 + 0.25 * far
    return trust * moving(np.maximum, np.maximum(others, 0), 3)


def _mean(values: np.ndarray, width: int) -> np.ndarray:
    return moving(np.add, values, width) / width


def speaking(evidence: Evidence, mic: int) -> np.ndarray:
    """A probability for each step: vowels, with the sounds that lead up to them and follow them."""
    vowel = evidence.vowel[mic] > 0
    sound = moving(np.minimum, moving(np.maximum, evidence.sound[mic] | vowel, _CLOSURE), _CLOSURE)
    speech = _follows(vowel, sound, _AFTER) | _follows(vowel[::-1], sound[::-1], _BEFORE)[::-1]
    # The faintest start and end of a word are lost under bleed.
    speech = moving(np.maximum, speech, 5)
    best = moving(np.maximum, evidence.vowel[mic], 2 * _AFTER + 1) / np.float32(100)
    near = moving(np.maximum, evidence.vowel[mic], 9) / np.float32(100)
    return np.where(speech, 0.65 + 0.35 * best.clip(0, 1), 0.2 * (1 + near.clip(-1, 0)))


def _follows(start: np.ndarray, through: np.ndarray, reach: int) -> np.ndarray:
    reached = start.copy()
    for _ in range(reach):
        reached[1:] |= reached[:-1] & through[1:]
    return reached


def stranger(bands: Bands, room: Room, evidence: Evidence, speech: dict[int, np.ndarray]) -> np.ndarray:
    """A probability for each step that someone with no microphone speaks: a voice on every idle one."""
    idle, hearing, voiced = np.zeros((3, bands.count), np.int16)
    for mic, row in enumerate(room.rows):
        free = (speech[mic] < 0.5 if mic in speech else True) & (bands.level[row] > SILENT)
        hears = free & (evidence.excess[mic] > _STRANGER)
        idle += free
        hearing += hears
        voiced += hears & (bands.voicing[row] > 0.28)
    # One microphone alone may only have caught a breath.
    voice = (hearing >= 2) & (3 * hearing >= 2 * idle)
    vowel = moving(np.minimum, voice & (voiced > 0), 3)
    voice = moving(np.maximum, voice, _CLOSURE)
    return (_follows(vowel, voice, 2 * _AFTER) | _follows(vowel[::-1], voice[::-1], _AFTER)[::-1]).astype(
        "f2"
    )
