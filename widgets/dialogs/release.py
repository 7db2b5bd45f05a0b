"""Choices for a release."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtWidgets import QFileDialog, QLineEdit, QStyle, QWidget

from .form import Form


class ReleaseChoice(NamedTuple):
    folder: str
    template: str
    values: str = ""
    table: str = ""


def ask_release(parent: QWidget, last: ReleaseChoice, templates: Sequence[str]) -> ReleaseChoice | None:
    note = (
        "Checks this transcript, then writes a FLAC and a TSV for each channel, with tables and checksums. "
        "Redacted words are left out and silenced."
    )
    form = Form(parent, "Make a release", note)
    form.setMinimumWidth(640)
    folder = form.add("New &folder", QLineEdit(last.folder))
    template = form.suggest("File &names", templates, last.template)
    values = form.add("&Values", QLineEdit(last.values))
    values.setPlaceholderText("For placeholders of your own: n=1, partition=dev")
    table = form.add("Metadata &table", QLineEdit(last.table))
    table.setPlaceholderText("Optional: a CSV or TSV with a column for each placeholder")

    def choose_folder() -> None:
        old = Path(folder.text())
        if place := QFileDialog.getExistingDirectory(form, "Where to make the folder", str(old.parent)):
            folder.setText(str(Path(place, old.name)))

    def choose_table() -> None:
        table.setText(QFileDialog.getOpenFileName(form, "Metadata table")[0] or table.text())

    for field, choose in ((folder, choose_folder), (table, choose_table)):
        icon = (form.style() or QStyle()).standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
        if browse := field.addAction(icon, QLineEdit.ActionPosition.TrailingPosition):
            browse.setToolTip("Browse")
            browse.triggered.connect(choose)
    if not form.ask():
        return None
    return ReleaseChoice(
        *map(str.strip, (folder.text(), template.currentText(), values.text(), table.text()))
    )
