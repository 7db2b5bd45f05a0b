import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest
from support.driver import said

from turnscribe.app.engines import EngineProcess
from turnscribe.core.edit import Edit
from turnscribe.core.model import Segment, Word, replace

S = 1_000_000
WORDS = (Word("one", 2 * S, 4 * S, 0.9), Word("two", 4 * S, 6 * S, 0.9), Word("three", 8 * S, 9 * S, 0.9))


@pytest.fixture
def app(meeting):
    return meeting(said(1, 10, text="one two three", words=WORDS))


def test_finding_is_one_step_that_spares_typing_and_fills_the_queue(meeting):
    pytest.importorskip("pocketsphinx", reason="the drafts extra is not installed")
    app = meeting(said(1, 2, text="typed"), said(3, 4, text="not a tone"), said(5, 6, text="nor this"))
    app.window.run("find_word_times")
    app.type(" on")
    app.settle()
    assert [len(segment.words) for segment in app.transcript.segments] == [0, 3, 2]
    assert "left alone: 1" in app.banners
    app.window.run("review_poor_fits")
    assert {entry.text for entry in app.editor.listening.queue.entries} == {"not a tone", "nor this"}
    app.press("Shift+F5", "Ctrl+Z")
    assert [(s.text, s.words) for s in app.transcript.segments][:2] == [("typed on", ()), ("not a tone", ())]


def test_a_second_run_takes_only_what_has_changed(meeting, monkeypatch):
    pytest.importorskip("pocketsphinx", reason="the drafts extra is not installed")
    app, run, sent = meeting(said(1, 2, text="typed"), said(3, 4, text="not a tone")), EngineProcess.run, []

    def noting(engine, items, *rest):
        sent.append([item.text for item in items if isinstance(item, Segment)])
        return run(engine, items, *rest)

    monkeypatch.setattr(EngineProcess, "run", noting)
    for more in ("", " on"):
        app.type(more)
        app.window.run("find_word_times")
        app.settle()
    assert sent == [["typed", "not a tone"], ["typed on"]]
    assert "Words timed: 5," in app.banners


def test_a_key_plays_from_the_word_and_lights_it(app, qtbot):
    app.press("Home", *["Right"] * 5, "Alt+W")
    assert 4 * S <= app.editor.transport.now < 5 * S
    assert [lit.cursor.selectedText() for lit in app.space.text.extraSelections()] == ["two"]
    app.press("Tab")
    assert not app.space.text.extraSelections()


def test_alt_click_plays_from_the_word_in_any_row(app):
    box, alt = app.space.text, Qt.KeyboardModifier.AltModifier
    point = QPoint(box.fontMetrics().horizontalAdvance("one two th"), 8)
    QTest.mouseClick(box.viewport(), Qt.MouseButton.LeftButton, alt, point)
    assert 8 * S <= app.editor.transport.now < 9 * S
    point = box.pos() + QPoint(box.fontMetrics().horizontalAdvance("one t"), 8)
    app.view.choose(None)
    QTest.mouseClick(app.space.transcript.canvas, Qt.MouseButton.LeftButton, alt, point)
    assert 4 * S <= app.editor.transport.now < 5 * S


def test_a_word_is_lit_in_a_row_that_is_not_being_typed_in(app):
    app.view.choose(None)
    pictures = []
    for seconds in (6.5, 7.5, 8.5):
        app.view.set_playhead(int(seconds * S))
        pictures.append(app.space.transcript.canvas.grab().toImage())
    assert pictures[0] == pictures[1] != pictures[2]


@pytest.mark.parametrize("keys", [(), ("Shift+Tab",), ("Shift+Tab", "Tab")])
def test_a_split_lands_between_the_words(app, keys):
    app.press(*keys, "Ctrl+Left", "Ctrl+Return")
    assert app.spans == [(1, 7), (7, 10)]
    assert [segment.words for segment in app.transcript.segments] == [WORDS[:2], WORDS[2:]]


def test_a_cursor_placed_by_hand_decides_the_split(app):
    app.press("Ctrl+Left")
    app.click(app.at(7.6))
    app.press("Ctrl+Return")
    assert app.spans[0][1] == pytest.approx(7.6, abs=0.03)


def test_each_drag_of_a_word_edge_is_one_step(app):
    lanes = app.space.lanes
    at = lambda seconds: QPoint(lanes.axis.x(seconds * S), lanes.rows.speakers[0].top + 10)  # noqa: E731
    app.drag(at(4), at(5))
    app.drag(at(5), at(3))
    one, two, three = app.view.current.words
    assert (one.end, one.confidence, three) == (two.start, None, WORDS[2])
    assert one.end == pytest.approx(3 * S, abs=30_000)
    app.press("Ctrl+Z")
    assert app.view.current.words[0].end == pytest.approx(5 * S, abs=30_000)
    app.press("Ctrl+Z")
    assert (app.view.current.words, app.spans) == (WORDS, [(1, 10)])


def test_times_survive_typing_other_words(app):
    app.press("Home")
    app.type("well ")
    assert app.view.current.words == WORDS


def test_a_plain_click_plays_from_a_word_but_not_from_beyond_the_text(app, qtbot):
    box, transport, left = app.space.text, app.editor.transport, Qt.MouseButton.LeftButton
    transport.stop()
    QTest.mouseClick(box.viewport(), left, pos=QPoint(box.width() - 20, 8))
    assert not transport.playing
    QTest.mouseClick(box.viewport(), left, pos=QPoint(box.fontMetrics().horizontalAdvance("one two th"), 8))
    assert transport.playing and 8 * S <= transport.now < 9 * S
    point = box.pos() + QPoint(box.fontMetrics().horizontalAdvance("one t"), 8)
    app.view.choose(None)
    QTest.mouseClick(app.space.transcript.canvas, left, pos=point)
    qtbot.waitUntil(lambda: 4 * S <= transport.now < 5 * S)


def test_a_draft_looks_different_in_its_lane(app):
    app.view.choose(None)
    (segment,), typed = app.transcript.segments, app.space.lanes.canvas.grab().toImage()
    app.transcript.apply(Edit.between([segment], [replace(segment, draft="whisper")]))
    assert app.space.lanes.canvas.grab().toImage() != typed
