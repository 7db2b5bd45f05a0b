import numpy as np
import pytest
import soundfile
from support.voices import voice

from turnscribe.audio.levels import FRAME, SILENCE, Levels, read_levels
from turnscribe.audio.pauses import best_pause, snap
from turnscribe.core.model import replace
from turnscribe.core.progress import Cancelled
from turnscribe.core.time import MILLISECOND, SECOND
from turnscribe.storage.session import load_session


@pytest.fixture
def record(tmp_path):
    def record(sound, rate=16000):
        soundfile.write(tmp_path / "a.wav", sound, rate)
        return load_session([tmp_path / "a.wav"])[1]

    return record


def shape(*parts):
    """Levels from pairs of decibels and frames."""
    return Levels(0, np.concatenate([np.full(frames, db, np.float32) for db, frames in parts]))


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
def test_levels_are_in_transcript_time_across_blocks(record, rate):
    recording = record(np.stack([voice(40, (2, 3), rate=rate), voice(40, (36, 38), rate=rate)], 1), rate)
    first, second = recording.channels.values()
    recording.set_channels([first, replace(second, offset=SECOND, skew_ppm=10_000)])
    levels = read_levels(recording, [0, 1, 7], (SECOND, 45 * SECOND))
    assert list(levels) == [0, 1]
    heard = [each.spans(each.db > -70) for each in levels.values()]
    assert heard == [[pytest.approx(span, abs=FRAME)] for span in ((2e6, 3e6), (35e6 / 1.01, 37e6 / 1.01))]
    assert levels[0].db[-1] == SILENCE


def test_reading_can_be_cancelled_and_may_be_of_nothing(record):
    def cancel(share):
        raise Cancelled

    recording = record(voice(1))
    with pytest.raises(Cancelled):
        read_levels(recording, [0], (0, SECOND), cancel)
    nothing = read_levels(recording, [0], (SECOND, 0))[0]
    assert (best_pause(nothing), snap(nothing, 0, "start")) == (None, None)


def test_the_best_pause_is_long_deep_and_away_from_the_ends():
    talk = (-20, 150)
    levels = shape((-20, 20), (-70, 90), talk, (-70, 10), talk, (-55, 40), talk, (-70, 30), talk, (-70, 99))
    assert best_pause(levels) == (610 * FRAME, 640 * FRAME)
    assert best_pause(shape(talk)) is None


def test_snapping_keeps_a_weak_s_under_hum_and_across_a_closure(record):
    random, time = np.random.default_rng(2), np.arange(4 * 16000) / 16000
    hum = 0.05 + 0.02 * np.sin(2 * np.pi * 50 * time) + random.normal(0, 1e-4, len(time))
    s = np.diff(random.normal(0, 0.002, len(time) + 1)) * (
        (abs(time - 1.07) < 0.07) | (abs(time - 2.1) < 0.1)
    )
    levels = read_levels(record(hum + s + voice(4, (1.2, 2))), [0], (0, 4 * SECOND))[0]
    for padding in (0, 120 * MILLISECOND):
        for start, end in ((600_000, 2_600_000), (1_400_000, 1_800_000)):
            snapped = snap(levels, start, "start", padding), snap(levels, end, "end", padding)
            assert snapped == pytest.approx((1_000_000 - padding, 2_200_000 + padding), abs=FRAME)


def test_snapping_stays_within_reach_and_shares_a_short_pause():
    levels = shape((-80, 300), (-20, 300), (-80, 10), (-20, 50), (-80, 100))
    assert snap(levels, SECOND, "start") is None
    assert snap(levels, 450 * FRAME, "start") is None
    assert snap(levels, 590 * FRAME, "end", padding=200 * MILLISECOND) == 605 * FRAME
