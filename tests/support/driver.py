"""Works the real window through key and mouse events."""

import numpy as np
import soundfile
from PyQt6 import sip
from PyQt6.QtCore import QPoint, Qt, QTimer
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication
from support.fake_output import FakeOutput

from turnscribe.app.window import MainWindow
from turnscribe.core.model import Channel, Segment, Speaker
from turnscribe.core.time import from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import named

RATE = 16000
TONES = (300, 700, 1500)


def said(start, end, speaker="A", text="", **more):
    return Segment(from_seconds(start), from_seconds(end), speaker, text, "ABC".find(speaker[:1]) % 3, **more)


def write_meeting(folder, segments=(), seconds=30):
    """Speakers A, B and C, each with a microphone that carries one of TONES."""
    time = np.arange(seconds * RATE) / RATE
    for number, tone in enumerate(TONES, 1):
        soundfile.write(folder / f"mic{number}.wav", 0.2 * np.sin(2 * np.pi * tone * time), RATE)
    channels = [Channel(n, f"mic{n + 1}", path=f"mic{n + 1}.wav", name=f"mic{n + 1}") for n in range(3)]
    speakers = [Speaker(name, channel=n) for n, name in enumerate("ABC")]
    path = folder / "meeting.scribe"
    path.write_bytes(named("scribe").write(Transcript(segments, speakers, channels)))
    return path


class Driver:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.output = FakeOutput(RATE)
        self.window = MainWindow(self.output)
        self.window.resize(1400, 900)
        self.window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def open(self, *paths):
        from turnscribe.app.opening import open_paths

        open_paths(self.window, list(paths))
        self.settle()
        return self

    def settle(self):
        window = self.window
        self.qtbot.waitUntil(
            lambda: not (window.jobs.running or window.settings_changed_soon.isActive()), timeout=60_000
        )
        QApplication.processEvents()

    def shut(self):
        """As a crash would: without saving and without asking."""
        if sip.isdeleted(self.window):
            return
        if editor := self.window.editor:
            editor.saving.wait()
            self.window.set_editor(None)
            editor.close(discard=False)
        self.window.close()
        self.window.deleteLater()

    editor = property(lambda self: self.window.editor)
    view = property(lambda self: self.editor.view)
    transcript = property(lambda self: self.editor.transcript)
    space = property(lambda self: self.editor.space)
    texts = property(lambda self: [segment.text for segment in self.transcript.segments])
    spans = property(lambda self: [(s.start / 1e6, s.end / 1e6) for s in self.transcript.segments])
    banners = property(lambda self: " ".join(banner.text for banner in self.window.banners.shown()))
    status = property(lambda self: self.window.status.hint.text())

    def _target(self):
        top = QApplication.activeModalWidget() or self.window
        return top.focusWidget() or top

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self._target(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        for letter in text:
            if letter.isascii():
                QTest.keyClicks(self._target(), letter)
            else:
                event = QKeyEvent(QKeyEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
                QApplication.sendEvent(self._target(), event)

    def answer(self, opener, *replies):
        """Calls `opener`, and each reply with the next dialog that it brings up."""
        waiting, seen, errors = list(replies), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in seen:
                return
            seen.append(dialog)
            QTimer.singleShot(0, lambda: reply_to(dialog))

        def reply_to(dialog):
            try:
                dialog.activateWindow()
                self.qtbot.waitUntil(dialog.isActiveWindow)
                waiting.pop(0)(dialog)
            except Exception as error:
                errors.append(error)
                dialog.reject()

        timer = QTimer()
        timer.timeout.connect(look)
        timer.start(5)
        try:
            opener()
            self.qtbot.waitUntil(lambda: bool(errors) or not waiting and not QApplication.activeModalWidget())
        finally:
            timer.stop()
        if errors:
            raise errors[0]
        if self.window.isVisible():
            self.activate()

    def command(self, words, *replies):
        """Runs a command by typing its name into the palette."""
        self.answer(lambda: self.press("F1"), self.typing(words), *replies)

    def typing(self, text):
        def reply(dialog):
            self.type(text)
            self.press("Return")

        return reply

    def clicking(self, title):
        def reply(dialog):
            (button,) = (button for button in dialog.buttons() if title in button.text())
            QTest.mouseClick(button, Qt.MouseButton.LeftButton)

        return reply

    def at(self, seconds, channel=0):
        lanes = self.space.lanes
        row = lanes.rows.channels[channel]
        return QPoint(lanes.axis.x(from_seconds(seconds)), row.top + row.height // 2)

    def click(self, point, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(self.space.lanes.canvas, Qt.MouseButton.LeftButton, modifier, point)

    def drag(self, start, end):
        canvas = self.space.lanes.canvas
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(canvas, (start + end) / 2)
        QTest.mouseMove(canvas, end)
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)

    def until_quiet(self):
        self.qtbot.waitUntil(lambda: not self.editor.transport.playing, timeout=10_000)
