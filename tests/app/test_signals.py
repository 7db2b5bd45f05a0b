import json

import numpy as np
import pytest
import soundfile
from PyQt6.QtWidgets import QFileDialog, QLineEdit
from support.driver import said
from support.talkers import talker


@pytest.fixture
def call(start_window, tmp_path):
    soundfile.write(tmp_path / "a.wav", talker(8, [(1, 3)]), 8000)
    soundfile.write(tmp_path / "b.wav", (20 * talker(8, [(5, 7)], seed=1)).clip(-1, 1), 8000)
    return start_window().open(tmp_path / "a.wav", tmp_path / "b.wav")


def filling(driver, **fields):
    def reply(dialog):
        for name, text in fields.items():
            dialog.findChild(QLineEdit, name).setText(text)
        driver.press("Return")

    return reply


def test_findings_reach_the_lanes(call):
    call.command("Inspect the sound")
    call.settle()
    (finding,) = call.view.findings["inspect"]
    assert (finding.channel, finding.label) == (1, "clipping") and "1 clipped stretch" in call.banners


def test_a_call_is_lined_up_joined_and_written(call, tmp_path, monkeypatch):
    call.command("Line up the sides", filling(call, a_started="12:00:01,5", b_started="12:00:00"))
    call.settle()
    assert call.transcript.channels[1].offset == 1_500_000
    assert "a_started" not in call.editor.settings.engines["sides"]
    files = [str(tmp_path / name) for name in ("a.wav", "b.wav")]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (files, ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "call"), ""))
    call.command("Join later parts", filling(call), call.clicking("Swap"), call.clicking("Write"))
    call.settle()
    written, a, b = (soundfile.read(path)[0] for path in (tmp_path / "call.sph", *files))
    assert (written[:52_000, 1] == b[12_000:]).all() and (written[64_000:] == np.c_[b, a]).all()
    assert "Part 2 begins at 0:08.000. The lag cannot be told" in call.banners


def test_redacted_words_are_neither_transmitted_nor_written(meeting, tmp_path, monkeypatch):
    driver = meeting(said(5, 8, "A", "<redact>secret</redact>"))
    driver.command("Simulate radio", filling(driver, presets="G"))
    driver.settle()
    folder = tmp_path / "mic1-simulated"
    offset = json.loads((folder / "truth.json").read_text())["channels"]["G"]["offset"]
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "call"), ""))
    driver.command("Write the call", filling(driver))
    driver.settle()
    for path, start in ((folder / "G.flac", offset), (tmp_path / "call.sph", 0)):
        sound, rate = soundfile.read(path)
        hidden, heard = (sound[round((start + at) * rate) :][: 2 * rate].std() for at in (5.5, 10))
        assert hidden < heard / 8
