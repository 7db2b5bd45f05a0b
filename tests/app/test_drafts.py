import shutil
import threading

import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QInputMethodEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QLabel, QLineEdit
from support.driver import said, write_meeting
from support.whisper import whisper_model  # noqa: F401

from turnscribe.app import accepting, drafting
from turnscribe.app.actions import drafts as actions
from turnscribe.app.engines import EngineError
from turnscribe.core.drafts import doubts, is_draft
from turnscribe.core.model import Word, replace
from turnscribe.core.proposal import Result
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import named
from turnscribe.resources import RESOURCES
from turnscribe.storage.settings import Settings


def drafted(segment, text):
    """A word that ends in a question mark is doubtful."""
    tokens = text.split()
    step = (segment.end - segment.start) // len(tokens)
    words = tuple(
        Word(
            token.rstrip("?"),
            segment.start + n * step,
            segment.start + (n + 1) * step,
            0.2 if "?" in token else 0.9,
        )
        for n, token in enumerate(tokens)
    )
    return replace(segment, text=text.replace("?", ""), draft="fake", words=words)


def draft(start, text, length=0.3):
    return drafted(said(start, start + length), text)


class FakeEngine:
    def __init__(self):
        self.asked, self.hints, self.error = [], "", None
        self.gate = threading.Event()
        self.gate.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.gate.set()

    def run(self, items, profile, parameters, progress, say):
        wanted = [item for n in parameters["segments"] for item in items if getattr(item, "id", None) == n]
        self.asked += [segment.start // SECOND for segment in wanted]
        self.hints, self.texts = parameters["hints"], [getattr(item, "text", "") for item in items]
        while not self.gate.wait(0.005):
            progress(0.5)
        if self.error:
            raise self.error
        return Result(segments=[s if s.comment == "silence" else drafted(s, "made up") for s in wanted])


@pytest.fixture
def engine(monkeypatch):
    fake = FakeEngine()
    monkeypatch.setattr(drafting, "EngineProcess", lambda *_, **__: fake)
    monkeypatch.setattr(actions, "find_spec", lambda name: True)
    return fake


def switch_on(app, engine=None):
    """With an `engine`, its first batch is left under way."""
    app.window.settings.engines["draft"] = {}
    if engine:
        engine.gate.clear()
    app.press("Ctrl+Shift+H")
    app.qtbot.waitUntil(lambda: bool(engine.asked)) if engine else rest(app)


def rest(app):
    app.qtbot.waitUntil(lambda: not app.editor.drafting.busy, timeout=60_000)


def marks(app):
    return [is_draft(segment) for segment in app.transcript.segments]


def test_enter_accepts_only_what_was_heard(meeting):
    app = meeting(said(0, 1, text="done"), draft(1, "one", 5), draft(7, "two"), draft(8, "three", 5))
    assert app.view.current.text == "one" and "1 of 4 done  ·  3 drafted" in app.window.status.progress.text()
    app.press("Return")
    assert "Left as a draft" in app.status
    app.until_quiet()
    app.press("Return", "Up", "Up", "Down", "Down")
    assert marks(app) == [False, True, False, True]
    assert [made.name for made in app.transcript.segments[2].passes] == ["transcribe"]
    app.press("Shift+Return")
    assert marks(app) == [False, True, False, False]
    app.press("Ctrl+Z")
    assert marks(app) == [False, True, False, True] and app.space.text.ghost


@pytest.mark.parametrize("text", ["new words", "مرحبا بكم"])
def test_typing_replaces_a_ghost(meeting, text):
    app = meeting(draft(1, "one two"))
    app.type(text)
    (segment,) = app.transcript.segments
    assert (segment.text, segment.draft, segment.words) == (text, "", ())


@pytest.mark.parametrize(
    ("text", "keys", "result"),
    [
        ("one two", ["End"], "one twox"),
        ("one two", ["Home"], "xone two"),
        ("one two", ["Right"], "oxne two"),
        ("one two", ["Ctrl+Left"], "one xtwo"),
        ("one two", ["Alt+.", "Alt+."], "one x"),
        ("one two six", ["Alt+,", "Alt+,"], "one x six"),
        ("one two? six", ["Alt+J"], "one x six"),
        ("مرحبا بكم? جميعا", ["Alt+J"], "مرحبا x جميعا"),
        ("مرحبا بكم", ["Right"], "مرحبا بكxم"),
    ],
)
def test_a_word_is_corrected_in_place_and_enter_accepts(meeting, text, keys, result):
    app = meeting(draft(1, text, 9))
    app.press(*keys)
    app.type("x")
    assert app.texts == [result] and marks(app) == [True] and not doubts(app.view.current)
    app.press("Return")
    assert marks(app) == [False]


def test_a_click_goes_into_a_ghost(meeting):
    app = meeting(draft(1, "one two"))
    QTest.mouseClick(app.space.text.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(600, 5))
    app.type("s")
    assert app.texts == ["one twos"]


def test_the_next_doubtful_word_is_selected_and_played(meeting):
    app = meeting(draft(1, "sure"), draft(10, "aa bb? cc dd?", 8))
    app.press("Alt+J")
    assert app.space.text.selection() == (3, 5)
    assert 11.5 * SECOND <= app.view.playhead < 12.5 * SECOND
    app.press("Alt+J")
    assert app.space.text.selection() == (9, 11)
    app.press("Alt+Shift+J", "Return")
    assert marks(app) == [True, True]


def test_a_ghost_is_split_where_the_sound_is(meeting):
    app = meeting(draft(0, "aa bb cc dd", 4))
    app.view.point(SECOND)
    app.press("Ctrl+Return")
    assert app.texts == ["aa", "bb cc dd"] and marks(app) == [True, True]


def test_drafting_follows_jumps_and_the_one_speaker_view(meeting, engine, tmp_path):
    (tmp_path / "wordlist.txt").write_text("Harper\nteh\n")
    rows = [said(n, n + 1, "AB"[n % 2]) for n in range(1, 200)]
    app = meeting(said(0, 1, text="hi ^Zoe"), *rows)
    switch_on(app)
    assert engine.asked == list(range(1, 26)) and engine.hints == "Harper" and "hi ^Zoe" in engine.texts
    assert not app.editor.document.history.done and not any(s.passes for s in app.transcript.segments)
    app.view.set_one_speaker(True, "A")
    app.editor.go_to(app.transcript.segments[100], play=False)
    rest(app)
    assert engine.asked[25:] == list(range(100, 150, 2))
    app.window.run("draft_everything")
    rest(app)
    assert sorted(engine.asked) == list(range(1, 200)) and "Drafts to check: 199" in app.banners


def test_arrivals_leave_typing_undo_and_redo_alone(meeting, engine):
    app = meeting(said(1, 2), said(3, 4), said(5, 6))
    app.press("Down", "Alt+Right", "Down")
    app.type("x")
    app.press("Ctrl+Z", "Up", "Up")
    switch_on(app, engine)
    app.type("mine")
    app.press("Left")
    engine.gate.set()
    rest(app)
    assert app.texts == ["mine", "made up", "made up"] and app.space.text.selection() == (3, 3)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.spans[1] == (3, 4)
    app.press("Up")
    rest(app)
    assert app.texts == ["made up"] * 3
    app.press("Ctrl+Y", "Ctrl+Y")
    assert app.spans[1] == (3.01, 4) and app.texts[0] == "mine" and not marks(app)[0]


def test_a_draft_waits_for_an_input_method(meeting, engine):
    app = meeting(said(1, 2), said(3, 4))
    switch_on(app, engine)
    QApplication.sendEvent(app.space.text, QInputMethodEvent("ni", []))
    engine.gate.set()
    app.settle()
    (event := QInputMethodEvent()).setCommitString("你")
    QApplication.sendEvent(app.space.text, event)
    rest(app)
    assert app.texts == ["你", "made up"]


def test_an_enter_that_was_on_its_way_does_not_accept(meeting, engine, monkeypatch):
    monkeypatch.setattr(accepting, "READING_SECONDS", 60)
    app = meeting(said(1, 1.2))
    app.press("Shift+Tab")
    app.until_quiet()
    switch_on(app)
    app.press("Return")
    assert marks(app) == [True]


def test_what_was_thrown_away_or_silent_is_not_drafted_again(meeting, engine, start_window, tmp_path):
    app = meeting(said(1, 2), said(3, 4), said(5, 6), said(7, 8, comment="silence"))
    switch_on(app)
    app.press("Backspace", "Down", "End")
    app.type("s")
    rest(app)
    app.window.run("throw_all_drafts_away")
    assert app.texts == ["", "made ups", "", ""] and engine.asked == [1, 3, 5, 7]
    app.shut()
    app = start_window().open(tmp_path / "meeting.scribe")
    rest(app)
    assert engine.asked[4:] == [7] and marks(app) == [False, True, False, False]
    app.type("a")
    assert app.transcript.segments[0].transcribed


def test_a_failure_or_cancel_stops_drafting(meeting, engine):
    app = meeting(said(1, 2))
    switch_on(app, engine)
    app.window.jobs.cancel_latest()
    rest(app)
    assert not app.editor.drafting.ahead and app.texts == [""]
    engine.error = EngineError("There is no such model.")
    switch_on(app)
    assert "no such model" in app.banners and len(engine.asked) == 2


def test_without_the_extra_it_says_what_to_install(meeting, monkeypatch):
    monkeypatch.setattr(actions, "find_spec", lambda name: None)
    app = meeting(said(1, 2))
    app.press("Ctrl+Shift+H")
    assert "faster-whisper" in app.banners and not app.editor.drafting.ahead


def test_an_imported_ctm_is_a_draft(start_window, tmp_path):
    write_meeting(tmp_path).unlink()
    (tmp_path / "mic1.ctm").write_text("mic1 1 1.0 0.3 good 0.9\nmic1 1 1.3 0.3 mourning 0.3\n")
    app = start_window().open(tmp_path / "mic1.ctm", tmp_path / "mic1.wav")
    app.press("Alt+J")
    app.type("morning")
    app.press("Return")
    assert app.texts == ["good morning"] and marks(app) == [False]


def test_whisper_drafts_the_demo_after_asking(start_window, tmp_path, whisper_model):  # noqa: F811
    folder = shutil.copytree(RESOURCES / "demo", tmp_path / "demo")
    path = folder / "synthetic-meeting.scribe"
    demo = named("scribe").read(path.read_bytes())
    spoken = max(demo.segments, key=lambda segment: len(segment.text))
    rest_of_it = [item for item in demo.items() if item not in demo.segments]
    path.write_bytes(
        named("scribe").write(Transcript.of([*rest_of_it, replace(spoken, text="", words=(), passes=())]))
    )
    app = start_window().open(path)

    def choose(dialog):
        assert any("970 MB" in label.text() for label in dialog.findChildren(QLabel))
        dialog.findChild(QLineEdit, "model").setText(whisper_model)
        dialog.findChild(QLineEdit, "language").setText("en")
        app.press("Return")

    app.answer(lambda: (app.press("Ctrl+Shift+H"), app.settle()), choose)
    rest(app)
    (segment,) = app.transcript.segments
    assert segment.draft == "whisper-tiny" and app.space.text.ghost and Settings.load().draft_ahead
    assert len(set(segment.text.split()) & set(spoken.text.split())) > len(spoken.text.split()) / 3
