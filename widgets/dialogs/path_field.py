"""A path to type, with buttons that browse for it."""

from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QPushButton, QWidget


class PathField(QWidget):
    def __init__(
        self, start: Path = Path(), folders: bool = False, files: bool = True, text: str = ""
    ) -> None:
        super().__init__()
        self._start, self.line = start, QLineEdit(text)
        self.setFocusProxy(self.line)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.line)
        for wanted, title, choose in (
            (files, "File…", self._choose_file),
            (folders, "Folder…", self._choose_folder),
        ):
            if wanted:
                row.addWidget(button := QPushButton(title))
                button.setAutoDefault(False)
                button.clicked.connect(choose)

    @property
    def path(self) -> Path | None:
        """A path that is typed starts beside the transcript."""
        text = self.line.text().strip().strip('"')
        return self._start / text if text else None

    def _choose_file(self) -> None:
        self.line.setText(QFileDialog.getOpenFileName(self, "", str(self._start))[0] or self.line.text())

    def _choose_folder(self) -> None:
        self.line.setText(QFileDialog.getExistingDirectory(self, "", str(self._start)) or self.line.text())


class NewFolderField(PathField):
    """The folder is not there yet, so browsing chooses where to make it."""

    def __init__(self, text: str) -> None:
        super().__init__(folders=True, files=False, text=text)

    def _choose_folder(self) -> None:
        old = Path(self.line.text())
        if place := QFileDialog.getExistingDirectory(self, "Where to make the folder", str(old.parent)):
            self.line.setText(str(Path(place, old.name)))
