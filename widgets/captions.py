"""Draws one line of text in a box. Shaping letters costs far more than drawing them, so shapes are kept."""

from functools import lru_cache

from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QFont, QFontMetrics, QPainter, QStaticText, QTextOption, QTransform

from ..core.bidi import Shown
from .transcript.text_layout import direction

_LONGEST = 300


def _static(text: str) -> QStaticText:
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line


@lru_cache(maxsize=500)
def _name(text: str, font: QFont, room: int) -> tuple[QStaticText, int, int]:
    metrics = QFontMetrics(font)
    text = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideMiddle, room)
    return _static(text), metrics.horizontalAdvance(text), metrics.height()


@lru_cache(maxsize=1000)
def _speech(text: str, font: QFont, room: int) -> tuple[QStaticText, int, int]:
    metrics, shown = QFontMetrics(font), Shown(text[:_LONGEST])
    line = _static(metrics.elidedText(shown.text, Qt.TextElideMode.ElideRight, room))
    option = QTextOption()
    option.setTextDirection(direction(shown))
    line.setTextOption(option)
    if not shown.right_to_left:
        return line, 0, metrics.height()
    line.prepare(QTransform(), font)
    return line, room - round(line.size().width()), metrics.height()


def draw_name(painter: QPainter, box: QRect, text: str, centred: bool = False) -> None:
    """A name that is too long loses its middle, since names differ most at their ends."""
    line, width, height = _name(text, painter.font(), box.width())
    left = box.left() + centred * (box.width() - width) // 2
    painter.drawStaticText(left, box.top() + (box.height() - height) // 2, line)


def draw_speech(painter: QPainter, box: QRect, text: str) -> None:
    """As much of a segment's text as fits, from the side on which its script begins."""
    line, left, height = _speech(text, painter.font(), box.width())
    painter.drawStaticText(box.left() + left, box.top() + (box.height() - height) // 2, line)
