"""Choices for a release."""

from collections.abc import Sequence
from typing import NamedTuple

from PyQt6.QtWidgets import QLineEdit, QWidget

from .form import Form
from .path_field import NewFolderField, PathField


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
    folder = form.add("New &folder", NewFolderField(last.folder)).line
    template = form.suggest("File &names", templates, last.template)
    values = form.add("&Values", QLineEdit(last.values))
    values.setPlaceholderText("For placeholders of your own: n=1, partition=dev")
    table = form.add("Metadata &table", PathField(text=last.table)).line
    table.setPlaceholderText("Optional: a CSV or TSV with a column for each placeholder")
    if not form.ask():
        return None
    return ReleaseChoice(
        *map(str.strip, (folder.text(), template.currentText(), values.text(), table.text()))
    )
