"""Random commands, keys and clicks in every mode. Set TURNSCRIBE_MONKEY_STEPS for a long run."""

import os
import random

import pytest
from PyQt6.QtCore import QPoint, QTimer
from PyQt6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox
from support.driver import said

from turnscribe.app import api
from turnscribe.core.model import Property
from turnscribe.core.segmenting import clashes
from turnscribe.core.transcript import time_order

STEPS = int(os.environ.get("TURNSCRIBE_MONKEY_STEPS", 400))
# These leave the document, or start a process.
LEFT_OUT = {"close", "quit", "open_files", "open_recent", "open_demo", "change_keys", "palette"}
WORDS = [
    "so ",
    "we",
    " ",
    "((",
    "))",
    "{laugh} ",
    "it's ",
    "^Bob ",
    "مرحبا ",
    "你好",
    "<redact>",
    "3",
    "teh ",
]


def content(transcript):
    """Working time and the profile's name are recorded outside the history."""
    return [item for item in transcript.items() if not isinstance(item, Property)]


@pytest.mark.timeout(120 + STEPS)
@pytest.mark.parametrize("seed", [2, 3])
def test_nothing_raises_the_rules_hold_and_undo_restores_the_start(meeting, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    turns = [said(2 * n, 2 * n + 2.5, "ABC"[n % 3], f"word {WORDS[n]}" * (n % 4 > 0)) for n in range(13)]
    other = tmp_path / "other.stm"
    api.write(api.Transcript([said(2 * n, 2 * n + 2, "ABC"[n % 3], "word else") for n in range(13)]), other)
    app = meeting(*turns)
    start = content(app.transcript)
    monkeypatch.setattr(
        QFileDialog, "getOpenFileNames", lambda _, title, *__: ([str(other)] * ("versions" in title), "")
    )
    for name, answer in (
        ("getOpenFileName", ("", "")),
        ("getSaveFileName", ("", "")),
        ("getExistingDirectory", ""),
    ):
        monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer, **__: answer)
    monkeypatch.setattr("turnscribe.app.actions.engines.engine_names", list)
    monkeypatch.setattr("turnscribe.app.engines.engine_names", list)

    def answer_dialog():
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            app.press(*["Down"] * rng.randrange(3))
            dialog.accept() if rng.random() < 0.8 and not isinstance(dialog, QMessageBox) else dialog.reject()

    timer = QTimer()
    timer.timeout.connect(answer_dialog)
    timer.start(1)
    common = [
        "enter",
        "next_segment",
        "undo",
        "redo",
        "split",
        "tap",
        "switch_pane",
        "select_far_right",
        "cursor_far_right",
    ]
    common += [f"pick_speaker_{n}" for n in range(1, 7)]
    for _ in range(STEPS // 2):
        lanes, dice = app.space.lanes.canvas, rng.random()
        here, there = (
            QPoint(rng.randrange(170, lanes.width()), rng.randrange(lanes.height())) for _ in range(2)
        )
        if dice < 0.15:
            app.type(rng.choice(WORDS))
        elif dice < 0.25:
            app.drag(here, there) if dice < 0.2 else app.click(here)
        else:
            app.window.run(
                rng.choice(common if dice < 0.55 else sorted(app.window.menus.commands.keys() - LEFT_OUT))
            )
        app.settle()
        transcript = app.transcript
        assert transcript.segments == sorted(transcript.by_id.values(), key=time_order)
        for segment in transcript.segments:
            assert 0 <= segment.start < segment.end and segment.channel in transcript.channels
            assert not segment.speaker or segment.speaker in transcript.speakers
            assert not clashes(transcript, segment) or "take the adjudicated result" in dict(
                app.editor.document.history.done
            )
    timer.stop()
    while app.editor.document.history.undo():
        pass
    assert content(app.transcript) == start
