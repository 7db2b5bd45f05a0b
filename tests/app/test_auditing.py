import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton
from support.clips import RATE, write_clips
from support.driver import said

from turnscribe.app.actions.audit import open_audit
from turnscribe.app.auditing import start_audit
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.questionnaire import Clip
from turnscribe.storage.audits import FolderAudit
from turnscribe.storage.questionnaires import load_questionnaire


def begin(app, folder, name):
    audit = FolderAudit(folder, load_questionnaire(name))
    open_audit(app.window, audit)
    app.settle()
    return audit


def hear(app):
    app.settle()
    app.qtbot.waitUntil(lambda: not app.window.auditing.sound.playing, timeout=10_000)


def words_on(app):
    labels = [label.text() for label in app.window.findChildren(QLabel) if label.isVisible()]
    return " ".join([app.window.windowTitle(), *labels])


def test_a_folder_is_audited_from_the_welcome_page_and_exported(start_window, tmp_path, monkeypatch):
    write_clips(tmp_path, "Polish/one", "Polish/two")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    app = start_window()
    (button,) = (each for each in app.window.welcome.findChildren(QPushButton) if "Audit" in each.text())
    app.answer(lambda: QTest.mouseClick(button, Qt.MouseButton.LeftButton), app.typing("MLS"))
    hear(app)
    app.press("Esc")
    app.type("=1+2")
    app.press("Return", "1", "2")
    assert "Is all of the speech in Polish?" in words_on(app)
    app.type("2Czech 1")
    app.press("Return")
    hear(app)
    QTest.mouseClick(app.window.auditing.page.buttons[1], Qt.MouseButton.LeftButton)
    assert "complete" in app.banners
    app.command("Export audit")
    app.settle()
    rows = [line.split("\t") for line in (tmp_path / "judgments.tsv").read_text().splitlines()]
    assert sorted(row[5:] for row in rows[1:]) == [
        ["NO RESPONSE", "NO RESPONSE", "No", *["NO RESPONSE"] * 4, ""],
        ["No", "Czech 1", "Yes", "some unclear", *["NO RESPONSE"] * 3, "'=1+2"],
    ]
    shown = []
    app.command(
        "Audit results", lambda dialog: (shown.append(dialog.list.topLevelItemCount()), dialog.reject())
    )
    assert shown[0] > 5


def test_a_clip_that_was_skipped_over_has_not_been_heard(start_window, tmp_path):
    app = start_window()
    app.window.settings.autoplay = False
    audit = begin(app, write_clips(tmp_path, "one", seconds=0.4), "rats-language")
    waveform = app.window.auditing.page.waveform
    QTest.mouseClick(waveform, Qt.MouseButton.LeftButton, pos=QPoint(waveform.width() // 2, 9))
    hear(app)
    app.press("1")
    assert "from start to end" in app.status and not audit.complete()
    app.press("Shift+Tab")
    app.qtbot.wait(60)
    app.press("Tab")
    assert not app.window.auditing.sound.playing
    app.press("Tab")
    hear(app)
    app.press("1")
    assert len(audit.complete()) == 1


def test_nothing_is_heard_without_a_sound_device(start_window, tmp_path):
    app = start_window()
    app.output.refusal = "There is no sound device."
    audit = begin(app, write_clips(tmp_path, "one"), "rats-language")
    app.qtbot.wait(250)
    app.press("1")
    assert "There is no sound device." in words_on(app) and not audit.complete()
    app.output.refusal = ""
    app.press("Tab")
    hear(app)
    app.press("1")
    assert len(audit.complete()) == 1


def test_each_answer_outlives_the_window_and_can_be_taken_back(start_window, tmp_path):
    app = start_window()
    audit = begin(app, write_clips(tmp_path, "one", "two"), "rats-speaker-1")
    app.type("111")
    app.settle()
    app.type("2")
    assert [list(each.answers.values()) for each in audit.judgments()] == [
        ["good", "yes", "yes"],
        ["acceptable"],
    ]
    app.shut()
    app = start_window()
    begin(app, tmp_path, "rats-speaker-1")
    assert (app.window.auditing.clip.id, app.window.auditing.question.name) == ("two", "expected_sex")
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.window.auditing.clip.id == "one" and not audit.complete()
    app.settle()
    app.type("2")
    assert audit.complete()[0].answers["expected_language"] == "no" and app.window.auditing.clip.id == "two"


def test_undo_leaves_a_typed_question(start_window, tmp_path):
    app = start_window()
    begin(app, write_clips(tmp_path, "one"), "mls-language")
    hear(app)
    app.type("112")
    app.press("Ctrl+Z")
    assert app.window.auditing.question.name == "all_target_lang"


def test_a_held_key_answers_once_and_arabic_digits_answer(start_window, tmp_path):
    app = start_window()
    audit = begin(app, write_clips(tmp_path, "one"), "cmn-quality")
    for repeated in (False, True, True):
        event = QKeyEvent(QKeyEvent.Type.KeyPress, 0x662, Qt.KeyboardModifier.NoModifier, "٢", repeated)
        QApplication.sendEvent(app.window.focusWidget(), event)
    assert audit.judgments()[0].answers == {"mostly_speech": "no"}


def test_the_transcript_behind_is_left_alone(meeting, tmp_path):
    app = meeting(said(1, 2), said(3, 4, "B"))
    app.type("hello")
    before = app.transcript.items()
    audit = begin(app, write_clips(tmp_path / "clips", "one"), "cmn-quality")
    app.editor.focus_text()
    app.press("Ctrl+Z", "Ctrl+D", "Del", "Alt+2", "Return", "Tab", "Ctrl+J", "F4", "x", "2")
    assert app.transcript.items() == before and not app.editor.transport.playing
    assert audit.judgments()[0].answers == {"mostly_speech": "no"}
    actions = app.window.menus.actions
    assert actions["mode_audit"].isChecked() and not actions["mode_transcribe"].isChecked()
    actions["mode_transcribe"].trigger()
    app.type("1")
    assert app.texts[0] == "hello1"
    actions["mode_audit"].trigger()
    app.press("1", "Ctrl+W")
    assert len(audit.judgments()[0].answers) == 2 and app.window.auditing is None and app.space.isVisible()


def test_a_blind_pair_plays_in_its_recorded_order_and_shows_no_names(start_window, tmp_path):
    tones = {"oldcodec": 300, "newcodec": 1500}
    for system, tone in tones.items():
        write_clips(tmp_path, f"{system}/greeting", tone=tone)
    app = start_window()
    audit = begin(app, tmp_path, "ab-test")
    hear(app)
    assert "codec" not in words_on(app) and "greeting" not in words_on(app)
    assert app.window.auditing.page.waveform.envelope is None
    app.press("2")
    (row,) = audit.results()["judgments"]
    played = [np.abs(np.fft.rfft(run, RATE)).argmax() for run in app.output.runs]
    assert played == pytest.approx([tones[row["played_as_a"]], tones[row["played_as_b"]]], abs=10)
    assert row["preferred"] == row["played_as_b"] and row["seed"]


def test_a_damaged_clip_is_not_judged_or_named_in_a_blind_audit(start_window, tmp_path):
    (tmp_path / "secret.wav").write_bytes(b"not sound")
    app = start_window()
    audit = begin(app, tmp_path, "rats-language")
    app.press("1", "Tab", "Down")
    hear(app)
    assert "damaged" in words_on(app) and "secret" not in words_on(app) and not audit.complete()


def test_the_reference_is_one_key_away(start_window, tmp_path):
    write_clips(tmp_path, "ann/call1", tone=300)
    write_clips(tmp_path, "ann/call2", tone=1500)
    app = start_window()
    audit = begin(app, tmp_path, "cmn-speaker")
    app.press("1")
    hear(app)
    app.press("Right")
    hear(app)
    assert np.abs(np.fft.rfft(app.output.runs[-1], RATE)).argmax() == pytest.approx(300, abs=10)
    app.press("2", "1")
    assert [row["same_speaker"] for row in audit.results()["judgments"]] == ["NO RESPONSE", "no"]


def test_an_answer_that_cannot_be_stored_is_asked_again(start_window, tmp_path):
    def store(judgment):
        if refusals:
            raise TurnscribeError(refusals.pop())
        events.append(judgment.answers)

    refusals, events, app = ["The disk is full."], [], start_window()
    clips = [Clip("one", (str(write_clips(tmp_path, "one") / "one.wav"),))]
    questionnaire = load_questionnaire("rats-intelligibility")
    start_audit(app.window, questionnaire, clips, [], store, lambda: events.append("finished"))
    hear(app)
    app.press("4")
    assert "disk is full" in app.banners and not events
    app.press("5")
    assert events == [{"intelligibility": "5"}, "finished"]
