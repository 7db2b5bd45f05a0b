import shutil

import pytest
import soundfile
from PyQt6.QtWidgets import QComboBox, QFileDialog, QLabel, QPushButton
from support.driver import RATE, said

from turnscribe.app import api


@pytest.fixture
def chosen_file(monkeypatch):
    def choose(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    return choose


def test_an_import_lands_on_our_channels_and_is_one_undo(meeting, tmp_path, chosen_file):
    app = meeting(said(1, 2, text="ours"))
    chosen_file(tmp_path / "other.stm").write_text("session 2 B 3 4 theirs\nsession 3 D 5 6 new voice\n")
    app.answer(lambda: app.press("Ctrl+I"), app.typing(""))
    app.settle()
    assert [(s.text, s.channel) for s in app.transcript.segments] == [
        ("ours", 0),
        ("theirs", 1),
        ("new voice", 2),
    ]
    assert len(app.transcript.channels) == 3
    app.press("Ctrl+Z")
    assert app.texts == ["ours"] and "D" not in app.transcript.speakers


def test_an_import_that_would_overlap_a_speaker_with_themselves_adds_nothing(meeting, tmp_path, chosen_file):
    app = meeting(said(1, 2, text="ours"))
    chosen_file(tmp_path / "other.stm").write_text("session 1 A 1.5 4 theirs\nsession 2 B 5 6 more\n")
    app.answer(lambda: app.press("Ctrl+I"), app.typing(""))
    app.settle()
    assert app.texts == ["ours"] and "A would have two segments at 0:01.500" in app.banners + app.status


def test_tiers_can_be_left_out_after_opening(start_window, tmp_path):
    api.write(api.Transcript([said(1, 2, "A", "one"), said(3, 4, "B", "two")]), tmp_path / "a.TextGrid")
    app = start_window().open(tmp_path / "a.TextGrid")
    assert app.texts == ["one", "two"]

    def skip_last(dialog):
        dialog.findChildren(QComboBox)[-1].setCurrentText(api.Role.SKIP)
        app.press("Return")

    app.command("tiers", skip_last)
    app.settle()
    assert app.texts == ["one"]


def test_an_export_says_what_it_loses_and_uses_new_names(meeting, tmp_path, chosen_file):
    app = meeting(said(1, 2, text="words"))
    app.answer(lambda: app.press("Shift+F2"), app.typing("Chair"))
    path = chosen_file(tmp_path / "out.rttm")

    def pick_rttm(dialog):
        formats = dialog.findChild(QComboBox)
        formats.setCurrentIndex(formats.findData("rttm"))
        assert "the text of 1 segment" in dialog.findChild(QLabel, "losses").text() and not path.exists()
        app.press("Return")

    app.answer(lambda: app.press("Ctrl+Shift+E"), pick_rttm)
    app.settle()
    assert [segment.speaker for segment in api.read(path).segments] == ["Chair"]


def test_audio_of_a_segment_and_of_each_segment(meeting, tmp_path, chosen_file):
    app = meeting(said(1, 2), said(3, 3.5, "B"))
    path = chosen_file(tmp_path / "clip.wav")
    app.command("export audio", app.typing(""))
    app.settle()
    assert soundfile.info(path).frames == RATE
    (folder := chosen_file(tmp_path / "clips")).mkdir()
    app.command("export audio", app.typing("Each"))
    app.settle()
    assert sorted(soundfile.info(file).frames for file in folder.iterdir()) == [RATE // 2, RATE]


def test_an_export_never_replaces_the_recording(meeting, tmp_path, chosen_file):
    app = meeting(said(1, 2))
    before = chosen_file(tmp_path / "mic1.wav").read_bytes()
    app.command("export audio", app.typing(""))
    assert "belongs to the open transcript" in app.status and (tmp_path / "mic1.wav").read_bytes() == before


def test_both_sides_of_a_real_call_open_whatever_their_order(start_window, data, tmp_path):
    names = [f"0002f70f7386445b.{end}" for end in ("caller.flac", "agent.flac", "human.stm")]
    app = start_window().open(*(tmp_path / shutil.copy(data / "calls" / name, tmp_path) for name in names))
    assert {(s.speaker, app.transcript.channels[s.channel].name) for s in app.transcript.segments} == {
        ("agent", "agent"),
        ("caller", "caller"),
    }


def test_a_file_of_unrelated_recordings_asks_which(start_window, tmp_path):
    (tmp_path / "all.stm").write_text("first 1 A 0 9 one\nsecond 1 B 0 9 two\n")
    app = start_window()
    app.answer(lambda: app.open(tmp_path / "all.stm"), app.typing("second"))
    app.settle()
    assert app.texts == ["two"]


def test_exports_are_redacted_and_the_document_is_not(meeting, tmp_path, chosen_file):
    app = meeting(said(1, 2, text="I am <redact>Quillon</redact>"))
    sound = chosen_file(tmp_path / "clip.wav")
    app.command("export audio", app.typing(""))
    app.settle()
    assert not soundfile.read(sound)[0].any() and "Silenced" in app.status
    app.editor.settings.export_format, text = "tdf", chosen_file(tmp_path / "out.tdf")
    app.answer(lambda: app.press("Ctrl+Shift+E"), app.typing(""))
    app.press("End")
    app.type(" yes")
    app.press("Ctrl+S")
    app.settle()
    app.editor.saving.wait()
    assert "I am <redact>REDACTED" in text.read_text()
    assert "Quillon</redact> yes" in (tmp_path / "meeting.scribe").read_text()


def test_a_release_stops_on_an_error_until_it_is_mended(meeting, tmp_path):
    app = meeting(said(1, 2, text="I am <redact>Quillon</redact> 7"))
    app.command("make a release", app.typing(""))
    app.settle()
    assert "found 1 error" in app.banners and not (tmp_path / "meeting-release").exists()
    (banner,) = app.window.banners.shown()
    banner.findChild(QPushButton).click()
    app.settle()
    assert app.editor.listening.task.title == "Digit"
    app.press("Backspace", "Backspace", "Return")
    app.command("make a release", app.typing(""))
    app.settle()
    assert "Released to" in app.banners and "error" not in app.banners
    samples = soundfile.read(tmp_path / "meeting-release/audio/meeting_3.flac")[0]
    assert samples[:RATE].any() and not samples[RATE : 2 * RATE].any()
