import json
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from support.voices import voice

from turnscribe.app.cli.main import main
from turnscribe.plugins.mix.recipe import Deck, draw

RATE = 8000
FILES = ("background-headset.flac", "background-reduced.flac")


def mix(*words):
    return main(["mix", *map(str, words)])


def build(folder, name, *more):
    options = "--seed", 3, "--rate", RATE, "--detector", "model-free"
    assert mix("--noise", folder / "noise", *options, "-o", folder / name, *more) == 0


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Simulated sound: the noise hums at 100 Hz, its intruder speaks at 600, and the babble at 1500."""
    folder = tmp_path_factory.mktemp("mix")
    (folder / "noise").mkdir()
    hum = 0.01 * np.sin(2 * np.pi * 100 * np.arange(40 * 16000) / 16000)
    hum += np.random.default_rng(0).normal(0, 1e-4, len(hum))
    soundfile.write(folder / "noise" / "hum.wav", hum[: 25 * 16000], 16000)
    soundfile.write(
        folder / "noise" / "talk.wav",
        hum + voice(40, *((at, at + 0.5) for at in np.arange(10, 14, 0.7))),
        16000,
    )
    soundfile.write(folder / "voice.wav", voice(20, (0, 20), pitch=1500), 16000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TURNSCRIBE_HOME", str(tmp_path_factory.mktemp("user")))
        build(folder, "one", "--babble", folder / "voice.wav")
    return folder


def sections(path):
    return soundfile.read(path, dtype="float32")[0].reshape(6, 300 * RATE)


def decibels(values):
    return list(20 * np.log10(values))


def has_tone(section, hertz):
    spectra = np.abs(np.fft.rfft(section.reshape(-1, RATE)))
    return bool(spectra[:, hertz].max() > 0.05 * spectra.max())


def test_sections_levels_babble_and_no_speech(built):
    headset, reduced = (sections(built / "one" / name) for name in FILES)
    assert not headset[0, : 120 * RATE].any() and not reduced[0, : 120 * RATE].any()
    assert decibels(np.abs(headset).max(axis=1)) == pytest.approx([-27, -3] * 3, abs=0.02)
    assert decibels(np.abs(reduced).max(axis=1)) == pytest.approx([-36, -12] * 3, abs=0.02)
    assert [has_tone(section, 1500) for section in headset] == [False, True, False, False, False, True]
    assert not any(has_tone(section, hertz) for section in reduced for hertz in (600, 1500))
    assert "../noise/talk.wav" in (built / "one" / "recipe.json").read_text()


def test_reducing_by_rms(built):
    build(built, "rms", "--reduced-by", "rms")
    windows = sections(built / "rms" / FILES[1]).reshape(6, -1, RATE // 20)
    loudest = np.sqrt(np.square(windows).mean(axis=2).max(axis=1))
    assert decibels(loudest) == pytest.approx([-36, -12] * 3, abs=0.5)


def test_a_moved_recipe_rebuilds_the_same_bytes_until_a_source_changes(built, tmp_path, capsys):
    moved = shutil.copytree(built, tmp_path / "moved")
    assert mix("--recipe", moved / "one" / "recipe.json", "-o", moved / "two") == 0
    for name in (*FILES, "recipe.json"):
        assert (moved / "two" / name).read_bytes() == (built / "one" / name).read_bytes()
    soundfile.write(moved / "noise" / "hum.wav", np.ones(RATE) / 2, RATE)
    assert mix("--recipe", moved / "one" / "recipe.json", "-o", moved / "three") == 2
    assert "hum.wav has changed" in capsys.readouterr().err
    assert not (moved / "three").exists()


def test_a_recipe_whose_pieces_overflow_is_refused(built, tmp_path, capsys):
    recipe = json.loads((built / "one" / "recipe.json").read_text())
    recipe["sections"][2]["noise"][0]["end"] = 10**11
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    assert mix("--recipe", tmp_path / "recipe.json", "-o", tmp_path / "out") == 2
    assert "section D" in capsys.readouterr().err


def test_the_seed_decides_the_draw():
    def drawn(seed):
        return draw(Deck(range(50), lambda _: [(0, 70_000_000)], seed, ""), None)

    assert drawn("1") == drawn("1") != drawn("2")


@pytest.mark.skipif(not shutil.which("sox"), reason="needs sox")
@pytest.mark.parametrize("lengths", [(300_000, 280_000), (1000, 600_000)])
def test_mixing_agrees_with_sox_to_one_bit(tmp_path, lengths):
    random, paths = np.random.default_rng(1), [tmp_path / "clean.wav", tmp_path / "noise.wav"]
    for path, length in zip(paths, lengths, strict=True):
        soundfile.write(path, random.integers(-32768, 32768, length, np.int16), 48000)
    assert mix(paths[0], "--background", paths[1], "-o", tmp_path / "out") == 0
    ours = soundfile.read(tmp_path / "out" / "mixed.flac", dtype="int16")[0].astype(int)
    for dither in ("-R", "-D"):
        command = ["sox", dither, "--combine", "mix-power", *paths, tmp_path / "sox.wav"]
        subprocess.run(command, check=True, capture_output=True)
        assert np.abs(ours - soundfile.read(tmp_path / "sox.wav", dtype="int16")[0]).max() <= 1


def test_a_background_at_another_rate_keeps_its_pitch_and_length(tmp_path):
    soundfile.write(tmp_path / "clean.wav", np.zeros(RATE), RATE)
    soundfile.write(tmp_path / "noise.wav", voice(70, (0, 70)), 16000)
    assert mix(tmp_path / "clean.wav", "--background", tmp_path / "noise.wav", "-o", tmp_path / "out") == 0
    mixed = soundfile.read(tmp_path / "out" / "mixed.flac")[0]
    assert np.abs(mixed - voice(70, (0, 70), rate=RATE) / np.sqrt(2))[100:-100].max() < 1e-3
