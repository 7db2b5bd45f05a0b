"""A projection's labels on the channels' lanes: green, yellow and red, each with its letters."""

from itertools import pairwise
from typing import NamedTuple

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QBrush, QColor, QPainter

from ...core import projection
from ...core.model import Segment
from ...core.projection import MEANINGS, State, Stretch
from ...core.time import Time, clock
from ..theme import DARK, colours, tint, translucent
from ..view_state import ViewState
from .axis import HEADER_WIDTH, Axis
from .layout import ChannelRow, SpeakerRow

_BAND = 14
_COLOURS = {
    State.S: QColor("#2da44e"),
    State.NS: QColor("#e3b505"),
    State.T: QColor("#8c959f"),
    State.NT: QColor("#e5484d"),
    State.RX: QColor("#e5484d"),
}
Row = ChannelRow | SpeakerRow | None


def paint_stretches(
    painter: QPainter, stretches: list[Stretch], row: ChannelRow, axis: Axis, area: QRect
) -> None:
    theme, height = colours(), row.height - 1
    washes = {state: translucent(colour, 45 if theme is DARK else 55) for state, colour in _COLOURS.items()}
    bands = {state: tint(colour, 0.5 if theme is DARK else 0.6) for state, colour in _COLOURS.items()}
    top, letters = row.top + height - _BAND, painter.fontMetrics().horizontalAdvance
    painter.setPen(theme.text)
    for start, end, state in projection.overlapping(
        stretches, (axis.time(area.left() - 1), axis.time(area.right() + 2))
    ):
        left, right = max(axis.x(start), HEADER_WIDTH - 1), min(axis.x(end), HEADER_WIDTH + axis.pixels)
        if (width := right - left) < 1:
            continue
        painter.fillRect(left, row.top, width, height - _BAND, washes[state])
        painter.fillRect(left, top, width, _BAND, bands[state])
        if state == State.RX:
            painter.fillRect(left, row.top, width, height - _BAND, _hatching())
        if width > 6:
            painter.fillRect(left, row.top, 1, height, _COLOURS[state])
            if width > letters(state) + 1:
                painter.drawText(QRect(left, top, width, _BAND), Qt.AlignmentFlag.AlignCenter, state)


def _hatching() -> QBrush:
    return QBrush(_COLOURS[State.RX], Qt.BrushStyle.BDiagPattern)


class HeldEdge(NamedTuple):
    """The end of the stretch that has this start."""

    channel: int
    start: Time

    def handle(self, view: ViewState) -> Segment | None:
        stretches = view.projected.get(self.channel, [])
        found = projection.overlapping(stretches, (self.start, self.start + 1))
        return projection.handle(self.channel, found[0]) if found and found[0] != stretches[-1] else None


def is_received(view: ViewState, row: Row) -> bool:
    """The source has labels too, but those are changed through its segments."""
    setup = projection.last_setup(view.transcript) if view.projected else None
    return bool(setup and isinstance(row, ChannelRow) and setup.source != row.channel.id in view.projected)


def edge_near(view: ViewState, row: Row, axis: Axis, x: float, reach: int) -> HeldEdge | None:
    """Not between two stretches so narrow that a drag is more likely meant to select."""
    if not isinstance(row, ChannelRow) or x < HEADER_WIDTH or not is_received(view, row):
        return None
    near = projection.overlapping(
        view.projected[row.channel.id], (axis.time(x - reach), axis.time(x + reach))
    )
    pairs = [pair for pair in pairwise(near) if axis.x(pair[1].end) - axis.x(pair[0].start) > 4 * reach]
    pair = min(pairs, key=lambda pair: abs(axis.x(pair[0].end) - x), default=None)
    return HeldEdge(row.channel.id, pair[0].start) if pair else None


def describe_stretch(view: ViewState, row: Row, time: Time) -> str:
    stretches = view.projected.get(row.channel.id, []) if isinstance(row, ChannelRow) else []
    return "".join(
        f"{state}: {MEANINGS[state]}, {clock(max(start, 0))} to {clock(end)}"
        for start, end, state in projection.overlapping(stretches, (time, time + 1))
    )
