import json
from contextlib import closing

import numpy as np
import pytest
import soundfile
import soxr
from support.talk import RATE, retimed, talk, without, write

from turnscribe.core.progress import no_progress
from turnscribe.plugins.dsp.alignment import align_channels
from turnscribe.plugins.dsp.lag_fit import Lag, fit_lags
from turnscribe.plugins.simulate.channels import degrade
from turnscribe.storage.session import load_session


def align_files(paths):
    with closing(load_session(paths)[1]) as recording:
        return align_channels(recording, 0, range(1, len(paths)), no_progress)


@pytest.fixture
def align(tmp_path):
    return lambda source, channel, rate=RATE: align_files(
        write(tmp_path, a=source) + write(tmp_path, rate, b=channel)
    )[0]


def worst_error(found, offset, skew_ppm, seconds=40):
    assert found.status == "aligned", found.reason
    return max(abs(found.offset - offset * 1e6 + (found.skew_ppm - skew_ppm) * t) for t in (0, seconds)) / 1e6


@pytest.mark.parametrize("preset", "ABCDEFGH")
def test_radio_channels_at_0_db(align, preset):
    channel, truth = degrade(talk(), RATE, preset, snr=0, skew_ppm=-170)
    assert worst_error(align(talk(), channel), truth.offset, -170) < 0.0005


@pytest.mark.parametrize(("offset", "skew", "rate"), [(200, 0, 8000), (-21.5, 1200, 11025), (0.2, 40, 44100)])
def test_offsets_of_either_sign_at_any_rate(align, offset, skew, rate):
    assert worst_error(align(talk(), -retimed(talk(), offset, skew, rate), rate), offset, skew) < 0.0003


def test_audio_that_repeats_gets_the_longest_overlap(align):
    source = np.tile(talk(), 4)
    assert worst_error(align(source, retimed(source, 3, 90)), 3, 90, 160) < 0.0003


@pytest.mark.parametrize("lost", [0.004, 0.1, 6])
def test_lost_samples_fail_with_size_and_place(align, lost):
    found = align(talk(), without(retimed(talk(), 2), 24.5, lost))
    (((start, end), words),) = found.places
    assert (found.status, found.reason) == ("failed", words)
    assert f"jumps by -{lost * 1000:.1f} ms" in words
    assert 19e6 < start < 24.5e6 < end < 30e6


def test_what_cannot_be_aligned_says_why(align):
    hiss = np.random.default_rng(0).normal(0, 0.02, 40 * RATE)
    for channel, why in (
        (hiss * 0, "dead channel: it is silent"),
        (hiss, "dead channel: its level"),
        (talk(seed=1), "other audio"),
        (degrade(talk(seed=2), RATE, "F", button=[(n, n + 0.01) for n in range(1, 40, 2)])[0], "dead"),
        (np.concatenate([talk()[: 16 * RATE], talk(seed=1)[16 * RATE :]]), "not found between 0:16 and 0:40"),
        (hiss[:100], "shorter than"),
    ):
        found = align(talk(), channel)
        assert found.status == "failed" and why in found.reason and found.places


@pytest.mark.parametrize(("every", "lost"), [(20, 0.008), (45, 0.004)])
def test_regular_losses_do_not_pass_for_skew(every, lost):
    times = [start + step for start in range(1, 1200, 38) for step in (0, 2)]
    assert fit_lags([Lag(time, 2 - time // every * lost, 20) for time in times]).jumps


def test_talkers_who_take_turns_are_no_jump():
    fit = fit_lags([Lag(t, 1 + t * 50e-6 + (0.004 if t // 14 % 2 else -0.004), 20) for t in range(1, 100, 2)])
    assert not fit.jumps
    assert (*fit.line, fit.spread) == pytest.approx((1, 50e-6, 0.004))


def test_the_radio_samples(data):
    truth = json.loads((data / "radio/truth.json").read_text())
    paths = [data / f"radio/{name}.flac" for name in ("source", *truth)]
    for found, wanted in zip(align_files(paths), truth.values(), strict=True):
        assert found.status == wanted["status"]
        assert (
            found.status == "failed" or worst_error(found, wanted["offset"], wanted["skew_ppm"], 90) < 0.0005
        )


def test_a_headset_against_a_table_microphone(align, data):
    table, headset = (
        soxr.resample(*soundfile.read(data / f"meetings/headsets/{name}.flac"), RATE)
        for name in ("table", "mic2")
    )
    found = align(table, retimed(headset, -12.5, 80))
    assert worst_error(found, -12.5, 80, 120) < 0.002 < found.spread / 1e6
