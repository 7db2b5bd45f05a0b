import threading
import time

import pytest
from PyQt6.QtWidgets import QFileDialog
from support.driver import said, write_meeting
from support.films import FPS, number_in, write_film

from turnscribe.app import api
from turnscribe.audio.video import Video
from turnscribe.core.edit import Edit
from turnscribe.core.model import replace
from turnscribe.core.time import from_seconds


def sight(app, seconds=None):
    """The frame's number, or else the message."""
    if seconds is not None:
        app.view.point(from_seconds(seconds))
    pane = app.space.video
    app.qtbot.waitUntil(lambda: pane.in_step)
    return pane.sight.message or number_in(pane.sight.pixels)


def decoding():
    return any(thread.name == "video" for thread in threading.enumerate())


@pytest.fixture
def choose(monkeypatch):
    def choose(app, path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        app.command("Choose a video file")

    return choose


@pytest.fixture
def filmed(meeting, tmp_path, choose):
    app = meeting(said(1, 7))
    choose(app, write_film(tmp_path / "film.mp4", gop=1000))
    return app


def test_a_channel_brings_its_own_video_with_its_offset(start_window, tmp_path):
    write_meeting(tmp_path)
    app = start_window().open(tmp_path / "mic1.wav", write_film(tmp_path / "film.mp4", sound="aac"))
    assert app.space.video.isHidden()
    app.window.run("show_video")
    assert sight(app, 3) == 75
    (channel,) = (c for c in app.transcript.channels.values() if c.path.endswith("mp4"))
    app.editor.do("offset", Edit.between([channel], [replace(channel, offset=500_000, skew_ppm=100_000)]))
    assert sight(app) == 95
    assert sight(app, 20) == "film.mp4 has no picture at this time."


def test_the_current_channel_chooses_among_cameras(start_window, tmp_path):
    films = [write_film(tmp_path / f"{n}.mp4", n, sound="aac") for n in (1, 3)]
    app = start_window().open(*films)
    app.window.run("show_video")
    assert sight(app, 2) == "1.mp4 has no picture at this time."
    app.press("Ctrl+Down")
    assert sight(app) == 50


def test_the_choice_moves_with_the_folder_and_is_not_exported(start_window, tmp_path, choose):
    (tmp_path / "old" / "films").mkdir(parents=True)
    app = start_window().open(write_meeting(tmp_path / "old", [said(1, 2, text="so")]))
    choose(app, write_film(tmp_path / "old" / "films" / "camera.mkv"))
    app.command("Video offset", app.typing("-1.2"))
    assert sight(app, 3) == 45
    app.press("Ctrl+S")
    app.settle()
    for name in ("out.scribe", "out.eaf"):
        api.write(app.transcript, tmp_path / name)
        assert "camera" not in (tmp_path / name).read_text()
    app.shut()
    app.qtbot.waitUntil(lambda: not decoding())
    app = start_window().open((tmp_path / "old").rename(tmp_path / "new") / "meeting.scribe")
    assert sight(app, 3) == 45
    app.window.run("own_video")
    assert sight(app) == "No channel has a picture."
    app.press("Ctrl+Z")
    assert sight(app) == 45


@pytest.mark.parametrize("speed", [0.25, 2])
def test_it_follows_playback_and_leaves_the_keyboard_alone(filmed, speed):
    app, pane = filmed, filmed.space.video
    assert sight(app) == FPS
    app.editor.player.speed = speed
    app.press("Tab")
    app.type("so we")
    app.qtbot.waitUntil(lambda: number_in(pane.sight.pixels) > FPS + 8 * speed)
    assert app.editor.transport.playing
    assert number_in(pane.sight.pixels) <= app.editor.player.position * FPS / 1e6 + 1
    app.press("Tab")
    assert sight(app) == int((app.view.cursor + 600) * FPS / 1e6)
    assert app.texts == ["so we"]


def test_slow_decoding_is_shown_and_only_the_latest_time_is_served(filmed, monkeypatch):
    app, advance, served, free = filmed, Video.advance, set(), threading.Event()
    sight(app)

    def slow(video, to, budget):
        if not free.wait(budget):
            return False
        served.add(to)
        return advance(video, to, budget)

    monkeypatch.setattr(Video, "advance", slow)
    app.view.point(from_seconds(2))
    app.qtbot.waitUntil(lambda: app.space.video.sight.message == "Catching up…")
    for seconds in (3, 4, 5, 6):
        app.view.point(from_seconds(seconds))
        app.type("a")
        app.qtbot.wait(5)
    free.set()
    assert (sight(app), app.texts) == (150, ["aaaa"])
    assert len(served) <= 2


@pytest.mark.parametrize(("behind", "message"), [(0.2, ""), (1, "Catching up…")])
def test_a_decoder_that_never_quite_arrives_still_moves_the_picture(filmed, monkeypatch, behind, message):
    pane, advance = filmed.space.video, Video.advance
    sight(filmed)
    monkeypatch.setattr(
        Video, "advance", lambda video, to, _: advance(video, to - behind) and time.sleep(0.01)
    )
    filmed.view.point(from_seconds(5))
    filmed.qtbot.waitUntil(lambda: number_in(pane.sight.pixels) == round((5 - behind) * FPS))
    assert pane.sight.message == message


def test_it_says_what_is_wrong_and_looks_again_when_reopened(filmed, tmp_path, choose):
    app = filmed
    app.window.run("show_video")
    app.qtbot.waitUntil(lambda: not decoding())
    (tmp_path / "film.mp4").rename(tmp_path / "away.mp4")
    app.window.run("show_video")
    assert sight(app) == "film.mp4 is missing."
    (tmp_path / "away.mp4").rename(tmp_path / "film.mp4")
    app.window.run("show_video")
    app.window.run("show_video")
    assert sight(app) == FPS
    choose(app, tmp_path / "mic1.wav")
    assert sight(app) == "mic1.wav has no picture."


def test_a_document_that_is_put_elsewhere_still_finds_its_video(filmed, tmp_path):
    filmed.space.video.locate = lambda name: tmp_path / "elsewhere" / name
    assert sight(filmed, 3) == 75
