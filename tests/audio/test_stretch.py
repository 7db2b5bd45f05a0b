import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnscribe.audio.stretch import stretch


def stretched(signal, first, last, speed, block=8000):
    def read(begin, finish):
        assert first <= begin <= finish <= last
        return signal[begin:finish]

    return np.concatenate([[], *stretch(read, first, last, speed, 16000, block)])


@settings(max_examples=300)
@given(st.integers(0, 50) | st.integers(0, 20000), st.floats(0.25, 2), st.integers(500, 8000))
def test_length_and_both_ends_are_exact(length, speed, block):
    signal = np.random.default_rng(length).standard_normal(length + 10).astype(np.float32)
    out = stretched(signal, 5, 5 + length, speed, block)
    assert len(out) == round(length / speed)
    if length > 1000:
        assert out[0] == signal[5] and out[-1] == pytest.approx(signal[4 + length], abs=1e-3)


@pytest.mark.parametrize("speed", [0.25, 0.5, 0.8, 1.3, 2])
@pytest.mark.parametrize("hertz", [85, 440])
def test_pitch_and_level_are_kept(speed, hertz, tone):
    out = stretched(tone(hertz, 2), 0, 32000, speed)[1000:-1000]
    assert np.abs(np.fft.rfft(out, 160000)).argmax() / 10 == pytest.approx(hertz, rel=0.01)
    assert np.abs(out[: len(out) // 200 * 200]).reshape(-1, 200).max(axis=1).min() > 0.28
    assert np.abs(np.diff(out)).max() < 1.1 * 0.3 * 2 * np.pi * hertz / 16000
