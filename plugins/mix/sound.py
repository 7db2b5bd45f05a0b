"""SAFE-T's levels, and its way of mixing."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

import numpy as np

PEAKS = {False: -27.0, True: -3.0}
"""Decibels from full scale in the headset, for quiet and loud sections."""
REDUCED = {False: -36.0, True: -12.0}
_RMS_WINDOWS_A_SECOND = 20


def peak(sound: np.ndarray) -> float:
    return float(max(sound.max(), -sound.min()))


def max_rms(sound: np.ndarray, rate: int) -> float:
    """Of the loudest 50 ms, sought in steps of 5 ms."""
    step = rate // _RMS_WINDOWS_A_SECOND // 10
    powers = np.square(sound[: len(sound) // step * step]).reshape(-1, step).mean(axis=1, dtype=np.float64)
    return float(np.sqrt(np.convolve(powers, np.full(10, 0.1), "valid").max()))


def at_level(sound: np.ndarray, level: float, wanted_db: float) -> np.ndarray:
    return sound * np.float32(10 ** (wanted_db / 20) / level)


def with_babble(noise: np.ndarray, babble: np.ndarray) -> np.ndarray:
    """The two have the same mean power."""
    noise_power, babble_power = (np.square(each).mean(dtype=np.float64) for each in (noise, babble))
    return noise + babble * np.float32(np.sqrt(noise_power / babble_power))


def as_16_bit(sound: np.ndarray) -> np.ndarray:
    return np.rint(sound * 32768).clip(-32768, 32767).astype("<i2")


def mix_power(first: Iterable[np.ndarray], second: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Each is scaled by 1/√2, and the shorter goes on as silence. Only a last block may be short."""
    for one, other in zip_longest(first, second, fillvalue=np.zeros(0)):
        block = np.zeros(max(len(one), len(other)))
        block[: len(one)] += one
        block[: len(other)] += other
        yield block * np.sqrt(0.5)
