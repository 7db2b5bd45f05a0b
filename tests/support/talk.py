"""Made-up speech that never repeats itself, and copies of it on another clock."""

from functools import cache

import numpy as np
import soundfile
import soxr

RATE = 8000


@cache
def talk(seconds=40, seed=0):
    random, parts = np.random.default_rng(seed), []
    while sum(map(len, parts)) < seconds * RATE:
        size = int(random.uniform(0.08, 0.3) * RATE)
        pulses = np.diff(np.floor(np.linspace(*random.uniform(90, 220, 2), size + 1).cumsum() / RATE))
        hertz = np.fft.rfftfreq(size, 1 / RATE)
        formants = sum(1 / (1 + 1j * (hertz - peak) / 90) for peak in random.uniform(300, 3000, 3))
        vowel = np.fft.irfft(np.fft.rfft(pulses) * formants, size) * np.hanning(size)
        parts += [vowel * random.uniform(0.3, 1), np.zeros(int(random.exponential(0.1) * RATE))]
    return (np.concatenate(parts)[: seconds * RATE] + random.normal(0, 1e-4, seconds * RATE)).astype("f")


def retimed(samples, offset, skew_ppm=0, rate=RATE):
    lead = round(offset * rate)
    paced = soxr.resample(samples, RATE, rate * (1 + skew_ppm / 1e6))
    return np.pad(paced, (max(lead, 0), 0))[max(-lead, 0) :]


def without(samples, start, seconds):
    return np.delete(samples, slice(round(start * RATE), round((start + seconds) * RATE)))


def write(folder, rate=RATE, **sounds):
    for name, samples in sounds.items():
        soundfile.write(folder / f"{name}.wav", samples, rate)
    return [folder / f"{name}.wav" for name in sounds]
