"""A dialog made from an engine's typed parameters."""

from collections.abc import Callable, Mapping
from typing import Any

from PyQt6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QStyle, QWidget

from ..labels import menu_text, tooltip
from .form import Form

Schema = Mapping[str, Any]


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
        widget, readers[name] = _add(
            form, menu_text(field.get("title") or name.replace("_", " ").capitalize()), field, value, channels
        )
        widget.setObjectName(name)
        widget.setToolTip(tooltip(field.get("description", "")))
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
        line = form.add(label, QLineEdit(value))
        if field.get("format") in ("folder", "file") and (style := line.style()):
            icon = style.standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
            if browse := line.addAction(icon, QLineEdit.ActionPosition.TrailingPosition):
                browse.triggered.connect(lambda: line.setText(_browse(form, field["format"]) or line.text()))
        return line, line.text
    whole = field["type"] == "integer"
    low, high = (
        field.get("minimum", field.get("exclusiveMinimum", -1e9)),
        field.get("maximum", field.get("exclusiveMaximum", 1e9)),
    )
    number = form.number(label, value, low, high, field.get("unit", ""), 0 if whole else 3)
    return number, lambda: round(number.value()) if whole else number.value()


def _browse(form: Form, what: str) -> str:
    return (
        QFileDialog.getExistingDirectory(form) if what == "folder" else QFileDialog.getOpenFileName(form)[0]
    )
