"""Several audio files that are one session, and files that only seem to be audio."""

import json
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.app import api
from turnscribe.app.cli.main import main
from turnscribe.core.edit import Edit
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import Segment
from turnscribe.core.time import SECOND
from turnscribe.storage.channel_names import session_name
from turnscribe.storage.opening import open_document

SIDES = ["X.agent.wav", "X.caller.wav"]


@pytest.fixture(autouse=True)
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in SIDES:
        soundfile.write(name, np.zeros(4 * 8000), 8000)
    with closing(open_document(list(map(Path, SIDES)))) as document:
        turns = Segment(0, SECOND, "agent", "hello"), Segment(2 * SECOND, 3 * SECOND, "caller", "hi", 1)
        document.history.do("type", Edit(added=turns))
        document.save()


def released(*options):
    assert main(["release", "X.agent.scribe", "-o", "out", *options]) == 0
    return sorted(path.name for path in Path("out/audio").iterdir())


def test_a_call_is_not_released_under_one_sides_name():
    assert released() == ["X_1.flac", "X_2.flac"]


@pytest.mark.parametrize("name", ["X", "X.agent"])
def test_a_table_may_know_the_call_by_either_name(name):
    Path("pins.csv").write_text(f"transcript,channel,PIN\n{name},1,41\n{name},2,42\n")
    assert released("--metadata", "pins.csv", "--template", "<PIN>") == ["41.flac", "42.flac"]


@pytest.mark.parametrize("reference", ["X.agent.scribe", "window.rttm"])
@pytest.mark.parametrize("metric", ["der", "sad"])
def test_an_engines_recording_pairs_with_the_windows(reference, metric, capsys):
    assert main(["convert", "X.agent.scribe", "window.rttm"]) == 0
    assert main(["run", "inspect", *SIDES, "-o", "engine.scribe"]) == 0
    (name,) = {channel.recording for channel in api.read("engine.scribe").channels.values()}
    rows = (f"SPEAKER {name} {n} {start} 1 <NA> <NA> s{n} <NA> <NA>\n" for n, start in ((1, 0), (2, 2)))
    Path("engine.rttm").write_text("".join(rows))
    capsys.readouterr()
    assert main(["score", metric, reference, "engine.rttm", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["der" if metric == "der" else "dcf"] == 0


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ("ES2002a.Headset-0 ES2002a.Headset-1", "ES2002a"),
        ("sw_4021_A sw_4021_B", "sw_4021"),
        ("call.agent", "call.agent"),
        ("mic1 mic2", "mic1"),
        ("2024.01 2024.02", "2024.01"),
        ("spk_ann spk_bob", "spk_ann"),
    ],
)
def test_a_session_is_named_by_what_its_files_share(files, name):
    assert session_name(files.split()) == name


@pytest.mark.parametrize("junk", [b"<html>Not found</html>", b"junk", bytes(4000), bytes(range(256)) * 9])
@pytest.mark.parametrize("words", ["sad junk.wav -o a.rttm", "cut junk.wav X.agent.scribe -o a.wav"])
def test_junk_with_an_audio_name_is_called_damaged_audio(words, junk, capsys):
    Path("junk.wav").write_bytes(junk)
    assert main(words.split()) == 2
    assert "junk.wav: this is not audio in a known format" in capsys.readouterr().err
    with pytest.raises(TurnscribeError, match="not audio in a known format"):
        open_document([Path("junk.wav")])


def test_sound_audio_is_not_called_damaged(capsys):
    assert main(["convert", SIDES[0], "a.stm"]) == 2
    assert "this is audio" in capsys.readouterr().err


@pytest.mark.parametrize("order", [1, -1])
def test_channels_of_one_recording_pair_with_the_files_that_they_came_from(order, capsys):
    row = "SPEAKER {} {} {} 1 <NA> <NA> s{} <NA> <NA>\n".format
    Path("joined.rttm").write_text(row("mic1", 1, 0, 1) + row("mic1", 2, 2, 2))
    Path("apart.rttm").write_text(row("mic1", 1, 0, 1) + row("mic2", 1, 2, 2))
    assert main(["score", "der", *["joined.rttm", "apart.rttm"][::order], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["der"] == 0
