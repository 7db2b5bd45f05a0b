"""The pairs of recordings that are likely to share a speaker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QDialogButtonBox, QHeaderView, QPlainTextEdit, QWidget

from ...core.time import Time, clock
from ..labels import plain_label
from .picker import Picker


class Place(NamedTuple):
    file: str
    channel: int
    """Counted from 1."""
    start: Time


class Pair(NamedTuple):
    places: list[Place]
    likeness: float


class SharedSpeakers(Picker):
    hear = pyqtSignal(int, int)
    """A row, and 0 or 1 for its first or second recording."""

    def __init__(self, parent: QWidget, pairs: Sequence[Pair], note: str, skipped: Sequence[str]) -> None:
        rows = [[_cell(a), _cell(b), f"{score:.2f}"] for (a, b), score in pairs]
        headings = ["First recording", "Second recording", "Likeness"]
        super().__init__(parent, "Recordings that share a speaker", headings, rows, note)
        self.resize(860, 520)
        self.side = 0
        """Which recording of the row to open."""
        if header := self.list.header():
            header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        if skipped:
            left_out = QPlainTextEdit("\n".join(skipped))
            left_out.setReadOnly(True)
            left_out.setTabChangesFocus(True)
            left_out.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
            self.add(f"&Left out ({len(skipped):,})", left_out)
        self._problem = self.add("", plain_label())
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.list.itemDoubleClicked.disconnect()
        self.list.itemDoubleClicked.connect(lambda _, column: self._hear(int(column > 0)))
        self.buttons.setParent(self)  # A default button must know its dialog.
        # Enter only plays, so that it never closes the list.
        self._button("Hear &first", self._hear, 0, default=True)
        self._button("Hear &second", self._hear, 1)
        self._button("&Open first", self._open, 0)
        self._button("O&pen second", self._open, 1)

    def say(self, problem: str) -> None:
        self._problem.setText(problem)

    def _button(self, title: str, act: Callable[[int], None], side: int, default: bool = False) -> None:
        if button := self.buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole):
            button.clicked.connect(lambda: act(side))
            button.setDefault(default)
            button.setEnabled(bool(self.items))

    def _hear(self, side: int) -> None:
        self.search.setFocus()
        if self.row is not None:
            self.hear.emit(self.row, side)

    def _open(self, side: int) -> None:
        if self.row is not None:
            self.side = side
            self.accept()


def _cell(place: Place) -> str:
    return place.file + f", channel {place.channel}" * (place.channel > 1) + f", at {clock(place.start, 1)}"
