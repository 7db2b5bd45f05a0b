"""Which words are being said, and how they are lit."""

from PyQt6.QtGui import QTextCharFormat, QTextCursor, QTextLayout
from PyQt6.QtWidgets import QTextEdit

from ...core.bidi import Shown
from ...core.model import Segment
from ...core.time import Time
from ...core.word_timing import Placed, placed
from ..theme import colours, tint

Characters = tuple[int, int]


class LitWords:
    """Asked at every frame of playback, so it matches words to text only when a segment has changed."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Segment, list[Placed]]] = {}

    def at(self, segments: list[Segment], time: Time) -> dict[int, Characters | None]:
        """For each segment, by id, the characters of the word that is said at `time`."""
        old, self._known = self._known, {}
        for segment in segments:
            known = old.get(segment.id)
            self._known[segment.id] = known if known and known[0] is segment else (segment, placed(segment))
        return {
            number: next((each.characters for each in words if each.word.start <= time < each.word.end), None)
            for number, (_, words) in self._known.items()
        }


def _look() -> QTextCharFormat:
    look = QTextCharFormat()
    look.setBackground(tint(colours().playhead, 0.3))
    return look


def lit_ranges(shown: Shown, lit: Characters | None) -> list[QTextLayout.FormatRange]:
    if lit is None:
        return []
    marked, (start, end) = QTextLayout.FormatRange(), map(shown.to_qt, lit)
    marked.start, marked.length, marked.format = start, end - start, _look()
    return [marked]


def light_in_box(box: QTextEdit, text: str, lit: Characters | None) -> None:
    selections = []
    for marked in lit_ranges(Shown(text), lit) if lit else ():
        cursor = box.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        last = cursor.position()
        cursor.setPosition(min(last, marked.start))
        cursor.setPosition(min(last, marked.start + marked.length), QTextCursor.MoveMode.KeepAnchor)
        selections.append(selection := QTextEdit.ExtraSelection())
        selection.cursor, selection.format = cursor, marked.format
    box.setExtraSelections(selections)
