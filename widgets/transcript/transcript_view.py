"""Rows of time, speaker and text. Only rows on the screen are measured, so length costs nothing."""

from bisect import bisect_left
from math import ceil
from os.path import commonprefix

from PyQt6.QtCore import QPointF, QRect, Qt, pyqtSignal
from PyQt6.QtGui import QContextMenuEvent, QFont, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from ...core.model import Segment
from ...core.text import clean
from ...core.time import Time, clock
from ..labels import lane_name
from ..scroll_canvas import ScrollCanvas
from ..theme import colours, tint
from ..view_state import ViewState
from .text_editor import TextEditor
from .text_layout import Paragraph, paragraph

PADDING = 5
WIDEST_TEXT = 1200
"""Longer lines are hard to read, and would put right-to-left text far from its speaker."""


class TranscriptView(ScrollCanvas):
    typed = pyqtSignal(Segment, str)
    clicked = pyqtSignal(Segment, bool)
    """True when the click was on the time or the name, which asks to hear the segment."""

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.view = view
        self.empty_text = ""
        self._placed: list[tuple[Segment, QRect]] = []
        self._editing: int | None = None
        self._heard: set[int] = set()
        self.setAccessibleName("Transcript")
        self.editor = TextEditor(self.canvas)
        self.setFocusProxy(self.editor)
        self.editor.typed.connect(self._on_typed)
        self.editor.page.contentsChanged.connect(self._arrange)
        self.bar.valueChanged.connect(self._arrange)
        for signal in (view.edited, view.arranged, view.chosen):
            signal.connect(self._follow_current)
        view.pointed.connect(self._follow_cursor)
        view.playhead_moved.connect(self._follow_playhead)

    def set_text_size(self, points: int) -> None:
        font = QFont(self.font())
        font.setPointSize(points)
        self.setFont(font)
        self.editor.setFont(font)
        self._arrange()

    def _columns(self) -> tuple[int, int, int]:
        """Where the name and the text begin, and the text's width."""
        metrics = self.fontMetrics()
        name = 14 + metrics.horizontalAdvance(clock(self.view.duration, 1) + "00")
        longest = max(
            (metrics.horizontalAdvance(lane_name(lane)) for lane in self.view.transcript.lanes), default=0
        )
        text = name + min(longest, 18 * metrics.averageCharWidth()) + 22
        return name, text, max(60, min(WIDEST_TEXT, self.canvas.width() - text - 12))

    def _paragraph(self, segment: Segment, width: int) -> Paragraph:
        return paragraph(segment.text, self.font(), width)

    def _height(self, segment: Segment, width: int) -> int:
        editing = segment.id == self._editing
        height = ceil(self.editor.page.size().height()) if editing else self._paragraph(segment, width).height
        return min(max(height, self.fontMetrics().height()) + 2 * PADDING, max(40, self.canvas.height()))

    def _top_with_last(self, row: int) -> int:
        """The highest row that can be at the top while `row` is wholly visible."""
        rows, room, width = self.view.rows, self.canvas.height(), self._columns()[2]
        for top in range(row, -1, -1):
            room -= self._height(rows[top], width)
            if room < 0:
                return min(row, top + 1)
        return 0

    def _arrange(self) -> None:
        rows = self.view.rows
        _, left, width = self._columns()
        self.editor.resize(width, self.editor.height())
        self.bar.setMaximum(self._top_with_last(len(rows) - 1))
        self._placed, y = [], 0
        for row in range(self.bar.value(), len(rows)):
            if y >= self.canvas.height():
                break
            self._placed.append((rows[row], QRect(0, y, self.canvas.width(), self._height(rows[row], width))))
            y += self._placed[-1][1].height()
        self.bar.setPageStep(max(1, len(self._placed) - 1))
        # Scrolled away, the editor waits out of sight: hiding it would lose the keyboard.
        box = next(
            (box for segment, box in self._placed if segment.id == self._editing), QRect(0, -999, 0, 40)
        )
        self.editor.setGeometry(left, box.top() + PADDING, width, box.height() - 2 * PADDING + 1)
        self.canvas.update()

    def reveal(self, row: int) -> None:
        """Keeps a row of context on either side, where there is room."""
        last = len(self.view.rows) - 1
        self.bar.setMaximum(self._top_with_last(last))
        highest = min(row, self._top_with_last(min(last, row + 1)))
        self.bar.setValue(max(highest, min(self.bar.value(), row - 1)))

    def _follow_current(self) -> None:
        current, editor = self.view.current, self.editor
        moved = self.view.current_id != self._editing
        if moved:
            editor.finish_composing()
        self._editing = self.view.current_id
        editor.setReadOnly(current is None or self.view.read_only)
        if current is None:
            editor.load("")
        elif moved:
            editor.load(current.text)
        elif (text := clean(current.text)) != editor.text:
            # After undo or replace, the caret goes to the end of what changed.
            unchanged = len(commonprefix([text[::-1], editor.text[::-1]]))
            editor.load(text, max(len(commonprefix([text, editor.text])), len(text) - unchanged))
        if moved and (row := self.view.current_row) is not None:
            self.reveal(row)
        self._arrange()

    def _on_typed(self, text: str) -> None:
        if self._editing in self.view.transcript.by_id:
            self.typed.emit(self.view.transcript.by_id[self._editing], text)
            if (row := self.view.current_row) is not None:
                self.reveal(row)

    def _reveal_time(self, time: Time) -> None:
        current = self.view.current
        if self.view.rows and not (current and current.start <= time <= current.end):
            self.reveal(max(0, bisect_left(self.view.rows, time + 1, key=lambda segment: segment.start) - 1))

    def _follow_cursor(self) -> None:
        if not self.editor.hasFocus():
            self._reveal_time(self.view.cursor)

    def _follow_playhead(self) -> None:
        time = self.view.playhead
        heard = (
            set() if time is None else {segment.id for segment in self.view.segments_between(time, time + 1)}
        )
        if heard != self._heard:
            self._heard = heard
            if time is not None:
                self._reveal_time(time)
            self.canvas.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        if (row := self.view.current_row) is not None:
            self.reveal(row)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = colours(), self.fontMetrics()
        name_left, left, width = self._columns()
        with QPainter(self.canvas) as painter:
            painter.setFont(self.font())
            if not self._placed:
                painter.setPen(theme.faint)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.canvas.rect().adjusted(30, 0, -30, 0), flags, self.empty_text)
            for segment, box in self._placed:
                if not box.intersects(event.rect()):
                    continue
                painter.setClipRect(box)
                colour = theme.speaker(self.view.transcript, segment.speaker)
                baseline = box.top() + PADDING + metrics.ascent()
                if segment.id in self.view.selected_ids:
                    painter.fillRect(box, tint(theme.accent, 0.13))
                painter.fillRect(0, box.top() + 1, 4, box.height() - 2, colour)
                if segment.id == self._editing:
                    painter.setPen(theme.accent)
                    painter.setBrush(theme.base)
                    painter.drawRect(left - 5, box.top() + 1, width + 10, box.height() - 3)
                painter.setPen(theme.playhead if segment.id in self._heard else theme.faint)
                time = ("▸" if segment.id in self._heard else "") + clock(segment.start, 1)
                painter.drawText(name_left - 12 - metrics.horizontalAdvance(time), baseline, time)
                painter.setPen(colour)
                name = metrics.elidedText(
                    lane_name(segment.lane), Qt.TextElideMode.ElideRight, left - name_left - 12
                )
                painter.drawText(name_left, baseline, name)
                if segment.id == self._editing:
                    continue
                painter.setPen(theme.text if segment.text else theme.faint)
                words = (
                    self._paragraph(segment, width) if segment.text else paragraph("…", self.font(), width)
                )
                words.layout.draw(painter, QPointF(left, box.top() + PADDING))

    def _row_at(self, y: float) -> tuple[Segment, QRect] | None:
        return next(((segment, box) for segment, box in self._placed if box.top() <= y <= box.bottom()), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, view = event.position(), self.view
        if event.button() != Qt.MouseButton.LeftButton or not (hit := self._row_at(point.y())):
            return
        segment, box = hit
        _, left, width = self._columns()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            view.toggle_selected(segment)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            view.select_up_to(segment)
        else:
            self.clicked.emit(segment, point.x() < left - 5)
            if point.x() >= left - 5:
                caret = self._paragraph(segment, width).caret_at(point - QPointF(left, box.top() + PADDING))
                self.editor.select(caret, caret)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (hit := self._row_at(event.pos().y())) and hit[0].id not in self.view.selected_ids:
            self.view.choose(hit[0])
        self.menu_wanted.emit("Segment", event.globalPos())
