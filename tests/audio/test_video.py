import random
from contextlib import closing
from fractions import Fraction

import numpy as np
import pytest
import soundfile
from support.films import FPS, number_in, write_film

from turnscribe.audio import video as module
from turnscribe.audio.recording import Recording
from turnscribe.audio.video import Video, VideoError
from turnscribe.core.model import Channel


def seen(video, seconds):
    assert video.advance(seconds)
    frame = video.frame(seconds)
    return frame and number_in(video.pixels(frame, 200, 200))


@pytest.mark.parametrize(
    ("suffix", "codec", "gop"),
    [
        ("mp4", "libx264", 12), ("mp4", "libx264", 1000), ("mkv", "libx264", 300), ("ts", "libx264", 300),
        ("mov", "mpeg4", 50), ("avi", "mpeg4", 50), ("avi", "libx264", 50), ("mpg", "mpeg2video", 15),
        ("flv", "libx264", 50), ("webm", "libvpx", 100),
    ],
)  # fmt: skip
def test_seeking_stepping_and_skipping_find_the_very_frame(tmp_path, suffix, codec, gop):
    wanted = [0, 599, 0, *range(280, 320), *range(320, 600, 7), *range(305, 295, -1)]
    wanted += random.Random(1).sample(range(600), 25)
    with closing(Video(write_film(tmp_path / f"film.{suffix}", 24, codec, gop))) as video:
        assert [seen(video, (n + 0.9 * (n % 2)) / FPS) for n in wanted] == wanted


def test_a_frame_stays_until_the_next_when_the_rate_varies(tmp_path):
    numbers = sorted({0, 599, *random.Random(2).sample(range(600), 60)})
    with closing(Video(write_film(tmp_path / "film.mkv", numbers=numbers))) as video:
        for n in random.Random(3).sample(range(600), 60):
            assert seen(video, n / FPS) == max(number for number in numbers if number <= n)


@pytest.mark.parametrize(("picture_start", "sound_start"), [(0, 0), (0, 0.6), (0.6, 0), (1.2, 1)])
@pytest.mark.parametrize(("suffix", "sound"), [("mp4", "aac"), ("mkv", "libopus"), ("ts", "mp2")])
def test_the_picture_agrees_with_the_decoded_sound(tmp_path, suffix, sound, picture_start, sound_start):
    starts = {"picture_start": picture_start, "sound_start": sound_start}
    path = write_film(tmp_path / f"film.{suffix}", 3, sound=sound, click=2.02, **starts)
    with closing(Recording(tmp_path / "cache")) as recording, closing(Video(path)) as video:
        recording.set_channels([Channel(0, path=str(path))])
        heard = np.argmax(abs(recording.samples(0, 0, recording.duration)[0]) > 0.3) / recording.rate(0)
        assert {seen(video, heard - 0.015), seen(video, heard + 0.015)} == {round((2 - picture_start) * FPS)}


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_there_is_no_picture_well_outside_the_video(tmp_path, suffix):
    with closing(Video(write_film(tmp_path / f"film.{suffix}", 2))) as video:
        times = (-5, -0.1, 1, 2.1, 3, 9000, 1, -5, 0)
        assert [seen(video, time) for time in times] == [None, 0, 25, 49, None, None, 25, None, 0]


def test_a_long_seek_can_be_given_up_or_carried_on(tmp_path):
    with closing(Video(write_film(tmp_path / "film.mp4", gop=1000))) as video:
        assert not video.advance(7, budget=-1)
        assert seen(video, 1) == 25
        while not video.advance(7, budget=0.001):
            pass
        assert seen(video, 7) == 175


@pytest.mark.parametrize(
    ("more", "shape", "red"),
    [
        ({}, (50, 100), (-2, 50)),
        ({"aspect": Fraction(1, 2)}, (100, 100), (-2, 50)),
        ({"rotation": 90}, (100, 50), (50, -2)),
        ({"rotation": -90, "aspect": Fraction(2)}, (100, 25), (50, 1)),
        ({"rotation": 180}, (50, 100), (1, 50)),
    ],
)
def test_pictures_are_upright_and_in_proportion(tmp_path, more, shape, red):
    with closing(Video(write_film(tmp_path / "film.mp4", 1, **more))) as video:
        video.advance(0)
        pixels = video.pixels(video.frame(0), 100, 100)
    assert pixels.shape[:2] == shape
    assert list(pixels[red][:3] > 128) == [False, False, True]


def test_a_cut_file_shows_what_it_has(tmp_path):
    path = write_film(tmp_path / "film.mkv")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with closing(Video(path)) as video:
        assert [seen(video, time) for time in (7.5, 1)] == [None, 25]


def test_refusals_name_the_file_and_the_cause(tmp_path, monkeypatch):
    film = write_film(tmp_path / "film.mp4", 2)
    (tmp_path / "cut.mp4").write_bytes(film.read_bytes()[:200])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile film.mp4\n")
    for name in ("sound.wav", "sound.ogg"):
        soundfile.write(tmp_path / name, np.zeros(8000), 8000)
    monkeypatch.setattr(module, "MAX_BYTES_BETWEEN_KEYS", 100)
    with closing(Video(film)) as video, pytest.raises(VideoError, match="key frames over the limit"):
        video.advance(1.9)
    monkeypatch.setattr(module, "MAX_SIDE", 100)
    for name, cause in {
        "gone.mp4": "is missing",
        "cut.mp4": "is damaged",
        "list.mp4": "is not a known kind of video",
        "sound.wav": "has no picture",
        "sound.ogg": "has no picture",
        "film.mp4": "has pictures over the limit",
    }.items():
        with pytest.raises(VideoError, match=f"{name} {cause}"):
            Video(tmp_path / name)
