import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.app.cli.main import main
from turnscribe.core.model import Channel, Property, Segment
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import scribe


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text, profile="ctr"):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    segments, channels = [Segment(SECOND, 3 * SECOND, "Ann", text)], [Channel(0, "a", path="a.wav")]
    transcript = Transcript(segments, channels=channels, properties=[Property("profile", profile)])
    Path(name).write_bytes(scribe.write(transcript))


def rows(capsys):
    return json.loads(capsys.readouterr().out)


def test_the_profile_is_the_transcripts_own_unless_named(capsys):
    write("a.scribe", "go <background>", "qtr")
    assert main(["check", "a.scribe", "--json"]) == 0
    assert rows(capsys) == []
    assert main(["check", "a.scribe", "--profile", "ctr", "--json"]) == 1
    (row,) = rows(capsys)
    wanted = {"file": "a.scribe", "severity": "error", "start": 1, "end": 3, "speaker": "Ann"}
    assert wanted.items() <= row.items()
    assert "<background>" in row["message"]


def test_audio_is_used_when_it_is_there(capsys):
    write("a.scribe", "go")
    soundfile.write("a.wav", np.zeros(16000), 8000)
    assert main(["check", "a.scribe"]) == 1
    assert "a.scribe: 0:01.000 Ann: error: The segment runs past" in capsys.readouterr().out
    Path("a.wav").write_bytes(b"RIFF")
    assert main(["check", "a.scribe"]) == 0


def test_a_damaged_transcript_hides_no_other(capsys):
    write("all/deep/z.scribe", "door 3")
    write("all/.old/z.scribe", "door 4")
    Path("all/a.eaf").write_text("<ANNOTATION_DOC")
    Path("all/notes.txt").write_text("Remember the east door.\n")
    Path("all/settings.json").write_text('{"volume": 3}')
    assert main(["check", "all", "--json"]) == 2
    out, err = capsys.readouterr()
    assert [(Path(row["file"]), row["rule"]) for row in json.loads(out)] == [
        (Path("all/deep/z.scribe"), "digit")
    ]
    assert err.count("\n") == 1
    assert "a.eaf" in err


def test_unrelated_recordings_do_not_overlap(capsys):
    Path("a.stm").write_text("one 1 A 0 4 go on\ntwo 1 A 0 4 go on\ntwo 1 A 3 5 go on\n")
    assert main(["check", "a.stm", "--json"]) == 1
    assert [(row["recording"], row["rule"], row["start"]) for row in rows(capsys)] == [("two", "overlap", 3)]


@pytest.mark.parametrize("words", [["none.scribe"], ["empty"], ["a.scribe", "b.scribe", "--profile", "none"]])
def test_bad_input_is_one_line(words, capsys):
    write("a.scribe", "go")
    write("b.scribe", "go")
    Path("empty").mkdir()
    assert main(["check", *words]) == 2
    assert capsys.readouterr().err.count("\n") == 1
