"""The lag between two excerpts of speech, to a fraction of a millisecond.

Two correlations are added. That of the waveforms sees through noise and echo. That of the bands' envelopes,
which pulse with the voice's pitch, survives a frequency shift. Neither depends on polarity.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..api import Source
from .rough_lag import vertex

SECONDS = 2
"""The length of an excerpt."""
_LOW, _HIGH, _BAND = 200 * SECONDS, 3400 * SECONDS, 800 * SECONDS
"""In bins, which have the same width at every sampling rate."""
_ENVELOPE_RATE, _LAG_RATE = 1024, 4096
_REACH = _LAG_RATE // 4
"""Lags are sought this many steps either way."""
_BAND_TAPER = np.sqrt(np.hanning(_BAND)).astype(np.float32)
_FADE = np.linspace(0, 1, 64, dtype=np.float32)


class Excerpt(NamedTuple):
    wave: np.ndarray
    envelopes: np.ndarray
    """Both are flattened spectra."""


def excerpt(source: Source, middle: float, slope: float = 0.0) -> Excerpt:
    """Around `middle` seconds of the file, whose clock is fast by `slope`."""
    size = round(SECONDS * source.file.rate * (1 + slope))
    block, full_scale = source.file.read_narrow(round(middle * source.file.rate - size / 2), size)
    samples = block[:, source.channel.track] * np.float32(1 / full_scale)
    samples -= samples.mean()
    # One loud click would match any sharp sound in the other excerpt.
    limit = 3 * np.sort(np.abs(samples[::7]))[-size // 140]
    samples = samples.clip(-limit, limit)
    # The cut ends would match each other, and so confirm whatever lag was tried.
    samples[: len(_FADE)] *= _FADE[:size]
    samples[-len(_FADE) :] *= _FADE[:size][::-1]
    spectrum = np.fft.rfft(samples, norm="forward")[_LOW:_HIGH]
    wave = _flattened(np.pad(spectrum, (0, _HIGH - _LOW - len(spectrum))), 64, 0.7)
    bands = sliding_window_view(wave, _BAND)[:: _BAND // 2] * _BAND_TAPER
    envelopes = np.abs(np.fft.ifft(bands, SECONDS * _ENVELOPE_RATE))
    pulses = np.fft.rfft(envelopes, norm="forward")[:, :-1]
    pulses[:, : 4 * SECONDS] = 0
    return Excerpt(wave, _flattened(pulses, 32, 0.7))


def _flattened(spectrum: np.ndarray, width: int, share: float) -> np.ndarray:
    """With `share` of the differences in level between groups of bins taken out, and tones cut down."""
    groups = spectrum.reshape(*spectrum.shape[:-1], -1, width)
    size = np.abs(groups) + 1e-12
    usual = np.exp(np.log(size).mean(axis=-1, keepdims=True))
    return (groups * (np.minimum(1, 3 * usual / size) / usual**share)).reshape(spectrum.shape)


def fine_lag(source: Excerpt, channel: Excerpt) -> tuple[float, float]:
    """Seconds by which the channel is later, and the peak's height in standard deviations."""
    size = SECONDS * _LAG_RATE
    waves = np.abs(np.fft.ifft(channel.wave * source.wave.conj(), size))
    envelopes = np.fft.irfft((channel.envelopes * source.envelopes.conj()).sum(axis=0), size)
    match = _standard(_standard(_middle(waves)) + _standard(_middle(envelopes)))
    best = int(match[1:-1].argmax()) + 1
    return float(best + vertex(*match[best - 1 : best + 2]) - _REACH) / _LAG_RATE, float(match[best])


def _middle(circular: np.ndarray) -> np.ndarray:
    return np.concatenate([circular[-_REACH:], circular[:_REACH]])


def _standard(values: np.ndarray) -> np.ndarray:
    """Scaled by the mean deviation, which the peak itself hardly raises."""
    values = values - values.mean()
    return values / (1.25 * np.abs(values).mean() + 1e-30)
