"""A wide-band spectrogram of what is on the screen."""

from functools import cache

import numpy as np
from PyQt6.QtGui import QImage, qRgb

from ...audio.recording import Recording
from ...core.time import SECOND
from .axis import Axis
from .waveform import indexed_image

WIDEST = 60 * SECOND
"""Beyond this a column spans several speech sounds, and the waveform says more."""
_WINDOW_SECONDS = 0.008
_TOP_HERTZ = 8000
_RANGE_DB = 65
_RAMP = ((0, 0, 5), (60, 15, 110), (140, 40, 130), (220, 75, 105), (255, 160, 110), (250, 250, 190))
"""From quiet to loud. Lightness rises all the way, so it reads without colour too."""


@cache
def _palette() -> list[int]:
    levels = np.linspace(0, len(_RAMP) - 1, 256)
    parts = (np.interp(levels, range(len(_RAMP)), part).astype(int) for part in zip(*_RAMP, strict=True))
    return [qRgb(*colour) for colour in zip(*(part.tolist() for part in parts), strict=True)]


def spectrogram_image(recording: Recording, channel: int, axis: Axis, height: int, scale: float) -> QImage:
    rate = recording.rate(channel)
    size = round(rate * _WINDOW_SECONDS)
    margin = round(_WINDOW_SECONDS * SECOND)
    samples, first = recording.samples(channel, axis.start - margin, axis.end + margin)
    samples = np.pad(samples, size)
    centres = axis.start - first + (np.arange(axis.pixels) + 0.5) * axis.width / axis.pixels
    starts = np.clip((centres * rate / SECOND).astype(int) + size // 2, 0, len(samples) - size)
    frames = np.lib.stride_tricks.sliding_window_view(samples, size)[starts] * np.hanning(size).astype(
        np.float32
    )
    points = 1 << (size - 1).bit_length()
    # With this norm NumPy stays in single precision, which is many times quicker.
    spectrum = np.fft.rfft(frames, points, norm="forward")
    shown = np.abs(spectrum[:, : points * min(_TOP_HERTZ, rate // 2) // rate + 1])
    decibels = 20 * np.log10(shown * (scale * 8 * points / size) + 1e-9)
    levels = np.clip(255 + decibels * (255 / _RANGE_DB), 0, 255).astype(np.uint8)
    return indexed_image(
        levels.T[np.linspace(levels.shape[1] - 1, 0, height).round().astype(int)], _palette()
    )
