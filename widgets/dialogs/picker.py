"""Choose one line from a list by typing part of it. The command palette is one of these."""

from collections.abc import Sequence

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from .form import Form
from .tables import ROOMY

_MEASURED_ROWS = 100
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Picker(Form):
    def __init__(
        self, parent: QWidget, title: str, headings: list[str], rows: Sequence[Sequence[str]], note: str = ""
    ) -> None:
        super().__init__(parent, title, note)
        self.resize(720, max(300, min(170 + 24 * len(rows), 520)))
        self.search = self.add("", QLineEdit())
        self.search.setAccessibleName("Search")
        self.search.setPlaceholderText("Type to search" if rows else "There is nothing to choose from")
        self.list = self.add("", QTreeWidget())
        self.list.setHeaderLabels(headings)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        if len(rows) < 100:  # A style sheet slows each key in a long list.
            self.list.setStyleSheet(ROOMY)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.items = [QTreeWidgetItem(list(row)) for row in rows]
        self.list.addTopLevelItems(self.items)
        self._lines = [" ".join(row).casefold() for row in rows]
        self._shown = set(range(len(rows)))
        self.list.itemChanged.connect(self._reread)
        if header := self.list.header():
            header.setResizeContentsPrecision(_MEASURED_ROWS)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            # With many columns the first gives way. Two stay side by side, to be read together.
            if len(headings) > 2:
                header.setStretchLastSection(False)
                header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.itemDoubleClicked.connect(self.accept)
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self._filter("")

    def _reread(self, item: QTreeWidgetItem) -> None:
        line = " ".join(item.text(column) for column in range(item.columnCount()))
        self._lines[self.list.indexOfTopLevelItem(item)] = line.casefold()

    def _filter(self, text: str) -> None:
        text, shown = text.casefold().strip(), list(range(len(self._lines)))
        for word in text.split():
            shown = [row for row in shown if word in self._lines[row]]
        before, self._shown = self._shown, set(shown)
        for row in before ^ self._shown:
            self.items[row].setHidden(row in before)
        best = next((row for row in shown if self._lines[row].startswith(text)), next(iter(shown), None))
        self.list.setCurrentItem(None if best is None else self.items[best])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _LIST_KEYS
        ):
            return QApplication.sendEvent(self.list, event)
        return False

    @property
    def row(self) -> int | None:
        item = self.list.currentItem()
        return self.list.indexOfTopLevelItem(item) if item else None

    def pick(self) -> int | None:
        return self.row if self.ask() else None
