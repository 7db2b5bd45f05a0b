import json

import pytest
import soundfile
from support.voice_models import give_models, write_turns

from turnscribe.app import api
from turnscribe.app.cli.main import main


def speakers(*words):
    return main(["speakers", *map(str, words)])


def test_verify_puts_the_wrong_label_first(request, tmp_path, capsys):
    give_models(request)
    audio = write_turns(tmp_path / "talk.wav", *((n % 2, 2 * n, 2 * n + 2) for n in range(8)))
    rows = (f"talk 1 {name} {2 * n} {2 * n + 2} words\n" for n, name in enumerate("ABAAABAB"))
    (tmp_path / "talk.stm").write_text("".join(rows))
    assert speakers("verify", audio, tmp_path / "talk.stm", "--json") == 0
    found = json.loads(capsys.readouterr().out)
    assert found[0].items() >= {"start": 6, "end": 8, "speaker": "A", "likely_speaker": "B"}.items()
    assert len(found) == 8 and found[0]["score"] > 0 > found[1]["score"]


def test_find_writes_the_named_channel(request, tmp_path):
    give_models(request)
    samples, rate = soundfile.read(write_turns(tmp_path / "a.wav", (0, 0, 4), (1, 5, 9)))
    soundfile.write(tmp_path / "a.wav", samples[:, None] * [0, 1], rate)
    assert speakers("find", tmp_path / "a.wav", "--channel", 2, "-o", tmp_path / "a.rttm") == 0
    assert {s.speaker for s in api.read(tmp_path / "a.rttm").segments} == {"speaker1", "speaker2"}
    assert {line.split()[2] for line in (tmp_path / "a.rttm").read_text().splitlines()} == {"2"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("verify a.wav", "no segments"),
        ("verify a.stm", "a.stm"),
        ("find a.wav -o a.stm", "already exists"),
        ("find a.wav -o b.stm", "name one with --channel"),
        ("find a.wav -o b.stm --channel 0", "no channel 0"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    soundfile.write("a.wav", [[0.0, 0.0]] * 100, 8000)
    (tmp_path / "a.stm").write_text("elsewhere 1 A 0 1 words\n" * 2 + "broken")
    assert speakers(*words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
