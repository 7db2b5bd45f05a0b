import json
from pathlib import Path

import pytest
from support.driver import said, write_meeting

from turnscribe.app.cli.main import main
from turnscribe.formats.source import Source
from turnscribe.formats.word_list import read_word_list
from turnscribe.storage.exchange import read_transcript


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def printed(capsys, *words, status=0):
    assert main([*map(str, words), "--json"]) == status
    return json.loads(capsys.readouterr().out)


def scored(capsys, hits="out/reference.kwslist.xml"):
    return printed(capsys, "score", "kws", "out/reference.rttm", hits, "--ecf", "out/keywords.ecf.xml")


def test_candidates_are_written_with_hits_that_score(tmp_path, capsys):
    text = "Appointment, {cough} cat, <redact>Elizabeth</redact> ((Barcelona)) tomorro- in the park."
    path = write_meeting(tmp_path, [said(1, 9, text=text), said(11, 19, "B", text)], 1)
    rows = printed(capsys, "keywords", "propose", path, "--rate", 100, "-o", "out")
    assert [(row["text"], row["hits"]) for row in rows] == [("appointment", 2), ("in the park", 2)]
    assert not any("elizabeth" in file.read_text().lower() for file in Path("out").iterdir())
    assert scored(capsys)["atwv"] == 1
    assert printed(capsys, "keywords", "propose", ".", "--rate", 100) == rows
    lines = Path("out/reference.kwslist.xml").read_text().splitlines()
    Path("out/system.kwslist.xml").write_text("\n".join(lines[:2] + lines[3:]))
    assert scored(capsys, "out/system.kwslist.xml")["atwv"] == 0.75


def test_real_calls_reach_the_rate(data, capsys):
    calls = sorted((data / "calls").glob("*.human.stm"))
    rows = printed(capsys, "keywords", "propose", *calls, "--rate", 20, "--count", 20, "-o", "out")
    assert len(rows) == 20 and sum(row["hits"] for row in rows) == pytest.approx(20 * 5.5, rel=0.1)
    assert scored(capsys)["atwv"] == 1


def test_two_versions_of_one_recording_are_refused(capsys):
    for name in "ab":
        Path(f"{name}.stm").write_text("call 1 A 0 1 appointment\n")
    assert main(["keywords", "propose", "."]) == 2
    assert "both transcribe call" in capsys.readouterr().err


def cleaned(tmp_path, capsys, text, *options, status=0):
    path = write_meeting(tmp_path, [said(1, 9, text=text)], 1)
    result = printed(capsys, "keywords", "clean", path, "-o", "new.scribe", *options, status=status)
    return read_transcript(Path("new.scribe"))[1].segments[0].text, result


def test_diacritics_go_and_hamza_stays(tmp_path, capsys):
    assert cleaned(tmp_path, capsys, "أَكَلَ ((مُحَمَّدٌ)) café")[0] == "أكل ((محمد)) café"


def test_respelling_keeps_markup_and_lists_what_is_open(tmp_path, capsys):
    Path("list.csv").write_text("salAm;سلام\n\nbAd;باد\nsad;صد\nsad;سد\n", encoding="utf-16")
    text = "((salAm)) {laugh} bad bAd, sad باد <redact>Reza</redact>"
    new, result = cleaned(tmp_path, capsys, text, "--word-list", "list.csv", status=1)
    assert new == "((سلام)) {laugh} bad باد, sad باد <redact>REDACTED</redact>"
    assert result == {"changed": 2, "open": [{"form": "bad", "count": 1}, {"form": "sad", "count": 1}]}


@pytest.mark.parametrize(
    "text", ["a\tb c\r\nd\te\t7", "My list\na,b c\n,\nd, e", "a b c\nd e", "Spelling;Form\nb c;a\ne;d"]
)
def test_word_lists_as_people_save_them(text):
    spellings = read_word_list(Source(text.encode()))
    assert spellings == {"a": ["b c"], "d": ["e"]}
