import json

from support.driver import said, write_meeting

from turnscribe.app.cli.main import main
from turnscribe.core.model import Kind


def stats(capsys, *words):
    assert main(["stats", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_speech_overlap_and_speakers(tmp_path, capsys):
    segments = [
        said(0, 10, "A", "so {laugh} ((we move)) ."),
        said(8, 12, "B", "yes"),
        said(9, 11, "C"),
        said(1, 2, "A"),
        said(20, 25, "A", kind=Kind.SPEAKER_NOISE),
        said(27, 26, "B"),
    ]
    path = write_meeting(tmp_path, segments)
    (found,) = stats(capsys, path)
    figures = [found[key] for key in ("duration", "speech", "speech_share", "overlap", "overlap_share")]
    assert figures == [30, 12, 40, 3, 25]
    assert found["speakers"][0] == {"name": "A", "time": 10, "share": 62.5, "segments": 2, "words": 3}
    assert found["passes"][1] == {"name": "transcribe", "done": 2, "total": 5, "people": []}
    assert main(["stats", str(path)]) == 0
    assert "40.0% of the length" in capsys.readouterr().out


def test_unrelated_recordings_do_not_overlap_and_need_no_audio(tmp_path, capsys):
    (path := tmp_path / "all.stm").write_text("one 1 ann 0 4 hello\ntwo 1 ben 0 5 good day\n")
    found = [
        (r["recording"], r["duration"], r["duration_from_audio"], r["overlap"]) for r in stats(capsys, path)
    ]
    assert found == [("one", 4, False, 0), ("two", 5, False, 0)]


def test_an_empty_transcript_and_a_missing_one(tmp_path, capsys):
    assert stats(capsys, write_meeting(tmp_path))[0]["overlap_share"] == 0
    assert main(["stats", str(tmp_path / "none.stm")]) == 2
    assert "none.stm" in capsys.readouterr().err
