"""Timed words in a speaker's lane: how they are drawn, and which edge the pointer can take."""

from dataclasses import dataclass

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QColor, QPainter

from ...core.model import Segment
from ...core.segmenting import Edge
from ...core.word_timing import ESTIMATE, nearest_edge
from ..theme import colours, translucent
from .axis import HEADER_WIDTH, Axis

NARROWEST_WORD = 30
"""With fewer pixels than this for the average word, the lane shows plain text."""


@dataclass(frozen=True, eq=False)
class HeldWord:
    """No two are equal, so each drag is a step of its own to undo."""

    segment_id: int
    place: int
    edge: Edge


def shows_words(segment: Segment, axis: Axis) -> bool:
    words = segment.words
    said = sum(word.end - word.start for word in words)
    return bool(words) and said * axis.pixels >= NARROWEST_WORD * len(words) * axis.width


def paint_words(painter: QPainter, segment: Segment, axis: Axis, box: QRect, ink: QColor) -> None:
    """An estimate's edges are only stubs. Time with no word is washed out, so as not to look like one."""
    edges = [segment.start, *(edge for word in segment.words for edge in (word.start, word.end)), segment.end]
    wash = translucent(colours().base, 150)
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        left, right = max(axis.x(start), box.left()) + 1, min(axis.x(end), box.right())
        if left < right:
            painter.fillRect(left, box.top() + 1, right - left, box.height() - 2, wash)
    painter.setPen(ink)
    for word in segment.words:
        left, right = max(axis.x(word.start), box.left()), min(axis.x(word.end), box.right())
        if left <= right and right >= HEADER_WIDTH and word.start <= axis.end:
            height = 4 if word.confidence == ESTIMATE else box.height()
            for x in (left, right):
                painter.fillRect(x, box.bottom() + 1 - height, 1, height, ink)
            room = QRect(left + 3, box.top(), max(0, right - left - 3), box.height())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, word.text[:60])


def word_edge_near(segments: list[Segment], axis: Axis, x: float, reach: int) -> HeldWord | None:
    for segment in segments:
        found = nearest_edge(segment, axis.time(x)) if shows_words(segment, axis) else None
        if found and abs(axis.x(found[2]) - x) <= reach:
            return HeldWord(segment.id, found[0], found[1])
    return None
