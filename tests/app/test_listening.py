import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication
from support.driver import RATE, TONES, said, write_meeting

from turnscribe.core.model import Kind, replace


def tones_of_replay(app):
    app.press("Shift+Tab")
    app.until_quiet()
    spectrum = np.abs(np.fft.rfft(app.output.runs[-1][: RATE // 10]))
    return [tone for tone in TONES if spectrum[tone // 10] > 20]


def test_one_key_goes_between_everyone_and_one_speaker(meeting):
    app = meeting(said(1, 2, text="a"), said(3, 3.2, "B"), said(5, 6, "C"))
    app.press("F2")
    assert [row.speaker for row in app.view.rows] == ["B"]
    assert [row.channel.name for row in app.space.lanes.rows.channels] == ["mic2"]
    assert tones_of_replay(app) == [700]
    app.press("F2")
    assert len(app.view.rows) == 3
    assert tones_of_replay(app) == list(TONES)


def test_detected_crosstalk_is_listed_only_in_its_wearers_view(meeting):
    heard = replace(said(1, 2, "B", origin="sad"), kind=Kind.BACKGROUND_SPEECH, channel=0)
    app = meeting(said(1, 2, "B"), heard, said(3, 4))
    assert heard not in app.view.rows and len(app.space.lanes.rows.speakers) == 3
    app.press("Return", "F2")
    assert heard in app.view.rows and len(app.space.lanes.rows.speakers) == 2


def test_mute_solo_and_hide(meeting):
    app = meeting(said(1, 1.2))
    app.click(app.space.lanes.rows.channels[1].button("mute").center())
    assert tones_of_replay(app) == [300, 1500]
    app.press("Ctrl+Down", "Ctrl+Shift+M")
    assert tones_of_replay(app) == [1500]
    app.command("hide channel")
    assert tones_of_replay(app) == [300]


def test_resuming_steps_back(meeting, qtbot):
    app = meeting(said(1, 9))
    app.press("F9", "Tab")
    qtbot.waitUntil(lambda: app.view.now > 3_050_000)
    app.press("Tab")
    paused = app.view.cursor
    app.press("Tab")
    assert app.editor.player.span == (paused - 500_000, 9_000_000)


def test_replaying_a_visible_segment_leaves_the_view_alone(meeting):
    app = meeting(said(17, 17.3))
    before = app.view.start, app.view.width
    tones_of_replay(app)
    assert (app.view.start, app.view.width) == before


def test_a_loop_follows_a_nudged_edge(meeting, qtbot):
    app = meeting(said(1, 1.2))
    app.press("Ctrl+L", "Tab", "Alt+Shift+Right")
    qtbot.waitUntil(lambda: len(app.output.played) > RATE // 2)
    assert app.editor.player.looping and app.editor.player.span == (1_000_000, 1_210_000)


def test_a_pedal_plays_while_held_through_auto_repeat_and_typing(meeting):
    app = meeting(said(1, 9))
    text = app.space.text
    QTest.keyPress(text, Qt.Key.Key_F8)
    for kind in (QKeyEvent.Type.KeyRelease, QKeyEvent.Type.KeyPress):
        QApplication.sendEvent(text, QKeyEvent(kind, Qt.Key.Key_F8, Qt.KeyboardModifier.NoModifier, "", True))
    app.type("still going")
    assert app.editor.transport.playing
    QTest.keyRelease(text, Qt.Key.Key_F8)
    assert not app.editor.transport.playing
    assert app.texts == ["still going"]


def test_autoplay_can_be_turned_off(meeting):
    app = meeting(said(1, 2), said(3, 4))
    app.command("on arrival")
    app.press("Return")
    assert app.view.current.start == 3_000_000 and not app.editor.transport.playing


def test_without_a_sound_device_the_window_says_why_and_works(start_window, tmp_path, qtbot):
    app = start_window()
    app.output.refusal = "There is no sound device."
    app.open(write_meeting(tmp_path, [said(1, 2), said(3, 4)]))
    app.press("Return")
    app.type("typed all the same")
    qtbot.waitUntil(lambda: "There is no sound device." in app.banners)
    assert app.texts == ["", "typed all the same"]


@pytest.mark.parametrize("spectrogram", [False, True])
def test_zoom_reaches_from_the_whole_recording_to_samples(meeting, spectrogram):
    app = meeting(said(1, 2, text="words"))
    if spectrogram:
        app.press("Ctrl+Shift+G")
    app.press("Ctrl+0")
    assert app.view.width == 30_000_000
    for _ in range(16):
        app.press("Ctrl+=")
        app.space.lanes.canvas.repaint()
        assert app.view.start <= app.view.cursor <= app.view.end
    assert app.view.width * RATE / 1e6 < 50
