"""The whole recording in one strip, with the visible part marked. Click or drag to go there."""

from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from PyQt6.QtCore import QRect, QSize, Qt
from PyQt6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from ...audio.recording import Recording
from ...core.edit import Edit
from ...core.giving_way import give_way
from ...core.time import clock
from ...core.transcript import is_bulk
from ..theme import colours, tint, translucent
from ..timers import delay
from ..view_state import ViewState
from .axis import HEADER_WIDTH, Axis
from .coverage import Coverage, retimed_lanes
from .lanes import Lanes
from .layout import shown_lanes
from .waveform import envelope_image

_SOUND_HEIGHT = 30
_TURNS_HEIGHT = 16
_maker = ThreadPoolExecutor(1, "overview")


def _loudest(recording: Recording, channels: list[int], axis: Axis, height: int) -> QImage:
    level = np.full(axis.pixels, np.nan, np.float32)
    for number in filter(recording.available, channels):
        give_way()
        low, high = recording.envelope(number, 0, axis.end, axis.pixels)
        level = np.fmax(level, np.maximum(-low, high) / max(recording.peak(number), 0.05))
    return envelope_image(-level, level, height, tint(colours().wave, 0.7))


class Overview(QWidget):
    def __init__(self, view: ViewState, coverage: Coverage, lanes: Lanes) -> None:
        super().__init__()
        self.view, self._coverage, self._lanes = view, coverage, lanes
        self._picture: tuple[object, QImage] | None = None
        self._sound = QImage()
        self._ordered: object = None
        self._coming: Future[QImage] | None = None
        self._playhead_x = 0
        self.setFixedHeight(_SOUND_HEIGHT + _TURNS_HEIGHT + 1)
        self.setAccessibleName("Overview")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # Nobody looks here for a key's effect, so redrawing waits until the key has been served.
        self._soon = delay(self, 120, self._redraw)
        self._looking = delay(self, 16, self._look)
        view.edited.connect(self._on_edit)
        view.audio_changed.connect(self._redraw_sound)
        view.arranged.connect(self._soon.start)
        view.scrolled.connect(self.update)
        view.playhead_moved.connect(self._move_playhead)

    @property
    def axis(self) -> Axis:
        return Axis(0, self.view.duration, self._lanes.axis.pixels)

    def _on_edit(self, edit: Edit) -> None:
        if is_bulk(edit) or retimed_lanes(edit):
            self._soon.start()

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _redraw_sound(self) -> None:
        self._ordered = None
        self._redraw()

    def _move_playhead(self) -> None:
        if self.axis.x(self.view.now) != self._playhead_x or self.view.playhead is None:
            self.update()

    def _sound_image(self, axis: Axis) -> QImage:
        """Made on another thread. Until it comes, the last one stands."""
        shown = [channel.id for channel in self.view.shown_channels()]
        ratio = self.devicePixelRatioF()
        axis, height = axis._replace(pixels=round(axis.pixels * ratio)), round(_SOUND_HEIGHT * ratio)
        made_for = axis, shown, colours().base.rgb()
        if made_for != self._ordered and not self._coming:
            self._ordered = made_for
            self._coming = _maker.submit(_loudest, self.view.recording, shown, axis, height)
        if self._coming and self._coming.done():
            self._sound, self._coming = self._coming.result(), None
        if self._coming or made_for != self._ordered:
            self._looking.start()
        return self._sound

    def _look(self) -> None:
        self._looking.start() if self._coming and not self._coming.done() else self._redraw()

    def _draw(self, axis: Axis) -> QImage:
        view, theme = self.view, colours()
        ratio = self.devicePixelRatioF()
        image = QImage(QSize(axis.pixels, self.height() - 1) * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(theme.base)
        lanes = shown_lanes(view)[:_TURNS_HEIGHT]
        each = min(4, _TURNS_HEIGHT // max(1, len(lanes)))
        with QPainter(image) as painter:
            painter.drawImage(QRect(0, 0, axis.pixels, _SOUND_HEIGHT), self._sound_image(axis))
            for number, lane in enumerate(lanes):
                strip = self._coverage.strip(lane, axis, theme.speaker(view.drawn, lane[0]))
                painter.drawImage(QRect(0, _SOUND_HEIGHT + number * each, axis.pixels, each), strip)
        return image

    def paintEvent(self, event: QPaintEvent) -> None:
        view, axis, theme = self.view, self.axis, colours()
        made_for = axis, theme.base.rgb(), self.devicePixelRatioF()
        if self._picture is None or self._picture[0] != made_for:
            self._picture = made_for, self._draw(axis)
        with QPainter(self) as painter:
            painter.setPen(theme.faint)
            caption = f"Whole recording\n{clock(view.duration, 0)}"
            painter.drawText(QRect(9, 0, HEADER_WIDTH, self.height()), Qt.AlignmentFlag.AlignVCenter, caption)
            painter.drawImage(HEADER_WIDTH, 0, self._picture[1])
            left = axis.x(view.start)
            painter.setPen(theme.accent)
            painter.setBrush(translucent(theme.accent, 45))
            painter.drawRect(left, 0, max(3, axis.x(view.end) - left - 1), self.height() - 2)
            self._playhead_x = axis.x(view.now)
            if view.playhead is not None:
                painter.fillRect(self._playhead_x, 0, 1, self.height(), theme.playhead)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= HEADER_WIDTH:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.view.show(self.axis.time(event.position().x()) - self.view.width // 2)
