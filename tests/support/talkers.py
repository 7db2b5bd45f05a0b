"""Simulated talk with harmonics, syllables and a hiss of consonants, for tests that look at the spectrum."""

import numpy as np


def talker(seconds, spans, rate=8000, seed=0):
    random, sound = np.random.default_rng(seed), np.zeros(round(seconds * rate))
    for start, end in spans:
        while start + 0.1 < end:
            time = np.arange(int(min(random.uniform(0.15, 0.35), end - start) * rate)) / rate
            phase = 2 * np.pi * random.uniform(110, 220) * (time + random.uniform(-0.5, 0.5) * time**2)
            vowel = sum(
                random.random() / n**0.5 * np.sin(n * phase + random.uniform(0, 6)) for n in range(1, 16)
            )
            syllable = (vowel + random.normal(0, 0.2, len(time))) * np.hanning(len(time)) ** 0.7
            sound[int(start * rate) :][: len(time)] += 0.07 * syllable
            start += len(time) / rate
    return sound + random.normal(0, 2e-4, len(sound))


def call(seconds, seed=0):
    """Two sides that take turns."""
    random, turns, at = np.random.default_rng(seed), [], 3.0
    while at < seconds - 6:
        turns.append((at, at + random.uniform(0.6, 5)))
        at = turns[-1][1] + random.uniform(0.1, 0.5)
    return [talker(seconds, turns[side::2], seed=2 * seed + side) for side in (0, 1)]
