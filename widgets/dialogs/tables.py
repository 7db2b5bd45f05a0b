"""Shows tables of figures, one under another."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QDialogButtonBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from .form import Form

ROOMY = "QTreeView::item { padding: 2px 8px } QHeaderView::section { padding: 2px 9px }"
"""The style sheet that keeps a table's rows and columns apart."""


class Tables(Form):
    def __init__(self, parent: QWidget, title: str, tables: list[list[list[str]]]) -> None:
        """Each table's first row is its headings."""
        super().__init__(parent, title)
        self.resize(640, 520)
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.list = self.add("", QTreeWidget())
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.list.setStyleSheet(ROOMY)
        columns = range(max(len(table[0]) for table in tables))
        # An empty last column takes the spare width.
        self.list.setColumnCount(len(columns) + 1)
        bold = self.font()
        bold.setBold(True)
        for table in tables:
            if table is not tables[0]:
                QTreeWidgetItem(self.list, [""])
            items = [QTreeWidgetItem(self.list, row) for row in table]
            for column in columns:
                items[0].setFont(column, bold)
                for item in items if column else ():
                    item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for column in columns:
            self.list.resizeColumnToContents(column)
