import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

from turnscribe.audio.files import AudioError, is_audio, open_audio

FORMATS = ["WAV", "WAVEX", "RF64", "W64", "FLAC", "AIFF", "NIST"]


def patch(path, offset, data):
    content = bytearray(path.read_bytes())
    content[offset : offset + len(data)] = data
    path.write_bytes(content)


@pytest.mark.parametrize("format", FORMATS)
def test_reads_any_part_and_pads_with_silence(format, write, noise, cache):
    samples = noise(20000, 3)
    path = write(samples, format=format)
    path = path.rename(path.with_name("réunion 会议.TXT"))
    audio = open_audio(path, cache)
    assert is_audio(path)
    assert (audio.rate, audio.tracks, audio.frames, audio.duration) == (16000, 3, 20000, 1_250_000)
    assert np.array_equal(audio.read(12345, 100), samples[12345:12445])
    assert np.array_equal(audio.read(-5, 20010), np.pad(samples, ((5, 5), (0, 0))))
    assert audio.fault == ""


@pytest.mark.parametrize(
    "subtype",
    [
        "PCM_U8",
        "PCM_24",
        "PCM_32",
        "FLOAT",
        "DOUBLE",
        "ULAW",
        "ALAW",
        "IMA_ADPCM",
        "MS_ADPCM",
        "GSM610",
        "G721_32",
    ],
)
def test_every_wav_coding_seeks_exactly(subtype, write, tone, cache):
    path = write(tone(300, 2.001, 8000), 8000, subtype=subtype)
    whole = soundfile.read(path, 16000, dtype="float32", always_2d=True)[0]
    for _ in range(2):
        audio = open_audio(path, cache)
        for first in (9001, 17):
            assert np.array_equal(audio.read(first, 500), whole[first : first + 500])
        assert audio.fault == ""


@pytest.mark.parametrize("length", [0, 0xFFFFFFFF, 0x7FFFFFFF, 0x7FFFF000])
def test_streamed_wav_is_whole(length, write, noise, cache):
    samples = noise(20000, 2)
    path = write(samples)
    patch(path, 4, struct.pack("<I", length))
    patch(path, 40, struct.pack("<I", length))
    audio = open_audio(path, cache)
    assert (audio.frames, audio.fault) == (20000, "")
    assert np.array_equal(audio.read(7, 19993), samples[7:])


def test_streamed_flac_is_whole(write, noise, cache):
    samples = noise(50000, 1)
    path = write(samples, format="FLAC")
    patch(path, 22, bytes(4))
    audio = open_audio(path, cache)
    assert np.array_equal(audio.read(0, 50000), samples)
    assert (audio.frames, audio.fault) == (50000, "")


def test_header_left_stale_by_a_recorder_hides_nothing(write, noise, cache):
    samples = noise(20000, 1)
    path = write(samples)
    patch(path, 40, struct.pack("<I", 8000))
    audio = open_audio(path, cache)
    assert np.array_equal(audio.read(0, audio.frames), samples)
    assert "more than its header says" in audio.fault


def test_tags_after_the_sound_are_not_sound(write, noise, cache):
    path = write(noise(1000))
    path.write_bytes(path.read_bytes() + b"id3 " + struct.pack("<I", 9000) + b"x" * 9000)
    audio = open_audio(path, cache)
    assert (audio.frames, audio.fault) == (1000, "")


@pytest.mark.parametrize("format", FORMATS)
def test_cut_file_says_where_and_gives_the_rest(format, write, noise, cache):
    samples = noise(160000, 2)
    path = write(samples, format=format)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 55 // 100])
    audio = open_audio(path, cache)
    assert audio.fault.startswith(f"{path.name} is cut short: it ends at 0:05.")
    assert audio.fault.endswith("of 0:10.000.")
    assert np.array_equal(audio.read(0, audio.frames), samples[: audio.frames])
    assert not audio.read(audio.frames, 100000).any()


def test_damage_inside_flac_is_silent_and_shifts_nothing(write, noise, cache):
    samples = noise(160000, 1)
    path = write(samples, format="FLAC")
    patch(path, path.stat().st_size * 55 // 100, bytes(300))
    audio = open_audio(path, cache)
    read = audio.read(0, 160000)
    assert f"{path.name} is damaged at 0:05." in audio.fault
    assert not read[read != samples].any()
    assert 0 < np.count_nonzero(read != samples) <= 3 * 4096


def test_samples_that_are_not_numbers_are_silent(write, cache):
    audio = open_audio(write(np.array([0.5, np.nan, np.inf, 0.25]), subtype="FLOAT"), cache)
    assert audio.read(0, 4)[:, 0].tolist() == [0.5, 0, 0, 0.25]
    assert "damaged" in audio.fault


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not audio"),
        ("file;unicode\tchannel".encode("utf-16"), "not audio"),
        (b"RIFF\0\0\0\0WAVEfmt ", "header"),
        (b"fLaC\0\0", "header"),
        (b"OggS\0\2", "Ogg"),
        (b"ID3\3\0\0\0\0\0\0\xff\xfb", "MPEG"),
        (b"NIST_1A\n   1024\nsample_coding -s26 pcm,embedded-shorten-v2.00\n", "Shorten"),
    ],
)
def test_refusal_names_file_and_cause(content, cause, tmp_path, cache):
    path = tmp_path / "bad.wav"
    path.write_bytes(content)
    assert is_audio(path) == (cause != "not audio")
    with pytest.raises(AudioError, match=f"bad.wav .*{cause}"):
        open_audio(path, cache)


def test_limits_and_absences(write, tmp_path, cache):
    for path, cause in [
        (write(np.zeros((4, 257))), "limit is 256"),
        (write(np.zeros(4), rate=10), "rate of 10 Hz"),
        (write(np.zeros(0)), "no readable sound"),
        (tmp_path / "gone.wav", "missing"),
        (tmp_path, "not a file"),
    ]:
        with pytest.raises(AudioError, match=cause):
            open_audio(path, cache)


def test_threads_share_a_file(write, noise, cache):
    samples = noise(100000, 1)
    audio = open_audio(write(samples, format="FLAC"), cache)
    starts = range(0, 90000, 311)
    with ThreadPoolExecutor(4) as pool:
        for first, read in zip(starts, pool.map(lambda first: audio.read(first, 5000), starts), strict=True):
            assert np.array_equal(read, samples[first : first + 5000])


def test_real_sphere_files_open(data, cache):
    for path in (data / "formats" / "sphere").iterdir():
        assert open_audio(path, cache).fault == ""
    expected = soundfile.read(data / "formats/expected/sphere/123_2alaw.wav", dtype="float32")[0]
    audio = open_audio(data / "formats/sphere/s2p__123_2alaw.sph", cache)
    assert np.array_equal(audio.read(0, audio.frames), expected)
