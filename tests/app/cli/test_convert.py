import json
import subprocess
import sys
from pathlib import Path

import pytest

from turnscribe.app.cli.main import main
from turnscribe.core.model import Channel, Segment
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry, scribe


@pytest.fixture(autouse=True)
def document(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    channels = [
        Channel(0, "a", path="audio/a.wav"),
        Channel(1, "b", path="C:\\b.wav"),
        Channel(2, path="/c.wav"),
    ]
    segments = [Segment(0, 1_500_000, "Ann Lee", "hello", comment="quiet")]
    Path("a.scribe").write_bytes(scribe.write(Transcript(segments, channels=channels)))


def read(name):
    return registry.read(Path(name).read_bytes(), name)


def test_converts_and_says_what_is_lost(capsys):
    assert main(["convert", "a.scribe", "a.TDF", "--json"]) == 0
    out, err = capsys.readouterr()
    assert read("a.TDF")[1].segments[0].text == "hello"
    assert err == "a.TDF: XTrans TDF cannot carry 1 comment.\n"
    assert json.loads(out) == {
        "input": "a.scribe",
        "output": "a.TDF",
        "from": "scribe",
        "to": "tdf",
        "segments": 1,
        "losses": ["XTrans TDF cannot carry 1 comment."],
    }


def test_an_unknown_suffix_needs_a_format(capsys):
    assert main(["convert", "a.scribe", "a.out"]) == 2
    assert "--to" in capsys.readouterr().err
    assert main(["convert", "a.scribe", "a.out", "--to", "tdf"]) == 0
    assert read("a.out")[0].name == "tdf"


def test_only_force_replaces_a_file():
    Path("b.tdf").write_text("mine")
    assert main(["convert", "a.scribe", "b.tdf"]) == 2
    assert Path("b.tdf").read_text() == "mine"
    assert main(["convert", "a.scribe", "b.tdf", "--force"]) == 0
    assert len(read("b.tdf")[1].segments) == 1


def test_bad_input_writes_nothing(capsys):
    Path("cut.scribe").write_bytes(Path("a.scribe").read_bytes()[:-20])
    assert main(["convert", "cut.scribe", "b.tdf"]) == 2
    assert "cut.scribe, line 6: the file is cut short" in capsys.readouterr().err
    assert not Path("b.tdf").exists()


def test_audio_paths_stay_right_in_another_folder():
    Path("out").mkdir()
    assert main(["convert", "a.scribe", "out/a.scribe"]) == 0
    paths = [channel.path for channel in read("out/a.scribe")[1].ordered_channels()]
    assert paths == ["../audio/a.wav", "C:\\b.wav", "/c.wav"]


def test_nothing_slow_is_imported():
    script = (
        "import sys; from turnscribe.app.cli.main import main; from turnscribe.formats import registry;"
        "list(registry._built_in());"
        "assert main(['convert', 'a.scribe', 'a.tdf']) == main(['convert', 'a.tdf', 'b.scribe']) == 0;"
        "print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"PyQt6", "numpy", "lxml", "importlib.metadata"} & set(modules.split())
