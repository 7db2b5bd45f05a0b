"""How the rest of the window follows the transcript's text size."""

from functools import cache

from PyQt6.QtGui import QFont, QFontInfo
from PyQt6.QtWidgets import QApplication, QWidget

SMALLEST, USUAL, LARGEST = 7, 12, 40
"""Points, for the transcript."""
_LARGEST_AROUND = 14
"""With more, the menu bar no longer fits a laptop's screen."""
_LARGEST_IN_LANES = 16
"""Pixels. Lanes keep their height, so that many of them fit."""


@cache
def _system_font() -> QFont:
    return QApplication.font()


def apply_text_size(points: int) -> None:
    """Menus, panels and dialogs grow more slowly than the transcript, and never shrink."""
    font = QFont(_system_font())
    size = QFontInfo(font).pointSizeF()
    if (grown := min(size + (points - USUAL) / 2, _LARGEST_AROUND)) > size:
        font.setPointSizeF(grown)
    if font != QApplication.font():
        QApplication.setFont(font)


def lane_font() -> QFont:
    font = QApplication.font()
    if font != _system_font() and QFontInfo(font).pixelSize() > _LARGEST_IN_LANES:
        font.setPixelSize(_LARGEST_IN_LANES)
    return font


def larger_font(share: float) -> QFont:
    """For a heading."""
    font = QApplication.font()
    font.setPointSizeF(QFontInfo(font).pointSizeF() * share)
    return font


def lines(widget: QWidget, count: float) -> int:
    """A length in pixels that grows with the text."""
    return round(count * widget.fontMetrics().height())
