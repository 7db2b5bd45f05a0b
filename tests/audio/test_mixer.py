import numpy as np
import pytest

from turnscribe.audio.mixer import mix
from turnscribe.core.time import SECOND


def mixed(recording, first, last, rate=48000, span=(0, 100 * SECOND)):
    return mix([recording.source(id) for id in recording.channels], span, rate, first, last)


@pytest.mark.parametrize("skew", [0, 300])
def test_pieces_of_mixed_rates_and_lengths_join_exactly(skew, write, tone, recording_of):
    tones = [(200, 2, 8000), (330, 2, 44100), (510, 1, 48000)]
    recording = recording_of(*(write(tone(*each), each[2]) for each in tones), skew_ppm=skew, offset=100_000)
    pieces = np.concatenate([mixed(recording, at, at + 7001) for at in range(5000, 75010, 7001)])
    times = 0.1 + np.arange(5000, 75010) / 48000 * (1 + skew / 1e6)
    expected = sum(0.3 * np.cos(2 * np.pi * hertz * times) * (times < seconds) for hertz, seconds, _ in tones)
    assert np.abs(pieces - expected)[np.abs(times - 1) > 1e-4].max() < 1e-3


def test_loud_mix_is_turned_down_not_clipped(write, tone, recording_of):
    loud = np.concatenate([tone(500, 0.5, level=0.05), tone(500, 1.5, level=0.9)])
    recording = recording_of(write(np.tile(loud[:, None], 4)))
    signal = np.concatenate([mixed(recording, at, at + 3000, 16000) for at in range(0, 30000, 3000)])
    assert np.abs(signal).max() <= 1.000001
    assert np.allclose(signal[:4000], 4 * loud[:4000], atol=1e-3)
    assert np.allclose(signal[12000:28000], tone(500, 1, level=1), atol=1e-3)


def test_gain_is_in_decibels(write, noise, recording_of):
    samples = noise(1000)
    assert np.allclose(mixed(recording_of(write(samples), gain=-20), 0, 1000, 16000), samples / 10)
