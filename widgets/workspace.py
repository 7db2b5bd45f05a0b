"""Puts the views of one document together."""

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from .find_bar import FindBar
from .speaker_panel import SpeakerPanel
from .timeline.coverage import Coverage
from .timeline.lanes import Lanes
from .timeline.layout import SPEAKER_HEIGHT, shown_lanes
from .timeline.overview import Overview
from .timeline.ruler import Ruler
from .transcript.transcript_view import TranscriptView
from .view_state import ViewState


def column(*widgets: QWidget, stretch: QWidget) -> QWidget:
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretch))
    return holder


class Workspace(QSplitter):
    command = pyqtSignal(str)
    menu_wanted = pyqtSignal(str, QPoint)

    def __init__(self, view: ViewState) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.view = view
        self._coverage = Coverage(view.transcript)
        view.edited.connect(self._coverage.forget)
        self.lanes = Lanes(view, self._coverage)
        self.overview = Overview(view, self._coverage, self.lanes)
        self.transcript = TranscriptView(view)
        self.text = self.transcript.editor
        self.find_bar = FindBar()
        self.speakers = SpeakerPanel(view)
        lower = QSplitter()
        lower.addWidget(column(self.transcript, self.find_bar, stretch=self.transcript))
        lower.addWidget(self.speakers)
        lower.setStretchFactor(0, 1)
        lower.setSizes([1000, 290])
        lower.setCollapsible(0, False)
        self.addWidget(column(self.overview, Ruler(view, self.lanes), self.lanes, stretch=self.lanes))
        self.addWidget(lower)
        self.setChildrenCollapsible(False)
        for source in (self.lanes, self.find_bar, self.speakers):
            source.command.connect(self.command)
        for source in (self.lanes, self.transcript, self.speakers):
            source.menu_wanted.connect(self.menu_wanted)

    def share_height(self, height: int) -> None:
        """Gives the timeline what its lanes need, but leaves the transcript about a third."""
        channels = len(self.view.shown_channels())
        wanted = 72 + max(260, 85 * channels) + SPEAKER_HEIGHT * len(shown_lanes(self.view))
        upper = min(wanted, height * (55 if channels <= 8 else 70) // 100)
        self.setSizes([upper, height - upper])
