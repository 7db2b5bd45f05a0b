"""Beside the work: the current mode's commands, or the listening queue that is under way."""

from collections.abc import Sequence
from typing import Any

from PyQt6.QtCore import QAbstractListModel, QEvent, QModelIndex, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QFont
from PyQt6.QtWidgets import (
    QFrame,
    QHeaderView,
    QProgressBar,
    QTableView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..core.bidi import Shown
from ..core.listening import Queue
from ..core.time import clock
from .labels import embolden, plain_label, tooltip
from .theme import colours

Offer = tuple[str, str, str]
"""A command's name, its title and its key. One with no name is a heading."""


class CommandList(QTreeWidget):
    """Commands to click, which also teaches their keys."""

    command = pyqtSignal(str)

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        if header := self.header():
            header.setStretchLastSection(False)
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemClicked.connect(self._run)
        self._shown: object = None

    def offer(self, offers: Sequence[Offer]) -> None:
        bold, line = QFont(), self.fontMetrics().height()
        if (wanted := (list(offers), line, colours())) == self._shown:
            return
        self._shown = wanted
        self.clear()
        bold.setBold(True)
        for name, title, key in offers:
            # A tab lines the tags' names up after their examples, unless the text outgrows Qt's tabs.
            item = QTreeWidgetItem(self, [title.replace("   ", "\t", 1) if line < 20 else title, key])
            item.setFirstColumnSpanned(not key)
            if not name:
                item.setFont(0, bold)
                item.setForeground(0, colours().faint)
                item.setSizeHint(0, QSize(0, line + 11))
                item.setTextAlignment(0, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                continue
            item.setData(0, Qt.ItemDataRole.UserRole, name)
            item.setSizeHint(0, QSize(0, line + 5))
            item.setToolTip(0, tooltip(title))
            item.setForeground(1, colours().faint)
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        # Left to Qt, this would come after a first repaint, and bring a second.
        self.setColumnWidth(
            1, 10 + max((self.fontMetrics().horizontalAdvance(o[2]) for o in offers), default=0)
        )
        self.executeDelayedItemsLayout()

    def _run(self, item: QTreeWidgetItem) -> None:
        if name := item.data(0, Qt.ItemDataRole.UserRole):
            self.command.emit(name)


class _Entries(QAbstractListModel):
    def __init__(self, queue: Queue, parent: QWidget) -> None:
        super().__init__(parent)
        self.queue = queue
        self.drawn: dict[int, str] = {}
        """The answer that each row had when it was last asked for."""

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.queue.entries)

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry, answer = self.queue.entries[index.row()], self.queue.answers[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            self.drawn[index.row()] = answer
            done = f"✓ {answer} · " if answer else ""
            return f"{clock(entry.span[0], 1)}  {done}{Shown(' '.join(entry.text[:200].split())).inline}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(entry.text[:1000])
        return colours().faint if answer and role == Qt.ItemDataRole.ForegroundRole else None


class QueuePanel(QWidget):
    chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        self._title, self.question = plain_label(wrap=True), plain_label(wrap=True)
        embolden(self._title, True)
        self._done = QProgressBar()
        self._done.setFormat("%v of %m")
        self._done.setAccessibleName("Progress through the queue")
        self.answers = CommandList("Answers")
        self._asked: tuple[str, Sequence[Offer]] = "", ()
        # A list view would ask the model about every row, where a table asks about those in sight.
        self.list = QTableView()
        self.list.setAccessibleName("Listening queue")
        self.list.setShowGrid(False)
        self.list.setWordWrap(False)
        self.list.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        for header in (self.list.horizontalHeader(), self.list.verticalHeader()):
            assert header is not None
            header.hide()
            header.setStretchLastSection(header.orientation() == Qt.Orientation.Horizontal)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._choose)
        self._model: _Entries | None = None
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 0)
        for widget in (self._title, self._done, self.question, self.answers):
            column.addWidget(widget)
        column.addWidget(self.list, 1)

    def ask(self, question: str, offers: Sequence[Offer]) -> None:
        self._asked = question, offers
        self.question.setText(question)
        rows, height = self.list.verticalHeader(), self.fontMetrics().height() + 3
        if rows is not None and rows.defaultSectionSize() != height:
            rows.setMinimumSectionSize(1)
            rows.setDefaultSectionSize(height)
        self.answers.offer(offers)
        self.answers.setFixedHeight(len(offers) * self.answers.sizeHintForRow(0) + 2)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange) and self._asked[1]:
            self.ask(*self._asked)

    def begin(self, title: str, queue: Queue) -> None:
        self._title.setText(title)
        old, self._model = self._model, _Entries(queue, self)
        self.list.setModel(self._model)
        if old:
            old.deleteLater()

    def follow(self) -> None:
        if model := self._model:
            queue = model.queue
            if self._done.maximum() != len(queue.entries):
                self._done.setMaximum(len(queue.entries))
                model.beginResetModel()
                model.endResetModel()
            # A progress bar repaints at once, and with it all the window, which is about to change again.
            self._done.setUpdatesEnabled(False)
            self._done.setValue(queue.answered)
            self._done.setUpdatesEnabled(True)
            self.list.setCurrentIndex(model.index(queue.index))
            top = max(0, self.list.rowAt(0))
            for row in range(top, self.list.rowAt(self.list.height()) + 1 or len(queue.entries)):
                if model.drawn.get(row) != queue.answers[row]:
                    self.list.update(model.index(row))

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(index.row())
