"""The list of names, and the choice of spellings to unify."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialogButtonBox, QHeaderView, QListWidget, QListWidgetItem, QWidget

from ...core.names import Name
from .form import Form
from .picker import Picker


class NameList(Picker):
    def __init__(self, parent: QWidget, names: Sequence[Name], here: str, note: str) -> None:
        rows = [
            [
                n.spelling,
                f"{n.files.get(here, 0):,}",
                f"{n.total:,}",
                f"{len(n.files):,}",
                ", ".join(n.similar),
            ]
            for n in names
        ]
        super().__init__(
            parent, "Names and acronyms", ["Name", "Here", "In all", "Files", "Similar"], rows, note
        )
        if header := self.list.header():
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
            header.setSectionResizeMode(4, QHeaderView.ResizeMode.Stretch)
        self.to_hear = False
        if unify := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            unify.setText("&Unify…")
            unify.setDefault(True)
        if hear := self.buttons.addButton("&Hear", QDialogButtonBox.ButtonRole.ActionRole):
            hear.clicked.connect(self._hear)

    def _hear(self) -> None:
        self.to_hear = True
        self.accept()


def ask_to_unify(parent: QWidget, names: Sequence[Name]) -> tuple[list[str], str] | None:
    """The spellings to replace, and the new one. Similar ones start unticked: Joan may not be John."""
    note = (
        "Tick the spellings to replace. Undo takes the change back in this transcript. "
        "The folder's others are saved at once, and each keeps an earlier version."
    )
    form = Form(parent, "Unify spellings", note)
    ticks = form.add("&Replace", QListWidget())
    items = [QListWidgetItem(f"{name.spelling}   ({name.total:,})", ticks) for name in names]
    for item in items:
        item.setCheckState(Qt.CheckState.Checked if item is items[0] else Qt.CheckState.Unchecked)
    ticks.setCurrentRow(0)
    new = form.suggest("&With", [name.spelling for name in names], "")
    new.setCompleter(None)  # It would turn a typed "Jon" into a listed "jon".
    if not form.ask():
        return None
    ticked = (item.checkState() == Qt.CheckState.Checked for item in items)
    return [name.spelling for name, tick in zip(names, ticked, strict=True) if tick], new.currentText()
