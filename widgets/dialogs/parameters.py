"""A dialog made from an engine's typed parameters."""

from collections.abc import Callable, Mapping
from typing import Any

from PyQt6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QStyle, QWidget

from ..labels import menu_text, tooltip
from .form import Form

Schema = Mapping[str, Any]


def ask_parameters(
    parent: QWidget, title: str, summary: str, fields: Mapping[str, Schema], last: Mapping[str, Any]
) -> dict[str, Any] | None:
    form = Form(parent, title, summary)
    form.setMinimumWidth(540)
    readers: dict[str, Callable[[], Any]] = {}
    for name, field in fields.items():
        default = field["default"]
        value = last[name] if isinstance(last.get(name), type(default)) else default
        widget, readers[name] = _add(
            form, menu_text(field.get("title") or name.replace("_", " ").capitalize()), field, value
        )
        widget.setObjectName(name)
        widget.setToolTip(tooltip(field.get("description", "")))
    return {name: read() for name, read in readers.items()} if form.ask() else None


def _add(form: Form, label: str, field: Schema, value: Any) -> tuple[QWidget, Callable[[], Any]]:
    if "enum" in field:
        choice = form.choice(label, {option: str(option) for option in field["enum"]}, value)
        return choice, choice.currentData
    if field["type"] == "boolean":
        box = form.add("", QCheckBox(label))
        box.setChecked(value)
        return box, box.isChecked
    if field["type"] == "string":
        line = form.add(label, QLineEdit(value))
        if field.get("format") == "folder" and (style := line.style()):
            icon = style.standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
            if browse := line.addAction(icon, QLineEdit.ActionPosition.TrailingPosition):
                browse.triggered.connect(
                    lambda: line.setText(QFileDialog.getExistingDirectory(form) or line.text())
                )
        return line, line.text
    whole = field["type"] == "integer"
    low, high = (
        field.get("minimum", field.get("exclusiveMinimum", -1e9)),
        field.get("maximum", field.get("exclusiveMaximum", 1e9)),
    )
    number = form.number(label, value, low, high, field.get("unit", ""), 0 if whole else 3)
    return number, lambda: round(number.value()) if whole else number.value()
