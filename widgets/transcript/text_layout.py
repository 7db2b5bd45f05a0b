"""Lays out a segment's text the same way wherever it is drawn."""

from functools import lru_cache
from math import ceil

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QFont, QTextLayout, QTextOption

from ...core.bidi import Shown, from_qt
from .markup_style import Mark, character_formats


def direction(shown: Shown) -> Qt.LayoutDirection:
    return Qt.LayoutDirection.RightToLeft if shown.right_to_left else Qt.LayoutDirection.LeftToRight


def text_option(shown: Shown) -> QTextOption:
    side = Qt.AlignmentFlag.AlignRight if shown.right_to_left else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(direction(shown))
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


class Paragraph:
    def __init__(self, text: str, font: QFont, width: int, marks: tuple[Mark, ...], _theme: int) -> None:
        """`_theme` keeps light and dark apart in the cache."""
        self.shown = Shown(text)
        self.layout = QTextLayout(self.shown.text, font)
        self.layout.setTextOption(text_option(self.shown))
        ranges = []
        for start, length, look in character_formats(self.shown, marks):
            ranges.append(marked := QTextLayout.FormatRange())
            marked.start, marked.length, marked.format = start, length, look
        self.layout.setFormats(ranges)
        self.layout.setCacheEnabled(True)
        self.layout.beginLayout()
        self.height = 0
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height))
            self.height += ceil(line.height())
        self.layout.endLayout()

    def caret_at(self, point: QPointF) -> int:
        lines = [self.layout.lineAt(number) for number in range(self.layout.lineCount())]
        line = next((line for line in lines if point.y() < line.y() + line.height()), lines[-1])
        return from_qt(self.shown.text, line.xToCursor(point.x()))


paragraph = lru_cache(maxsize=400)(Paragraph)
