"""A click on a timed word plays from it. Alt+click plays from any word, but many desktops keep it."""

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QMouseEvent

from ...core.word_timing import ESTIMATE, placed, word_at_caret
from .transcript_view import TranscriptView


class WordClicks(QObject):
    def __init__(self, transcript: TranscriptView) -> None:
        super().__init__(transcript)
        self._view, self._box = transcript.view, transcript.editor
        transcript.text_clicked.connect(self._play)
        if area := self._box.viewport():
            area.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        released = event.type() == QEvent.Type.MouseButtonRelease
        if released and isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            self._play(event.modifiers())
        return False

    def _play(self, held: Qt.KeyboardModifier) -> None:
        segment, (anchor, caret) = self._view.current, self._box.selection()
        if segment and held & Qt.KeyboardModifier.AltModifier:
            word = word_at_caret(segment, caret)
            self._view.word_clicked.emit(segment, word.start if word else segment.start)
        # Not after selecting text, nor for a click beyond its end, which is made to go on typing.
        elif segment and not held and anchor == caret < len(segment.text):
            for _, (first, last), word in placed(segment):
                if first <= caret <= last and word.confidence != ESTIMATE:
                    self._view.word_clicked.emit(segment, word.start)
