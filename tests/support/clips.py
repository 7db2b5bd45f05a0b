"""Folders of short tones to audit."""

import numpy as np
import soundfile

RATE = 16000


def write_clips(folder, *names, seconds=0.1, tone=440):
    for name in names:
        path = folder / f"{name}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, 0.3 * np.sin(2 * np.pi * tone * np.arange(int(seconds * RATE)) / RATE), RATE)
    return folder
