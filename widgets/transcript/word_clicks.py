"""A plain click on a timed word plays from it. Many Linux desktops keep Alt+click for moving windows."""

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QMouseEvent

from ...core.model import Segment
from ...core.word_timing import ESTIMATE, placed
from .transcript_view import TranscriptView


class WordClicks(QObject):
    def __init__(self, transcript: TranscriptView) -> None:
        super().__init__(transcript)
        self._view, self._box = transcript.view, transcript.editor
        # A click on another row places the caret only after it has been announced.
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self._play)
        transcript.clicked.connect(self._on_row)
        if area := self._box.viewport():
            area.installEventFilter(self)

    def _on_row(self, segment: Segment, beside_text: bool) -> None:
        if segment.words and not beside_text:
            self._soon.start(0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        released = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease
        if released and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():  # pyright: ignore
            self._play()
        return False

    def _play(self) -> None:
        """Not after selecting text, nor for a click beyond its end, which is made to go on typing."""
        segment, (anchor, caret) = self._view.current, self._box.selection()
        if segment and anchor == caret < len(segment.text):
            for _, (first, last), word in placed(segment):
                if first <= caret <= last and word.confidence != ESTIMATE:
                    self._view.word_clicked.emit(segment, word.start)
