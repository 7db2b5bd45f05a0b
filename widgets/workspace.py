"""Puts the views of one document together."""

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from ..core.transcript import Transcript
from .advice import Advice
from .comparison_view import ComparisonView
from .find_bar import FindBar
from .side_panel import CommandList, QueuePanel
from .speaker_panel import SpeakerPanel
from .timeline.coverage import Coverage
from .timeline.lanes import Lanes
from .timeline.layout import SPEAKER_HEIGHT, shown_lanes
from .timeline.overview import Overview
from .timeline.ruler import Ruler
from .transcript.text_editor import TextEditor
from .transcript.transcript_view import TranscriptView
from .transcript.word_clicks import WordClicks
from .video_pane import VideoPane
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
        WordClicks(self.transcript)
        self.find_bar = FindBar()
        self.speakers = SpeakerPanel(view)
        self.advice = Advice()
        self.commands, self.queue, self.panels = CommandList(), QueuePanel(), QStackedWidget()
        self.panels.addWidget(self.commands)
        self.panels.addWidget(self.queue)
        self._work = QSplitter(Qt.Orientation.Vertical)
        self._work.addWidget(column(self.overview, Ruler(view, self.lanes), self.lanes, stretch=self.lanes))
        self.comparison, self._pages = ComparisonView(), QStackedWidget()
        self.truth = TextEditor(self)
        self.truth.setPlaceholderText("If no version is right, type what was said and press Enter")
        self.truth.setFrameShape(TextEditor.Shape.StyledPanel)
        self.truth.page.setDocumentMargin(5)
        self._pages.addWidget(column(self.transcript, self.advice, self.find_bar, stretch=self.transcript))
        self._pages.addWidget(column(self.comparison, self.truth, stretch=self.comparison))
        self._work.addWidget(self._pages)
        self._work.setChildrenCollapsible(False)
        self.video = VideoPane(view)
        side = QSplitter(Qt.Orientation.Vertical)
        side.addWidget(self.video)
        side.addWidget(column(self.speakers, self.panels, stretch=self.panels, gap=5))
        side.setStretchFactor(1, 1)
        side.setChildrenCollapsible(False)
        self.addWidget(self._work)
        self.addWidget(side)
        self.setStretchFactor(0, 1)
        self.setSizes([1000, 330])
        self.setCollapsible(0, False)
        for source in (self.lanes, self.find_bar, self.speakers, self.commands, self.queue.answers):
            source.command.connect(self.command)
        for source in (self.lanes, self.transcript, self.speakers):
            source.menu_wanted.connect(self.menu_wanted)

    def set_text_size(self, points: int) -> None:
        self.transcript.set_text_size(points)
        for widget in (self.comparison, self.truth):
            widget.setFont(self.transcript.font())
        self.truth.setFixedHeight(self.truth.fontMetrics().height() + 14)

    def show_comparison(self, lanes: Transcript | None) -> None:
        """Versions in the place of the transcript and its lanes; with None, the transcript again."""
        if lanes is not self.view.compared:
            self._coverage.use(self.view.transcript if lanes is None else lanes)
            self.view.compare(lanes)
            self._pages.setCurrentIndex(int(lanes is not None))
            self.share_height(self.height())

    def share_height(self, height: int) -> None:
        """Gives the timeline what its lanes need, but leaves the transcript about a third."""
        channels = len(self.view.shown_channels())
        wanted = 72 + max(260, 85 * channels) + SPEAKER_HEIGHT * len(shown_lanes(self.view))
        if self.view.compared is not None:
            wanted -= 150
        upper = min(wanted, height * (55 if channels <= 8 else 70) // 100)
        self._work.setSizes([upper, height - upper])
