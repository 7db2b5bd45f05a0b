"""Versions side by side as text, with a box below for typing what was really said."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRect, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent

from .scroll_canvas import ScrollCanvas
from .theme import colours, tint
from .transcript.markup_style import Mark, Style
from .transcript.text_layout import Paragraph, paragraph

_PADDING = 5


class ComparedRow(NamedTuple):
    time: str
    speaker: str
    cells: Sequence[tuple[str, tuple[Mark, ...]]]


class ComparisonView(ScrollCanvas):
    clicked = pyqtSignal(int, int, int)
    """Row, column and character."""

    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.current: int | None = None
        self._count = 0
        self._row: Callable[[int], ComparedRow] = lambda index: ComparedRow("", "", ())
        self._placed: list[tuple[int, QRect, list[tuple[Paragraph, int]]]] = []
        self.setAccessibleName("Versions side by side")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def set_rows(self, headings: Sequence[str], count: int, row: Callable[[int], ComparedRow]) -> None:
        """Only rows on the screen are ever asked for."""
        self.headings, self._count, self._row, self.current = headings, count, row, None
        self.bar.setMaximum(max(0, count - 1))
        self.canvas.update()

    @property
    def _speaker_left(self) -> int:
        return 18 + self.fontMetrics().horizontalAdvance("0:00:00.0")

    @property
    def _left(self) -> int:
        return self._speaker_left + min(12 * self.fontMetrics().averageCharWidth(), self.width() // 7)

    @property
    def _column_width(self) -> int:
        return max(40, (self.canvas.width() - self._left) // max(1, len(self.headings)))

    def _measure(self, row: ComparedRow) -> tuple[list[Paragraph], int]:
        width, theme = self._column_width - 2 * _PADDING, colours().base.rgb()
        cells = [paragraph(text, self.font(), width, marks, theme) for text, marks in row.cells]
        return cells, max([self.fontMetrics().height(), *(cell.height for cell in cells)]) + 2 * _PADDING

    def show_row(self, index: int) -> None:
        """Scrolls only when the row is not wholly in sight, and then keeps the one before it if both fit."""
        self.current, room = index, self.canvas.height() - self._heading_height
        if not any(row == index and box.bottom() <= self.canvas.height() for row, box, _ in self._placed):
            both = sum(self._measure(self._row(row))[1] for row in range(max(0, index - 1), index + 1))
            self.bar.setValue(index - (both <= room))
        self.canvas.update()

    def _lift(self, cell: Paragraph, marks: Sequence[Mark]) -> int:
        """In a row too tall for the view, how far a cell moves up to show the current difference."""
        room = self.canvas.height() - self._heading_height - 2 * _PADDING
        mark = next((mark for mark in marks if mark.style is Style.CURRENT), None)
        if mark is None or cell.height <= room:
            return 0
        line = cell.layout.lineForTextPosition(cell.shown.to_qt(mark.start))
        return max(0, round(line.y() - line.height() * (room > 3 * line.height()))) if line.isValid() else 0

    @property
    def _heading_height(self) -> int:
        return self.fontMetrics().height() + 8

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics, width = colours(), self.fontMetrics(), self._column_width
        top, self._placed = self._heading_height, []

        def write(x: int, y: int, text: str, room: int) -> None:
            painter.drawText(
                x, y + metrics.ascent(), metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
            )

        with QPainter(self.canvas) as painter:
            painter.setFont(self.font())
            painter.fillRect(0, 0, self.canvas.width(), top, theme.window)
            for index in range(self.bar.value(), self._count):
                if top >= self.canvas.height():
                    break
                cells, height = self._measure(row := self._row(index))
                box = QRect(0, top, self.canvas.width(), height)
                if index == self.current:
                    painter.fillRect(box, tint(theme.accent, 0.07))
                    painter.fillRect(0, top, 4, height, theme.accent)
                painter.fillRect(0, box.bottom(), box.width(), 1, theme.line)
                painter.setPen(theme.faint)
                write(12, top + _PADDING, row.time, self._speaker_left - 14)
                write(self._speaker_left, top + _PADDING, row.speaker, self._left - self._speaker_left - 4)
                painter.setPen(theme.text)
                lifted = [
                    (cell, self._lift(cell, marks)) for cell, (_, marks) in zip(cells, row.cells, strict=True)
                ]
                painter.setClipRect(box)
                for column, (cell, lift) in enumerate(lifted):
                    cell.layout.draw(
                        painter, QPointF(self._left + column * width + _PADDING, top + _PADDING - lift)
                    )
                painter.setClipping(False)
                self._placed.append((index, box, lifted))
                top += height
            painter.setPen(theme.text)
            for column, heading in enumerate(self.headings):
                painter.fillRect(self._left + column * width, 0, 1, top, theme.line)
                write(self._left + column * width + _PADDING, 4, heading, width - 2 * _PADDING)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        for index, box, cells in self._placed:
            if box.contains(point.toPoint()) and cells:
                column = max(0, min(len(cells) - 1, int(point.x() - self._left) // self._column_width))
                cell, lift = cells[column]
                corner = QPointF(
                    self._left + column * self._column_width + _PADDING, box.top() + _PADDING - lift
                )
                self.clicked.emit(index, column, cell.caret_at(point - corner))
                return
