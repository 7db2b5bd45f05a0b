"""Works a window at random, and keeps everything that it does inside one folder."""

import itertools
import random
from collections import Counter
from pathlib import Path

from PyQt6.QtCore import QEvent, QPoint, Qt, QTimer
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
)
from support.clips import write_clips
from support.driver import said

from turnscribe.app import api
from turnscribe.core.drafts import is_draft
from turnscribe.widgets.dialogs.picker import Picker

# These leave the document, whose history is what is checked, or could reach a server.
LEFT_OUT = {"quit", "open_files", "open_recent", "open_demo", "palette", "join_team", "create_team"}
COMMON = [
    *("enter", "enter", "next_segment", "undo", "redo", "split", "tap", "switch_pane"),
    *("select_far_right", "cursor_far_right", *(f"pick_speaker_{n}" for n in (1, 1, 2, 2, 3, 4, 5))),
]
# Most commands have nothing to work on until one of these has run.
OPENERS = ["compare_versions", "draft_everything", "find_word_times", "audit_folder", "detect_speech"]
OPENERS += ["mode_segment", "mode_review"]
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
KEYS = ["Backspace", "Delete", "Left", "Shift+Left", "Ctrl+Shift+Left", "Ctrl+Right", "Home", "End", "1", "2"]


class Monkey:
    def __init__(self, app, folder, monkeypatch, seed):
        self.app, self.folder, self.chance = app, folder, random.Random(seed)
        self.ran, self.reached, self.last = Counter(), Counter(), ""
        self._deck, self._openers, self._steps = [], itertools.cycle(OPENERS), itertools.count()
        self._names = (str(folder / f"new{n}") for n in itertools.count())
        self._clips = str(write_clips(folder / "clips", *(f"Polish/{n}" for n in range(6))))
        self._versions = [self._version(folder / f"version{n}.stm") for n in range(2)]
        monkeypatch.chdir(folder)
        monkeypatch.setenv("HOME", str(folder))
        monkeypatch.setenv("XDG_DATA_HOME", str(folder / "share"))
        monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
        monkeypatch.setattr("turnscribe.audio.output._devices", lambda refresh: {})
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (self._any_file(), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda _, title, *__: (self._files(title), ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (next(self._names), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda _, title="", *__: self._folder(title))
        self.timer = QTimer()
        self.timer.timeout.connect(self._answer_dialog)
        self.timer.start(1)

    def step(self):
        app, chance, dice = self.app, self.chance, self.chance.random()
        if next(self._steps) % 35 == 5:
            self._run("mode_transcribe")
            self._run(next(self._openers))
        elif dice < 0.12:
            self.last = "typing"
            app.type(chance.choice(WORDS))
        elif dice < 0.18:
            self.last = chance.choice(KEYS)
            app.press(self.last)
        elif dice < 0.26:
            self.last = "the mouse"
            self._use_mouse()
        else:
            self._run(self._next_command(dice < 0.55))
        app.settle()
        # Without a running event loop, closed dialogs would never be deleted.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not app.window.isActiveWindow():  # No window manager gives it back the keyboard.
            app.activate()
        editor, segments = app.editor, app.transcript.segments
        self.reached["Audit" if app.window.audit_in_view else editor.mode] += 1
        self.reached["a queue"] += bool(editor.listening.task)
        self.reached["a comparison"] += bool(editor.adjudication.comparison)
        self.reached["drafts"] += any(map(is_draft, segments))
        self.reached["word times"] += any(segment.words and not segment.draft for segment in segments)

    def _run(self, name):
        if self._is_live(name):
            self.last = name
            self.ran[name] += 1
            self.app.window.run(name)

    def _is_live(self, name):
        window = self.app.window
        command = window.menus.commands.get(name)
        return command and window.handler(command) and (name != "close" or window.audit_in_view)

    def _next_command(self, common):
        """The others are dealt like cards, so that each has its turn."""
        commands = self.app.window.menus.commands
        if common:
            return self.chance.choice(COMMON)
        if self.app.window.audit_in_view:
            modes = [name for name in commands if name.startswith("mode_") or "_audit" in name]
            return self.chance.choice([*self.app.window.auditing.commands, *modes, "audit_results"])
        if not self._deck:
            self._deck = self.chance.sample(names := sorted(commands.keys() - LEFT_OUT), len(names))
        return self._deck.pop()

    def _use_mouse(self):
        app, chance = self.app, self.chance
        if app.window.audit_in_view or chance.random() < 0.2:
            page = app.window.auditing.page if app.window.audit_in_view else app.space
            if buttons := [button for button in page.findChildren(QPushButton) if button.isVisible()]:
                QTest.mouseClick(chance.choice(buttons), Qt.MouseButton.LeftButton)
            return
        canvas = app.space.lanes.canvas
        here, there = (QPoint(*map(chance.randrange, (canvas.width(), canvas.height()))) for _ in range(2))
        if (segment := app.view.current) and chance.random() < 0.4:
            here.setX(min(max(0, app.space.lanes.axis.x(chance.choice(segment.span))), canvas.width()))
        app.drag(here, there) if chance.random() < 0.6 else app.click(here)

    def _answer_dialog(self):
        chance = self.chance
        if not (dialog := QApplication.activeModalWidget()):
            return
        # A batch's form has a field for a server's address, so it is only ever opened.
        declined = chance.random() < 0.15 and self.last not in OPENERS
        if declined or type(dialog).__name__ in ("BatchForm", "KeysDialog"):
            dialog.reject()
        elif isinstance(dialog, QMessageBox):
            chance.choice(dialog.buttons()).click()
        elif isinstance(dialog, Picker):
            if self.last == "audit_folder" and not self.reached["Audit"]:
                QTest.keyClicks(dialog.search, "MLS")  # Some questionnaires refuse these clips.
            for _ in range(chance.randrange(len(dialog.items) + 1)):
                QTest.keyClick(dialog.search, Qt.Key.Key_Down)
            dialog.accept()
        else:
            for field in dialog.findChildren((QLineEdit, QComboBox, QCheckBox)):
                if chance.random() < 0.3 and field.isEnabled():
                    self._change(field)
            # Accepting may itself ask something, and a timer does not fire within its own slot.
            QTimer.singleShot(0, dialog.accept)

    def _change(self, field):
        if isinstance(field, QLineEdit):
            field.setText(self.chance.choice([*WORDS, "A", ""]))
        elif isinstance(field, QCheckBox):
            field.click()
        elif field.count():
            field.setCurrentIndex(self.chance.randrange(field.count()))

    def _version(self, path):
        chance, rows = self.chance, []
        for start in (2 * n + chance.choice([0, 0, 0.6]) for n in range(13)):
            text = chance.choice(["word else", "word so", "word"])
            rows.append(said(start, start + 1.3, chance.choice("ABC"), text))
        api.write(api.Transcript(rows), path)
        return str(path)

    def _folder(self, title):
        if "clips" in title or "recordings" in title:
            return self._clips
        Path(name := next(self._names)).mkdir()
        return name

    def _any_file(self):
        return self.chance.choice([*self._versions, str(self.folder / "mic2.wav"), ""])

    def _files(self, title):
        if "versions" in title or "systems" in title:
            return self._versions[: self.chance.randint(1, 2)]
        return list(filter(None, [self._any_file()]))
