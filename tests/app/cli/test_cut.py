import json
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.app.cli import main
from turnscribe.core.model import Channel, Segment
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import scribe

SAMPLES = np.random.default_rng(1).integers(1, 3000, (32000, 2), np.int16)


@pytest.fixture
def cut(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(main.COMMANDS, "cut", main.COMMANDS.get("cut", "cut audio"))
    soundfile.write("call.wav", SAMPLES, 8000)
    items = [
        *(Channel(n, "call", n, str(tmp_path / "call.wav"), n) for n in range(2)),
        Segment(0, SECOND, "Ann", "hello"),
        Segment(SECOND, 2 * SECOND, "Ben", "hi", channel=1),
        Segment(3 * SECOND, 4 * SECOND, "Ann", "I am <redact>Ann</redact>"),
    ]
    (tmp_path / "call.scribe").write_bytes(scribe.write(Transcript.of(items)))
    return lambda words: main.main(["cut", *words.split()])


def read(path):
    return soundfile.read(path, dtype="int16")[0]


def test_span_of_one_channel(cut, capsys):
    assert cut("call.wav -o out.flac --start 0,5 --end 0:02 --channel 2") == 0
    assert np.array_equal(read("out.flac"), SAMPLES[4000:16000, 1]) and capsys.readouterr().err == ""
    assert cut("call.wav -o out.flac") == 2 and "--force" in capsys.readouterr().err
    assert cut("call.wav -o out.flac --mix --force") == 0
    assert np.array_equal(read("out.flac"), SAMPLES.sum(axis=1))


def test_segments_with_redacted_words_silent(cut, capsys):
    assert cut("call.scribe -o clips --segments --json") == 0
    files = json.loads(capsys.readouterr().out)["files"]
    first, second, third = map(read, files)
    assert "Ann" not in "".join(files) and "Ben" in files[1]
    assert np.array_equal(first, SAMPLES[:8000, 0]) and np.array_equal(second, SAMPLES[8000:16000, 1])
    assert len(third) == 8000 and not third.any()


def test_one_microphone_is_silent_where_another_is_redacted(cut):
    for name in "ab":
        soundfile.write(f"{name}.wav", SAMPLES[:, 0], 8000)
    Path("two.stm").write_text("a 1 Ann 0 1 <O> I am <redact>Jo\nb 1 Ben 2 3 hi\n")
    assert cut("two.stm b.wav -o out.wav") == 0
    assert not read("out.wav")[:8000].any() and read("out.wav")[8000:].all()


def test_progress_on_a_terminal(cut, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert cut("call.wav -o out.wav") == 0 and "writing 100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o out.mp3", ".flac"),
        ("-o out.wav --channel 3", "no channel 3"),
        ("-o out.wav --start 9", "past the end"),
        ("-o out.wav --start 2 --end 1", "after --start"),
        ("-o out.wav --end soon", "not a time"),
        ("-o out --segments", "needs a transcript"),
    ],
)
def test_refusals(words, cause, cut, capsys):
    assert cut(f"call.wav {words}") == 2 and cause in capsys.readouterr().err
    assert not list(Path().glob("out*"))
