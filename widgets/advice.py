"""One line under the transcript about the current segment. Its height is fixed, so rows never jump."""

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from .theme import colours


class Advice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self._serious = "", False
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 6)

    def say(self, text: str, serious: bool) -> None:
        if (text, serious) != (self.text, self._serious):
            self.text, self._serious = text, serious
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().base)
            painter.setPen(colours().playhead if self._serious else colours().warning)
            text = ("✖ " if self._serious else "▲ ") + self.text if self.text else ""
            painter.drawText(self.rect().adjusted(14, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
