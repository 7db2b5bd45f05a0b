import io

import numpy as np
import pytest
import soundfile
from support.shorten_encoder import blocks, sphere

from turnscribe.audio.files import AudioError, open_audio


def expand(codes, law):
    raw = io.BytesIO(np.asarray(codes, np.uint8).tobytes())
    samples = soundfile.read(raw, dtype="int16", samplerate=8000, channels=1, format="RAW", subtype=law)[0]
    return samples.reshape(np.shape(codes))


@pytest.fixture
def decode(tmp_path, cache):
    def decode(content):
        (tmp_path / "call.sph").write_bytes(content)
        audio = open_audio(tmp_path / "call.sph", cache)
        return audio.read(0, audio.frames, np.int16), audio.fault

    return decode


@pytest.fixture
def numbers():
    return np.random.default_rng(3).integers(-128, 128, (70_001, 2))


@pytest.mark.parametrize("name", ["1pcbe", "1pcle", "1ulaw", "2pcbe", "2pcle", "2ulaw"])
def test_real_files_match_the_reference_to_the_sample(name, data, decode):
    expected = soundfile.read(data / f"formats/expected/sphere/123_{name}.wav", dtype="int16", always_2d=True)
    samples, fault = decode((data / f"formats/sphere/s2p__123_{name}_shn.sph").read_bytes())
    assert np.array_equal(samples, expected[0]) and not fault


@pytest.mark.parametrize("sample_type", [0, 5, 8, 9])
def test_every_level_of_every_type(sample_type, numbers, decode):
    expected = {
        0: expand(np.where(numbers < 0, (127 + numbers) % 128, 255 - numbers), "ULAW"),
        5: numbers,
        8: expand(np.where(numbers < 0, 128 + numbers, 255 - numbers), "ULAW"),
        9: expand(np.where(numbers < 0, ~numbers, numbers + 128) ^ 0x55, "ALAW"),
    }[sample_type]
    samples, fault = decode(sphere(blocks(numbers), *numbers.shape, sample_type))
    assert np.array_equal(samples, expected) and not fault


def test_eight_channels(numbers, decode):
    wide = numbers[:70_000].reshape(-1, 8)
    assert np.array_equal(decode(sphere(blocks(wide), *wide.shape, 5))[0], wide)


def test_shifted_blocks_are_told_from_blocks_that_happen_to_be_even(numbers, decode):
    first, second, third = (slice(256 * block, 256 * block + 256) for block in (260, 261, 262))
    numbers[first, 1] = np.resize([0, 1, 2, -1, -2, -3], 256)
    numbers[second, 0] = np.resize([0, 2, -2, 4], 256)
    numbers[third, 0] = 0
    codes = np.where(numbers < 0, 128 + numbers, 255 - numbers)
    codes[first, 1] = np.resize([255, 231, 219, 127, 103, 91], 256)
    samples, fault = decode(sphere(blocks(numbers, {521: 5, 524: 12}), *numbers.shape))
    assert np.array_equal(samples, expand(codes, "ULAW")) and not fault


def test_cut_file_gives_what_it_holds_and_says_so_at_each_opening(numbers, decode, tmp_path, cache):
    content = sphere(blocks(numbers), *numbers.shape, 5)
    samples, fault = decode(content[: len(content) // 2])
    assert 33_000 < len(samples) < 36_000 and np.array_equal(samples, numbers[: len(samples)])
    assert fault.startswith("call.sph is cut short") and "of 0:08.750" in fault
    assert open_audio(tmp_path / "call.sph", cache).fault == fault


def test_damage_is_named(numbers, decode):
    content = sphere(blocks(numbers), *numbers.shape)
    assert "is damaged" in decode(content[:100_000] + bytes(500) + content[100_500:])[1]


def test_lossy_type_is_refused_by_name(numbers, decode):
    with pytest.raises(AudioError, match="call.sph is Shorten of type 7"):
        decode(sphere(blocks(numbers[:300]), 300, 2, 7))
