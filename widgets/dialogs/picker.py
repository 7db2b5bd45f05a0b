"""Choose one line from a list by typing part of it. The command palette is one of these."""

from collections.abc import Sequence

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from .form import Form
from .tables import ROOMY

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
        if header := self.list.header():
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            # With many columns the first gives way. Two stay side by side, to be read together.
            if len(headings) > 2:
                header.setStretchLastSection(False)
                header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.itemDoubleClicked.connect(self.accept)
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self._filter("")

    def _filter(self, text: str) -> None:
        text = text.casefold().strip()
        for item in self.items:
            line = " ".join(item.text(column) for column in range(item.columnCount())).casefold()
            item.setHidden(not all(word in line for word in text.split()))
        shown = [item for item in self.items if not item.isHidden()]
        best = (item for item in shown if item.text(0).casefold().startswith(text))
        self.list.setCurrentItem(next(best, next(iter(shown), None)))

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
