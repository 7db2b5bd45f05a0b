"""Times keys and the wheel, with their repaint, on 16 channels x 3 hours with 20,000 segments."""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import inputs
import numpy as np
from desktop import desktop, listening, now, wait_for
from PyQt6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PyQt6.QtGui import QKeySequence, QWheelEvent
from PyQt6.QtTest import QTest

from turnscribe.app.opening import open_paths
from turnscribe.app.start import start
from turnscribe.core.time import HOUR, SECOND

PLAIN, CONTROL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
WIDTHS = [round(seconds * SECOND) for seconds in (0.01, 0.3, 2, 10, 20, 50, 100, 600, 3600)]


def idle(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


class Bench:
    def __init__(self, document: Path, overview_seconds: float = 50) -> None:
        """An overview that takes longer than `overview_seconds` is left half drawn."""
        self.times: dict[str, list[float]] = defaultdict(list)
        self.random = random.Random(0)
        self.application, self.window = start([])
        sys.excepthook = sys.__excepthook__
        self.window.showMaximized()
        idle(0.5)
        began = now()
        open_paths(self.window, [document])
        wait_for(lambda: self.window.editor, idle)
        self.application.sync()
        self.times["open, until editable"].append(now() - began)
        jobs = self.window.jobs.running
        wait_for(lambda: not jobs or now() - began > overview_seconds, idle)
        share = min((job.share for job in jobs), default=1)
        self.times[f"open, {share:.0%} of overview"].append(now() - began)
        for job in jobs:
            job.cancelled = True
        self.editor, self.view = self.window.editor, self.window.editor.view

    def key(self, name: str) -> None:
        key = QKeySequence(name)[0]
        QTest.keyClick(self.window.windowHandle(), key.key(), key.keyboardModifiers())

    def wheel(self, notches: int, modifier: Qt.KeyboardModifier) -> None:
        at, turn, button = QPointF(900, 100), QPoint(0, 120 * notches), Qt.MouseButton.NoButton
        event = QWheelEvent(at, at, QPoint(), turn, button, modifier, Qt.ScrollPhase.NoScrollPhase, False)
        self.application.sendEvent(self.editor.space.lanes.canvas, event)

    def state(self) -> object:
        view = self.view
        return view.start, view.width, view.current, len(view.rows), view.spectrogram

    def time(self, name: str, action: Callable, *arguments: object) -> None:
        """Ends when the window has been painted and the X server has answered."""
        idle(0.01)
        before, began = self.state(), now()
        action(*arguments)
        self.application.sync()
        self.times[name].append(now() - began)
        if self.state() == before:
            raise RuntimeError(f"{name} had no effect")

    def jump(self, width: int, playing: bool) -> None:
        """Goes to a part of the recording that has not been seen."""
        segment = self.random.choice(self.view.rows[100:8000])
        self.view.show(segment.start - width // 2, width)
        self.editor.go_to(segment, play=False)
        self.editor.focus_text()
        if playing:
            self.key("F5")
            wait_for(lambda: self.editor.player.position > segment.start, idle)

    def navigate(self, playing: bool) -> None:
        for width in WIDTHS:
            self.jump(width, playing)
            for _ in range(12):
                self.time("scroll", self.wheel, -1, PLAIN)
        self.jump(20 * SECOND, playing)
        for _ in range(40):
            self.time("scroll a page", self.wheel, -10, PLAIN)
        for _ in range(2):
            self.jump(3 * HOUR, playing)
            for notches in [1] * 45 + [-1] * 45:
                self.time("zoom", self.wheel, notches, CONTROL)

    def edit(self, playing: bool) -> None:
        for _ in range(8):
            self.jump(20 * SECOND, playing)
            for letter in "WORDSTYPED":
                self.time("key press", self.key, letter)
            for _ in range(5):
                self.editor.focus_text()
                self.time("Enter", self.key, "Return")
                if not playing:
                    self.editor.transport.stop()
                self.editor.transport.seek(sum(self.view.current.span) // 2)
                self.time("split", self.key, "Ctrl+Return")
                self.time("undo", self.key, "Ctrl+Z")

    def key_to_sound(self) -> None:
        with listening() as heard:
            for key in ("Tab", "Return") * 20:
                self.jump(20 * SECOND, playing=False)
                idle(self.random.uniform(0.12, 0.15))
                wait_for(lambda: not heard or now() - heard[-1] > 0.05, idle)
                heard.clear()
                began = now()
                self.key(key)
                wait_for(lambda: heard, idle)
                self.times[f"{key} to sound"].append(heard[0] - began)
        self.editor.transport.stop()

    def save(self) -> None:
        for _ in range(5):
            self.key("X")
            wait_for(lambda: self.editor.document.dirty, idle)
            began = now()
            self.key("Ctrl+S")
            wait_for(lambda: not self.editor.document.dirty, idle)
            self.times["save"].append(now() - began)

    def report(self, title: str) -> None:
        print(f"\n{title:24}  count   median      p95  longest (ms)")
        for name, times in self.times.items():
            figures = "".join(f"{1000 * figure:9.1f}" for figure in np.percentile(times, [50, 95, 100]))
            print(f"{name:24}{len(times):7}{figures}")
        self.times.clear()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    audio = [inputs.recording(f"mic{n + 1}.wav", tracks=1, hours=3, seed=n) for n in range(16)]
    with desktop() as folder:
        bench = Bench(inputs.document(folder, audio, hours=3, count=20_000))
        for title, playing in (("Waveforms", False), ("During playback", True), ("Spectrogram", False)):
            if title == "Spectrogram":
                bench.jump(20 * SECOND, playing)
                bench.time("turning it on", bench.key, "Ctrl+Shift+G")
            bench.navigate(playing)
            bench.edit(playing)
            bench.report(title)
        bench.key("Ctrl+Shift+G")
        bench.key_to_sound()
        bench.save()
        bench.report("Sound and saving")
        bench.window.grab().save(str(inputs.FOLDER / "editing.png"))
        bench.window.close()
        del bench.application


if __name__ == "__main__":
    main()
