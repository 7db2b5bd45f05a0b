"""Redacted words reach no report, and no microphone of their session."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.app.cli.main import main
from turnscribe.storage.opening import open_document


@pytest.fixture(autouse=True)
def microphones(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        soundfile.write(f"{name}.wav", np.full(32000, 900, np.int16), 8000)


@pytest.mark.parametrize("words", ["check", "check --json", "names", "names --json", "stats", "stats --json"])
def test_reports_quote_nothing_redacted(capsys, words):
    Path("a.stm").write_text(
        "a 1 Qwilla 0 1 <O> I am <redact>Qwilla</redact> of ^Leeds 4\n"
        "a 1 Qwilla 0.5 1.5 <O> so\n"
        "a 1 Ben 2 3 <O> ask ^Zorblat or zorblatt {Zorblat}\n"
        "a 1 redacted 2 3\n"
    )
    assert main([*words.split(), "a.stm"]) in (0, 1)
    said = "".join(capsys.readouterr()).lower()
    assert ("leeds" if words.startswith("names") else "speaker1") in said
    assert "qwilla" not in said and "zorblat" not in said


@pytest.mark.parametrize("command", ["cut -o out.flac --channel 2", "release -o out"])
def test_audio_named_together_is_one_session_however_much_it_overlaps(command):
    Path("two.stm").write_text("a 1 Ann 0 2 <O> I am <redact>Jo</redact>\nb 1 Ben 0 2 hello there\n")
    assert main([*command.split(), "two.stm", "a.wav", "b.wav"]) == 0
    samples = soundfile.read("out.flac" if "cut" in command else "out/audio/two_2.flac")[0]
    assert not samples[:16000].any() and samples[16000:].all()


def test_a_document_of_one_microphone_is_silent_where_another_is_redacted():
    Path("two.stm").write_text("a 1 Ann 0 1 <O> I am <redact>Jo</redact>\nb 1 Ben 2 3 hi\n")
    with closing(open_document([Path("two.stm"), Path("b.wav")])) as document:
        assert len(document.transcript.channels) == 1
        document.save()
    assert main(["release", str(document.path), "-o", "out"]) == 0
    (audio,) = Path("out/audio").iterdir()
    samples = soundfile.read(audio)[0]
    assert not samples[:8000].any() and samples[8000:].all()
