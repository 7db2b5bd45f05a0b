"""Edits and searches that go on in the background, because the transcript is long."""

import threading

import pytest
from support.driver import said

from turnscribe.app import large_edits

COUNT = 3500


@pytest.fixture
def app(meeting):
    rows = [said(n / 125, (n + 1) / 125, "ABC"[n % 3], f"word {n}") for n in range(COUNT)]
    return meeting(*rows)


@pytest.fixture
def gate(monkeypatch):
    """Rehearsals wait while it is closed."""
    gate, rehearse = threading.Event(), large_edits.rehearse
    monkeypatch.setattr(large_edits, "rehearse", lambda *both: gate.wait(30) and rehearse(*both))
    yield gate
    gate.set()


def replace_all(app, old, new):
    app.press("Ctrl+F")
    app.type(old)
    app.press("Tab")
    app.type(new)
    app.window.run("replace_all")
    app.press("Esc")


def test_deleting_everything_is_undone_and_redone_and_the_totals_follow(app):
    before = app.transcript.items()
    app.press("Ctrl+Shift+A", "Ctrl+D")
    app.settle()
    assert not app.view.rows and app.window.status.progress.text().startswith("0 of 0 done")
    app.press("Ctrl+Z")
    app.settle()
    assert app.view.rows == before[-COUNT:]
    assert app.window.status.progress.text().startswith("3,500 of 3,500 done")
    assert app.space.speakers.topLevelItem(0).text(3) == "0:09"
    app.press("Ctrl+Y")
    app.settle()
    assert not app.view.rows


def test_what_is_typed_during_a_large_edit_is_kept_and_so_is_the_edit(app, gate, start_window, tmp_path):
    replace_all(app, "word", "item")
    app.type(" word")
    assert app.texts[:2] == ["word 0 word", "word 1"]
    gate.set()
    app.settle()
    app.type("!")
    texts = app.texts
    assert texts[:2] == ["item 0 item!", "item 1"] and app.space.find_bar.count.text() == "3,501 replaced"
    app.shut()
    assert start_window().open(tmp_path / "meeting.scribe").texts == texts


def test_typing_during_a_large_undo_gives_the_undo_up(app, gate):
    gate.set()
    replace_all(app, "word", "item")
    app.settle()
    gate.clear()
    app.press("Ctrl+Z", "Ctrl+Z")
    assert "still under way" in app.status
    app.type("x")
    gate.set()
    app.settle()
    assert "given up" in app.banners and "x" in app.texts[0] and app.texts[1] == "item 1"
    app.press("Ctrl+Z", "Ctrl+Z")
    app.settle()
    assert app.texts[:2] == ["word 0", "word 1"]


def test_a_cancelled_large_edit_changes_nothing(app, gate):
    app.press("Ctrl+Shift+A", "Ctrl+D")
    app.window.run("cancel_job")
    gate.set()
    app.settle()
    assert len(app.texts) == COUNT and not app.editor.document.dirty


def test_a_far_word_is_found_and_counted(app):
    app.press("Ctrl+F")
    app.type("word 349")
    app.press("Return", "Return")
    app.settle()
    assert app.view.current.text == "word 3490" and app.space.find_bar.count.text() == "11 found"
    app.type("x")
    app.press("Return")
    app.settle()
    assert "was not found" in app.status and app.space.find_bar.count.text() == "0 found"
