"""The list of speakers, with each one's number key, microphone and time spoken."""

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QIcon, QPainter, QPaintEvent, QPalette, QPixmap
from PyQt6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from ..core.time import clock
from .labels import channel_name
from .theme import colours, tint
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
        self._shown: object = None
        self.itemPressed.connect(self._pick)
        self.itemDoubleClicked.connect(self._edit)
        self.customContextMenuRequested.connect(self._menu)
        view.arranged.connect(self.refill)
        view.chosen.connect(self._mark_current)
        view.edited.connect(self._show_times)
        self.refill()

    def refill(self) -> None:
        transcript = self.view.transcript
        wanted = transcript.speakers.copy(), list(map(channel_name, transcript.channels.values()))
        if (wanted, colours(), self.font()) == self._shown:
            return
        self._shown = wanted, colours(), self.font()
        self.clear()
        self._items = {}
        # Pale, as in the lanes' headers, so that the speaker's own colour still shows.
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Highlight, tint(colours().accent, 0.2))
        palette.setColor(QPalette.ColorRole.HighlightedText, colours().text)
        self.setPalette(palette)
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
        self._show_times()
        self.addTopLevelItems(self._items.values())
        line = max(self.sizeHintForRow(0), self.fontMetrics().height())
        self.setFixedHeight(10 + line + min(max(len(self._items), 2), 9) * line)
        self._mark_current()
        self.executeDelayedItemsLayout()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._items and (area := self.viewport()):
            with QPainter(area) as painter:
                painter.setPen(colours().faint)
                painter.drawText(
                    area.rect(), Qt.AlignmentFlag.AlignCenter, "None yet. Right-click to add one."
                )

    def _show_times(self) -> None:
        for name, item in self._items.items():
            item.setText(3, clock(self.view.transcript.tally.spoken[name], 0))

    def _mark_current(self) -> None:
        self.setCurrentItem(self._items.get(self.view.speaker))

    def _pick(self, item: QTreeWidgetItem) -> None:
        self.view.pick_speaker(item.text(1))

    def _edit(self) -> None:
        self.command.emit("edit_speaker")

    def _menu(self, point: QPoint) -> None:
        self.menu_wanted.emit("Speaker", self.mapToGlobal(point))
