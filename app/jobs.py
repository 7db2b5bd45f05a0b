"""Long work runs on a thread, with its progress and a Cancel button in the status bar."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from ..core.errors import TurnscribeError
from ..core.giving_way import ask_for_way, give_way
from ..core.progress import Cancelled, Progress
from ..widgets.labels import plain_label

Result = TypeVar("Result")
_LONGEST_REPAINT = 0.25


class Job:
    def __init__(
        self, title: str, owner: object, done: Callable[[Any], object], failed: Callable[[Exception], object]
    ) -> None:
        self.title, self.owner, self.done, self.failed = title, owner, done, failed
        self.share, self.news = 0.0, ""
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None
        self.may_begin, self.ended = threading.Event(), threading.Event()

    def progress(self, share: float) -> None:
        self.share = share
        give_way()
        if self.cancelled:
            raise Cancelled


class Jobs(QWidget):
    problem = pyqtSignal(str)
    delivered = pyqtSignal()
    _ended = pyqtSignal(Job)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Job] = []
        self._own = threading.local()
        self._title, self._bar, cancel = plain_label(), QProgressBar(), QToolButton()
        self._bar.setFixedSize(140, 12)
        self._bar.setTextVisible(False)
        self._bar.setAccessibleName("Progress of background work")
        cancel.setText("Cancel")
        cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cancel.clicked.connect(self.cancel_latest)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 8, 0)
        for widget in (self._title, self._bar, cancel):
            row.addWidget(widget)
        # Work that ends before the first tick never flashes a progress bar.
        self._ticks = QTimer(self)
        self._ticks.setInterval(150)
        self._ticks.timeout.connect(self._show)
        self._ended.connect(self._deliver)
        self.hide()

    def start(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
        owner: object = None,
    ) -> Job:
        """`done` or `failed` is called on the window's thread, unless the job's `owner` has abandoned it."""
        job = Job(title, owner, done, failed or self.report)

        def run() -> None:
            self._own.job = job
            job.may_begin.wait(_LONGEST_REPAINT)
            give_way()
            try:
                job.result = work(job.progress)
            except Exception as error:
                job.error = error
            job.ended.set()
            if job in self.running:
                self._ended.emit(job)

        self.running.append(job)
        self._ticks.start()
        # The job will compete for the interpreter, so what the key press changed is drawn first.
        QTimer.singleShot(0, job.may_begin.set)
        threading.Thread(target=run, name=title, daemon=True).start()
        return job

    def say(self, news: str) -> None:
        """From within a job: shows this in the place of its title, until it says nothing."""
        self._own.job.news = news

    def report(self, error: Exception) -> None:
        if isinstance(error, TurnscribeError):
            self.problem.emit(str(error))
        elif isinstance(error, OSError):
            self.problem.emit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        elif not isinstance(error, Cancelled):
            raise error

    def wait(self, job: Job) -> None:
        job.may_begin.set()
        job.ended.wait()
        self._deliver(job)

    def finish(self) -> None:
        """Waits for work that nobody has abandoned, such as an export under way when the window closes."""
        while self.running:
            self.wait(self.running[0])

    def cancel_latest(self) -> None:
        for job in self.running[-1:]:
            job.cancelled = True

    def abandon(self, owner: object, wait: float = 1) -> None:
        for job in [job for job in self.running if job.owner is owner]:
            job.cancelled = True
            self.running.remove(job)
            job.may_begin.set()
            job.ended.wait(wait)
        if not self.running:
            self._show()

    def _deliver(self, job: Job) -> None:
        if job not in self.running:
            return
        self.running.remove(job)
        if not self.running:
            self._show()
        try:
            job.failed(job.error) if job.error else job.done(job.result)
        except (TurnscribeError, OSError) as error:
            self.report(error)
        self.delivered.emit()
        ask_for_way()

    def _show(self) -> None:
        self.setVisible(bool(self.running))
        if self.running:
            self._title.setText(self.running[-1].news or self.running[-1].title)
            self._bar.setValue(round(100 * self.running[-1].share))
        else:
            self._ticks.stop()
