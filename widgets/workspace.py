"""Puts the views of one document together."""

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from .advice import Advice
from .find_bar import FindBar
from .side_panel import CommandList, QueuePanel
from .speaker_panel import SpeakerPanel
from .timeline.coverage import Coverage
from .timeline.lanes import Lanes
from .timeline.layout import SPEAKER_HEIGHT, shown_lanes
from .timeline.overview import Overview
from .timeline.ruler import Ruler
from .transcript.transcript_view import TranscriptView
from .view_state import ViewState


def column(*widgets: QWidget, stretch: QWidget, gap: int = 0) -> QWidget:
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretch))
    return holder


class Workspace(QSplitter):
    command = pyqtSignal(str)
    menu_wanted = pyqtSignal(str, QPoint)

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.view = view
        self._coverage = Coverage(view.transcript)
        view.edited.connect(self._coverage.forget)
        self.lanes = Lanes(view, self._coverage)
        self.overview = Overview(view, self._coverage, self.lanes)
        self.transcript = TranscriptView(view)
        self.text = self.transcript.editor
        self.find_bar = FindBar()
        self.speakers = SpeakerPanel(view)
        self.advice = Advice()
        self.commands, self.queue, self.panels = CommandList(), QueuePanel(), QStackedWidget()
        self.panels.addWidget(self.commands)
        self.panels.addWidget(self.queue)
        self._work = QSplitter(Qt.Orientation.Vertical)
        self._work.addWidget(column(self.overview, Ruler(view, self.lanes), self.lanes, stretch=self.lanes))
        self._work.addWidget(column(self.transcript, self.advice, self.find_bar, stretch=self.transcript))
        self._work.setChildrenCollapsible(False)
        side = column(self.speakers, self.panels, stretch=self.panels, gap=5)
        self.addWidget(self._work)
        self.addWidget(side)
        self.setStretchFactor(0, 1)
        self.setSizes([1000, 330])
        self.setCollapsible(0, False)
        for source in (self.lanes, self.find_bar, self.speakers, self.commands, self.queue.answers):
            source.command.connect(self.command)
        for source in (self.lanes, self.transcript, self.speakers):
            source.menu_wanted.connect(self.menu_wanted)

    def share_height(self, height: int) -> None:
        """Gives the timeline what its lanes need, but leaves the transcript about a third."""
        channels = len(self.view.shown_channels())
        wanted = 72 + max(260, 85 * channels) + SPEAKER_HEIGHT * len(shown_lanes(self.view))
        upper = min(wanted, height * (55 if channels <= 8 else 70) // 100)
        self._work.setSizes([upper, height - upper])
