"""Choices for importing and exporting."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from ..labels import plain_label
from .form import Form


class TierChoice(NamedTuple):
    name: str
    size: int
    example: str
    role: str
    roles: Sequence[str]


def ask_import(
    parent: QWidget, file: str, tiers: Sequence[TierChoice], replace: bool
) -> tuple[bool, dict[str, str]] | None:
    """Whether to replace the open transcript, and the role of each tier whose role was changed."""
    form = Form(parent, "Import", file)
    how = form.choice(
        "&Its segments", {False: "Are added to these", True: "Take the place of these"}, replace
    )
    boxes: dict[TierChoice, QComboBox] = {}
    if tiers:
        form.resize(820, 460)
        table = form.add("", QTreeWidget())
        table.setHeaderLabels(["Tier", "Annotations", "For example", "Comes in as"])
        table.setRootIsDecorated(False)
        for tier in tiers:
            item = QTreeWidgetItem(table, [tier.name, f"{tier.size:,}", " ".join(tier.example.split())[:80]])
            box = boxes[tier] = QComboBox()
            box.setAccessibleName(f"{tier.name} comes in as")
            box.addItems(tier.roles)
            box.setCurrentText(tier.role)
            table.setItemWidget(item, 3, box)
        if header := table.header():
            header.setStretchLastSection(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
    if not form.ask():
        return None
    changed = {tier.name: box.currentText() for tier, box in boxes.items() if box.currentText() != tier.role}
    return how.currentData(), changed


def ask_format(
    parent: QWidget, titles: Mapping[str, str], usual: str, losses: Callable[[str], list[str]]
) -> str | None:
    """Shows what the chosen format cannot carry before anything is written."""
    form = Form(parent, "Export the transcript")
    form.setMinimumWidth(560)
    choice = form.choice("&Format", titles, usual)
    choice.setMaxVisibleItems(30)
    lost = form.add("", plain_label(wrap=True))
    lost.setAlignment(Qt.AlignmentFlag.AlignTop)
    lost.setObjectName("losses")
    lost.setMinimumHeight(8 * lost.fontMetrics().height())

    def explain() -> None:
        lost.setText("\n".join(f"• {line}" for line in losses(choice.currentData())) or "Nothing is lost.")

    choice.currentIndexChanged.connect(explain)
    explain()
    return choice.currentData() if form.ask() else None
