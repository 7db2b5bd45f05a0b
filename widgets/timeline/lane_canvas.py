"""Keeps the lanes laid out, and repaints as little of them as each change needs."""

from collections.abc import Container, Iterable

from PyQt6.QtGui import QPainter, QPaintEvent, QResizeEvent

from ...core.edit import Edit
from ...core.intervals import Span
from ...core.projection import changes_stretches
from ...core.transcript import is_bulk, segments_in
from ..scroll_canvas import ScrollCanvas
from ..view_state import ViewState
from .axis import HEADER_WIDTH, Axis
from .coverage import Coverage, retimed_lanes
from .lane_painter import MOST_SEGMENTS, LanePainter
from .layout import Layout

_FEW = 20
"""With more segments than this to repaint, all the lanes are."""


class LaneCanvas(ScrollCanvas):
    def __init__(self, view: ViewState, coverage: Coverage) -> None:
        super().__init__()
        self.view = view
        self._painter = LanePainter(view, coverage)
        self.pictures = self._painter.pictures
        self.rows = Layout(view, 0, 0)
        self._playhead_x = 0
        self._picked = view.channel, view.speaker
        self._heard = view.heard_channels()
        self._marked: set[tuple[object, Span]] = set()
        self._projected = bool(view.projected)
        self.bar.setSingleStep(24)
        self.bar.valueChanged.connect(self._arrange)
        self.pictures.arrived.connect(self._update_channels)
        view.channel_tuned.connect(self._follow_tuning)
        view.arranged.connect(self._arrange)
        view.edited.connect(self._on_edit)
        view.audio_changed.connect(self.canvas.update)
        view.scrolled.connect(self._update_beside_headers)
        view.playhead_moved.connect(self._move_playhead)
        for signal in (view.chosen, view.isolated):
            signal.connect(self._follow_channels)
        for signal in (view.pointed, view.chosen, view.edited, view.arranged):
            signal.connect(self._follow_marks)

    @property
    def axis(self) -> Axis:
        return Axis(self.view.start, self.view.width, max(1, self.canvas.width() - HEADER_WIDTH))

    def _arrange(self) -> None:
        self.rows = Layout(self.view, self.canvas.height(), self.bar.value())
        self._heard = self.view.heard_channels()
        self.bar.setPageStep(self.canvas.height())
        self.bar.setMaximum(max(0, self.rows.height - self.canvas.height()))
        self.canvas.update()

    def _update_channels(self, numbers: Container[int]) -> None:
        for row in self.rows.channels:
            if row.channel.id in numbers:
                self.canvas.update(HEADER_WIDTH, row.top, self.canvas.width(), row.height)

    def _update_headers(self, channels: Container[int], speakers: Container[str] = ()) -> None:
        rows = [row for row in self.rows.channels if row.channel.id in channels]
        for row in (*rows, *(row for row in self.rows.speakers if row.lane[0] in speakers)):
            self.canvas.update(0, row.top, HEADER_WIDTH, row.height)

    def _update_beside_headers(self) -> None:
        self.canvas.update(HEADER_WIDTH, 0, self.canvas.width(), self.canvas.height())

    def _update_spans(self, spans: Iterable[Span]) -> None:
        axis = self.axis
        for start, end in spans:
            left, right = max(HEADER_WIDTH, axis.x(start) - 2), axis.x(end) + 3
            if left < right:
                self.canvas.update(left, 0, right - left, self.canvas.height())

    def _follow_marks(self) -> None:
        """The cursor, the selection and the selected segments."""
        view = self.view
        marked: set[tuple[object, Span]] = {("cursor", (view.cursor, view.cursor))}
        marked |= {("selection", view.selection)} if view.selection else set()
        if len(view.selected_ids) > _FEW:
            marked.add((object(), (0, view.duration)))
        else:
            marked |= {((s.id, s.id == view.current_id), s.span) for s in view.selected}
        self._update_spans(span for _, span in marked ^ self._marked)
        self._marked = marked

    def _follow_tuning(self, number: int) -> None:
        self.rows = Layout(self.view, self.canvas.height(), self.bar.value())
        self._update_headers([number])
        self._update_channels([number])
        self._follow_channels()

    def _follow_channels(self) -> None:
        heard, self._heard = self._heard, self.view.heard_channels()
        self._update_channels(set(heard) ^ set(self._heard))
        picked, self._picked = self._picked, (self.view.channel, self.view.speaker)
        if picked == self._picked:
            return
        self._update_headers([picked[0], self.view.channel], [picked[1], self.view.speaker])
        if self.view.spectrogram:
            self._update_channels([picked[0], self.view.channel])
        for row in self.rows.channels:
            if row.channel.id == self.view.channel and self.hasFocus():
                hidden_below = max(0, row.top + row.height - self.canvas.height())
                self.bar.setValue(self.bar.value() + min(row.top, hidden_below))

    def _on_edit(self, edit: Edit) -> None:
        if is_bulk(edit):
            self._projected = bool(self.view.projected)
            self._arrange()
            return
        view, changed = self.view, segments_in(edit.removed + edit.added)
        if not (changes_stretches(edit) or retimed_lanes(edit)):
            typed_in = {segment.lane for segment in changed}
            for row in self.rows.speakers:
                if row.lane in typed_in:
                    self.canvas.update(HEADER_WIDTH, row.top, self.canvas.width(), row.height)
            return
        projected, self._projected = self._projected, bool(view.projected)
        if Layout(view, self.canvas.height(), self.bar.value()).speakers != self.rows.speakers:
            self._arrange()
        elif projected or self._projected or len(changed) > _FEW or (changed and self._is_crowded()):
            self._update_beside_headers()
        else:
            self._update_spans(segment.span for segment in changed)

    def _is_crowded(self) -> bool:
        """Then one segment more or less may turn them all into strips."""
        return self.view.crowding >= MOST_SEGMENTS - _FEW

    def _move_playhead(self) -> None:
        x = self.axis.x(self.view.now)
        for strip in (self._playhead_x, x):
            self.canvas.update(strip - 1, 0, 4, self.canvas.height())
        self._playhead_x = x

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.canvas) as painter:
            self._painter.paint(painter, self.rows, self.axis, event.region(), self.devicePixelRatioF())
        # After a scroll the playhead is somewhere else, though it has not moved.
        self._playhead_x = self.axis.x(self.view.now)
