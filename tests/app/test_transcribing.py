import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from support.driver import RATE, said


def test_twenty_segments_need_only_text_and_enter(meeting):
    app = meeting(*(said(n, n + 0.8, "ABC"[n % 3]) for n in range(20)))
    for n in range(20):
        app.type(f"words {n}")
        app.press("Return")
    assert app.texts == [f"words {n}" for n in range(20)]


def test_opening_goes_to_the_first_segment_without_text(meeting):
    app = meeting(said(1, 2, text="done"), said(3, 4, "B"))
    app.type("next")
    assert app.texts == ["done", "next"]


def test_enter_plays_exactly_the_next_segment_while_typing_goes_on(meeting):
    app = meeting(said(1, 2), said(3, 3.5, "B"))
    app.press("Return")
    app.type("typed during playback")
    app.until_quiet()
    assert abs(np.flatnonzero(app.output.played)[-1] - RATE // 2) <= 1
    assert app.view.cursor == 3_500_000


def test_undo_takes_back_words_and_timing_in_one_history(meeting):
    app = meeting(said(1, 2))
    app.type("one two")
    app.press("Alt+Shift+Right", "Alt+Shift+Right")
    assert app.spans == [(1, 2.02)]
    app.press("Ctrl+Z")
    assert (app.spans, app.texts) == ([(1, 2)], ["one two"])
    app.press("Ctrl+Z")
    assert app.texts == ["one "]
    app.press("Ctrl+Shift+Z")
    app.type("!")
    assert app.texts == ["one two!"]


def test_usual_text_keys_work(meeting):
    app = meeting(said(1, 2, text="one two three"))
    app.press("Ctrl+Left", "Ctrl+Shift+Left", "Ctrl+X", "Home", "Ctrl+V", "End")
    app.type(" 12")
    assert app.texts == ["two one three 12"]


def test_a_whitespace_edit_survives_closing(meeting, start_window, tmp_path):
    app = meeting(said(1, 2, text="a b"))
    app.press("Left", "Backspace")
    app.click(app.at(9))
    app.press("Ctrl+S")
    app.settle()
    app.press("Ctrl+W")
    assert start_window().open(tmp_path / "meeting.scribe").texts == ["ab"]


def test_text_and_waveform_follow_each_other(meeting):
    app = meeting(*(said(n / 2, n / 2 + 0.4, "A", f"row {n}") for n in range(59)))
    app.click(app.at(18.2))
    assert app.view.current.text == "row 36"
    assert app.space.text.isVisible() and app.space.text.y() >= 0
    rows = app.space.transcript
    rows.bar.setValue(rows.bar.maximum())
    QTest.mouseClick(rows.canvas, Qt.MouseButton.LeftButton, pos=rows.canvas.rect().center())
    assert app.view.start <= app.view.current.start <= app.view.end and app.view.start > 0


def test_find_and_replace(meeting):
    app = meeting(said(1, 2, text="jon met Jon"), said(3, 4, "B", "not jonathan"), said(5, 6, "C", "jon"))
    app.press("Ctrl+F")
    app.type("jon")
    app.press("Return", "Tab")
    app.type("John")
    app.press("Return")
    assert app.texts == ["John met Jon", "not jonathan", "jon"]
    app.space.find_bar.whole_words.click()
    app.command("replace all")
    assert app.texts == ["John met John", "not jonathan", "John"]
    app.press("Esc", "Ctrl+Z")
    assert app.texts == ["John met Jon", "not jonathan", "jon"]
