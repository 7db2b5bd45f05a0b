"""What an empty window shows: how to begin."""

from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QVBoxLayout, QWidget

from .labels import plain_label

_BEGINNINGS = {
    "Open audio or a transcript…": "open_files",
    "Try the demo": "open_demo",
    "Audit a folder of clips…": "audit_folder",
}


def describe_files(paths: list[str]) -> str:
    first = Path(paths[0])
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return f"{first.name}{more}  —  {first.parent}"


class Welcome(QWidget):
    command = pyqtSignal(str)
    recent_chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        title = plain_label("Turnscribe")
        font = title.font()
        font.setPointSize(26)
        title.setFont(font)
        how = plain_label(
            "Drop a recording here, or open one. Choose all of its microphone files together, "
            "and its transcript if it has one.",
            wrap=True,
        )
        buttons = QHBoxLayout()
        for text, command in _BEGINNINGS.items():
            button = QPushButton(text)
            button.setMinimumHeight(36)
            button.setAutoDefault(True)
            button.clicked.connect(lambda _, command=command: self.command.emit(command))
            buttons.addWidget(button)
        self._heading = plain_label("Recent")
        self._recent = QListWidget()
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.setSpacing(2)
        self._recent.itemActivated.connect(self._choose)
        card = QWidget()
        card.setFixedWidth(560)
        column = QVBoxLayout(card)
        column.setSpacing(14)
        column.addWidget(title)
        column.addWidget(how)
        column.addLayout(buttons)
        column.addWidget(self._heading)
        column.addWidget(self._recent)
        page = QVBoxLayout(self)
        page.addStretch(2)
        page.addWidget(card, alignment=Qt.AlignmentFlag.AlignHCenter)
        page.addStretch(3)

    def set_recent(self, recent: list[list[str]]) -> None:
        self._recent.clear()
        self._recent.addItems([describe_files(paths) for paths in recent])
        self._recent.setVisible(bool(recent))
        self._heading.setVisible(bool(recent))

    def _choose(self, item: QListWidgetItem) -> None:
        self.recent_chosen.emit(self._recent.row(item))
