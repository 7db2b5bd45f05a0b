"""What an empty window shows: how to begin."""

from pathlib import Path

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from ..resources import ICON
from .labels import Heading, plain_label

_BEGINNINGS = {
    "Open audio or a transcript…": "open_files",
    "Try the demo": "open_demo",
    "Audit a folder of clips…": "audit_folder",
}


def describe_files(paths: list[str]) -> str:
    first = Path(paths[0])
    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    return f"{first.name}{more}  —  {first.parent}"


def masthead() -> QWidget:
    holder, icon = QWidget(), QLabel()
    icon.setPixmap(QIcon(str(ICON)).pixmap(QSize(56, 56), holder.devicePixelRatioF()))
    row = QHBoxLayout(holder)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(16)
    row.addWidget(icon)
    row.addWidget(Heading("Turnscribe", 2.8), 1)
    return holder


class Welcome(QWidget):
    command = pyqtSignal(str)
    recent_chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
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
        self._recent.setAccessibleName("Recent files")
        self._recent.setSpacing(2)
        self._recent.itemActivated.connect(self._choose)
        card = QWidget()
        how.setMinimumWidth(560)
        column = QVBoxLayout(card)
        column.setSpacing(14)
        column.addWidget(masthead())
        column.addWidget(how)
        column.addLayout(buttons)
        column.addWidget(self._heading)
        column.addWidget(self._recent)
        page = QGridLayout(self)
        page.addWidget(card, 1, 1)
        for place, above in ((0, 2), (2, 3)):
            page.setRowStretch(place, above)
            page.setColumnStretch(place, 1)

    def set_recent(self, recent: list[list[str]]) -> None:
        self._recent.clear()
        self._recent.addItems([describe_files(paths) for paths in recent])
        self._recent.setVisible(bool(recent))
        self._heading.setVisible(bool(recent))

    def _choose(self, item: QListWidgetItem) -> None:
        self.recent_chosen.emit(self._recent.row(item))
