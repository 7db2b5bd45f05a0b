import csv
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.app import api
from turnscribe.app.cli.main import main
from turnscribe.core.model import Channel, Kind, Pass, Property, Segment, Speaker
from turnscribe.core.progress import Cancelled
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import scribe
from turnscribe.storage.release import write_release
from turnscribe.storage.release_names import SAFE_T, Naming
from turnscribe.storage.release_plan import Plan

SAMPLES = np.random.default_rng(1).integers(1, 3000, (32000, 2), np.int16)


def save(text="I am <redact>Quillon</redact>"):
    segments = [
        Segment(0, SECOND, "Ann", "café", passes=(Pass("transcribe", "login7"),), comment="login7 says"),
        Segment(SECOND, 2 * SECOND, "=Ben()", "hi", channel=1),
        Segment(2 * SECOND, 3 * SECOND, "", "[noise]", kind=Kind.BACKGROUND_NOISE),
        Segment(3 * SECOND, 4 * SECOND, "Ann", text),
    ]
    channels = [Channel(n, "call", n, "call.wav", n, f"call {n + 1}", gain=6) for n in range(2)]
    transcript = Transcript(
        segments, [Speaker("Ann", sex="female")], channels, (), [Property("x.login7", "1")]
    )
    Path("in/call.scribe").write_bytes(scribe.write(transcript))


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    soundfile.write("in/call.wav", SAMPLES, 8000)
    save()


def release(*words):
    return main(["release", "in", "-o", "out", *words])


def table(name):
    return list(csv.DictReader(Path("out", name).read_text("utf-8").splitlines(), delimiter="\t"))


def test_the_package(tmp_path, capsys):
    assert release() == 0 and "Silenced" in capsys.readouterr().err
    for track in range(2):
        samples = soundfile.read(f"out/audio/call_{track + 1}.flac", dtype="int16")[0]
        assert np.array_equal(samples[:24000], SAMPLES[:24000, track])
        assert len(samples) == 32000 and not samples[24000:].any()
    texts = [segment.text for segment in api.read("out/transcripts/call_1.tsv").segments]
    assert texts == ["café", "[noise]", "I am <redact>REDACTED</redact>"]
    assert [(row["speaker"], row["sex"]) for row in table("speakers.tsv")] == [
        ("Ann", "female"),
        ("'=Ben()", ""),
    ]
    assert [row["silenced_seconds"] for row in table("recordings.tsv")] == ["1.000", "1.000"]
    everything = b"".join(path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
    assert not [word for word in ("Quillon", "login7", tmp_path.name) if word.encode() in everything]
    assert main(["check", "out/transcripts/call_2.tsv"]) == 0


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_checksums():
    assert release("--template", "<speaker>-é") == 0
    checked = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd="out", capture_output=True, check=True)
    assert len(checked.stdout.splitlines()) == 6


def test_errors_stop_it(capsys):
    save("room 12 ((here")
    assert release() == 1 and "0:03.000 Ann" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in"]


@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-8"), (";", "utf-16"), (",", "utf-8-sig")])
def test_safe_t_names(separator, encoding):
    rows = [
        "Sessions",
        "Transcript|Channel|pin|YYYYMMDD|hhmmss|Condition",
        "call|1|0042|20190301|090500|AB",
        "",
    ]
    text = "\r\n".join([*rows, "CALL|2.0|../x|20 190 301|090500|C"]).replace("|", separator)
    Path("in/meta.tsv").write_bytes(text.encode(encoding))
    assert (
        release("--template", SAFE_T, "--metadata", "in/meta.tsv", "--set", "n=1", "--set", "partition=dev")
        == 0
    )
    assert sorted(path.name for path in Path("out/audio").iterdir()) == [
        "0042_20190301_090500_part1_AB_dev.flac",
        "x_20190301_090500_part1_C_dev.flac",
    ]


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("../<channel>", "can hold only"),
        ("{speaker.__class__}", "can hold only"),
        ("<transcript>", "both be called"),
        ("<PIN>", "<PIN> has no value"),
        ("<who><channel>", "repeats a redacted word"),
    ],
)
def test_bad_names(template, cause, capsys):
    assert release("--template", template, "--set", "who=quillon") == 2 and cause in capsys.readouterr().err
    assert not Path("out").exists()


def test_only_a_release_is_replaced():
    assert (release(), release(), release("--force", "--template", "n<channel>")) == (0, 2, 0)
    assert sorted(path.name for path in Path("out/audio").iterdir()) == ["n1.flac", "n2.flac"]
    Path("out/mine.txt").touch()
    assert release("--force") == 2 and Path("out/mine.txt").exists()


def test_missing_audio_is_named(capsys):
    Path("in/call.wav").unlink()
    assert release() == 2 and "No audio was found for call.wav" in capsys.readouterr().err


def test_audio_named_along_with_a_real_transcript(data):
    folder = data / "meetings/headsets"
    microphones = [str(folder / f"mic{n}.flac") for n in range(1, 5)]
    assert main(["release", str(folder / "reference.stm"), *microphones, "-o", "out"]) == 0
    assert [row["speaker"] for row in table("recordings.tsv")] == [f"speaker{n}" for n in range(1, 5)]


def test_cancelling_leaves_nothing():
    def progress(share):
        if share > 0.5:
            raise Cancelled

    (plan := Plan(Naming())).add_files([Path("in")])
    with pytest.raises(Cancelled):
        write_release(plan, Path("out"), progress=progress)
    assert [path.name for path in Path().iterdir()] == ["in"]
