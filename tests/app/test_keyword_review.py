from PyQt6.QtWidgets import QDoubleSpinBox
from support.driver import said

from turnscribe.formats.kwlist import read_keywords
from turnscribe.storage.exchange import source_at


def choose_keywords(app):
    def reply(dialog):
        dialog.findChild(QDoubleSpinBox, "rate").setValue(100)
        app.press("Return")

    app.settle()
    app.command("Choose keywords", reply)
    app.settle()
    return app.editor.listening.queue


def test_a_review_goes_on_where_a_crash_ended_it(meeting, start_window, tmp_path):
    text = "appointment, banana, computer."
    app = meeting(said(1, 3, text=text), said(5, 7, "B", text))
    choose_keywords(app)
    app.press("Return", "2")
    app.shut()

    app = start_window().open(tmp_path / "meeting.scribe")
    queue = choose_keywords(app)
    assert queue.answers == ["Keep it", "Not a spoken word", ""] and queue.index == 2
    app.press("Return")
    app.settle()
    kept = read_keywords(source_at(tmp_path / "meeting-keywords" / "keywords.kwlist.xml"))
    assert list(kept.values()) == ["appointment", "computer"]
    assert choose_keywords(app).answered == 0
