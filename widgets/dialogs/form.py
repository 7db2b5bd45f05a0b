"""A dialog of labelled fields, and the fields that our dialogs share."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from ..labels import plain_label

Field = TypeVar("Field", bound=QWidget)


class Form(QDialog):
    def __init__(self, parent: QWidget, title: str, note: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self._rows = QFormLayout()
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        if note:
            column.addWidget(plain_label(note, wrap=True))
        column.addLayout(self._rows)
        self._column = column

    def add(self, label: str, field: Field) -> Field:
        if label:
            self._rows.addRow(label, field)
        else:
            self._rows.addRow(field)
        return field

    def choice(self, label: str, options: Mapping[Any, str], value: object) -> QComboBox:
        """`currentData()` gives the chosen key."""
        box = QComboBox()
        for key, text in options.items():
            box.addItem(text, key)
        box.setCurrentIndex(list(options).index(value) if value in options else 0)
        return self.add(label, box)

    def suggest(self, label: str, usual: Iterable[str], value: str) -> QComboBox:
        """Any text, with some to choose from."""
        box = QComboBox()
        box.setEditable(True)
        box.addItems(list(dict.fromkeys(usual)))
        if value:
            box.setCurrentText(value)
        return self.add(label, box)

    def number(
        self, label: str, value: float, low: float, high: float, unit: str, decimals: int
    ) -> QDoubleSpinBox:
        box = QDoubleSpinBox()
        box.setDecimals(decimals)
        box.setRange(low, high)
        box.setSingleStep(10 ** -min(2, max(0, decimals - 1)))
        box.setSuffix(f" {unit}" if unit else "")
        box.setValue(value)
        return self.add(label, box)

    def ask(self) -> bool:
        """The fields can still be read afterwards, until control returns to the event loop."""
        # Added last, so that the keyboard starts in the first field and reaches the buttons after the last.
        self._column.addWidget(self.buttons)
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """One of the answers, of which the first is the default, or None for Cancel."""
    box = QMessageBox(
        QMessageBox.Icon.Question, "Turnscribe", question, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in answers}
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    box.deleteLater()
    return buttons.get(box.clickedButton())  # pyright: ignore[reportArgumentType]
