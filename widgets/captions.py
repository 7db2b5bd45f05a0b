"""Draws one line of text in a box. Shaping letters costs far more than drawing them, so shapes are kept."""

from functools import lru_cache

from PyQt6.QtCore import QPointF, QRect, Qt
from PyQt6.QtGui import QFont, QFontMetrics, QPainter, QStaticText

from ..core.bidi import Shown

_LONGEST = 300
_NARROWEST_LETTER = 2


@lru_cache(maxsize=500)
def _name(text: str, font: QFont, room: int) -> tuple[QStaticText, int, int]:
    metrics = QFontMetrics(font)
    text = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideMiddle, room)
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line, metrics.horizontalAdvance(text), metrics.height()


@lru_cache(maxsize=1000)
def _speech(text: str, font: QFont, room: int) -> tuple[str, int, float]:
    """What fits, how far from the left it begins, and how far below the middle its baseline is."""
    metrics, shown = QFontMetrics(font), Shown(text[:_LONGEST])
    line = metrics.elidedText(shown.inline[: room // _NARROWEST_LETTER], Qt.TextElideMode.ElideRight, room)
    left = room - metrics.horizontalAdvance(line) if shown.right_to_left else 0
    return line, left, metrics.ascent() - metrics.height() / 2


def draw_name(painter: QPainter, box: QRect, text: str, centred: bool = False) -> None:
    """A name that is too long loses its middle, since names differ most at their ends."""
    line, width, height = _name(text, painter.font(), box.width())
    left = box.left() + centred * (box.width() - width) // 2
    painter.drawStaticText(left, box.top() + (box.height() - height) // 2, line)


def draw_speech(painter: QPainter, box: QRect, text: str) -> None:
    """As much of a segment's text as fits, from the side on which its script begins."""
    line, left, drop = _speech(text, painter.font(), box.width())
    painter.drawText(QPointF(box.left() + left, int(box.top() + box.height() / 2 + drop)), line)
