"""The keys that matter now, passing news, running jobs, and how far the work has come."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QSizePolicy, QStatusBar

from ..core.model import Kind
from ..widgets.labels import plain_label
from ..widgets.theme import colours

if TYPE_CHECKING:
    from .window import MainWindow

_TYPING = {
    "enter": "next",
    "play_pause": "play/pause",
    "replay": "replay",
    "split": "split",
    "switch_pane": "timeline",
}
_TIMELINE = {
    "play_pause": "play/pause",
    "tap": "start/end a segment",
    "select_right": "select",
    "enter": "type",
    "one_speaker": "one speaker/everyone",
}


class StatusBar(QStatusBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self.message = ""
        self.hint, self.progress = plain_label(), plain_label()
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hint.setIndent(6)
        self.setSizeGripEnabled(False)
        self.addWidget(self.hint, 1)
        self.addPermanentWidget(window.jobs)
        self.addPermanentWidget(self.progress)
        self._expiry, self._soon = QTimer(self), QTimer(self)
        for timer, slot in ((self._expiry, self._expire), (self._soon, self.show_progress)):
            timer.setSingleShot(True)
            timer.timeout.connect(slot)

    def say(self, message: str, problem: bool = False) -> None:
        self.message = ("⚠ " if problem else "") + message
        self.hint.setStyleSheet(f"color: {colours().playhead.name()}; font-weight: bold" if problem else "")
        self._expiry.start(7000 if problem else 4000)
        self.show_hint()

    def _expire(self) -> None:
        self.message = ""
        self.hint.setStyleSheet("")
        self.show_hint()

    def clear(self) -> None:
        if self.message:
            self._expire()

    def show_hint(self) -> None:
        editor = self._window.editor
        hints = {"open_files": "open"} if editor is None else _TYPING if editor.typing else _TIMELINE
        keys = (
            f"{self._window.menus.key(name)} {text}"
            for name, text in {**hints, "palette": "all commands"}.items()
        )
        self.hint.setText(self.message or "   ·   ".join(keys))

    def count_soon(self) -> None:
        """Counting costs as much as the transcript, so it waits until the key press has been served."""
        if not self._soon.isActive():
            self._soon.start(200)

    def show_progress(self) -> None:
        editor = self._window.editor
        if editor is None:
            self.progress.clear()
            return
        document = editor.document
        lanes = [segments for (_, kind), segments in editor.transcript.lanes.items() if kind == Kind.SPEECH]
        done = sum(len([None for segment in lane if segment.text]) for lane in lanes)
        state = "read-only" if document.read_only else "not saved" if document.dirty else "saved"
        self.progress.setText(f"{done} of {sum(map(len, lanes))} done  ·  {state} ")
