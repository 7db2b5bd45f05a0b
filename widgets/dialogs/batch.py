"""Setting up a batch, and the list of its results."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from ..labels import plain_label
from .form import Form
from .path_field import PathField


class Offer(NamedTuple):
    """A command, and what the form must ask for it."""

    title: str
    hint: str
    """What its input is."""
    formats: Mapping[str, str]
    """Titles by name, the usual one first."""
    pairs: bool
    sessions: bool
    writes: bool


class BatchChoice(NamedTuple):
    command: str = ""
    input: Path | None = None
    hypotheses: Path | None = None
    output: Path | None = None
    to: str = ""
    sessions: bool = False
    match: str = ""
    options: str = ""
    scheduler: str = ""


class BatchForm(Form):
    def __init__(self, parent: QWidget, offers: Mapping[str, Offer], last: BatchChoice, start: Path) -> None:
        note = "Runs one command on many files while you go on working. What is already finished is skipped."
        super().__init__(parent, "Run a batch", note)
        self.setMinimumWidth(700)
        self._offers, self._last = offers, last
        self.command = self.choice("&Command", {key: o.title for key, o in offers.items()}, last.command)
        self.input = self.add("&Input", PathField(start, folders=True))
        self.hypotheses = self.add("H&ypotheses", PathField(start, folders=True))
        self.output = self.add("Output &folder", PathField(start, folders=True, files=False))
        self.to = self.add("Forma&t", QComboBox())
        self.sessions = self.add(
            "", QCheckBox("Each folder is one &session, with a file for each microphone")
        )
        self.match = self.add("O&nly files like", QLineEdit(last.match))
        self.options = self.add("O&ptions", QLineEdit(last.options))
        self.scheduler = self.add("&Dask scheduler", QLineEdit(last.scheduler))
        self.force = self.add("", QCheckBox("&Replace files that someone else has written or changed"))
        self.sessions.setChecked(last.sessions)
        self.hypotheses.line.setPlaceholderText("A folder; not needed with a manifest")
        self.match.setPlaceholderText("Optional: *.Headset-?.wav")
        self.options.setPlaceholderText("Optional, as on the command line: --profile qtr")
        self.scheduler.setPlaceholderText(
            "Optional: tcp://HOST:8786. Without it, this computer does the work"
        )
        for field, path in zip((self.input, self.hypotheses, self.output), last[1:4], strict=True):
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # Or its label's Alt key passes it by.
            field.line.setText(str(path or ""))
            field.line.textChanged.connect(self._enable)
        self.command.currentIndexChanged.connect(self._arrange)
        self._arrange()

    @property
    def _offer(self) -> Offer:
        return self._offers[self.command.currentData()]

    def _arrange(self) -> None:
        offer = self._offer
        self.to.clear()
        for name, title in offer.formats.items():
            self.to.addItem(title, name)
        if self.command.currentData() == self._last.command:
            self.to.setCurrentIndex(max(0, self.to.findData(self._last.to)))
        self.input.line.setPlaceholderText(offer.hint)
        self.output.line.setPlaceholderText("" if offer.writes else "Optional: keeps each result as a file")
        self._rows.setRowVisible(self.hypotheses, offer.pairs)
        self._rows.setRowVisible(self.to, bool(offer.formats))
        self._rows.setRowVisible(self.sessions, offer.sessions)
        self._enable()
        self._column.activate()
        self.resize(self.width(), self.sizeHint().height())

    def _enable(self) -> None:
        if ok := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            ok.setText("Run")
            ok.setEnabled(bool(self.input.path and (self.output.path or not self._offer.writes)))

    def chosen(self) -> BatchChoice | None:
        if not self.ask():
            return None
        return BatchChoice(
            self.command.currentData(),
            self.input.path,
            self.hypotheses.path if self._offer.pairs else None,
            self.output.path,
            self.to.currentData() or "",
            self.sessions.isChecked() and self._offer.sessions,
            *(field.text().strip() for field in (self.match, self.options, self.scheduler)),
        )


class _Rows(QAbstractTableModel):
    """Makes a row's texts only when it is in view, so that the length of the list costs nothing."""

    HEADINGS = ("Name", "Status", "Result")

    def __init__(self, parent: QWidget, cells: Callable[[int], Sequence[str]]) -> None:
        super().__init__(parent)
        self._cells = cells
        self.numbers: list[int] = []

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.numbers)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        named = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.HEADINGS[section] if named else None

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole
        return self._cells(self.numbers[index.row()])[index.column()] if shown else None

    def extend(self, numbers: list[int]) -> None:
        if numbers:
            self.beginInsertRows(QModelIndex(), len(self.numbers), len(self.numbers) + len(numbers) - 1)
            self.numbers += numbers
            self.endInsertRows()

    def reset(self, numbers: list[int]) -> None:
        self.beginResetModel()
        self.numbers = numbers
        self.endResetModel()


class BatchResults(QDialog):
    """Not modal. Results are known to it by number, in the order in which they came."""

    opened = pyqtSignal(int)
    stopped = pyqtSignal()

    def __init__(
        self,
        parent: QWidget,
        title: str,
        cells: Callable[[int], Sequence[str]],
        details: Callable[[int], str],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Batch: {title}")
        self.resize(920, 560)
        self._details_of, self._count = details, 0
        self._problems: list[int] = []
        self.summary, self.bar = plain_label(wrap=True), QProgressBar()
        self.bar.setAccessibleName("Progress")
        self.bar.setRange(0, 0)
        self.bar.setFormat("%v of %m")
        self.list, self.rows = QTableView(), _Rows(self, cells)
        self._set_up_list()
        self.details = QPlainTextEdit()
        self.details.setReadOnly(True)
        self.details.setAccessibleName("Details")
        self.details.setFixedHeight(6 * self.fontMetrics().lineSpacing() + 12)
        self.only_problems = QCheckBox("Only &failures and findings")
        self.only_problems.toggled.connect(self._filter)
        self.opener, self.stop, close = map(QPushButton, ("&Open", "&Stop the batch", "Close"))
        self.opener.setDefault(True)
        self.stop.setAutoDefault(False)
        self.opener.clicked.connect(self._open)
        self.stop.clicked.connect(self.stopped)
        close.clicked.connect(self.hide)
        column, row = QVBoxLayout(self), QHBoxLayout()
        for widget in (self.summary, self.bar, self.list, self.details):
            column.addWidget(widget)
        column.addLayout(row)
        row.addWidget(self.only_problems, 1)
        for button in (self.opener, self.stop, close):
            row.addWidget(button)
        self.list.setFocus()
        self._show_details()

    def _set_up_list(self) -> None:
        view = self.list
        view.setModel(self.rows)
        view.setAccessibleName("Results")
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setColumnWidth(0, 260)
        view.setColumnWidth(1, self.fontMetrics().horizontalAdvance("Findings, earlier") + 24)
        view.doubleClicked.connect(self._open)
        across, down, selection = view.horizontalHeader(), view.verticalHeader(), view.selectionModel()
        assert across is not None and down is not None and selection
        across.setStretchLastSection(True)
        across.setHighlightSections(False)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        down.hide()
        down.setDefaultSectionSize(self.fontMetrics().height() + 6)
        selection.currentRowChanged.connect(self._show_details)

    def add(self, are_problems: list[bool], total: int) -> None:
        """The next results."""
        numbers = list(range(self._count, self._count + len(are_problems)))
        problems = [number for number, bad in zip(numbers, are_problems, strict=True) if bad]
        self._count += len(numbers)
        self._problems += problems
        self.rows.extend(problems if self.only_problems.isChecked() else numbers)
        self.bar.setRange(0, total)
        self.bar.setValue(self._count)
        if self._chosen() is None:
            self.list.selectRow(0)

    def end(self, summary: str) -> None:
        self.summary.setText(summary)
        self.bar.hide()
        self.stop.hide()

    def _filter(self, only: bool) -> None:
        self.rows.reset(list(self._problems if only else range(self._count)))
        self.list.selectRow(0)
        self.list.setFocus()
        self._show_details()

    def _chosen(self) -> int | None:
        index = self.list.currentIndex()
        return self.rows.numbers[index.row()] if index.isValid() else None

    def _show_details(self) -> None:
        number = self._chosen()
        self.details.setPlainText("" if number is None else self._details_of(number))
        self.opener.setEnabled(number is not None)

    def _open(self) -> None:
        if (number := self._chosen()) is not None:
            self.opened.emit(number)
