import errno
import os

from PyQt6.QtCore import QMimeData, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent
from PyQt6.QtWidgets import QFileDialog
from support.driver import said, write_meeting


def test_dropped_files_open_and_become_recent(start_window, tmp_path):
    write_meeting(tmp_path).unlink()
    app, dropped = start_window(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(tmp_path / name)) for name in ("mic1.wav", "mic2.wav")])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, *none))
    app.settle()
    assert [(s.name, s.channel) for s in app.transcript.ordered_speakers()] == [("mic1", 0), ("mic2", 1)]
    app.press("Ctrl+W")
    app.answer(lambda: app.press("Ctrl+Shift+O"), app.typing("mic1"))
    app.settle()
    assert len(app.transcript.channels) == 2


def test_a_damaged_file_is_named_and_the_open_one_stays(meeting, tmp_path):
    app = meeting(said(1, 2, text="kept"))
    (tmp_path / "cut.scribe").write_bytes((tmp_path / "meeting.scribe").read_bytes()[:-40])
    app.open(tmp_path / "cut.scribe")
    assert "cut.scribe" in app.banners and "cut short" in app.banners
    assert app.texts == ["kept"]


def test_missing_audio_is_relinked(start_window, tmp_path, monkeypatch):
    path = write_meeting(tmp_path)
    renamed = (tmp_path / "mic2.wav").rename(tmp_path / "other.wav")
    app = start_window().open(path)
    assert "mic2.wav" in app.banners and not app.view.recording.available(1)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(renamed), ""))
    app.command("relink")
    app.settle()
    assert app.view.recording.available(1)


def test_a_second_editor_reads_until_the_first_leaves(meeting, start_window, tmp_path):
    first = meeting(said(1, 2))
    first.type("first")
    second = start_window().open(tmp_path / "meeting.scribe")
    second.type("second")
    second.press("Ctrl+D")
    assert "Read-only" in second.banners and len(second.texts) == 1 and "second" not in second.texts[0]
    second.window.hide()
    first.activate()
    first.answer(lambda: first.press("Ctrl+W"), first.clicking("Save"))
    second.window.show()
    second.activate()
    second.command("read-only", second.clicking("Edit it"))
    second.type(" second")
    assert second.texts == ["first second"]


def test_a_full_disk_keeps_the_document_open(meeting, monkeypatch):
    app = meeting(said(1, 2))
    app.type("precious")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", full)
        app.answer(lambda: app.press("Ctrl+W"), app.clicking("Save"))
    assert "full" in app.banners and app.texts == ["precious"]
    app.press("Ctrl+S")
    app.settle()
    assert not app.editor.document.dirty and "full" not in app.banners


def test_saving_asks_before_replacing_anothers_change(meeting, tmp_path):
    app = meeting(said(1, 2))
    app.type("ours")
    path = write_meeting(tmp_path, [said(1, 2, text="theirs")])
    app.answer(lambda: app.press("Ctrl+S"), app.clicking("Cancel"))
    assert "theirs" in path.read_text()
    app.answer(lambda: app.press("Ctrl+S"), app.clicking("Replace"))
    app.settle()
    assert "ours" in path.read_text()


def test_going_back_to_what_was_first_opened(meeting):
    app = meeting(said(1, 2, text="good"))
    app.type(" spoilt")
    app.press("Ctrl+S")
    app.settle()
    app.command("earlier versions", lambda _: app.press("PgDown", "Return"))
    app.settle()
    assert app.texts == ["good"]
    app.press("Ctrl+Z")
    assert app.texts == ["good spoilt"]
