"""The find and replace bar under the transcript."""

from PyQt6.QtCore import QEvent, QObject, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPushButton, QWidget

from ..core.search import Search
from .labels import plain_label


class FindBar(QWidget):
    command = pyqtSignal(str)
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.wanted, self.replacement = QLineEdit(), QLineEdit()
        for field, purpose in ((self.wanted, "Find"), (self.replacement, "Replace with")):
            field.setPlaceholderText(purpose)
            field.setAccessibleName(purpose)
        self.match_case, self.whole_words = QCheckBox("&Match case"), QCheckBox("&Whole words")
        self.count = plain_label()
        self.count.setMinimumWidth(80)
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 4, 8, 4)
        grid.setColumnStretch(0, 1)
        finding = (self._button("Previous", "find_previous"), self._button("Next", "find_next"))
        replacing = (self._button("Replace", "replace_one"), self._button("Replace all", "replace_all"))
        rows = (
            (self.wanted, *finding, self.match_case, self._button("Close", "switch_pane")),
            (self.replacement, *replacing, self.whole_words, self.count),
        )
        for row, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column)
        for field in (self.wanted, self.replacement):
            field.installEventFilter(self)
        for box in (self.match_case, self.whole_words):
            box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            box.toggled.connect(self.changed)
        self.wanted.textChanged.connect(self.changed)
        self.hide()

    def _button(self, title: str, command: str) -> QPushButton:
        button = QPushButton(title)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: self.command.emit(command))
        return button

    @property
    def search(self) -> Search:
        return Search(self.wanted.text(), self.match_case.isChecked(), self.whole_words.isChecked())

    def open(self, field: QLineEdit) -> None:
        self.show()
        field.setFocus()
        field.selectAll()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """Here Enter finds or replaces, and Tab goes to the other field."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        tab = event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
        if not tab and event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            if tab:
                self.open(self.replacement if field is self.wanted else self.wanted)
            elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.command.emit("find_previous")
            else:
                self.command.emit("find_next" if field is self.wanted else "replace_one")
        return True
