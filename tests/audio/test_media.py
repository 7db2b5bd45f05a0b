import errno
import os
import shutil
import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import pytest

from turnscribe.audio import media
from turnscribe.audio.files import AudioError, is_audio, open_audio
from turnscribe.core.progress import Cancelled

RATE = 48000
CODINGS = [
    ("mp3", "libmp3lame"), ("ogg", "libopus"), ("ogg", "vorbis"), ("mp4", "aac"), ("webm", "libopus"),
    ("matroska", "flac"), ("mov", "pcm_s24le"), ("mp2", "mp2"), ("mpegts", "mp2"), ("adts", "aac"),
]  # fmt: skip
# These formats do not record the encoder's delay.
DELAYS = {"mp2": 481, "mpegts": 481, "adts": 1024}
SOUND = np.convolve(np.random.default_rng(2).normal(0, 0.03, 6 * RATE), np.hanning(12), "same")


@pytest.fixture
def encode(tmp_path):
    def encode(format, codec, video_lead=None):
        path = tmp_path / "talk.bin"
        options = {"movflags": "faststart"} if format in ("mp4", "mov") else {}
        with av.open(str(path), "w", format, options=options) as container:
            sound = container.add_stream(codec, RATE, options={"strict": "-2"}, layout="stereo")
            if video_lead is not None:
                video = container.add_stream("mpeg4", 25, width=32, height=32)
                for number in range(50):
                    picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
                    picture.pts = number
                    container.mux(video.encode(picture))
                container.mux(video.encode())
            for at in range(0, len(SOUND), 4800):
                frame = av.AudioFrame.from_ndarray(np.float32([SOUND[at : at + 4800]] * 2), "fltp", "stereo")
                frame.sample_rate, frame.time_base = RATE, Fraction(1, RATE)
                frame.pts = at + (video_lead or 0)
                container.mux(sound.encode(frame))
            container.mux(sound.encode())
        return path

    return encode


def lag(audio, at, expected=0):
    heard = audio.read(at + expected - 2000, 8000)[:, 0]
    return int(np.correlate(heard, SOUND[at : at + 4000]).argmax()) - 2000


@pytest.mark.parametrize(("format", "codec"), CODINGS)
def test_times_agree_with_the_original_and_seeking_is_exact(format, codec, encode, cache):
    path = encode(format, codec)
    audio = open_audio(path, cache)
    assert is_audio(path) and (audio.rate, audio.tracks, audio.fault) == (RATE, 2, "")
    assert lag(audio, 3000) == lag(audio, 5 * RATE) == DELAYS.get(format, 0)
    assert np.array_equal(audio.read(123_457, 999), audio.read(0, audio.frames)[123_457:124_456])


@pytest.mark.parametrize(("format", "codec"), [("mp4", "aac"), ("matroska", "flac"), ("mpegts", "mp2")])
def test_sound_that_starts_after_the_picture_keeps_its_time(format, codec, encode, cache):
    audio = open_audio(encode(format, codec, video_lead=RATE // 2), cache)
    assert abs(lag(audio, RATE, RATE // 2)) <= 48 and not audio.fault


@pytest.mark.parametrize(("format", "codec"), CODINGS)
def test_cut_file_is_named(format, codec, encode, cache):
    path = encode(format, codec)
    os.truncate(path, path.stat().st_size * 6 // 10 + 7)
    audio = open_audio(path, cache)
    assert audio.fault.startswith("talk.bin is cut short") and 2 * RATE < audio.frames < 4 * RATE


@pytest.mark.parametrize(("format", "codec"), [("mp4", "aac"), ("mpegts", "mp2"), ("ogg", "libopus")])
def test_damage_is_named_and_later_sound_keeps_its_time(format, codec, encode, cache):
    path = encode(format, codec)
    with path.open("r+b") as file:
        file.seek(path.stat().st_size * 4 // 10)
        file.write(bytes(4000))
    audio = open_audio(path, cache)
    assert audio.fault.startswith("talk.bin is damaged at")
    assert abs(lag(audio, 5 * RATE) - DELAYS.get(format, 0)) <= 1


@pytest.mark.parametrize("format", ["mp2", "mpegts"])
def test_capture_that_starts_in_mid_frame_opens(format, encode, cache):
    path = encode(format, "mp2")
    path.write_bytes(path.read_bytes()[77:])
    assert open_audio(path, cache).frames > 5 * RATE


def test_second_opening_decodes_nothing_and_outlives_the_cache(encode, cache, monkeypatch):
    path, shares = encode("mp3", "libmp3lame"), []
    expected = open_audio(path, cache, shares.append).read(5000, 100)
    assert len(shares) > 1 and shares == sorted(shares)
    monkeypatch.delattr(media, "decode")
    audio = open_audio(path, cache)
    if os.name == "posix":
        assert [entry.stat().st_mode & 0o077 for entry in (cache, *cache.iterdir())] == [0, 0]
    shutil.rmtree(cache, ignore_errors=True)
    assert np.array_equal(audio.read(5000, 100), expected) and not audio.fault


@pytest.mark.parametrize(
    ("failure", "raised", "message"),
    [(Cancelled(), Cancelled, None), (OSError(errno.ENOSPC, ""), AudioError, "talk.bin .* disk is full")],
)
def test_unfinished_decoding_leaves_nothing(failure, raised, message, encode, cache, monkeypatch):
    def fail(_):
        raise failure

    path = encode("mp2", "mp2")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised, match=message):
        open_audio(path, cache, fail if raised is Cancelled else lambda share: None)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("start", [b"", b"ID3\3\0\0\0\0\0\0"])
@pytest.mark.parametrize("text", ["ffconcat version 1.0\nfile talk.bin\n", "#EXTM3U\n#EXTINF:6,\ntalk.bin\n"])
def test_playlists_are_not_followed(start, text, encode, cache):
    playlist = encode("mp2", "mp2").with_name("list.m3u8")
    playlist.write_bytes(start + text.encode())
    with pytest.raises(AudioError, match="list.m3u8"):
        open_audio(playlist, cache)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_not_audio(encoding, tmp_path):
    (tmp_path / "rows").write_text(("Gus 0.5 1.5 free".ljust(187) + "\n") * 60, encoding)
    assert not is_audio(tmp_path / "rows")


def test_trimming_spares_the_copies_of_this_session(encode, cache, monkeypatch):
    monkeypatch.setattr("turnscribe.audio.cache.MAX_BYTES", 0)
    first = encode("mp2", "mp2")
    second = shutil.copy(first, first.with_name("other.mp2"))
    cache.mkdir()
    (cache / "old.audiocache").write_text("old")
    for path in first, second:
        open_audio(path, cache).close()
    assert len(list(cache.iterdir())) == 2 and not (cache / "old.audiocache").exists()


def test_real_files(data, cache):
    paths = [*data.glob("other-languages/*.mp3"), *data.glob("noise/esc10*.ogg")]
    assert {open_audio(path, cache).fault for path in paths} == {""}


def test_ffmpeg_is_loaded_only_when_needed():
    code = "import sys, turnscribe.audio.export; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
