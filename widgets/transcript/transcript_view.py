"""The scrolling list of rows. Only rows on the screen are measured, so length costs nothing."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil
from os.path import commonprefix

from PyQt6.QtCore import QPointF, Qt, pyqtSignal
from PyQt6.QtGui import QContextMenuEvent, QFont, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent

from ...core.drafts import is_raw
from ...core.model import Segment
from ...core.text import clean
from ...core.time import Time
from ..scroll_canvas import ScrollCanvas
from ..theme import colours
from ..view_state import ViewState
from .lit_words import Characters, LitWords, light_in_box
from .markup_style import Highlighter, Mark
from .rows import Row, Rows, marks_of
from .suggestions import Suggestions
from .text_editor import TextEditor


class TranscriptView(ScrollCanvas):
    typed = pyqtSignal(Segment, str)
    clicked = pyqtSignal(Segment, bool)
    """True when the click was on the time or the name, which asks to hear the segment."""
    text_clicked = pyqtSignal(Qt.KeyboardModifier)
    """A click on another row has put the caret in its text."""

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.view = view
        self.empty_text = ""
        self._rows = Rows(view, self.font(), 0, 0)
        self._placed: list[Row] = []
        self._drawn: Sequence[tuple[object, Row, bool, bool, object]] = []
        """For each row, all that decides how it looks."""
        self._editing: int | None = None
        self._highlighted: object = None
        self._heard: dict[int, Characters | None] = {}
        self._lit_words = LitWords()
        self._settling = False
        self.setAccessibleName("Transcript")
        self.editor = TextEditor(self.canvas)
        self.suggestions = Suggestions(self.editor, self.canvas)
        self._highlighter = Highlighter(self.editor.page)
        self._highlighter.marks = self._marks
        self.setFocusProxy(self.editor)
        self.editor.typed.connect(self._on_typed)
        self.editor.entered.connect(self._recolour)
        self.editor.grew.connect(self._arrange)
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

    def _marks(self, text: str) -> tuple[Mark, ...]:
        current = self.view.current
        return marks_of(self.view, current, text, self.editor.ghost) if current else ()

    def _place(self, index: int, top: int = 0) -> Row:
        editing = self.view.rows[index].id == self._editing
        return self._rows.place(index, top, ceil(self.editor.page.size().height()) if editing else None)

    def _top_with_last(self, row: int) -> int:
        """The highest row that can be at the top while `row` is wholly visible."""
        room = self.canvas.height()
        for top in range(row, -1, -1):
            room -= self._place(top).box.height()
            if room < 0:
                return min(row, top + 1)
        return 0

    def _arrange(self) -> None:
        self.reveal(None)

    def reveal(self, row: int | None) -> None:
        """Lays the rows out, scrolling to keep `row` and one on either side of it in sight."""
        if self._settling or not self.isVisible():
            return
        self._settling = True
        count, height = len(self.view.rows), self.canvas.height()
        self._rows = Rows(self.view, self.font(), self.canvas.width(), height)
        self.editor.resize(self._rows.text_width, self.editor.height())
        # Measuring the last page costs as much as the visible one, and matters only near the end.
        near_end = max(row or 0, self.bar.value()) + height // 12 >= count
        self.bar.setMaximum(self._top_with_last(count - 1) if near_end else count - 1)
        if row is not None:
            highest = min(row, self._top_with_last(min(count - 1, row + 1)))
            self.bar.setValue(max(highest, min(self.bar.value(), row - 1)))
        self._placed, top = [], 0
        for index in range(self.bar.value(), count):
            if top >= height:
                break
            self._placed.append(self._place(index, top))
            top += self._placed[-1].box.height()
        self.bar.setPageStep(max(1, len(self._placed) - 1))
        if edited := next((row for row in self._placed if row.segment.id == self._editing), None):
            self.editor.setGeometry(edited.text_box.adjusted(0, 0, 0, 1))
        else:
            # Scrolled away, the editor waits out of sight: hiding it would lose the keyboard.
            self.editor.move(0, -self.editor.height() - 99)
        self._settling = False
        self._update_what_differs()

    def _update_what_differs(self) -> None:
        view, rows = self.view, self._rows
        common = rows.font, rows.left, rows.name_left, view.marks, colours(), view.transcript.channels.copy()
        drawn = [
            (common, row, number == self._editing, number in view.selected_ids, rows.colour(row.segment))
            for row in self._placed
            for number in [row.segment.id]
        ]
        before, self._drawn = self._drawn, drawn
        if not drawn or len(drawn) != len(before):
            self.canvas.update()
            return
        for old, new in zip(before, drawn, strict=True):
            if old != new:
                self.canvas.update(old[1].box.united(new[1].box))

    def _follow_current(self) -> None:
        current, editor = self.view.current, self.editor
        moved = self.view.current_id != self._editing
        if moved:
            editor.finish_composing()
        self._editing = self.view.current_id
        self._settling = True
        editor.setReadOnly(current is None or self.view.read_only)
        raw = current is not None and is_raw(current)
        editor.ghost &= raw
        if current is None or moved:
            editor.load(current.text if current else "", ghost=raw)
            self._light_editor()
        elif (text := clean(current.text)) != editor.text:
            # After undo or replace, the caret goes to the end of what changed.
            unchanged = len(commonprefix([text[::-1], editor.text[::-1]]))
            editor.load(text, max(len(commonprefix([text, editor.text])), len(text) - unchanged), raw)
        self._recolour()
        self._settling = False
        self.reveal(self.view.current_row if moved else None)

    def _recolour(self) -> None:
        current = self.view.current
        own = current and (current if current.draft else current.labels)
        if (looks := (own, self.editor.ghost, self.view.marks, colours())) != self._highlighted:
            self._highlighted = looks
            self.editor.later(self._highlighter.rehighlight)

    def _on_typed(self, text: str) -> None:
        if self._editing in self.view.transcript.by_id:
            self.typed.emit(self.view.transcript.by_id[self._editing], text)
            if not self.canvas.rect().contains(self.editor.geometry()):
                self.reveal(self.view.current_row)

    def _reveal_time(self, time: Time) -> None:
        current = self.view.current
        if self.view.rows and not (current and current.start <= time <= current.end):
            self.reveal(max(0, bisect_left(self.view.rows, time + 1, key=lambda segment: segment.start) - 1))

    def _follow_cursor(self) -> None:
        if not self.editor.hasFocus():
            self._reveal_time(self.view.cursor)

    def _follow_playhead(self) -> None:
        time = self.view.playhead
        heard = {} if time is None else self._lit_words.at(self.view.segments_between(time, time + 1), time)
        before, self._heard = self._heard, heard
        if heard.keys() != before.keys() and time is not None:
            self._reveal_time(time)
        if heard != before:
            self._light_editor()
            for row in self._placed:
                if heard.get(row.segment.id, False) != before.get(row.segment.id, False):
                    self.canvas.update(row.box)

    def _light_editor(self) -> None:
        lit = None if self._editing is None else self._heard.get(self._editing)
        light_in_box(self.editor, self.editor.text, lit)

    def showEvent(self, event: QShowEvent) -> None:
        self.reveal(self.view.current_row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.reveal(self.view.current_row)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.canvas) as painter:
            if not self._placed:
                painter.setFont(self.font())
                painter.setPen(colours().faint)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.canvas.rect().adjusted(30, 0, -30, 0), flags, self.empty_text)
            for row in self._placed:
                if event.region().intersects(row.box):
                    number, heard = row.segment.id, self._heard
                    self._rows.paint(
                        painter, row, number == self._editing, number in heard, heard.get(number)
                    )

    def _row_at(self, y: float) -> Row | None:
        return next((row for row in self._placed if row.box.top() <= y <= row.box.bottom()), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or not (row := self._row_at(point.y())):
            return
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.view.toggle_selected(row.segment)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.view.select_up_to(row.segment)
        else:
            on_text = point.x() >= row.text_box.left() - 5
            self.clicked.emit(row.segment, not on_text)
            if on_text:
                caret = self._rows.paragraph(row.segment).caret_at(point - QPointF(row.text_box.topLeft()))
                self.editor.select(caret, caret)
                self.text_clicked.emit(event.modifiers())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (row := self._row_at(event.pos().y())) and row.segment.id not in self.view.selected_ids:
            self.view.choose(row.segment)
        self.menu_wanted.emit("Segment", event.globalPos())
