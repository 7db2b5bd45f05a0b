"""Simulated sound with the rhythm of speech, for tests of levels and pauses."""

import numpy as np
import soundfile
from support.driver import RATE, write_meeting


def voice(seconds, *spans, rate=RATE, pitch=600):
    time = np.arange(seconds * rate) / rate
    sound = np.zeros(len(time))
    for start, end in spans:
        inside = (start <= time) & (time < end)
        syllables = 0.6 + 0.4 * np.cos(2 * np.pi * 4 * (time[inside] - start))
        sound[inside] = 0.3 * syllables**1.5 * np.sin(2 * np.pi * pitch * time[inside])
    return sound


def write_talk(folder, segments, *voices):
    """The meeting of `write_meeting`, each microphone hearing its wearer, the others 15 dB down, and hiss."""
    path, hiss = write_meeting(folder, segments, seconds=1), np.random.default_rng(1)
    for number, own in enumerate(voices, 1):
        heard = own + 0.18 * (sum(voices) - own) + hiss.normal(0, 1e-4, len(own))
        soundfile.write(folder / f"mic{number}.wav", heard, RATE)
    return path
