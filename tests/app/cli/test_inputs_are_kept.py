import json
import os
from pathlib import Path

import pytest
from support.driver import said, write_meeting

from turnscribe.app.cli.main import main


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_meeting(tmp_path, [said(0, 1, text="hello <redact>Ann</redact>")], seconds=2)
    Path("a.stm").write_text("mic1 1 A 0 1 hello\n")
    Path("words.tsv").write_text("hello\thullo\n")
    Path("refs").mkdir()
    Path("refs/a.stm").write_text("mic1 1 A 0 1 hello\n")


def refuses(words, capsys):
    before = contents()
    capsys.readouterr()
    assert main([*words.split(), "--force"]) == 2
    assert "is an input" in capsys.readouterr().err and contents() == before


@pytest.mark.parametrize(
    "words",
    [
        "sad meeting.scribe -o meeting.scribe --detector model-free",
        "sad nowhere/../meeting.scribe -o refs/../meeting.scribe --detector model-free",
        "sad meeting.scribe -o mic2.wav --to rttm --detector model-free",
        "run inspect meeting.scribe -o meeting.scribe",
        "speakers find meeting.scribe --channel 1 -o meeting.scribe",
        "draft meeting.scribe -o meeting.scribe",
        "words a.stm -o mic1.wav --to ctm",
        "convert a.stm a.stm",
        "convert meeting.scribe mic1.wav --to stm",
        "align mic1.wav mic2.wav -o mic2.wav",
        "keywords clean a.stm --word-list words.tsv -o words.tsv --to safet",
        "score wer refs a.stm --html refs/a.stm",
        "sides mic1.wav mic2.wav -o mic2.wav",
    ],
)
def test_no_output_replaces_an_input(words, capsys):
    refuses(words, capsys)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize(
    ("link", "target", "words"),
    [
        ("b.scribe", "meeting.scribe", "sad meeting.scribe -o b.scribe --detector model-free"),
        ("b.wav", "meeting.scribe", "cut meeting.scribe -o b.wav"),
        ("mic1_A_00000000_00001000.wav", "meeting.scribe", "cut meeting.scribe --segments -o ."),
        ("mic2.stm", "mic1.wav", "project mic1.wav a.stm mic2.wav -o . --to stm"),
    ],
)
def test_nor_through_a_link(link, target, words, capsys):
    Path(link).symlink_to(target)
    refuses(words, capsys)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_nor_does_a_batch_whose_folder_is_a_link(capsys):
    Path("out").symlink_to("refs")
    Path("refs/a.stm").write_text(before := "mic1 1 A 0 1 hello <redact>Ann</redact>\n")
    assert main(["batch", "convert", "refs/a.stm", "-o", "out", "--to", "stm", "--force", "--json"]) == 2
    assert "is an input" in json.loads(capsys.readouterr().out)["jobs"][0]["message"]
    assert Path("refs/a.stm").read_text() == before


@pytest.mark.parametrize("words", ["data/text data --to kaldi", "data data/utt2spk --to stm"])
def test_every_file_of_a_transcript_is_kept(words, capsys):
    assert main(["convert", "meeting.scribe", "data", "--to", "kaldi"]) == 0
    refuses(f"convert {words}", capsys)


def test_a_release_does_not_replace_its_own_table(capsys):
    assert main(["release", "meeting.scribe", "-o", "out"]) == 0
    refuses("release meeting.scribe -o out --metadata out/recordings.tsv", capsys)


def test_a_report_does_not_replace_the_team(capsys):
    assert main(["team", "create", "team.sqlite", "--as", "sue"]) == 0
    refuses("team report --html team.sqlite", capsys)


def test_an_earlier_output_among_the_inputs_is_still_replaced():
    for _ in range(2):
        assert main(["score", "wer", "refs", "a.stm", "--html", "refs/report.html", "--force"]) == 0
