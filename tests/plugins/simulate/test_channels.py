import numpy as np
import pytest
from support.talkers import talker

from turnscribe.plugins.simulate import channels
from turnscribe.plugins.simulate.channels import degrade
from turnscribe.plugins.simulate.presets import Preset

RATE = 8000
CLEAN = talker(20, [(1, 4), (7, 12), (15, 19)])
PLAIN = Preset("plain", (300, 3400), 10)


def rms(samples, start, end):
    return samples[round(start * RATE) : round(end * RATE)].std()


@pytest.mark.parametrize(("preset", "sign"), [("A", 1), ("B", -1), ("E", -1), ("G", 1)])
@pytest.mark.parametrize("offset", [-0.75, 2.5])
def test_speech_lies_where_the_truth_says(preset, sign, offset):
    heard, truth = degrade(CLEAN, RATE, preset, offset=offset, skew_ppm=-300)
    for time in (2, 18):
        expected = round((truth.offset + (time + 0.25) * (1 + truth.skew_ppm / 1e6) - 0.25) * RATE)
        match = np.correlate(heard[expected - 99 : expected + 4099], CLEAN[time * RATE :][:4000])
        assert abs((sign * match).argmax() - 99) <= 1


def test_the_button_follows_the_speech():
    edges = np.ravel(degrade(CLEAN, RATE, "A")[1].button)
    assert edges == pytest.approx([0.9, 4.2, 6.9, 12.2, 14.9, 19.2], abs=0.15)


def test_noise_is_as_strong_as_asked():
    heard, _ = degrade(CLEAN, RATE, PLAIN, offset=0, snr=6, button=[(0, 20)])
    assert 10 * np.log10(rms(heard, 7, 12) ** 2 / rms(heard, 4.5, 6.5) ** 2 - 1) == pytest.approx(6, abs=1)


@pytest.mark.parametrize(("idle", "least", "most"), [(None, 0, 0.01), (0, 0.7, 1.3)])
def test_an_idle_receiver_is_silent_or_hisses(idle, least, most):
    heard, _ = degrade(CLEAN, RATE, PLAIN._replace(idle=idle), offset=1, dropouts=[(8, 9)])
    for gap in [(6, 7.5), (9.05, 9.95)]:
        assert least < rms(heard, *gap) / rms(heard, 10, 13) < most


def test_a_sideband_moves_a_tone_by_a_drifting_amount():
    heard, _ = degrade(0.2 * np.sin(np.arange(30 * RATE) * np.pi / 4), RATE, "D", offset=0)
    hertz = [np.abs(np.fft.rfft(heard[at * RATE :][:RATE])).argmax() for at in range(1, 28, 3)]
    assert 1055 < min(hertz) < max(hertz) - 30 < 1155


def test_the_seed_decides_everything_and_the_block_size_nothing(monkeypatch):
    first, truth = degrade(CLEAN, RATE, "D", 4)
    assert degrade(CLEAN, RATE, "D", 5)[1].offset != truth.offset
    monkeypatch.setattr(channels, "BLOCK", 7001)
    assert np.abs(degrade(CLEAN, RATE, "D", 4)[0] - first).max() < 1e-4
