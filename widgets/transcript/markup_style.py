"""How tags and findings look. Marking never moves a letter, except that a whole draft is slanted."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from PyQt6.QtGui import QSyntaxHighlighter, QTextCharFormat, QTextDocument

from ...core.bidi import Shown
from ..theme import colours, tint


class Style(Enum):
    DRAFT = auto()
    GHOST = auto()
    """A draft that typing would replace."""
    DOUBTFUL = auto()
    TAG = auto()
    MARKED = auto()
    UNCERTAIN = auto()
    REDACTED = auto()
    LABELLED = auto()
    DIFFERENT = auto()
    CURRENT = auto()
    ERROR = auto()
    WARNING = auto()


class Mark(NamedTuple):
    start: int
    end: int
    style: Style


def character_formats(shown: Shown, marks: Iterable[Mark]) -> Iterator[tuple[int, int, QTextCharFormat]]:
    """Start, length and format in Qt's positions."""
    theme = colours()
    for start, end, style in marks:
        look = QTextCharFormat()
        if style in (Style.ERROR, Style.WARNING):
            wavy = style is Style.ERROR
            look.setUnderlineStyle(
                look.UnderlineStyle.WaveUnderline if wavy else look.UnderlineStyle.DashUnderline
            )
            look.setUnderlineColor(theme.playhead if wavy else theme.warning)
        elif style in (Style.DRAFT, Style.GHOST):
            look.setFontItalic(True)
            look.setForeground(theme.faint if style is Style.GHOST else theme.text)
        elif style is Style.DOUBTFUL:
            look.setBackground(tint(theme.warning, 0.25))
            look.setForeground(theme.text)
            look.setFontUnderline(True)
        elif style is Style.LABELLED:
            look.setBackground(tint(theme.speakers[2], 0.22))
        elif style is Style.DIFFERENT:
            look.setBackground(tint(theme.warning, 0.25))
            look.setFontUnderline(True)
        elif style is Style.CURRENT:
            look.setBackground(theme.accent)
            look.setForeground(theme.base)
        elif style is Style.REDACTED:
            look.setBackground(theme.line)
        else:
            look.setForeground(
                {Style.TAG: theme.speakers[3], Style.MARKED: theme.speakers[5]}.get(style, theme.warning)
            )
        yield shown.to_qt(start), shown.to_qt(end) - shown.to_qt(start), look


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.marks: Callable[[str], Iterable[Mark]] = lambda text: ()

    def highlightBlock(self, text: str) -> None:
        shown = Shown(text)
        # While a key is being handled the text lacks its direction marks. It is coloured again afterwards.
        if shown.text == text:
            for start, length, look in character_formats(shown, self.marks(shown.plain)):
                merged = self.format(start)
                merged.merge(look)
                self.setFormat(start, length, merged)
