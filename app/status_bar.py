"""The keys that matter now, passing news, running jobs, and how far the work has come."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import pyqtSlot
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import QSizePolicy, QStatusBar

from ..widgets.labels import embolden, plain_label
from ..widgets.theme import colours
from ..widgets.timers import delay

if TYPE_CHECKING:
    from .window import MainWindow

_TYPING = {
    "enter": "next",
    "play_pause": "play/pause",
    "replay": "replay",
    "split": "split",
    "switch_pane": "timeline",
}
_LISTENING = {"enter": "", "replay": "replay", "next_segment": "skip", "undo": "undo", "leave_queue": "stop"}
_FINDING = {"find_next": "next", "find_previous": "previous", "switch_pane": "close"}
_AUDITING = {
    "play_pause": "play/pause",
    "replay": "replay",
    "undo": "back",
    "switch_pane": "comment",
    "next_segment": "skip",
    "close": "leave",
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
        self._expiry = delay(self, 0, self._expire)

    def say(self, message: str, problem: bool = False) -> None:
        self.message = ("⚠ " if problem else "") + message
        self._stress(problem)
        self._expiry.start(7000 if problem else 4000)
        self.show_hint()

    def _expire(self) -> None:
        self.message = ""
        self._stress(False)
        self.show_hint()

    def _stress(self, problem: bool) -> None:
        palette = QPalette()
        if problem:
            palette.setColor(QPalette.ColorRole.WindowText, colours().playhead)
        self.hint.setPalette(palette)
        embolden(self.hint, problem)

    def clear(self) -> None:
        if self.message:
            self._expire()

    @pyqtSlot()
    def show_hint(self) -> None:
        editor, audit = self._window.editor, self._window.audit_in_view
        if audit:
            hints = _AUDITING | ({"cursor_right": "other sound"} if audit.sound.sounds[1:] else {})
        elif editor is None:
            hints = {"open_files": "open"}
        elif editor.listening.task:
            hints = {**_LISTENING, "enter": editor.listening.task.accept.label.lower()}
        elif editor.space.find_bar.isAncestorOf(self._window.focusWidget()):
            hints = _FINDING
        elif editor.typing and (draft_keys := editor.accepting.hints()):
            hints = draft_keys
        else:
            hints = _TYPING if editor.typing else _TIMELINE
        keys = (
            f"{self._window.menus.key(name)} {text}"
            for name, text in {**hints, "palette": "all commands"}.items()
        )
        self.hint.setText(self.message or "   ·   ".join(keys))

    def show_progress(self) -> None:
        if self._window.editor is None or self._window.audit_in_view:
            self.progress.clear()
            return
        document = self._window.editor.document
        state = "read-only" if document.read_only else "not saved" if document.dirty else "saved"
        tally = document.transcript.tally
        drafts = f"  ·  {tally.drafted:,} drafted" if tally.drafted else ""
        self.progress.setText(f"{tally.transcribed:,} of {tally.segments:,} done{drafts}  ·  {state} ")
