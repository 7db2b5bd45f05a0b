"""A report's tables, each on a tab of its own, and its bar charts."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QDialogButtonBox,
    QGridLayout,
    QScrollArea,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ...core.scoring.report import Report, Table, text_columns
from ..labels import plain_label
from ..theme import colours
from .form import Form
from .tables import ROOMY

Chart = tuple[str, list[tuple[str, float]], float]
"""A title, each bar's name and value, and the value that fills the width."""


class Dashboard(Form):
    def __init__(self, parent: QWidget, report: Report, charts: Sequence[Chart]) -> None:
        super().__init__(parent, report.title, " ".join(report.notes))
        self.resize(1100, 620)
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.tabs = self.add("", QTabWidget())
        sheet, area = QWidget(), QScrollArea()
        grid = QGridLayout(sheet)
        for number, chart in enumerate(charts):
            grid.addWidget(_Bars(*chart), *divmod(number, 2), Qt.AlignmentFlag.AlignTop)
        grid.setRowStretch(grid.rowCount(), 1)
        area.setWidget(sheet)
        area.setWidgetResizable(True)
        area.setAccessibleName("Plots")
        if not charts:
            grid.addWidget(plain_label("There is nothing to plot until some work is handed out."), 0, 0)
        self.tabs.addTab(area, "Plots")
        for title, table in report.tables().items():
            self.tabs.addTab(_tree(title, table), "In all" if title == report.title else title)


def _tree(title: str, table: Table) -> QTreeWidget:
    tree = QTreeWidget()
    tree.setHeaderLabels([*table[0], ""])
    tree.setAccessibleName(title)
    tree.setStyleSheet(ROOMY)
    tree.setRootIsDecorated(False)
    items = [QTreeWidgetItem(tree, row) for row in table[1:]]
    for column, is_text in enumerate(text_columns(table)):
        for item in () if is_text else items:
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        tree.resizeColumnToContents(column)
    return tree


class _Bars(QWidget):
    def __init__(self, title: str, values: list[tuple[str, float]], full: float) -> None:
        super().__init__()
        self._title, self._values, self._pitch = title, values, self.fontMetrics().height() + 6
        self._full = full
        self.setAccessibleName(title)
        self.setMinimumSize(400, self._pitch * (len(values) + 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch, left = self._pitch, self.width() // 3
        with QPainter(self) as painter:
            for row, (name, value) in enumerate(self._values, 1):
                width, line = (
                    round((self.width() - left - 3 * pitch) * value / self._full),
                    (row + 1) * pitch - 8,
                )
                shown = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, left - 8)
                painter.drawText(0, line, shown)
                painter.fillRect(left, row * pitch + 2, max(width, 1), pitch - 6, colours().accent)
                painter.drawText(left + width + 6, line, f"{value:,.2f}")
            bold = self.font()
            bold.setBold(True)
            painter.setFont(bold)
            painter.drawText(0, pitch - 8, self._title)
