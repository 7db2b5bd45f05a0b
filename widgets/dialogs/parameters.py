"""A dialog made from an engine's typed parameters."""

from collections.abc import Callable, Mapping
from typing import Any

from PyQt6.QtCore import Qt, pyqtSlot
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from ..labels import menu_text, tooltip
from ..text_size import lines
from .form import Form
from .path_field import PathField

Schema = Mapping[str, Any]


class _Explanation(QLabel):
    """Says what the field with the keyboard means, since a tooltip needs the mouse."""

    def __init__(self, form: Form) -> None:
        super().__init__(form)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.setFixedHeight(lines(self, 2.2))
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow)

    @pyqtSlot()
    def _follow(self) -> None:
        field, form = QApplication.focusWidget(), self.window()
        if field and field.window() is form:
            while field and field is not form and not field.accessibleDescription():
                field = field.parentWidget()
            self.setText(field.accessibleDescription() if field and field is not form else "")


def ask_parameters(
    parent: QWidget,
    title: str,
    summary: str,
    fields: Mapping[str, Schema],
    last: Mapping[str, Any],
    channels: Mapping[int, str],
) -> dict[str, Any] | None:
    form = Form(parent, title, summary)
    form.setMinimumWidth(540)
    readers: dict[str, Callable[[], Any]] = {}
    for name, field in fields.items():
        default = field["default"]
        value = last[name] if isinstance(last.get(name), type(default)) else default
        label = field.get("title") or name.replace("_", " ").capitalize()
        widget, readers[name] = _add(form, menu_text(label), field, value, channels)
        widget.setObjectName(name)
        widget.setToolTip(tooltip(field.get("description", "")))
        if description := field.get("description"):
            widget.setAccessibleDescription(f"{label}: {description}")
    if any(field.get("description") for field in fields.values()):
        form.add("", _Explanation(form))
    return {name: read() for name, read in readers.items()} if form.ask() else None


def _add(
    form: Form, label: str, field: Schema, value: Any, channels: Mapping[int, str]
) -> tuple[QWidget, Callable[[], Any]]:
    if field.get("format") == "channel":
        choice = form.choice(label, channels, value)
        return choice, choice.currentData
    if field.get("format") == "channels":
        boxes = {number: QCheckBox(menu_text(name)) for number, name in channels.items()}
        grid = QGridLayout(holder := form.add(label, QWidget()))
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate(boxes.values()):
            grid.addWidget(box, *divmod(place, 4))
        return holder, lambda: [number for number, box in boxes.items() if box.isChecked()]
    if "enum" in field:
        choice = form.choice(label, {option: str(option) for option in field["enum"]}, value)
        return choice, choice.currentData
    if field["type"] == "boolean":
        box = form.add("", QCheckBox(label))
        box.setChecked(value)
        return box, box.isChecked
    if field["type"] == "string":
        if (what := field.get("format")) in ("folder", "file"):
            line = form.add(label, PathField(folders=what == "folder", files=what == "file", text=value)).line
        else:
            line = form.add(label, QLineEdit(value))
        return line, line.text
    whole = field["type"] == "integer"
    low, high = (
        field.get("minimum", field.get("exclusiveMinimum", -1e9)),
        field.get("maximum", field.get("exclusiveMaximum", 1e9)),
    )
    number = form.number(label, value, low, high, field.get("unit", ""), 0 if whole else 3)
    return number, lambda: round(number.value()) if whole else number.value()
