import csv
import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from support.voices import voice

from turnscribe.app.cli.main import main

RATE = 8000


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples = np.random.default_rng(0).integers(-9000, 9000, 150 * RATE, np.int16)
    soundfile.write("call.wav", samples, RATE)
    Path("call.stm").write_text("call 1 A 2 22 one\ncall 1 A 30 140 two\n")
    return samples


def select(capsys, *words):
    assert main(["select", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_clips_come_with_their_metadata_and_checksums(call, capsys):
    rows = select(capsys, "mls", "call.wav", "--speech", "call.stm", "-o", "out", "--origin", "=1+1")
    assert [(row["start"], row["end"]) for row in rows] == [(2, 43), (43, 76)]
    table = list(csv.DictReader(Path("out/metadata.tsv").read_text().splitlines(), delimiter="\t"))
    assert [(r["btime"], r["duration"]) for r in table] == [("2.000", "41.000"), ("43.000", "33.000")]
    for row, line in zip(rows, table, strict=True):
        data = Path(row["output"]).read_bytes()
        assert (line["md5_checksum"], int(line["file_size"])) == (hashlib.md5(data).hexdigest(), len(data))
        assert f"{line['md5_checksum']}  {line['audio_id']}.flac" in Path("out/checksums.md5").read_text()
        assert (line["segment_type"], line["origin_info"], len(line["audio_id"])) == ("CTS", "'=1+1", 7)
        wanted = call[int(row["start"] * RATE) : int(row["end"] * RATE)]
        assert np.array_equal(soundfile.read(row["output"], dtype="int16")[0], wanted)
    assert main(["select", "mls", "call.wav", "-o", "out"]) == 2
    assert "already exists" in capsys.readouterr().err


def test_rats_parts_are_joined(call, capsys):
    rows = select(capsys, "rats", "call.wav", "--speech", "call.stm", "-o", "out")
    wanted = np.concatenate([call[2 * RATE : 22 * RATE], call[30 * RATE : 130 * RATE]])
    assert np.array_equal(soundfile.read(rows[0]["output"], dtype="int16")[0], wanted)


def test_redacted_time_is_silent_and_is_not_speech(call, capsys):
    Path("call.stm").write_text(
        "call 1 A 0 10 one\ncall 1 A 10 12 <o> <redact>Ann</redact>\ncall 1 A 12 40 two\n"
    )
    (row,) = select(capsys, "mls", "call.wav", "--speech", "call.stm", "-o", "out")
    clip = soundfile.read(row["output"])[0]
    assert row["end"] == 35 and not clip[10 * RATE : 12 * RATE].any() and clip[13 * RATE :].any()


def test_speech_is_detected_without_a_file(tmp_path, capsys):
    words = [(at, at + 0.5) for at in (*np.arange(10, 30, 0.625), *np.arange(35, 58, 0.625))]
    sound = voice(60, *words) + np.random.default_rng(0).normal(0, 1e-4, 60 * 16000)
    soundfile.write(tmp_path / "a.wav", sound, 16000)
    (row,) = select(capsys, "mls", str(tmp_path / "a.wav"), "--detector", "model-free")
    assert (row["start"], row["end"]) == pytest.approx((10, 48), abs=1)


def test_one_recordings_speech_is_not_used_for_another(call, capsys):
    soundfile.write("next.wav", call, RATE)
    assert main(["select", "mls", "call.wav", "next.wav", "--speech", "call.stm"]) == 2
    assert "does not name the recording next" in capsys.readouterr().err


def test_one_side_of_a_call_with_the_speech_of_both(call, capsys):
    Path("call.stm").write_text("call A one 0 40 hello\ncall B two 50 90 hello\n")
    assert main(["select", "mls", "call.wav", "--speech", "call.stm"]) == 2
    assert "say which with --channel" in capsys.readouterr().err
    rows = select(capsys, "mls", "call.wav", "--speech", "call.stm", "--channel", "2")
    assert [(row["start"], row["end"]) for row in rows] == [(50, 83)]


def test_a_failure_leaves_nothing(call, capsys):
    soundfile.write("both.wav", np.zeros((RATE, 2)), RATE)
    assert main(["select", "mls", "call.wav", "both.wav", "--speech", "call.stm", "-o", "out"]) == 2
    assert "choose one with --channel" in capsys.readouterr().err
    assert sorted(path.name for path in Path().iterdir()) == ["both.wav", "call.stm", "call.wav"]


def test_a_broadcast_gives_clips_from_its_telephone_stretches(data, tmp_path, capsys):
    """Simulated: read speech, of which the middle has gone through 8 kHz."""
    files = sorted((data / "read-speech").glob("*.flac"))
    sound = np.resize(np.concatenate([soundfile.read(file)[0] for file in files]), 220 * 16000)
    narrow = slice(60 * 16000, 160 * 16000)
    sound[narrow] = soxr.resample(soxr.resample(sound[narrow], 16000, RATE), RATE, 16000)
    soundfile.write(tmp_path / "show.wav", sound, 16000)
    (tmp_path / "show.stm").write_text("show 1 A 0 220 talk\n")
    options = "--speech", str(tmp_path / "show.stm"), "--broadcast", "--count", "2"
    rows = select(capsys, "mls", str(tmp_path / "show.wav"), *options)
    assert [row["start"] for row in rows] == pytest.approx([60, 127], abs=2)
