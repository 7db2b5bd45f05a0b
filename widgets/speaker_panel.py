"""The list of speakers, with each one's number key, microphone and time spoken."""

from PyQt6.QtCore import QPoint, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QIcon, QPixmap
from PyQt6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from ..core.edit import Edit
from ..core.model import Kind
from ..core.time import clock
from .labels import channel_name
from .theme import colours
from .timeline.coverage import retimed_lanes
from .view_state import ViewState


class SpeakerPanel(QTreeWidget):
    command = pyqtSignal(str)
    menu_wanted = pyqtSignal(str, QPoint)

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.view = view
        self._items: dict[str, QTreeWidgetItem] = {}
        self.setHeaderLabels(["Key", "Speaker", "Mic", "Time"])
        self.setAccessibleName("Speakers")
        self.setRootIsDecorated(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        if header := self.header():
            header.setStretchLastSection(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        # Adding up times costs as much as the transcript, so it waits until the key press has been served.
        self._soon = QTimer(self)
        self._soon.setSingleShot(True)
        self._soon.setInterval(300)
        self._soon.timeout.connect(self._add_up)
        self.itemPressed.connect(self._pick)
        self.itemDoubleClicked.connect(self._edit)
        self.customContextMenuRequested.connect(self._menu)
        view.arranged.connect(self.refill)
        view.chosen.connect(self._mark_current)
        view.edited.connect(self._on_edit)
        self.refill()

    def refill(self) -> None:
        transcript = self.view.transcript
        self.clear()
        self._items = {}
        for speaker in transcript.ordered_speakers():
            home = (
                channel_name(transcript.channels[speaker.channel])
                if speaker.channel in transcript.channels
                else ""
            )
            item = self._items[speaker.name] = QTreeWidgetItem(
                [str(speaker.number), speaker.name, home if len(home) <= 12 else f"…{home[-11:]}"]
            )
            swatch = QPixmap(10, 10)
            swatch.fill(colours().speaker(transcript, speaker.name))
            icon = QIcon(swatch)
            icon.addPixmap(swatch, QIcon.Mode.Selected)
            item.setIcon(0, icon)
            self.addTopLevelItem(item)
        self.setFixedHeight(26 + min(max(len(self._items), 2), 9) * max(self.sizeHintForRow(0), 18))
        self._add_up()
        self._mark_current()

    def _on_edit(self, edit: Edit) -> None:
        if retimed_lanes(edit):
            self._soon.start()

    def _add_up(self) -> None:
        for name, item in self._items.items():
            segments = self.view.transcript.lanes.get((name, Kind.SPEECH), [])
            item.setText(3, clock(sum([segment.end - segment.start for segment in segments]), 0))

    def _mark_current(self) -> None:
        self.setCurrentItem(self._items.get(self.view.speaker))

    def _pick(self, item: QTreeWidgetItem) -> None:
        self.view.pick_speaker(item.text(1))

    def _edit(self) -> None:
        self.command.emit("edit_speaker")

    def _menu(self, point: QPoint) -> None:
        self.menu_wanted.emit("Speaker", self.mapToGlobal(point))
