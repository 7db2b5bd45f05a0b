import json
from pathlib import Path

from support.whisper import whisper_model  # noqa: F401

from turnscribe.app import api
from turnscribe.app.cli.main import main

DEMO = Path(__file__).parents[3] / "resources" / "demo" / "synthetic-meeting.scribe"


def test_empty_segments_are_drafted_from_their_own_microphones(whisper_model, tmp_path, capsys):  # noqa: F811
    out = tmp_path / "out.scribe"
    words = ["draft", str(DEMO), "-o", str(out), "--model", whisper_model, "--json"]
    assert main(words) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["segments"], printed["drafted"], printed["languages"]) == (9, 9, ["en"])
    before, after = api.read(DEMO).segments, api.read(out).segments
    assert [s for s in after if not s.draft] == [s for s in before if s.text]
    drafts = [s for s in after if s.draft]
    # The seventh lies within the sixth, on another microphone.
    endings = ["remember", "record", "fine", "middle", "about", "had", "nice", "going", "forms"]
    assert [s.text.lower().split()[-1].strip(".?,") for s in drafts] == endings
    for segment in drafts:
        assert segment.draft == "whisper-tiny"
        assert [word.text for word in segment.words] == segment.text.split()
        assert all(segment.start <= w.start <= w.end <= segment.end for w in segment.words)
        assert all(0 <= word.confidence <= 1 for word in segment.words)
    assert main(words) == 2
    assert "--force" in capsys.readouterr().err


def test_without_the_extra_one_line_says_what_to_install(tmp_path, monkeypatch, capsys):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ctranslate2'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert main(["draft", "--help"]) == 0
    assert main(["draft", str(DEMO), "-o", str(tmp_path / "out.scribe")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "faster-whisper" in line and not (tmp_path / "out.scribe").exists()


def test_bare_audio_and_the_general_command_are_pointed_the_right_way(tmp_path, capsys):
    out = str(tmp_path / "out.scribe")
    assert main(["draft", str(DEMO.with_name("mic1.flac")), "-o", out]) == 2
    assert "turnscribe sad" in capsys.readouterr().err
    assert main(["run", "draft", str(DEMO), "-o", out]) == 2
    assert "turnscribe draft" in capsys.readouterr().err and not Path(out).exists()
