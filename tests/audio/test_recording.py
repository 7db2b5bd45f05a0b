import io
import os

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.fake_output import FakeOutput, wait_until

from turnscribe.audio import cache as cache_module
from turnscribe.audio import peaks
from turnscribe.audio.player import Player
from turnscribe.audio.recording import Recording
from turnscribe.core.model import Channel
from turnscribe.core.progress import Cancelled
from turnscribe.core.time import HOUR, MINUTE, SECOND, from_frame


def overview(recording, columns=500):
    return np.array(recording.envelope(0, 0, recording.duration, columns))


@pytest.mark.parametrize(("tracks", "subtype"), [(1, "PCM_16"), (3, "PCM_16"), (2, "FLOAT")])
def test_envelope_is_the_extremes_of_each_column(tracks, subtype, write, noise, recording_of):
    samples = noise(20 * 65536 + 77, tracks)
    recording = recording_of(write(samples, subtype=subtype))
    recording.build_peaks()
    for width in (1, 7, 16, 48, 256, 768, 4096, 65536, 131072):
        columns = samples[65536:, -1][: 9 * width].reshape(9, width)
        span = from_frame(65536, 16000), from_frame(65536 + 9 * width, 16000)
        low, high = recording.envelope(tracks - 1, *span, 9)
        assert low.dtype == high.dtype == np.float32
        assert np.array_equal(low, columns.min(axis=1)) and np.array_equal(high, columns.max(axis=1))
    assert recording.peak(tracks - 1) == np.abs(samples[:, -1]).max()


def test_a_click_is_drawn_within_a_column_of_its_place(write, recording_of):
    samples = np.zeros(1_000_001)
    samples[700_001] = 0.5
    recording = recording_of(write(samples), offset=-1_234_567, skew_ppm=80)
    recording.build_peaks()
    click = (from_frame(700_001, 16000) + 1_234_567) / 1.00008

    @settings(suppress_health_check=list(HealthCheck), max_examples=200)
    @given(st.floats(4.5, 10.5), st.floats(0.1, 0.9), st.integers(20, 400))
    def check(zoom, share, columns):
        length = round(10**zoom)
        start = round(click - share * length)
        _, high = recording.envelope(0, start, start + length, columns)
        assert np.nanmax(high) == 0.5
        assert abs(np.nanargmax(high) - int(share * columns)) <= 1

    check()


def test_drawn_and_played_agree_to_the_sample_at_two_hours(tmp_path, recording_of):
    path, rate = tmp_path / "long.wav", 22050
    click = 2 * 3600 * rate + 1
    with soundfile.SoundFile(path, "w", rate, 2, "PCM_16") as file:
        file.seek(click)  # Leaves a hole, which takes no room on disk.
        file.write(np.pad([[0, 0.5]], ((0, rate), (0, 0))))
    recording = recording_of(path)
    for width in (1, 10, 100):
        span = from_frame(click - 300 * width, rate), from_frame(click + 300 * width, rate)
        assert np.nanargmax(recording.envelope(1, *span, 600)[1]) in ((300,) if width < 16 else (300, 301))
    samples, first = recording.samples(1, 2 * HOUR, 2 * HOUR + SECOND // 10)
    assert (first, samples.argmax()) == (2 * HOUR, 1)
    output = FakeOutput(2 * rate)
    player = Player(recording, output)
    player.channels = [1]
    player.play(2 * HOUR - 20_000, 2 * HOUR + 20_000)
    wait_until(lambda: not player.playing)
    player.close()
    assert output.played.argmax() == 882 + 2


def test_nothing_is_drawn_outside_the_audio_or_before_it_is_known(write, noise, recording_of):
    recording = recording_of(write(noise(100 * 16000)), offset=-10 * SECOND)
    assert recording.duration == 110 * SECOND
    assert np.isnan(overview(recording)).all() and recording.peak(0) == 0
    assert np.isnan(recording.envelope(0, 0, MINUTE, 600)[0]).tolist() == [True] * 100 + [False] * 500
    recording.build_peaks()
    assert np.flatnonzero(~np.isnan(recording.envelope(0, 0, 120 * SECOND, 12)[0])).tolist() == [
        *range(1, 11)
    ]
    assert np.isnan(recording.envelope(0, HOUR, 2 * HOUR, 5)).all()


def test_cancelled_peaks_show_the_start_and_carry_on(write, noise, recording_of):
    recording = recording_of(write(noise(3_000_000)))

    def cancel(share):
        if share > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        recording.build_peaks(cancel)
    part = overview(recording)
    assert not np.isnan(part[:, :150]).any() and np.isnan(part[:, 200:]).all()
    recording.build_peaks()
    assert not np.isnan(overview(recording)).any()


@pytest.fixture
def built(write, noise, recording_of):
    """A file, and a view of it that needs the finest peaks."""
    path = write(noise(2_200_000))
    recording = recording_of(path)
    recording.build_peaks()
    return path, overview(recording, 2000)


def test_second_opening_measures_nothing(built, recording_of, monkeypatch, cache):
    monkeypatch.setattr(peaks.Peaks, "measure", None)
    recording = recording_of(built[0])
    recording.build_peaks()
    assert np.array_equal(overview(recording, 2000), built[1]) and recording.peak(0) > 0
    if os.name == "posix":
        assert [path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())] == [0o700, 0o600]


class FillingDisk(io.BytesIO):
    def write(self, data):
        if self.tell() + len(data) > 40000:
            raise OSError(28, "No space left on device")
        return super().write(data)


@pytest.mark.parametrize("trouble", ["garbled", "cut", "unwritable", "full"])
def test_cache_trouble_harms_nothing(trouble, built, recording_of, cache, monkeypatch):
    (entry,) = cache.iterdir()
    content = entry.read_bytes()
    if trouble == "unwritable":
        cache = cache / entry.name / "below a file"
    elif trouble == "full":
        monkeypatch.setattr(peaks, "open_entry", lambda path: FillingDisk())
    else:
        entry.write_bytes(content[:999] if trouble == "cut" else bytes(999) + content[999:])
    recording = Recording(cache)
    recording.set_channels([Channel(0, path=str(built[0]))])
    recording.build_peaks()
    assert np.array_equal(overview(recording, 2000), built[1]) and not recording.problems
    recording.close()


def test_changed_file_is_measured_again_and_old_entries_go(built, recording_of, cache, monkeypatch):
    (old,) = cache.iterdir()
    os.utime(old, (0, 0))
    monkeypatch.setattr(cache_module, "MAX_BYTES", old.stat().st_size + 10)
    soundfile.write(built[0], np.full(2_200_000, 0.5), 16000)
    recording = recording_of(built[0])
    recording.build_peaks()
    assert recording.peak(0) == 0.5
    assert len(list(cache.iterdir())) == 1 and not old.exists()


def test_channels_without_sound(write, noise, tmp_path, cache):
    path, gone = str(write(noise(100))), str(tmp_path / "gone.wav")
    recording = Recording(cache)
    recording.load([tmp_path / "gone.wav"])
    assert "missing" in recording.problems[gone]
    recording.set_channels(
        [Channel(0), Channel(1, path="a.wav"), Channel(2, path=gone), Channel(3, path=path, track=1)]
    )
    assert recording.problems.keys() == {gone, path} and recording.duration == 0
    for id in range(5):
        assert not recording.available(id) and not len(recording.samples(id, 0, SECOND)[0])
        assert np.isnan(recording.envelope(id, 0, SECOND, 3)).all()
    recording.set_channels([Channel(2, path=path)])
    assert recording.available(2) and recording.rate(2) == 16000 and not recording.problems


@pytest.mark.skipif(os.name == "nt", reason="Windows does not move open files")
def test_file_that_goes_away_is_silent_until_it_returns(write, noise, recording_of):
    path = write(noise(16000))
    recording = recording_of(path)
    moved = path.rename(path.with_name("elsewhere"))
    assert not recording.samples(0, 0, SECOND)[0].any()
    assert "removed" in recording.problems[str(path)]
    moved.rename(path)
    assert recording.samples(0, 0, SECOND)[0].all()


def test_closing_during_a_build_leaves_no_silence_in_the_cache(write, noise, recording_of):
    path = write(noise(100_000))
    closing = recording_of(path)
    closing.build_peaks(lambda share: closing.close())
    recording = recording_of(path)
    recording.build_peaks()
    assert recording.peak(0) > 0


def test_file_cut_during_work_is_named(write, noise, recording_of):
    samples = noise(160000)
    path = write(samples)
    recording = recording_of(path)
    os.truncate(path, 100000)
    read, _ = recording.samples(0, 0, 10 * SECOND)
    assert np.array_equal(read[:45000], samples[:45000]) and not read[50000:].any()
    assert "changed by another program" in recording.problems[str(path)]
