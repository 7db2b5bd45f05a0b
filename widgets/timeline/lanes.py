"""The lanes as a widget: what the mouse and the keyboard do in them."""

from PyQt6.QtCore import QEvent, QPointF, Qt, pyqtSignal
from PyQt6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)
from PyQt6.QtWidgets import QToolTip

from ...core.model import Segment
from ...core.segmenting import Edge
from ...core.time import Time, clock
from ..labels import channel_name, lane_name, tooltip
from ..view_state import ViewState
from .axis import HEADER_WIDTH
from .coverage import Coverage
from .headers import channel_settings
from .lane_canvas import LaneCanvas
from .layout import BUTTONS, ChannelRow, SpeakerRow
from .stretches import HeldEdge, describe_stretch, edge_near, is_received
from .words import HeldWord, word_edge_near

GRIP = 5
"""Pixels within which the pointer takes hold of an edge, and beyond which a click becomes a drag."""
_TIPS = {"mute": "Mute", "solo": "Solo", "menu": "Gain, offset, vertical zoom, hide"}


class Lanes(LaneCanvas):
    command = pyqtSignal(str)
    edge_dragged = pyqtSignal(Segment, str, object)
    edge_dropped = pyqtSignal(Segment, str)
    sought = pyqtSignal()
    """The user clicked at a time, which is now the cursor."""
    typed = pyqtSignal(str)

    def __init__(self, view: ViewState, coverage: Coverage) -> None:
        super().__init__(view, coverage)
        self._held: tuple[int, Edge] | HeldEdge | None = None
        self.held_word: HeldWord | None = None
        self._pressed: tuple[float, Time] | None = None
        self._dragging = False
        self.setAccessibleName("Timeline")
        self.canvas.setMouseTracking(True)

    def _segments_near(self, point: QPointF, reach: int) -> list[Segment]:
        """Those of the lane under the pointer, the current one first."""
        row, axis = self.rows.row_at(point.y()), self.axis
        if row is None or point.x() < HEADER_WIDTH:
            return []
        near = self.view.segments_between(axis.time(point.x() - reach), axis.time(point.x() + reach) + 1)
        if isinstance(row, SpeakerRow):
            near = [segment for segment in near if segment.lane == row.lane]
        else:
            near = [s for s in near if s.channel == row.channel.id or s.id == self.view.current_id]
        return sorted(near, key=lambda segment: segment.id != self.view.current_id)

    def _edge_at(self, point: QPointF) -> tuple[Segment, Edge] | None:
        for segment in self._segments_near(point, GRIP):
            left, right = map(self.axis.x, segment.span)
            to_start, to_end = abs(point.x() - left), abs(point.x() - right)
            if min(to_start, to_end) <= GRIP and (
                right - left > 2 * GRIP or segment.id == self.view.current_id
            ):
                return segment, "start" if to_start < to_end else "end"
        return None

    def _stretches_at(self, point: QPointF) -> HeldEdge | None:
        return edge_near(self.view, self.rows.row_at(point.y()), self.axis, point.x(), GRIP)

    def _word_edge_at(self, point: QPointF) -> HeldWord | None:
        in_lane = isinstance(self.rows.row_at(point.y()), SpeakerRow)
        return word_edge_near(self._segments_near(point, 0) if in_lane else [], self.axis, point.x(), GRIP)

    def _button_at(self, point: QPointF) -> str | None:
        row = self.rows.row_at(point.y())
        if not isinstance(row, ChannelRow):
            return None
        return next((name for name in BUTTONS if row.button(name).contains(point.toPoint())), None)

    def _pick_row(self, point: QPointF) -> None:
        row = self.rows.row_at(point.y())
        if isinstance(row, ChannelRow):
            self.view.pick_channel(row.channel.id)
        elif row and self.view.compared is None:
            self.view.pick_speaker(row.lane[0])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, view = event.position(), self.view
        if event.button() != Qt.MouseButton.LeftButton:
            return
        button, edge, under = self._button_at(point), self._edge_at(point), self._segments_near(point, 0)
        self._pick_row(point)
        self._dragging = False
        if button == "menu":
            self.menu_wanted.emit("Channel", event.globalPosition().toPoint())
        elif button:
            self.command.emit(f"{button}_channel")
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier and under:
            view.toggle_selected(under[0])
        elif point.x() >= HEADER_WIDTH:
            extending = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._pressed = point.x(), view.cursor if extending else self.axis.time(point.x())
            if extending:
                self._dragging = True
                self.mouseMoveEvent(event)
            elif edge:
                self._held = edge[0].id, edge[1]
                view.choose(edge[0])
            elif word := self._word_edge_at(point):
                self.held_word = word
                view.choose(view.transcript.by_id[word.segment_id])
            else:
                self._held = self._stretches_at(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, view = event.position(), self.view
        if self._pressed is None:
            on_edge = self._edge_at(point) or self._stretches_at(point) or self._word_edge_at(point)
            self.canvas.setCursor(Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor)
            return
        slack = 1 if self._held or self.held_word else GRIP
        self._dragging = self._dragging or abs(point.x() - self._pressed[0]) > slack
        if not self._dragging:
            return
        time = self.axis.time(point.x())
        view.show(view.start + (min(0, time - view.start) + max(0, time - view.end)) // 4)
        if self.held_word:
            if self.held_word.segment_id == view.current_id:
                view.point(time)
                self.command.emit("move_word_edge")
        elif not self._held:
            view.point(min(time, self._pressed[1]), (self._pressed[1], time))
        elif grasped := self._grasped():
            self.edge_dragged.emit(*grasped, time)

    def _grasped(self) -> tuple[Segment, Edge] | None:
        """The edge that the mouse holds, as it is now."""
        if isinstance(self._held, HeldEdge):
            return (handle, "end") if (handle := self._held.handle(self.view)) else None
        segment = self._held and self.view.transcript.by_id.get(self._held[0])
        return (segment, self._held[1]) if segment and self._held else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grasped, pressed, self._held, self._pressed = self._grasped(), self._pressed, None, None
        self.held_word = None
        if grasped:
            self.edge_dropped.emit(*grasped)
        elif pressed and not self._dragging:
            self.view.choose(next(iter(self._segments_near(event.position(), 0)), None))
            self.view.point(pressed[1])
            self.sought.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if point.x() < HEADER_WIDTH and not self._button_at(point):
            on_channel = isinstance(self.rows.row_at(point.y()), ChannelRow)
            self.command.emit("channel_settings" if on_channel else "edit_speaker")
        elif self._segments_near(point, 0):
            self.command.emit("replay")
            self.command.emit("switch_pane")
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        under = self._segments_near(point, 0)
        if under and under[0].id not in self.view.selected_ids:
            self.view.choose(under[0])
        menu = "Segment"
        row = self.rows.row_at(point.y())
        if not under and point.x() >= HEADER_WIDTH and is_received(self.view, row):
            time, chosen = self.axis.time(point.x()), self.view.selection
            self._pick_row(point)
            self.view.point(time, chosen if chosen and chosen[0] <= time <= chosen[1] else None)
            menu = "Detect/Label the projected stretch"
        if point.x() < HEADER_WIDTH:
            self._pick_row(point)
            menu = "Channel" if isinstance(self.rows.row_at(point.y()), ChannelRow) else "Speaker"
        self.menu_wanted.emit(menu, event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        notches = (turn.x() if abs(turn.x()) > abs(turn.y()) else turn.y()) / 120
        if event.position().x() < HEADER_WIDTH:
            super().wheelEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.view.zoom(1.4**notches, self.axis.time(event.position().x()))
        else:
            self.view.show(self.view.start - round(notches * self.view.width / 10))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().strip() and event.text().isprintable():
            if not event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            ):
                self.typed.emit(event.text())
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._describe(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def _describe(self, point: QPointF) -> str:
        row = self.rows.row_at(point.y())
        if button := self._button_at(point):
            return _TIPS[button]
        if point.x() < HEADER_WIDTH and isinstance(row, ChannelRow):
            return f"{channel_name(row.channel)}  {channel_settings(self.view, row)}\n{row.channel.path}"
        described = "\n".join(
            f"{lane_name(segment.lane)}, {clock(segment.start)} to {clock(segment.end)}\n{segment.text[:300]}"
            for segment in self._segments_near(point, 0)[:1]
        )
        return described or describe_stretch(self.view, row, self.axis.time(point.x()))
