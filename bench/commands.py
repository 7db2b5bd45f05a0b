"""Runs every command of the window, and watches how long it holds the window.

python bench/commands.py small|usual|large [COMMAND ...]
"""

import argparse
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import sizes
from desktop import desktop, now
from editing import Bench, idle
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox

from turnscribe.core.time import SECOND

KEY, HOLD = 0.016, 0.1
PATIENCE = 3.0
"""Background work is watched for this many seconds, and then cancelled."""
# These leave the document, start another program, or fetch a large model.
LEFT_OUT = {"close", "quit", "open_files", "open_recent", "open_demo", "add_audio", "copy_profile"}
LEFT_OUT |= {"draft_ahead", "draft_everything", "drafting_settings", "choose_voice_model", "run_batch"}


class Watch:
    """A timer that should fire every millisecond. Each gap between two firings is a hold."""

    def __init__(self, bench: Bench, clock: Callable[[], float]) -> None:
        self.bench, self.clock = bench, clock
        self.gaps: list[float] = []
        self._dialogs = 0
        self._last = clock()
        self._timer = QTimer()
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start(1)

    def _beat(self) -> None:
        self.gaps.append(self.clock() - self._last)
        self._last = self.clock()
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog) and len(self.gaps) % 20 == 0:
            self._dialogs += 1
            refuse = isinstance(dialog, QMessageBox) or self._dialogs > 3
            QTimer.singleShot(0, dialog.reject if refuse else dialog.accept)

    def until_drawn(self) -> float:
        """Waits for waveforms that were put off. Returns the longest hold."""
        self.gaps, self._last = [], self.clock()
        while len(self.gaps) < 10 or sum(self.gaps[-10:]) > 0.02:
            idle(0.005)
        return max(self.gaps)

    def run(self, action: Callable[[], object]) -> tuple[float | None, float]:
        """The time until the window is repainted, unless a dialog opened, and the longest hold."""
        bench = self.bench
        before = list(bench.window.jobs.running)
        self.gaps, self._dialogs = [], 0
        began = self._last = self.clock()
        action()
        bench.application.sync()
        painted = None if self._dialogs else self.clock() - began
        deadline = now() + PATIENCE
        idle(0.02)
        while jobs := [job for job in bench.window.jobs.running if job not in before]:
            for job in jobs:
                job.cancelled |= now() > deadline
            idle(0.02)
        return painted, max(self.gaps)


def answer_file_dialogs(folder: Path, second: Path) -> None:
    names = (folder / f"output{number}" for number in range(10_000))

    def new_folder(*_: object) -> str:
        (path := next(names)).mkdir()
        return str(path)

    QFileDialog.getOpenFileNames = lambda *_, **__: ([str(second)], "")
    QFileDialog.getOpenFileName = lambda _, title="", *__: (str(second) * title.startswith("Import"), "")
    QFileDialog.getSaveFileName = lambda _, title, usual, *__, **___: (
        "" if title.startswith("Save") else str(next(names).with_suffix(Path(usual).suffix)),
        "",
    )
    QFileDialog.getExistingDirectory = new_folder


def time_commands(bench: Bench, watch: Watch, names: list[str]) -> None:
    window, editor, view = bench.window, bench.editor, bench.view
    history = editor.document.history
    keys: dict[str, list[float]] = defaultdict(list)
    holds: dict[str, float] = defaultdict(float)

    def note(label: str, command: str) -> None:
        painted, held = watch.run(window.menus.actions[command].trigger)
        holds[label] = max(holds[label], held)
        print(f"{label}: {1000 * held:.0f} ms", file=sys.stderr)
        if painted is not None and window.menus.keys[command]:
            keys[label].append(painted)

    for name in names:
        # An even number of times, so that switches end as they began.
        for turn in range(4):
            segment = bench.random.choice([row for row in view.rows[:-3:7] if row.text] or view.rows)
            view.show(segment.start - 5 * SECOND, 20 * SECOND)
            editor.go_to(segment, play=False)
            editor.focus_text()
            editor.space.text.select(len(segment.text) // 2, len(segment.text) // 2)
            view.point(sum(segment.span) // 2)
            holds["a jump to unseen audio"] = max(holds["a jump to unseen audio"], watch.until_drawn())
            depth, began = len(history.done), now()
            note(name, name)
            for _ in range(3):
                if editor.listening.task:
                    note(f"{name}, an answer", "enter")
            editor.listening.stop()
            editor.transport.stop()
            while len(history.done) > depth:
                note(f"{name}, undone", "undo")
            for widget in QApplication.topLevelWidgets():
                if isinstance(widget, QDialog):
                    widget.close()
            window.show_audit(False)
            if editor.mode != "Transcribe":
                editor.switch_mode("Transcribe")
            window.banners.clear()
            editor.space.find_bar.hide()
            if turn == 1 and not window.menus.keys[name] or now() - began > 1:
                break
    medians = {label: statistics.median(times) for label, times in keys.items()}
    for title, times, limit in (
        ("keys, median to repaint", medians, KEY),
        ("commands, longest hold", holds, HOLD),
    ):
        over = {label: time for label, time in times.items() if time > limit}
        middle = 1000 * statistics.median(times.values() or [0])
        print(f"{len(times)} {title}: median {middle:.1f} ms; {len(over)} over {1000 * limit:.0f} ms")
        for label in sorted(over, key=over.__getitem__, reverse=True):
            print(f"  {label:48}{1000 * over[label]:8.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=sizes.SIZES)
    parser.add_argument("commands", nargs="*", help="by default, all")
    parser.add_argument("--cpu", action="store_true", help="count the window thread's processor time instead")
    args = parser.parse_args()
    with desktop() as folder:
        document, second = sizes.session(folder, sizes.SIZES[args.size])
        answer_file_dialogs(folder, second)
        bench = Bench(document, overview_seconds=20)
        bench.report(f"Window, {args.size}")
        window = bench.window
        window.settings.annotator = "bench"
        names = args.commands or [
            name
            for name, command in window.menus.commands.items()
            if name not in LEFT_OUT and command.menu != "Team"
        ]
        time_commands(bench, Watch(bench, time.thread_time if args.cpu else now), names)
        window.editor.close(discard=True)
        window.set_editor(None)
        window.close()
        del bench.application


if __name__ == "__main__":
    main()
