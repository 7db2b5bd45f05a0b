"""Each channel's picture of its sound. They are made on another thread, and a repaint waits only briefly."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from PyQt6.QtCore import QObject, QRect, QRectF, QTimer, pyqtSignal
from PyQt6.QtGui import QImage, QPainter

from ...audio.recording import Recording
from ...core.giving_way import give_way
from ...core.proposal import Curve
from ..theme import colours
from ..view_state import ViewState
from . import spectrogram
from .axis import Axis
from .layout import ChannelRow
from .waveform import draw_confidence, draw_findings, waveform_image

PATIENCE = 0.003
"""About how many seconds a repaint waits for pictures. Unseen FLAC can need a hundred times as long."""
_FRAME_MS = 16
_maker = ThreadPoolExecutor(1, "pictures")


class Looks(NamedTuple):
    axis: Axis
    height: int
    ratio: float
    scale: float
    heard: bool
    spectral: bool
    has_curve: bool
    background: int


def _make(recording: Recording, number: int, looks: Looks, curve: Curve | None) -> QImage:
    axis = looks.axis._replace(pixels=round(looks.axis.pixels * looks.ratio))
    height = round(looks.height * looks.ratio)
    if looks.spectral:
        image = spectrogram.spectrogram_image(recording, number, axis, height, looks.scale)
    else:
        image = waveform_image(recording, number, axis, height, looks.scale, looks.heard)
    if curve:
        draw_confidence(image, curve, axis)
    return image


def _make_when_free(recording: Recording, number: int, looks: Looks, curve: Curve | None) -> QImage:
    give_way()
    return _make(recording, number, looks, curve)


class SoundPictures(QObject):
    arrived = pyqtSignal(list)
    """The channels whose pictures came too late for their repaint."""

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._view = view
        self._kept: dict[int, tuple[Axis, QImage]] = {}
        self._ordered: dict[int, Looks] = {}
        self._coming: dict[int, Future[QImage]] = {}
        self._frames = QTimer(self)
        self._frames.setInterval(_FRAME_MS)
        self._frames.timeout.connect(self._catch_up)
        view.audio_changed.connect(self._outdate)

    @property
    def complete(self) -> bool:
        return not self._coming

    def order(self, rows: list[ChannelRow], axis: Axis, ratio: float) -> None:
        """Comes before `paint`."""
        heard = self._view.heard_channels()
        wanted = {row.channel.id: self._looks(row, axis, ratio, heard) for row in rows}
        fresh = [number for number, looks in wanted.items() if looks != self._ordered.get(number)]
        # A picture of the same stretch of sound will do for one more frame.
        missed = [number for number in fresh if number not in self._kept or self._kept[number][0] != axis]
        # If even the first is slow, there is no use in waiting for the rest.
        for some, patience in ((missed[:1], PATIENCE / 2), (missed[1:], PATIENCE)):
            if wait([self._ask(number, wanted.pop(number)) for number in some][-1:], patience).not_done:
                break
        for number in filter(wanted.__contains__, fresh):
            self._ask(number, wanted[number], _make_when_free)
        self._collect(fresh)
        if self._coming and not self._frames.isActive():
            self._frames.start()

    def _looks(self, row: ChannelRow, axis: Axis, ratio: float, heard: list[int]) -> Looks:
        view, number = self._view, row.channel.id
        # A quiet microphone is enlarged to fill its lane, but not so far that its hiss looks like speech.
        scale = view.magnified.get(number, 1.0) / max(view.recording.peak(number) or 0.5, 0.05)
        spectral = view.spectrogram and number == view.channel and axis.width <= spectrogram.WIDEST
        curve = view.show_curves and number in view.curves
        return Looks(
            axis, row.height - 1, ratio, scale, number in heard, spectral, curve, colours().base.rgb()
        )

    def _ask(self, number: int, looks: Looks, make: Callable[..., QImage] = _make) -> Future[QImage]:
        if number in self._coming:
            self._coming[number].cancel()
        curve = self._view.curves[number] if looks.has_curve else None
        self._ordered[number] = looks
        self._coming[number] = _maker.submit(make, self._view.recording, number, looks, curve)
        return self._coming[number]

    def paint(self, painter: QPainter, number: int, axis: Axis, box: QRect) -> None:
        """Until its picture arrives, a channel's last one stands where that sound now is."""
        if number not in self._kept:
            return
        made_for, image = self._kept[number]
        if made_for == axis:
            painter.drawImage(box, image)
        elif made_for.start < axis.end and axis.start < made_for.end and made_for.width < 8 * axis.width:
            pace = axis.pixels / axis.width
            left = box.left() + (made_for.start - axis.start) * pace
            painter.drawImage(QRectF(left, box.top(), made_for.width * pace, box.height()), image)

    def _collect(self, numbers: list[int]) -> list[int]:
        done = [number for number in numbers if self._coming[number].done()]
        for number in done:
            looks, image = self._ordered[number], self._coming.pop(number).result()
            found = [f for own in self._view.findings.values() for f in own if f.channel == number]
            draw_findings(image, found, looks.axis, looks.ratio)
            self._kept[number] = looks.axis, image
        return done

    def _catch_up(self) -> None:
        self.arrived.emit(self._collect(list(self._coming)))
        if not self._coming:
            self._frames.stop()

    def _outdate(self) -> None:
        for picture in self._coming.values():
            picture.cancel()
        self._ordered, self._coming = {}, {}
