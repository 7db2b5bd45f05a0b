"""The whole of one clip, with the playhead and a bar under what has been heard."""

import numpy as np
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from ..core.intervals import Span
from ..core.time import Time
from .theme import colours
from .timeline.waveform import envelope_image

Envelope = tuple[np.ndarray, np.ndarray]
_BAR = 6


class ClipWaveform(QWidget):
    sought = pyqtSignal(float)
    """A share of the clip's length."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Waveform of the clip")
        self.setMinimumHeight(60)
        self.setMaximumHeight(180)
        self.show_sound(None, 0, 0, [])

    def show_sound(self, envelope: Envelope | None, duration: Time, now: Time, heard: list[Span]) -> None:
        self.envelope, self._duration, self._now, self._heard = envelope, max(1, duration), now, heard
        self.update()

    def _x(self, time: Time) -> int:
        return time * self.width() // self._duration

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.height() - _BAR
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().base)
            if self.envelope:
                picture = envelope_image(
                    *self.envelope, round(height * self.devicePixelRatioF()), colours().wave
                )
                painter.drawImage(self.rect().adjusted(0, 0, 0, -_BAR), picture)
            else:
                painter.fillRect(0, height // 2, self.width(), 1, colours().wave)
            painter.fillRect(0, height, self.width(), _BAR, colours().line)
            for start, end in self._heard:
                painter.fillRect(
                    self._x(start), height, self._x(end) - self._x(start), _BAR, colours().accent
                )
            painter.fillRect(min(self._x(self._now), self.width() - 2), 0, 2, height, colours().playhead)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(event.position().x() / self.width())
