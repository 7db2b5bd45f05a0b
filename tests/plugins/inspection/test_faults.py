from contextlib import closing

import numpy as np
import pytest
import soundfile
import soxr
from support.talkers import talker

from turnscribe.core.progress import no_progress
from turnscribe.plugins.inspection.faults import Faults, find_faults
from turnscribe.storage.session import load_session

RATE = 16000
CLEAN = talker(24, [(1, 7), (8, 15), (16, 23)], RATE)
HISS = np.random.default_rng(0).normal(0, 0.02, 20 * RATE)
TIME = np.arange(len(HISS)) / RATE


def faults_in(path):
    _, recording = load_session([path])
    with closing(recording):
        return find_faults(recording.source(0), no_progress)


@pytest.fixture
def inspect(tmp_path):
    def run(samples, rate=RATE, coding="PCM_16"):
        soundfile.write(tmp_path / "a.wav", samples, rate, coding)
        return faults_in(tmp_path / "a.wav")

    return run


@pytest.mark.parametrize("gain", [1, 0.03])
def test_clean_talk_has_no_faults(inspect, gain):
    assert inspect(CLEAN * gain) == Faults("", [], [], [])


@pytest.mark.parametrize(
    "samples",
    [
        HISS * 0,
        HISS * 0 + 0.3,
        HISS,
        HISS * (TIME > 5),
        HISS + 0.9 * (TIME % 4 == 1),
        0.2 * np.sin(2 * np.pi * 50 * TIME) + HISS / 10,
        0.5 * np.sin(2 * np.pi * 1000 * TIME),
    ],
    ids=["zeros", "offset", "hiss", "late hiss", "clicks", "hum", "tone"],
)
def test_dead_channels(inspect, samples):
    faults = inspect(samples)
    assert faults.dead and not faults.clipped and not faults.dropouts


def test_one_short_remark_is_life(inspect):
    assert not inspect(talker(120, [(60, 61)]), 8000).dead


@pytest.mark.parametrize(("rate", "coding"), [(8000, "ALAW"), (8000, "ULAW"), (44100, "PCM_24")])
def test_dropouts_are_found_also_between_blocks(inspect, rate, coding):
    time = np.arange(24 * rate) / rate
    samples = 0.1 * np.sin(2 * np.pi * 190 * time) + 0.05 * np.sin(2 * np.pi * 950 * time)
    holes = [(2, 2.015), (9.99, 10.01), (20, 20.03)]
    for start, end in [*holes, (5, 5.004), (6, 6.2)]:
        samples[(start <= time) & (time < end)] = 0
    # A closure, into which the voice dies away.
    samples *= 10 ** np.interp(time, [14, 14.05, 14.065, 14.07], [0, -2, -2, 0])
    assert np.ravel(inspect(samples, rate, coding).dropouts) / 1e6 == pytest.approx(
        np.ravel(holes), abs=0.002
    )


@pytest.mark.parametrize("gain", [1, 0.2])
def test_clipping_is_found_at_any_level(inspect, gain):
    samples = CLEAN.copy()
    samples[9 * RATE : 12 * RATE] *= 15
    assert np.ravel(inspect(samples.clip(-1, 1) * gain).clipped) / 1e6 == pytest.approx([9, 12], abs=0.2)


def test_a_telephone_stretch_in_wideband_sound(inspect):
    samples = CLEAN.copy()
    inside = slice(round(7.5 * RATE), round(15.5 * RATE))
    samples[inside] = soxr.resample(soxr.resample(CLEAN[inside], RATE, 8000), 8000, RATE)
    assert np.ravel(inspect(samples).narrowband) / 1e6 == pytest.approx([8, 15], abs=0.6)
    assert inspect(soxr.resample(CLEAN, RATE, 8000), 8000).narrowband == [(0, 24_000_000)]


@pytest.mark.parametrize("count", [1, 100, 2000])
def test_very_short_files(inspect, count):
    assert not inspect(HISS[:count]).dropouts


def test_real_speech_raises_few_dropouts_and_no_dead_channel(data):
    paths = [*sorted(data.glob("calls/*.flac"))[::2], *sorted(data.glob("read-speech/*.flac"))[::3]]
    found = list(map(faults_in, paths))
    assert len(found) > 30 and not any(each.dead for each in found)
    assert sum(len(each.dropouts) for each in found) <= 8
