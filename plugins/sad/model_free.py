"""Speech probability from the signal alone, for computers that do not have the model."""

from collections.abc import Iterable

import numpy as np

from ..dsp.stream import HOP

NAME = "model-free detector"


def speech_probability(blocks: Iterable[np.ndarray]) -> np.ndarray:
    """A probability for each 10 ms of a 16 kHz stream."""
    held, powers = np.zeros(0, np.float32), []
    for block in blocks:
        held = np.concatenate([held, block])
        whole = len(held) // HOP * HOP
        powers.append(held[:whole].reshape(-1, HOP).var(axis=1))
        held = held[whole:]
    if len(held):
        powers.append([held.var()])
    if not powers:
        return np.zeros(0, np.float32)
    db = 10 * np.log10(np.concatenate(powers) + 1e-12)
    threshold = max(np.percentile(db, 10) + 10, np.percentile(db, 99) - 35)
    return np.clip(0.5 + (db - threshold) / 12, 0, 1).astype(np.float32)
