import numpy as np
import pytest
from PyQt6.QtCore import Qt
from support.driver import RATE, said, write_meeting

near = lambda *spans: [pytest.approx(span, abs=0.03) for span in spans]  # noqa: E731


def test_a_newcomer_drags_and_types(start_window, tmp_path):
    write_meeting(tmp_path).unlink()
    app = start_window().open(tmp_path / "mic1.wav")
    app.drag(app.at(2), app.at(4))
    app.type("hello there")
    assert (app.spans, app.texts) == (near((2, 4)), ["hello there"])


def test_keyboard_selection_and_a_speaker_that_sticks(meeting):
    app = meeting()
    app.press("2", "Ctrl+Right", "Ctrl+Shift+Right", "Return", "Esc")
    app.until_quiet()
    app.press("Ctrl+Right", "Ctrl+Shift+Right", "Return")
    assert app.spans == [(1, 2), (3, 4)]
    assert [(s.speaker, s.channel) for s in app.transcript.segments] == [("B", 1)] * 2


def test_tapping_during_playback(meeting, qtbot):
    app = meeting()
    app.press("Tab")
    taps = []
    for key, time in (("F4", 200_000), ("Shift+F4", 500_000), ("F4", 800_000)):
        qtbot.waitUntil(lambda time=time: app.view.now > time)
        taps.append(app.editor.transport.now / 1e6)
        app.press(key)
    assert app.spans == near(taps[:2], taps[1:])
    assert app.editor.transport.playing


def test_a_drag_stops_at_the_same_speaker_only_and_undoes_at_once(meeting):
    app = meeting(said(1, 2), said(3, 4, "B"), said(5, 6))
    app.drag(app.at(2), app.at(9))
    assert app.spans == [(1, 5), (3, 4), (5, 6)]
    app.drag(app.at(1), app.at(-2))
    assert app.spans[0] == (0, 5)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.spans[0] == (1, 2)


def test_a_nudge_plays_the_edge(meeting):
    app = meeting(said(1, 3))
    app.press("Alt+Shift+Left")
    app.until_quiet()
    assert app.editor.player.span == (2_590_000, 2_990_000)
    assert abs(np.flatnonzero(app.output.played)[-1] - 0.4 * RATE) <= 1


def test_split_and_give_half_away_by_keyboard(meeting):
    app = meeting(said(1, 5, text="mine yours"))
    app.press("Ctrl+Left", "Esc", "Ctrl+Right", "Ctrl+Right", "Ctrl+Return", "Ctrl+2")
    assert (app.spans, app.texts) == ([(1, 3), (3, 5)], ["mine", "yours"])
    assert [(s.speaker, s.channel) for s in app.transcript.segments] == [("A", 0), ("B", 1)]


def test_typing_goes_on_after_a_split_is_undone(meeting):
    app = meeting(said(1, 5, text="one two"))
    app.press("Ctrl+Left", "F9", "Ctrl+Return", "Ctrl+Z", "End")
    app.type(" 3")
    assert app.texts == ["one two 3"]


def test_merge_skips_other_speakers_and_delete_is_undone(meeting):
    app = meeting(said(1, 2, text="so"), said(2, 3, "B", "mhm"), said(3, 4, text="we go"))
    app.press("Ctrl+J")
    assert (app.spans, app.texts) == ([(1, 4), (2, 3)], ["so we go", "mhm"])
    app.press("Ctrl+D")
    assert app.texts == ["mhm"]
    app.press("Ctrl+Z")
    assert app.view.current.text == "so we go"


def test_reassigning_many_is_refused_whole_if_one_would_overlap(meeting):
    app = meeting(said(1, 2), said(3, 4), said(3.5, 5, "B"))
    app.press("Alt+Shift+Down", "Ctrl+2")
    assert "B already has a segment from 0:03.500" in app.status
    app.press("Ctrl+3")
    assert [segment.speaker for segment in app.transcript.segments] == ["C", "C", "B"]


def test_ctrl_click_selects_several(meeting):
    app = meeting(said(1, 2), said(3, 4), said(5, 6))
    app.click(app.at(5.5), Qt.KeyboardModifier.ControlModifier)
    app.press("Del")
    assert app.spans == [(3, 4)]


def test_a_file_with_overlaps_opens_whole(meeting):
    app = meeting(said(1, 4), said(2, 3), said(9, 8))
    assert len(app.spans) == 3
    assert "overlap" in app.banners
    assert not app.window.grab().isNull()


def test_add_rename_and_merge_speakers(meeting):
    app = meeting(said(1, 2), said(3, 4, "B"))
    app.answer(lambda: app.press("Shift+F2"), app.typing("<b>Ann & Lee"))
    app.answer(lambda: app.press("Ctrl+Shift+N"), app.typing("Chair"))
    assert app.view.speaker == "Chair"
    app.press("Alt+2")
    app.command("merge speaker", app.typing("ann"))
    assert [segment.speaker for segment in app.transcript.segments] == ["<b>Ann & Lee"] * 2
    assert [(s.number, s.name) for s in app.transcript.ordered_speakers()] == [
        (1, "<b>Ann & Lee"),
        (3, "C"),
        (4, "Chair"),
    ]
