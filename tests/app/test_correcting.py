import numpy as np
import pytest
import soundfile
from support.driver import RATE, said, write_meeting

from turnscribe.core.edit import Edit
from turnscribe.core.model import Kind
from turnscribe.core.proposal import Curve


@pytest.fixture
def detected(tmp_path):
    """The first microphone sounds at 1-2, 2.5-3.5 and 6-7 s, and has rough automatic segments."""
    spans = [(1.2, 3.7), (4.2, 4.8), (8, 9), (9.2, 10)]
    path = write_meeting(tmp_path, [said(*span, origin="sad") for span in spans], seconds=10)
    time, noise = np.arange(10 * RATE) / RATE, np.random.default_rng(1).normal(size=10 * RATE)
    loud = sum((a <= time) & (time < b) for a, b in ((1, 2), (2.5, 3.5), (6, 7)))
    soundfile.write(tmp_path / "mic1.wav", noise * (0.001 + 0.1 * loud), RATE)
    return path


def begin(app, *keys):
    app.command("correct the segments", lambda _: app.press("Down", *keys, "Return"))
    app.settle()


def test_each_correction_is_one_key_and_the_queue_resumes(detected, start_window):
    app = start_window().open(detected)
    begin(app)
    assert app.view.selection == (0, 1_200_000) and app.editor.player.channels == [0]
    app.press("Return", "4", "5")
    assert app.spans[:2] == [pytest.approx((0.95, 2.25), abs=0.03), pytest.approx((2.25, 3.55), abs=0.03)]
    app.press("Return", "Return", "Return", "1", "Ctrl+S")
    app.settle()
    app.press("Ctrl+W")

    app = start_window().open(detected)
    begin(app)
    assert app.view.selection == (4_800_000, 8_000_000)
    app.press("1", "6", "3")
    assert [(s.start / 1e6, s.end / 1e6, s.kind) for s in app.transcript.segments[2:]] == [
        (4.8, 8, Kind.SPEECH),
        (8, 10, Kind.BACKGROUND_NOISE),
    ]
    assert "Of 4 given, 0 were kept as they were, 2 changed and 2 rejected or merged" in app.banners
    assert "3.5 s of speech added and 2.5 s removed" in app.banners


def test_the_least_certain_come_first(detected, start_window):
    app = start_window().open(detected)
    values = np.zeros(100, np.uint8)
    values[12:37], values[42:48], values[60:70], values[80:] = 250, 130, 100, 240
    app.view.set_curves({0: Curve(0, 100_000, values.tobytes())})
    begin(app, "Tab", "Down")
    assert [entry.span[0] for entry in app.editor.listening.queue.entries[:2]] == [4_200_000, 4_800_000]
    assert not app.window.grab().isNull()


def test_a_second_detection_ends_the_queue(detected, start_window):
    app = start_window().open(detected)
    begin(app)
    app.editor.do("detect", Edit(tuple(app.transcript.segments), (said(1, 3, origin="sad"),)))
    assert app.editor.listening.task is None
