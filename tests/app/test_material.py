import numpy as np
import soundfile
from PyQt6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFileDialog, QLineEdit, QPushButton
from support.driver import RATE, said

from turnscribe.formats.kwlist import read_keywords
from turnscribe.storage.exchange import source_at


def run(app, title, fill):
    def reply(dialog):
        fill(dialog)
        app.press("Return")

    app.qtbot.waitUntil(lambda: not app.window.jobs.running)
    app.command(title, reply)
    app.settle()


def test_clips_are_shown_then_written(meeting, tmp_path):
    app = meeting(said(1, 5))
    run(app, "Select clips", lambda dialog: dialog.findChild(QComboBox, "recipe").setCurrentText("cmn"))
    assert [f.label for f in app.view.findings["select"]] == ["clip 1: reference", "clip 2: whole call"]
    next(b for b in app.window.findChildren(QPushButton) if b.text() == "Write them").click()
    app.settle()
    assert sorted(soundfile.info(p).duration for p in (tmp_path / "meeting-cmn").glob("*.flac")) == [15, 30]


def test_a_mix_silences_what_any_channel_redacts(meeting, tmp_path):
    app = meeting(said(2, 3, "B", "<redact>Ann</redact>"))
    soundfile.write(tmp_path / "noise.wav", np.zeros(RATE), RATE)
    run(
        app,
        "Mix with back",
        lambda d: d.findChild(QLineEdit, "background").setText(str(tmp_path / "noise.wav")),
    )
    mixed = soundfile.read(tmp_path / "mic1-mix" / "mixed.flac")[0]
    assert not mixed[2 * RATE : 3 * RATE].any() and mixed[4 * RATE :].max() > 0.1


def test_only_kept_keywords_are_written(meeting, tmp_path):
    text = "appointment, banana, computer."
    app = meeting(said(1, 3, text=text), said(5, 7, "B", text))
    (tmp_path / "other.stm").write_text("other 1 A 0 9 umbrella\nother 1 A 10 19 umbrella\n")

    def fill(dialog):
        dialog.findChild(QDoubleSpinBox, "rate").setValue(100)
        dialog.findChild(QCheckBox, "all").setChecked(True)

    run(app, "Choose keywords", fill)
    assert app.view.selection == (500_000, 3_500_000)
    app.press("4")
    assert app.view.selection == (4_500_000, 7_500_000)
    app.press("Return", "2", "Down", "Return", "Esc")
    app.editor.listening.stop()
    app.settle()
    kept = read_keywords(source_at(tmp_path / "meeting-keywords" / "keywords.kwlist.xml"))
    assert list(kept.values()) == ["appointment", "umbrella"]


def test_forms_that_the_list_lacks_come_up_in_a_queue(meeting, tmp_path, monkeypatch):
    app = meeting(said(1, 3, text="salAm xub ketAbA"), said(5, 7, text="xub كِتاب"))
    (tmp_path / "list.txt").write_text("salAm\tسلام\nketAb\tكتاب\n", encoding="utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "list.txt"), ""))
    run(app, "Clean up the text", lambda dialog: dialog.findChildren(QCheckBox)[1].setChecked(True))
    assert app.texts == ["سلام xub ketAbA", "xub كتاب"]
    app.answer(lambda: app.press("9"), app.typing("خوب"))
    app.press("1")
    assert app.texts == ["سلام خوب كتاب", "خوب كتاب"] and app.editor.listening.task is None
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.texts == ["salAm xub ketAbA", "xub كِتاب"]
