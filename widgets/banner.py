"""News and errors above the work, where they do not stop anyone typing."""

from collections.abc import Callable, Mapping

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from .labels import menu_text, plain_label
from .theme import colours, tint

Offers = Mapping[str, Callable[[], object]]


class Banner(QWidget):
    def __init__(self, text: str, problem: bool, offers: Offers) -> None:
        super().__init__()
        self.text, self.problem = text, problem
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 4, 6, 4)
        label = plain_label(("⚠ " if problem else "") + text, wrap=True)
        row.addWidget(label, 1)
        for title, act in {**offers, "Dismiss": None}.items():
            button = QPushButton(menu_text(title))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(self.dismiss)
            if act:
                button.clicked.connect(lambda _, act=act: act())
            row.addWidget(button)

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = colours().warning if self.problem else colours().accent
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint(colour, 0.16))
            painter.fillRect(0, 0, 4, self.height(), colour)


class Banners(QWidget):
    MOST = 4

    def __init__(self) -> None:
        super().__init__()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(1)

    def shown(self) -> list[Banner]:
        return [banner for banner in self.findChildren(Banner) if not banner.isHidden()]

    def say(self, text: str, problem: bool = False, offers: Offers | None = None, topic: str = "") -> None:
        """Replaces an earlier banner on the same topic."""
        self.clear(topic or text)
        for old in sorted(self.shown(), key=lambda banner: banner.problem)[: 1 - self.MOST]:
            old.dismiss()
        banner = Banner(text, problem, offers or {})
        banner.setObjectName(topic or text)
        self._column.addWidget(banner)
        banner.show()

    def clear(self, topic: str | None = None) -> None:
        for banner in self.shown():
            if topic in (None, banner.objectName()):
                banner.dismiss()
