"""What to score, and what came of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PyQt6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QWidget,
)

from ...core.scoring.report import Report
from ...core.time import from_seconds
from ..labels import plain_label
from .form import Form
from .path_field import PathField
from .tables import Tables

MOST_ROWS = 1000
_ROLES = {
    "reference": "This transcript is the reference",
    "hypothesis": "This transcript is the hypothesis",
    "": "Two other files or folders",
}
_FILES = {"glm": "&GLM", "uem": "&UEM", "kwlist": "&Keyword list", "ecf": "&ECF"}
_FLAGS = {
    "ascii_words": "Keep English &words whole",
    "characters": "Compare c&haracters",
    "score_outside": "Count false alarms &outside the reference",
}


class Choice(NamedTuple):
    metric: str
    reference: Path | None
    """None for the open transcript, as with `hypothesis`."""
    hypothesis: Path | None
    options: dict[str, Any]


class ScoreForm(Form):
    def __init__(
        self, parent: QWidget, metrics: Mapping[str, tuple[str, Sequence[str]]], start: Path
    ) -> None:
        """`metrics` has each one's title and the names of its options."""
        super().__init__(parent, "Score")
        self.setMinimumWidth(620)
        self._metrics = metrics
        titles = {name: title[0].upper() + title[1:] for name, (title, _) in metrics.items()}
        self.measure, self.role = self.choice("&Measure", titles, None), self.choice("&Sides", _ROLES, None)
        self.sides = {
            name: self.add(label, PathField(start, folders=True))
            for name, label in (("reference", "&Reference"), ("hypothesis", "H&ypothesis"))
        }
        self.files = {name: self.add(label, PathField(start)) for name, label in _FILES.items()}
        for name, field in self.files.items():
            field.line.setPlaceholderText("Or give the time searched" if name == "ecf" else "Optional")
        self.times = {
            "collar": self.number("Co&llar, per side", 0, 0, 10, "s", 2),
            "duration": self.number("&Time searched", 0, 0, 1e8, "s", 0),
        }
        self.flags = {name: self.add("", QCheckBox(label)) for name, label in _FLAGS.items()}
        for box in (self.measure, self.role):
            box.currentIndexChanged.connect(self._arrange)
        for field in self.sides.values():
            field.line.textChanged.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        wanted = {*self._metrics[self.measure.currentData()][1], *self.sides} - {self.role.currentData()}
        for name, field in {**self.sides, **self.files, **self.times, **self.flags}.items():
            self._rows.setRowVisible(field, name in wanted)
        if ok := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            ok.setEnabled(all(field.path for name, field in self.sides.items() if name in wanted))
        self._rows.activate()
        self._column.activate()
        self.resize(self.width(), self.sizeHint().height())

    def chosen(self) -> Choice | None:
        if not self.ask():
            return None
        metric, role = self.measure.currentData(), self.role.currentData()
        values: dict[str, Any] = {name: field.path for name, field in self.files.items()}
        values |= {name: from_seconds(field.value()) for name, field in self.times.items()}
        values |= {name: field.isChecked() for name, field in self.flags.items()}
        reference, hypothesis = (None if name == role else field.path for name, field in self.sides.items())
        options = {name: values[name] for name in self._metrics[metric][1] if values[name]}
        return Choice(metric, reference, hypothesis, options)


class ScoreResult(Tables):
    def __init__(self, parent: QWidget, report: Report, actions: Sequence[str]) -> None:
        """Each of `actions` is a button that closes the dialog."""
        tables = list(report.tables().values())
        cut = [f"Only the first {MOST_ROWS:,} rows are shown here."] * any(t[MOST_ROWS + 1 :] for t in tables)
        super().__init__(parent, report.title, [table[: MOST_ROWS + 1] for table in tables])
        self.resize(900, 620)
        sides = "Reference: {}. Hypothesis: {}.".format(*report.sides)
        self._column.insertWidget(0, plain_label(" ".join([sides, *report.notes, *cut]), wrap=True))
        self._action = ""
        self.buttons.clicked.connect(self._note)
        for action in actions:
            if button := self.buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole):
                button.setObjectName(action)

    def _note(self, button: QWidget) -> None:
        self._action = button.objectName()

    def chosen(self) -> str:
        self.ask()
        return self._action
