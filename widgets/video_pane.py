"""Shows the picture that belongs to the cursor, or to what is being heard."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QPointF, QSize, Qt, QTimer
from PyQt6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QWidget

from ..audio.video_follower import Follower, Sight, Wish
from ..core.time import SECOND
from ..core.transcript import Transcript
from .labels import tooltip
from .timers import delay
from .view_state import ViewState

# Names that start with "document." are never exported.
FILE, OFFSET = "document.video", "document.video_offset"
WHERE = "document.video_path"
"""The file's full path, for a document that has been saved elsewhere."""
MAX_OFFSET = 86_400
"""In seconds."""


def offset_of(transcript: Transcript) -> float:
    """Seconds that are added to the time in the video."""
    try:
        offset = float(transcript.value_of(OFFSET))
    except ValueError:
        return 0.0
    return offset if abs(offset) <= MAX_OFFSET else 0.0


class VideoPane(QWidget):
    """While it is hidden, it has no thread and no open file."""

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.view = view
        self.locate: Callable[[str], Path] = Path
        """Finds a file that the document names."""
        self.sight = Sight()
        self._follower: Follower | None = None
        self._wish: Wish | None = None
        self.setMinimumSize(160, 90)
        self.setAccessibleName("Video")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        # Stopping moves the playhead and then the cursor. Only where they end up is worth decoding.
        self._soon = delay(self, 0, self._ask)
        self._watch = QTimer(self)
        self._watch.setTimerType(Qt.TimerType.PreciseTimer)
        self._watch.timeout.connect(self._look)
        for signal in (view.pointed, view.playhead_moved, view.chosen, view.edited, view.isolated):
            signal.connect(self._follow)
        self.hide()

    @property
    def in_step(self) -> bool:
        return not self._soon.isActive() and self.sight.answers == self._wish

    def sizeHint(self) -> QSize:
        return QSize(330, 240)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._follower:
            self._follower = Follower()
            self.destroyed.connect(self._follower.close)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._follower:
            self._follower.close()
        self._watch.stop()
        self._follower, self._wish, self.sight = None, None, Sight()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor("black"))
        pixels, message = self.sight.pixels, self.sight.message
        if pixels is not None:
            height, width = pixels.shape[:2]
            image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32)  # pyright: ignore
            image.setDevicePixelRatio(self.devicePixelRatioF())
            size = image.deviceIndependentSize()
            painter.setOpacity(0.3 if message else 1)
            painter.drawImage(QPointF(self.width() - size.width(), self.height() - size.height()) / 2, image)
            painter.setOpacity(1)
        if message:
            advice = "" if self.sight.path else "\nUse View ▸ Choose a video file."
            painter.setPen(QColor("white"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(8, 8, -8, -8), flags, message + advice)

    def _places(self) -> tuple[tuple[Path, float], ...]:
        """The chosen file, or else the channels' files, starting with the current channel's."""
        view, places = self.view, {}
        now, offset = view.now / SECOND, offset_of(view.transcript)
        for channel in sorted(view.transcript.ordered_channels(), key=lambda each: each.id != view.channel):
            if source := view.recording.source(channel.id):
                places.setdefault(Path(channel.path), channel.offset / SECOND + now * source.pace + offset)
        if name := view.transcript.value_of(FILE):
            paths = map(self.locate, filter(None, (name, view.transcript.value_of(WHERE))))
            return tuple({path: places.get(path, now + offset) for path in paths}.items())
        return tuple(places.items())

    def _follow(self) -> None:
        if self._follower:
            self._soon.start(0)

    def _ask(self) -> None:
        size = self.size() * self.devicePixelRatioF()
        wish = Wish(self._places(), size.width(), size.height())
        if self._follower and wish != self._wish:
            self._wish = wish
            self._follower.want(wish)
            if not self._watch.isActive():
                self._watch.start(5)

    def _look(self) -> None:
        """The thread only notes what it has made, so it never touches a widget that may be gone."""
        if self._follower:
            before, sight = self.sight, self._follower.sight
            self.sight = sight
            if sight.pixels is not before.pixels or sight.message != before.message:
                self.setToolTip(tooltip(sight.path.name if sight.path else ""))
                self.update()
            if sight.answers == self._wish and self.view.playhead is None:
                self._watch.stop()
