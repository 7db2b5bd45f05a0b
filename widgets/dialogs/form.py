"""A dialog of labelled fields, and the fields that our dialogs share."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QLabel,
    QMessageBox,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ..labels import plain_label

Field = TypeVar("Field", bound=QWidget)


_FRAME = QSize(20, 50)
"""Room on the screen for a window's title and border."""


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        """15 s, not 15.000 s."""
        text, locale = super().textFromValue(value), self.locale()
        if self.decimals():
            return text.rstrip(locale.zeroDigit()).removesuffix(locale.decimalPoint())
        return text


class Form(QDialog):
    def __init__(self, parent: QWidget, title: str, note: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self._sheet = QWidget()
        self._rows = QFormLayout(self._sheet)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setHorizontalSpacing(12)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 14, 14, 12)
        column.setSpacing(12)
        if note:
            self.setAccessibleDescription(note)
            column.addWidget(plain_label(note, wrap=True))
        column.addWidget(self._sheet, 1)
        self._column = column

    def add(self, label: str, field: Field) -> Field:
        """A screen reader calls a field by its label, and one with no label or text by the title."""
        control = field.focusProxy() or field
        if not control.accessibleName() and not isinstance(control, QLabel | QAbstractButton):
            control.setAccessibleName(re.sub("&(.)", r"\1", label) or self.windowTitle())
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
        box = _Number()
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
        _drop_icons(self.buttons.buttons())
        self._fit_screen()
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted

    def _fit_screen(self) -> None:
        """Sizes are given for the usual text size. Fields that would still not fit scroll."""
        if not (screen := self.screen()):
            return
        room, scale = screen.availableSize() - _FRAME, max(1, self.fontMetrics().height() / 18)
        sized = self.testAttribute(Qt.WidgetAttribute.WA_Resized)
        least = self._column.minimumSize()
        wide = max(self.minimumWidth(), self.width() if sized else 0)
        width = min(max(round(wide * scale), least.width()), room.width())
        if least.height() > room.height() or least.width() > room.width():
            area = QScrollArea()
            area.setFrameShape(QFrame.Shape.NoFrame)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidgetResizable(True)
            self._column.insertWidget(self._column.indexOf(self._sheet), area, 1)
            area.setWidget(self._sheet)
            height = least.height()
        elif sized:
            height = round(self.height() * scale)
        else:
            height = max(self._column.totalHeightForWidth(width), 0) or self.sizeHint().height()
        self.resize(width, min(height, room.height()))


def _drop_icons(buttons: Iterable[QAbstractButton]) -> None:
    """Qt gives pictures to its standard buttons only, and they match nothing else here."""
    for button in buttons:
        button.setIcon(QIcon())


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """One of the answers, of which the first is the default, or None for Cancel."""
    box = QMessageBox(
        QMessageBox.Icon.Question, "Turnscribe", question, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in answers}
    box.setDefaultButton(next(iter(buttons)))
    _drop_icons(box.buttons())
    box.exec()
    box.deleteLater()
    return buttons.get(box.clickedButton())  # pyright: ignore[reportArgumentType]
