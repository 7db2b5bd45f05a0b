"""Change the keys of commands. A clash is shown at once and must be settled before saving."""

from collections.abc import Mapping

from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QDialogButtonBox, QHBoxLayout, QKeySequenceEdit, QPushButton, QWidget

from ..labels import plain_label
from ..theme import colours
from .picker import Picker

Keymap = dict[str, list[str]]


class KeysDialog(Picker):
    def __init__(
        self, parent: QWidget, titles: Mapping[str, tuple[str, str]], keys: Keymap, defaults: Keymap
    ) -> None:
        note = (
            "Keys that type or move in text, such as digits and arrows, act as commands only in the timeline."
        )
        rows = [(*title, "", "") for title in titles.values()]
        super().__init__(parent, "Keys", ["Command", "Menu", "Keys", "Clash"], rows, note)
        self.resize(900, 600)
        self._titles, self._defaults = titles, defaults
        self.keys = {name: list(keys[name]) for name in titles}
        self.list.itemDoubleClicked.disconnect()
        self.list.itemDoubleClicked.connect(self._listen)
        self.recorder = QKeySequenceEdit()
        self.recorder.setAccessibleName("New key")
        self.recorder.setMaximumSequenceLength(1)
        self.recorder.setFinishingKeyCombinations([])
        self.recorder.keySequenceChanged.connect(self._record)
        self.recorder.setEnabled(False)
        row = QHBoxLayout(self.add("", QWidget()))
        row.setContentsMargins(0, 0, 0, 0)
        for title, act in (
            ("&Add a key", self._listen),
            ("&Remove keys", self._clear),
            ("&Default", self._reset),
        ):
            button = QPushButton(title)
            button.setAutoDefault(False)
            button.clicked.connect(act)
            row.addWidget(button)
        row.addWidget(self.recorder, 1)
        self.problem = self.add("", plain_label(wrap=True))
        self._refresh()

    def _set(self, keys: list[str]) -> None:
        if self.row is not None:
            self.keys[self._name] = list(dict.fromkeys(keys))
        self.search.setFocus()
        self._refresh()

    @property
    def _name(self) -> str:
        return list(self._titles)[self.row or 0]

    def _listen(self) -> None:
        self.recorder.setEnabled(True)
        self.recorder.setFocus()

    def _record(self, sequence: QKeySequence) -> None:
        if not sequence.isEmpty():
            self._set([*self.keys[self._name], sequence.toString().replace("Backtab", "Tab")])
            self.recorder.clear()
            self.recorder.setEnabled(False)

    def _clear(self) -> None:
        self._set([])

    def _reset(self) -> None:
        self._set(self._defaults[self._name])

    def _refresh(self) -> None:
        users: dict[str, list[str]] = {}
        for name, keys in self.keys.items():
            for key in keys:
                users.setdefault(key, []).append(self._titles[name][0])
        clashes = {key: titles for key, titles in users.items() if len(titles) > 1}
        for item, keys in zip(self.items, self.keys.values(), strict=True):
            item.setText(2, ",  ".join(keys))
            item.setText(3, ", ".join(f"⚠ {key}" for key in keys if key in clashes))
            item.setForeground(3, colours().playhead)
        lines = (f"⚠ {key} is the key of both “{'” and “'.join(titles)}”." for key, titles in clashes.items())
        self.problem.setText("\n".join(lines))
        if button := self.buttons.button(QDialogButtonBox.StandardButton.Ok):
            button.setEnabled(not clashes)
