import threading
from concurrent.futures import ThreadPoolExecutor

from support.driver import said

from turnscribe.widgets.timeline import sound_pictures


def test_sound_that_is_slow_to_read_holds_up_no_key_and_is_drawn_when_it_comes(meeting, monkeypatch, qtbot):
    app = meeting(said(1, 2, "A", "one"))
    canvas, disk, draw = app.space.lanes.canvas, threading.Event(), sound_pictures.waveform_image
    app.view.show(0, 5_000_000)
    whole = canvas.grab().toImage()
    app.view.show(10_000_000)
    canvas.repaint()
    monkeypatch.setattr(sound_pictures, "_maker", ThreadPoolExecutor(1))
    monkeypatch.setattr(sound_pictures, "waveform_image", lambda *looks: disk.wait(30) and draw(*looks))
    app.view.show(0)
    assert canvas.grab().toImage() != whole
    app.type("x")
    app.press("Backspace")
    assert app.texts == ["one"] and not app.space.lanes.pictures.complete
    disk.set()
    qtbot.waitUntil(lambda: canvas.grab().toImage() == whole)
