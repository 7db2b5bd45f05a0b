"""Puts the views of one document together."""

from PyQt6.QtCore import QPoint, QSize, Qt, pyqtSignal
from PyQt6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from ..core.transcript import Transcript
from .advice import Advice
from .comparison_view import ComparisonView
from .find_bar import FindBar
from .side_panel import CommandList, QueuePanel
from .speaker_panel import SpeakerPanel
from .text_size import lane_font, lines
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
        self.panes: dict[str, int] = {}
        """What the splitters were dragged to: pixels, but thousandths for the timeline."""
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
        self.commands, self.queue, self.panels = (
            CommandList("Commands of this mode"),
            QueuePanel(),
            QStackedWidget(),
        )
        self.panels.addWidget(self.commands)
        self.panels.addWidget(self.queue)
        self._work = QSplitter(Qt.Orientation.Vertical)
        self._timeline = column(self.overview, Ruler(view, self.lanes), self.lanes, stretch=self.lanes)
        self._work.addWidget(self._timeline)
        self.comparison, self._pages = ComparisonView(), QStackedWidget()
        self.truth = TextEditor(self)
        self.truth.setPlaceholderText("If no version is right, type what was said and press Enter")
        self.truth.setAccessibleName("What was really said")
        self.truth.setFrameShape(TextEditor.Shape.StyledPanel)
        self.truth.page.setDocumentMargin(5)
        self._pages.addWidget(column(self.transcript, self.advice, self.find_bar, stretch=self.transcript))
        self._pages.addWidget(column(self.comparison, self.truth, stretch=self.comparison))
        self._work.addWidget(self._pages)
        self._work.setChildrenCollapsible(False)
        self.video = VideoPane(view)
        side = self._side = QSplitter(Qt.Orientation.Vertical)
        side.addWidget(self.video)
        side.addWidget(column(self.speakers, self.panels, stretch=self.panels, gap=5))
        side.setStretchFactor(1, 1)
        side.setChildrenCollapsible(False)
        self.addWidget(self._work)
        self.addWidget(side)
        self.setStretchFactor(0, 1)
        self.setChildrenCollapsible(False)
        self.splitterMoved.connect(self._note_side)
        self._work.splitterMoved.connect(self._note_timeline)
        side.splitterMoved.connect(self._note_video)
        for source in (self.lanes, self.find_bar, self.speakers, self.commands, self.queue.answers):
            source.command.connect(self.command)
        for source in (self.lanes, self.transcript, self.speakers):
            source.menu_wanted.connect(self.menu_wanted)

    def set_text_size(self, points: int) -> None:
        self.set_transcript_size(points)
        self._timeline.setFont(lane_font())
        if self.isVisible():
            self._share_width(self.width())

    def set_transcript_size(self, points: int) -> None:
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
            self._share_height(self.height())

    def show_video(self) -> None:
        self.video.show()
        self._size_video(self.height())

    def lay_out(self, room: QSize) -> None:
        self._share_width(room.width())
        self._share_height(room.height())
        self._size_video(room.height())

    def _share_width(self, width: int) -> None:
        side = _within(self.panes.get("side", max(330, lines(self, 18))), width)
        self.setSizes([width - side - self.handleWidth(), side])

    def _size_video(self, height: int) -> None:
        video = _within(self.panes.get("video", self.video.sizeHint().height()), height)
        self._side.setSizes([video, height - video - self.handleWidth()])

    @property
    def _timeline_key(self) -> str:
        """A height that suits a call does not suit a meeting."""
        return f"{'timeline' if self.view.compared is None else 'versions'} {len(self.view.shown_channels())}"

    def _note_side(self) -> None:
        self.panes["side"] = self.sizes()[1]

    def _note_timeline(self) -> None:
        self.panes[self._timeline_key] = 1000 * self._work.sizes()[0] // max(1, self.height())

    def _note_video(self) -> None:
        self.panes["video"] = self._side.sizes()[0]

    def _share_height(self, height: int) -> None:
        """Gives the timeline what its lanes need, but leaves the transcript about a third."""
        channels = len(self.view.shown_channels())
        wanted = 72 + max(260, 85 * channels) + SPEAKER_HEIGHT * len(shown_lanes(self.view))
        if self.view.compared is not None:
            wanted -= 150
        upper = min(wanted, height * (55 if channels <= 4 else 62 if channels <= 8 else 70) // 100)
        if self._timeline_key in self.panes:
            upper = _within(self.panes[self._timeline_key] * height // 1000, height)
        self._work.setSizes([upper, height - upper - self.handleWidth()])


def _within(size: int, room: int) -> int:
    """The size may have been noted on a larger screen."""
    return max(1, min(size, room * 85 // 100))
