import numpy as np
import pytest
from PyQt6.QtWidgets import QFileDialog, QPushButton
from support.voice_models import give_models, write_tone_model, write_turns

from turnscribe.app.engines import EngineError, EngineProcess
from turnscribe.core.edit import Edit
from turnscribe.core.model import Segment, Speaker
from turnscribe.core.proposal import Result

S = 1_000_000


@pytest.fixture
def mislabelled(meeting, tmp_path):
    """The segment at 7 s is labelled A, and has B's tone. The user's own model tells tones apart."""
    tones = zip("AAAABBB", (0, 0, 0, 1, 1, 1, 1), strict=True)
    app = meeting(
        *(Segment((2 * n + 1) * S, (2 * n + 2) * S, who, "", on) for n, (who, on) in enumerate(tones))
    )
    model = write_tone_model(tmp_path / "own.onnx")
    app.answer(lambda: app.window.run("choose_voice_model"), app.typing(str(model)))
    return app


def test_the_most_suspect_comes_first_and_one_key_reassigns(mislabelled):
    app = mislabelled
    app.window.run("verify_by_voice")
    app.settle()
    assert app.space.queue.question.text() == "Is this A? It sounds like B: press 2 if so."
    app.press("2")
    assert "".join(segment.speaker for segment in app.transcript.segments) == "AAABBBB"
    app.press("Ctrl+Z")
    assert (app.view.current.start, app.view.current.speaker) == (7 * S, "A")


def test_the_queue_waits_for_a_typist_and_reaches_any_speaker(mislabelled):
    app = mislabelled
    old = app.transcript.speakers["B"]
    app.editor.do("renumber", Edit((old,), (Speaker("B", 12, channel=old.channel),)))
    app.window.run("verify_by_voice")
    app.type("so")
    app.settle()
    assert app.editor.listening.task is None and app.texts[0] == "so"
    app.window.run("hear_suspects")
    app.press("8")
    assert app.transcript.segments[3].speaker == "B"


def test_turns_replace_detected_speech_in_one_step_and_spare_typing(request, start_window, tmp_path):
    give_models(request)
    app = start_window().open(write_turns(tmp_path / "a.wav", (0, 0, 4), (1, 4, 9), (0, 10, 13)))
    name = app.transcript.ordered_speakers()[0].name
    detected = [Segment(a * S, b * S, name, origin="sad neural") for a, b in ((0, 9), (10, 13))]
    app.editor.do("detect", Edit(added=tuple(detected)))
    app.editor.retype(detected[1], "mine")
    app.editor.go_to(detected[0], play=False)
    before = list(app.transcript.segments)
    app.answer(lambda: app.window.run("find_speakers"), app.typing(""))
    app.settle()
    who = [[s.speaker for s in app.transcript.overlapping(at * S, at * S + 1)] for at in (2, 7, 11)]
    assert who == [[name], ["speaker2"], [name]]
    assert before[1] in app.transcript.segments and before[0] not in app.transcript.segments
    assert app.view.current.start < S
    app.press("Ctrl+Z")
    assert list(app.transcript.segments) == before and "speaker2" not in app.transcript.speakers


def test_a_shared_speaker_is_heard_and_opened(request, start_window, tmp_path, monkeypatch, qtbot):
    give_models(request)
    write_turns(tmp_path / "a.wav", (0, 0, 4))
    write_turns(tmp_path / "b.wav", (0, 3, 8))
    (tmp_path / "bad.wav").write_text("not sound")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    app = start_window()
    app.window.run("find_shared_speakers")
    app.settle()
    assert "share a speaker: 1. Left out: 1." in app.banners

    def hear_and_open(dialog):
        app.press("Return")
        qtbot.waitUntil(lambda: np.any(app.output.played))
        app.press("Alt+P")

    app.answer(lambda: app.window.run("show_shared_speakers"), hear_and_open)
    app.settle()
    assert app.editor.document.path.stem == "b"
    assert app.view.cursor == pytest.approx(3 * S, abs=S // 2)


def test_a_missing_model_is_offered_and_the_work_goes_on(meeting, monkeypatch):
    tasks = []

    def run(self, items, profile, settings, progress, say=None):
        tasks.append(settings["task"])
        if "install" not in tasks:
            raise EngineError("Run `turnscribe speakers install`")
        return Result(report="done", data={"segments": []})

    monkeypatch.setattr(EngineProcess, "run", run)
    app = meeting(Segment(S, 2 * S, "A"))
    app.window.run("verify_by_voice")
    app.settle()
    assert tasks == ["verify"]
    app.window.banners.shown()[-1].findChild(QPushButton).click()
    app.settle()
    assert tasks == ["verify", "install", "verify"]
