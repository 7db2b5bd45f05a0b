"""Each channel's picture of its sound. Those that would hold up a key press are drawn just after it."""

from time import perf_counter
from typing import NamedTuple

from PyQt6.QtCore import QObject, QRect, QRectF, QTimer, pyqtSignal
from PyQt6.QtGui import QImage, QPainter, QRegion

from ..theme import colours
from ..view_state import ViewState
from . import spectrogram
from .axis import Axis
from .waveform import draw_confidence, draw_findings, waveform_image

BUDGET = 0.006
"""Seconds of one repaint that may go to pictures. Many channels of FLAC can need fifty times as long."""


class Picture(NamedTuple):
    axis: Axis
    looks: object
    image: QImage


class SoundPictures(QObject):
    wanted = pyqtSignal(QRegion)
    """Asks for a repaint of the lanes that were put off."""

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._view = view
        self._kept: dict[int, Picture] = {}
        self._late = QRegion()
        self._left = self._last_cost = 0.0
        self._owed = False
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.timeout.connect(self._catch_up)
        view.audio_changed.connect(self._outdate)

    def begin(self) -> None:
        self._left = BUDGET

    def paint(self, painter: QPainter, number: int, axis: Axis, box: QRect, heard: bool) -> None:
        view = self._view
        # A quiet microphone is enlarged to fill its lane, but not so far that its hiss looks like speech.
        scale = view.magnified.get(number, 1.0) / max(view.recording.peak(number) or 0.5, 0.05)
        spectral = view.spectrogram and number == view.channel and axis.width <= spectrogram.WIDEST
        curve = view.curves.get(number) if view.show_curves else None
        looks = (box.height(), scale, heard, spectral, curve is None, colours().base.rgb())
        old = self._kept.get(number)
        if old is None or (old.axis, old.looks) != (axis, looks):
            if self._last_cost >= self._left and not self._owed:
                self._put_off(painter, old, axis, box)
                return
            began, device = perf_counter(), painter.device()
            ratio = device.devicePixelRatioF() if device else 1.0
            fine, height = axis._replace(pixels=round(axis.pixels * ratio)), round(box.height() * ratio)
            if spectral:
                image = spectrogram.spectrogram_image(view.recording, number, fine, height, scale)
            else:
                image = waveform_image(view.recording, number, fine, height, scale, heard)
            if curve:
                draw_confidence(image, curve, fine)
            found = [
                finding for own in view.findings.values() for finding in own if finding.channel == number
            ]
            draw_findings(image, found, axis, ratio)
            self._kept[number] = Picture(axis, looks, image)
            self._last_cost, self._owed = perf_counter() - began, False
            self._left -= self._last_cost
        painter.drawImage(box, self._kept[number].image)

    def _put_off(self, painter: QPainter, old: Picture | None, axis: Axis, box: QRect) -> None:
        """Meanwhile the old picture stands where its sound now is."""
        self._late += box
        self._soon.start(0)
        if (
            old
            and old.axis.start < axis.end
            and axis.start < old.axis.end
            and old.axis.width < 8 * axis.width
        ):
            pace = axis.pixels / axis.width
            left = box.left() + (old.axis.start - axis.start) * pace
            painter.drawImage(QRectF(left, box.top(), old.axis.width * pace, box.height()), old.image)

    def _catch_up(self) -> None:
        late, self._late, self._owed = self._late, QRegion(), True
        self.wanted.emit(late)

    def _outdate(self) -> None:
        self._kept = {number: picture._replace(looks=None) for number, picture in self._kept.items()}
