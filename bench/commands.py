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

from turnscribe.app.actions import exchange
from turnscribe.app.jobs import Job
from turnscribe.core.checks import check
from turnscribe.core.progress import Progress
from turnscribe.core.time import SECOND

KEY, HOLD = 0.016, 0.1
# These start another program, fetch a large model, or are timed by errands.py.
LEFT_OUT = {"close", "quit", "open_files", "open_recent", "open_demo", "add_audio", "copy_profile"}
LEFT_OUT |= {"draft_ahead", "draft_everything", "drafting_settings", "choose_voice_model", "run_batch"}


class Watch:
    """A timer that should fire every millisecond. Each gap between two firings is a hold."""

    def __init__(self, bench: Bench, clock: Callable[[], float], patience: float = 3) -> None:
        """Background work is watched for `patience` seconds, and then cancelled."""
        self.bench, self.clock, self._patience = bench, clock, patience
        self.fill: Callable[[QDialog], object] = lambda dialog: None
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
            if not refuse:
                self.fill(dialog)
            QTimer.singleShot(0, dialog.reject if refuse else dialog.accept)

    def until_drawn(self) -> float:
        """Waits for waveforms that were put off. Returns the longest hold."""
        self.gaps, self._last = [], self.clock()
        while len(self.gaps) < 10 or not self.bench.editor.space.lanes.pictures.complete:
            idle(0.005)
        return max(self.gaps)

    def until_idle(self) -> float:
        """Waits for whatever a command has put off or left running. Returns the longest hold."""
        self.gaps, self._last = [], self.clock()
        idle(0.005)
        self._finish_jobs([])
        while self.bench.window.settings_changed_soon.isActive():
            idle(0.02)
        return max(self.gaps)

    def _finish_jobs(self, others: list[Job]) -> None:
        deadline = now() + self._patience
        while jobs := [job for job in self.bench.window.jobs.running if job not in others]:
            for job in jobs:
                job.cancelled |= now() > deadline
            idle(0.02)

    def run(self, action: Callable[[], object]) -> tuple[float | None, float]:
        """The time until the window is repainted, unless a dialog opened, and the longest hold."""
        bench = self.bench
        before = list(bench.window.jobs.running)
        self.gaps, self._dialogs = [], 0
        began = self._last = self.clock()
        action()
        bench.application.sync()
        painted = None if self._dialogs else self.clock() - began
        idle(0.02)
        self._finish_jobs(before)
        # What a job brought is drawn now, and not in the time of the next key.
        bench.application.sync()
        idle(0.002)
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
    # An import takes the place of every segment, which is the largest edit there is.
    exchange.ask_import = lambda *_: (True, {})


def everything_selected(bench: Bench) -> None:
    bench.window.run("select_all")


def word_sought(bench: Bench) -> None:
    """The commonest word, so that replacing it changes about half of all segments."""
    bar, words = bench.editor.space.find_bar, " ".join(row.text for row in bench.view.rows[:200]).split()
    bar.open(bar.wanted)
    bar.wanted.setText(statistics.mode(words))
    bar.replacement.setText("other")


def nothing_found(bench: Bench) -> None:
    bench.editor.space.find_bar.wanted.setText("not a word of it")


def job_running(bench: Bench) -> None:
    """Checking is all Python, so it competes with the window for the interpreter."""
    profile, copy = bench.editor.conventions.profile, bench.editor.transcript.copy()

    def work(progress: Progress) -> None:
        while True:
            check(copy, profile, progress=progress)

    bench.window.jobs.start("Checking", work, print, owner=bench)


CASES: dict[str, tuple[Callable[[Bench], None], str]] = {
    "letter": (lambda _: None, "letter"),
    "letter, during a job": (job_running, "letter"),
    "enter, during a job": (job_running, "enter"),
    "letter, in the find bar": (word_sought, "letter"),
    "find_next, of a common word": (word_sought, "find_next"),
    "find_next, in vain": (nothing_found, "find_next"),
    "replace_all, of a common word": (word_sought, "replace_all"),
    "delete, of everything": (everything_selected, "delete"),
}
"""Commands that cost more after some preparation."""


def time_commands(bench: Bench, watch: Watch, names: list[str]) -> None:
    window, editor, view = bench.window, bench.editor, bench.view
    history = editor.document.history
    keys: dict[str, list[float]] = defaultdict(list)
    holds: dict[str, float] = defaultdict(float)

    def note(label: str, command: str) -> None:
        action = window.menus.actions.get(command)
        painted, held = watch.run(action.trigger if action else lambda: bench.key("E"))
        holds[label] = max(holds[label], held)
        print(f"{label}: {1000 * held:.0f} ms", file=sys.stderr)
        if painted is not None and window.menus.keys.get(command, True):
            keys[label].append(painted)

    for name in names:
        prepare, command = CASES.get(name, (lambda _: None, name))
        # An even number of times, so that switches end as they began.
        for turn in range(4):
            segment = bench.random.choice([row for row in view.rows[:-3:7] if row.text] or view.rows)
            view.show(segment.start - 5 * SECOND, 20 * SECOND)
            editor.go_to(segment, play=False)
            editor.focus_text()
            editor.space.text.select(len(segment.text) // 2, len(segment.text) // 2)
            view.point(sum(segment.span) // 2)
            holds["a jump to unseen audio"] = max(holds["a jump to unseen audio"], watch.until_drawn())
            prepare(bench)
            idle(0.02)
            depth, began = len(history.done), now()
            note(name, command)
            for _ in range(3):
                if editor.listening.task:
                    note(f"{name}, an answer", "enter")
            editor.listening.stop()
            editor.transport.stop()
            bench.application.sync()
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
            window.jobs.abandon(bench)
            holds[name] = max(holds[name], watch.until_idle())
            if turn == 1 and not window.menus.keys.get(command, True) or now() - began > 1:
                break
    report(keys, holds)


def report(keys: dict[str, list[float]], holds: dict[str, float]) -> None:
    medians = {label: statistics.median(times) for label, times in keys.items()}
    for title, times, limit in (
        ("keys, median to repaint", medians, KEY),
        ("commands, longest hold", holds, HOLD),
    ):
        over = [label for label in sorted(times, key=times.__getitem__, reverse=True) if times[label] > limit]
        if not times:
            continue
        middle = 1000 * statistics.median(times.values())
        print(f"{len(times)} {title}: median {middle:.1f} ms; {len(over)} over {1000 * limit:.0f} ms")
        for label in sorted(times, key=times.__getitem__, reverse=True)[: len(over) + 3]:
            print(f"  {label:48}{1000 * times[label]:8.1f} ms")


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
        usable = [n for n, c in window.menus.commands.items() if n not in LEFT_OUT and c.menu != "Team"]
        names = args.commands or [*CASES, *usable]
        time_commands(bench, Watch(bench, time.thread_time if args.cpu else now), names)
        window.editor.close(discard=True)
        window.set_editor(None)
        window.close()
        del bench.application


if __name__ == "__main__":
    main()
