"""Shows what the safe fixes would change, for all rules or one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PyQt6.QtWidgets import QDialogButtonBox, QHeaderView, QTableView, QWidget

from ...core.checks import Finding
from ...core.checks.fixes import excerpts
from ...core.time import clock
from .form import Form

_HEADINGS = ("Time", "Rule", "Before", "After")


class _Fixes(QAbstractTableModel):
    findings: Sequence[Finding] = ()

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.findings)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        finding = self.findings[index.row()]
        return (clock(finding.segment.start, 1), finding.rule.label, *excerpts(finding))[index.column()]


class FixesDialog(Form):
    def __init__(self, parent: QWidget, findings: Sequence[Finding]) -> None:
        note = "None of these changes what was said, and one Undo takes them all back. A dot (·) is a space."
        super().__init__(parent, "Fix all that is safe", note)
        self.resize(1000, 520)
        self._findings, self.model = findings, _Fixes(self)
        counts = Counter(finding.rule for finding in findings)
        rules = {rule.value: f"{rule.label} ({count:,})" for rule, count in sorted(counts.items())}
        self._rule = self.choice("&Rule", {"": f"All rules ({len(findings):,})", **rules}, "")
        table = self.add("", QTableView())
        table.setAccessibleName("Fixes")
        table.setModel(self.model)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setAlternatingRowColors(True)
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        columns, rows = table.horizontalHeader(), table.verticalHeader()
        if columns is not None and rows is not None:
            rows.hide()
            columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
            for column, widest in enumerate(("00:00:00.0", "Illegal character")):
                columns.resizeSection(column, self.fontMetrics().horizontalAdvance(widest) + 20)
                columns.setSectionResizeMode(column + 2, QHeaderView.ResizeMode.Stretch)
        self._rule.currentIndexChanged.connect(self._show_rule)
        self._show_rule()

    def _show_rule(self) -> None:
        rule = self._rule.currentData()
        self.model.beginResetModel()
        self.model.findings = [finding for finding in self._findings if rule in ("", finding.rule)]
        self.model.endResetModel()
        if button := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            button.setText(f"Fix {len(self.model.findings):,}")

    def chosen(self) -> Sequence[Finding]:
        """Empty when the user cancels."""
        return self.model.findings if self.ask() else ()
