"""The base of views that paint their own rows."""

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtWidgets import QAbstractScrollArea, QFrame


class ScrollCanvas(QAbstractScrollArea):
    menu_wanted = pyqtSignal(str, QPoint)
    """Asks for the named menu of commands at a point on the screen."""

    def __init__(self) -> None:
        super().__init__()
        canvas, bar = self.viewport(), self.verticalScrollBar()
        assert canvas and bar
        self.canvas, self.bar = canvas, bar
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would shift the time axis and rewrap the text.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
