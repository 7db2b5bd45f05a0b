"""The time scale above the lanes."""

from PyQt6.QtCore import QRect, QSize, Qt
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from ...core.time import HOUR, MINUTE, SECOND, clock, to_seconds
from ..theme import colours
from ..view_state import ViewState
from .axis import HEADER_WIDTH
from .lanes import Lanes

_STEPS = [
    *(size * 10**power for power in range(2, 7) for size in (1, 2, 5)),
    *(size * unit for unit in (SECOND, MINUTE) for size in (1, 2, 5, 10, 15, 30)),
    *(size * HOUR for size in (1, 2, 6, 24, 240)),
]


class Ruler(QWidget):
    def __init__(self, view: ViewState, lanes: Lanes) -> None:
        super().__init__()
        self.view, self._lanes = view, lanes
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Time scale")
        self._shown: object = None
        view.scrolled.connect(self.update)
        for signal in (view.pointed, view.edited):
            signal.connect(self._follow)

    def _follow(self) -> None:
        if (shown := (self.view.selection, self.view.transcript.sections.copy())) != self._shown:
            self._shown = shown
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        axis, theme, height = self._lanes.axis, colours(), self.height()
        step = min((step for step in _STEPS if step * axis.pixels >= 110 * axis.width), default=_STEPS[-1])
        decimals = max(0, 7 - len(str(step)))
        with QPainter(self) as painter:
            painter.fillRect(0, height - 1, self.width(), 1, theme.line)
            painter.setPen(theme.faint)
            if selection := self.view.selection:
                caption = f"{to_seconds(selection[1] - selection[0]):.3f} s selected"
                painter.drawText(QRect(9, 0, HEADER_WIDTH, height), Qt.AlignmentFlag.AlignVCenter, caption)
            painter.setClipRect(HEADER_WIDTH, 0, axis.pixels, height)
            for time in range(axis.start // step * step, axis.end + 1, step):
                painter.fillRect(axis.x(time), 5, 1, height - 5, theme.faint)
                painter.fillRect(axis.x(time + step // 2), height - 5, 1, 5, theme.faint)
                painter.drawText(axis.x(time) + 4, height - 7, clock(time, decimals))
            for start, section in self.view.transcript.sections.items():
                if axis.start <= start <= axis.end:
                    name = f" § {section.kind[:20]} "
                    flag = QRect(axis.x(start), 1, painter.fontMetrics().horizontalAdvance(name), height - 2)
                    painter.fillRect(flag, theme.faint)
                    painter.setPen(theme.base)
                    painter.drawText(flag, Qt.AlignmentFlag.AlignCenter, name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= HEADER_WIDTH:
            self.view.point(self._lanes.axis.time(event.position().x()))
            self._lanes.sought.emit()
