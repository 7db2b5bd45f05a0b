import numpy as np
import pytest
import soundfile

from turnscribe.plugins.api import Channel, Recording, from_seconds
from turnscribe.plugins.project.reception import receive

RATE, SECONDS = 8000, 40
TIME = np.arange(RATE * SECONDS) / RATE
BUTTON = [(2.0, 6.5), (9.3, 12.1), (16.4, 22.0), (24.7, 27.2), (31.9, 37.3)]
DROPOUTS = [(3.5, 4.3), (18.0, 18.4)]


def during(spans):
    return np.any([(start <= TIME) & (end > TIME) for start, end in spans], axis=0)


@pytest.fixture
def received(tmp_path):
    """Runs on a buzz in syllables, sent at 15 dB SNR to a receiver whose idle noise is given in decibels."""
    random = np.random.default_rng(1)
    syllables = np.interp(TIME, np.arange(SECONDS * 8) / 8, random.uniform(-1, 1.5, SECONDS * 8)).clip(0) ** 2
    buzz = sum(np.sin(2 * np.pi * 130 * n * TIME + n * n) / n**0.5 for n in range(2, 25))
    source = buzz * syllables * during([(start + 0.1, end - 0.6) for start, end in BUTTON])

    def run(idle, on=BUTTON, dropouts=DROPOUTS, shift=None, clicks=False, fading=0):
        carried = during(on) & ~during(dropouts or [(0, 0)])
        noise = random.normal(size=len(TIME))
        faded = source * 10 ** (fading / 40 * (np.sin(TIME) - 1))
        channel = np.where(carried, faded + noise * 10 ** (-15 / 20), noise * 10 ** (idle / 20))
        for edge in np.ravel(on) if clicks else ():
            channel[round(edge * RATE) :][:30] += 10 * noise[:30]
        for name, samples in (("0", source + noise[::-1] / 1000), ("1", channel)):
            soundfile.write(tmp_path / f"{name}.wav", (samples / 30).clip(-1, 1), RATE)
        recording = Recording(tmp_path)
        recording.set_channels([Channel(n, path=str(tmp_path / f"{n}.wav")) for n in (0, 1)])
        log = [] if shift is None else [(from_seconds(a + shift), from_seconds(b + shift)) for a, b in BUTTON]
        found = receive(recording, 0, [1], log, [], lambda share: None).channels[1]
        recording.close()
        return np.ravel(found.button_off) / 1e6, np.ravel(found.dropouts) / 1e6

    return run


def near(*edges):
    return pytest.approx(sorted(edges), abs=0.025)


@pytest.mark.parametrize("idle", [-200, -40, -10, 3])
def test_a_silent_or_hissing_receiver_with_and_without_a_log(received, idle):
    off, lost = received(idle, shift=1234.56)
    assert off == near(0, *np.ravel(BUTTON), SECONDS) and lost == near(*np.ravel(DROPOUTS))
    off, lost = received(idle)
    assert not len(off) and lost == near(0, *np.ravel(BUTTON), *np.ravel(DROPOUTS), SECONDS)


def test_clicks_alone_place_the_log(received):
    assert received(-15, dropouts=[], shift=-1.37, clicks=True)[0] == near(0, *np.ravel(BUTTON), SECONDS)


def test_on_a_continuous_channel_a_dropout_is_found_and_a_fade_is_not_one(received):
    assert received(0, on=[(0, SECONDS)])[1] == near(*np.ravel(DROPOUTS))
    assert not len(received(0, on=[(0, SECONDS)], dropouts=[], fading=30)[1])
