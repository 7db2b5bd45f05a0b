import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support.talkers import talker

from turnscribe.app.cli.main import main


@pytest.fixture(autouse=True)
def sides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["a.wav", "b.wav"]):
        soundfile.write(name, talker(6, [(1, 5)], seed=seed), 8000, "ALAW")
    return [soundfile.read(name, dtype="int16")[0] for name in ["a.wav", "b.wav"]]


def names():
    return sorted(path.name for path in Path().iterdir())


def test_inspect_reports_each_channel(capsys, sides):
    assert main(["inspect", "a.wav"]) == 0
    capsys.readouterr()
    soundfile.write("both.wav", np.column_stack([sides[0], sides[1] * 0]), 8000)
    assert main(["inspect", "both.wav", "a.wav", "--json"]) == 1
    rows = json.loads(capsys.readouterr().out)
    assert [(row["file"], row["channel"], row["dead"]) for row in rows] == [
        ("both.wav", 1, False),
        ("both.wav", 2, True),
        ("a.wav", 1, False),
    ]
    assert [rows[0][key] for key in ("clipped", "dropouts", "narrowband")] == [[], [], [[0, 6]]]


def test_simulate_writes_a_new_folder_and_never_replaces_one(capsys):
    assert main(["simulate", "a.wav", "-o", "radio", "--presets", "a, g"]) == 0
    written = {path.name: path.read_bytes() for path in Path("radio").iterdir()}
    assert sorted(written) == ["A.flac", "G.flac", "button.tsv", "truth.json"]
    truth = json.loads(written["truth.json"])
    assert truth["simulated"] and b"Simulated" in written["A.flac"]
    assert soundfile.info("radio/A.flac").duration == pytest.approx(7 + truth["channels"]["A"]["offset"])
    assert main(["simulate", "b.wav", "-o", "radio"]) == 2
    assert "already exists" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in Path("radio").iterdir()} == written


def test_a_failed_simulation_leaves_nothing(capsys):
    soundfile.write("a.wav", np.zeros(8000), 8000)
    assert main(["simulate", "a.wav", "-o", "radio"]) == 2
    assert "no sound" in capsys.readouterr().err and names() == ["a.wav", "b.wav"]


def test_parts_are_lined_up_and_joined_without_changing_a_sample(sides):
    times = ["10:00:01", "10:00:00", "10:05:00", "10:05:00.5"]
    words = ["sides", "a.wav", "b.wav", "b.wav", "a.wav", "-o", "call.sph", "--coding", "alaw"]
    assert main([*words, "--started", *times]) == 0
    (a, b), (call, _) = sides, soundfile.read("call.sph", dtype="int16")
    assert soundfile.info("call.sph").subtype == "ALAW" and len(call) == 100_000
    assert (call[:96_000, 0] == np.r_[a, b]).all()
    assert (call[:40_000, 1] == b[8000:]).all() and (call[52_000:, 1] == a).all()


def test_nothing_is_written_while_the_lag_is_unknown():
    assert main(["sides", "a.wav", "b.wav", "-o", "call.flac"]) == 1
    assert names() == ["a.wav", "b.wav"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sides a.wav", "two one-channel files"),
        ("sides a.wav a.wav", "both sides"),
        ("sides a.wav b.wav -o b.wav", "is an input"),
        ("sides a.wav b.wav -o b.wav --force --lag 0", "is an input"),
        ("sides a.wav b.wav -o c.flac --coding ulaw", "FLAC cannot"),
        ("sides a.wav b.wav --started 1", "needs 2 times"),
        ("sides a.wav b.wav --lag 60", "longer than a side"),
        ("simulate a.wav -o out --presets Z", "letters out of"),
        ("inspect c.wav", "c.wav is missing"),
    ],
)
def test_bad_input_is_named(capsys, words, cause):
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err
