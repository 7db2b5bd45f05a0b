from support.driver import said


def test_pictures_that_are_put_off_arrive_by_themselves(meeting, monkeypatch, qtbot):
    app = meeting(said(1, 2, "A", "one"))
    canvas = app.space.lanes.canvas
    app.view.show(2_000_000, 5_000_000)
    whole = canvas.grab().toImage()
    app.view.show(10_000_000)
    canvas.repaint()
    monkeypatch.setattr("turnscribe.widgets.timeline.sound_pictures.BUDGET", 0)
    app.view.show(2_000_000)
    assert canvas.grab().toImage() != whole
    qtbot.waitUntil(lambda: canvas.grab().toImage() == whole)
