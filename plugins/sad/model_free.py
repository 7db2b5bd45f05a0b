"""Speech probability from the signal alone: what stands out from the background close to a vowel."""

from collections.abc import Iterable

import numpy as np

from ..dsp.foreground import Foreground, audible, moving, steady
from ..dsp.stream import measure_frames

NAME = "model-free detector"
_VOWEL_RISE = 11
_VOICING = (0.38, 0.50)
"""From surely not a vowel to surely one."""
_SYLLABLE_RANGE, _VOWEL_RANGE, _SPEECH_RANGE = 20, 35, 40
"""Decibels below the loudest vowel of the surrounding minute down to which each is believed."""
_PIECE, _MINUTE, _AROUND_VOWEL, _PHRASE, _SYLLABLE = 60000, 6001, 161, 201, 51
"""In frames."""


def speech_probability(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """A probability for each 10 ms of a 16 kHz stream."""
    curves = measure_frames(blocks, _measure, 4)
    probability = np.empty(curves.shape[1], np.float32)
    # In pieces with a minute of context on each side, to keep the working arrays small.
    for first in range(0, len(probability), _PIECE):
        start = max(0, first - _MINUTE)
        found = _decide(*curves[:, start : first + _PIECE + _MINUTE])
        probability[first : first + _PIECE] = found[first - start :][:_PIECE]
    return probability


def _decide(rise: np.ndarray, voicing: np.ndarray, level: np.ndarray, body: np.ndarray) -> np.ndarray:
    strong = rise > _VOWEL_RISE
    voiced = np.clip((voicing - _VOICING[0]) / (_VOICING[1] - _VOICING[0]), 0, 1)
    vowel = moving(np.minimum, voiced * strong, 3)
    below = moving(np.maximum, np.where(vowel > 0.5, level, -np.inf), _MINUTE) - level
    # A hoarse or creaky voice shows few harmonics, but still has the beat of syllables.
    beats = _beats(body) & strong & (below < _SYLLABLE_RANGE)
    rhythm = beats & (moving(np.add, beats, _PHRASE) >= 3)
    evidence = np.maximum(vowel * (below < _VOWEL_RANGE), np.float32(0.75) * rhythm)
    return moving(np.maximum, evidence, _AROUND_VOWEL) * audible(rise * (below < _SPEECH_RANGE), reach=7)


def _beats(db: np.ndarray) -> np.ndarray:
    """One frame of each swell that is longer than a click and no longer than a syllable."""
    db = moving(np.minimum, db, 5)
    peaks = (db == moving(np.maximum, db, 15)) & (db - steady(db, _SYLLABLE) > 8)
    return peaks & ~np.roll(peaks, 1)


def _measure(samples: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    sound = Foreground(samples)
    body = sound.bands[:, 1:4].mean(axis=1)  # 300 to 950 Hz, where vowels are strong and breath is weak.
    return sound.centres, [sound.rise, sound.voicing, sound.bands.max(axis=1), body]
