from hypothesis import given
from hypothesis import strategies as st
from PyQt6.QtGui import QInputMethodEvent, QTextCursor
from PyQt6.QtWidgets import QApplication
from support.driver import said

from turnscribe.core.bidi import Shown, from_qt
from turnscribe.core.text import clean

ARABIC = 'مرحبا %um بكم wor- <foreign lang="English">New York</foreign> ((هنا)) {laugh}'


@given(st.text("اب a%<>{}-𠮷\u200c", max_size=20))
def test_every_caret_position_survives_display(text):
    shown = Shown(text)
    assert clean(shown.text) == text
    assert [from_qt(shown.text, shown.to_qt(n)) for n in range(len(text) + 1)] == list(range(len(text) + 1))


def test_arabic_runs_right_to_left_with_its_tags_in_place(meeting, tmp_path):
    app = meeting(said(1, 2))
    app.type(ARABIC)
    editor = app.space.text

    def x(piece):
        cursor = QTextCursor(editor.page)
        cursor.setPosition(editor.page.toRawText().index(piece) + 1)
        return editor.cursorRect(cursor).x()

    leftwards = [
        x(piece) for piece in ("مرحبا", "um", "بكم", "wor", "<foreign", "York", "</", "هنا", "laugh")
    ]
    assert leftwards == sorted(leftwards, reverse=True)
    assert x("%") < x("um") and x("wor") < x("r-") and x("New") < x("York")
    app.press("Ctrl+A", "Ctrl+C", "Ctrl+S")
    app.settle()
    assert app.texts == [ARABIC] == [QApplication.clipboard().text()]
    assert "\u2066" not in (tmp_path / "meeting.scribe").read_text("utf-8")


def test_each_backspace_removes_one_visible_character(meeting):
    app = meeting(said(1, 2, text=ARABIC))
    for length in range(len(ARABIC) - 1, -1, -1):
        app.press("Backspace")
        assert app.texts == [ARABIC[:length]]


def test_pasting_keeps_farsi_joiners_and_drops_marks_and_line_breaks(meeting):
    app = meeting(said(1, 2))
    QApplication.clipboard().setText("\u200fمی\u200cروم\r\nخانه\x07")
    app.press("Ctrl+V")
    assert app.texts == ["می\u200cروم خانه"]


def test_an_input_method_composes_and_nothing_composed_is_lost(meeting):
    app = meeting(said(1, 2), said(3, 4))

    def compose(pending, done=""):
        event = QInputMethodEvent(pending, [])
        event.setCommitString(done)
        QApplication.sendEvent(app.space.text, event)

    compose("ni hao")
    assert app.texts == ["", ""]
    compose("shi", "你好𠮷")
    compose("世界")
    app.press("Alt+Down")
    assert app.texts == ["你好𠮷世界", ""]
