"""Turns the declared commands into Qt actions and menus."""

from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QPoint
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QMenu

from . import actions as actions
from .commands import COMMANDS, MENU_BAR, in_menu_order
from .keymap import key_labels, keys_in_force

if TYPE_CHECKING:
    from .window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._menus = {title.replace("&", ""): QMenu(title, window) for title in MENU_BAR}
        bar = window.menuBar()
        assert bar
        for menu in self._menus.values():
            bar.addMenu(menu)
        groups: dict[str, int] = {}
        for command in in_menu_order():
            name = command.name
            action = self.actions[name] = QAction(command.title, window)
            action.setCheckable(command.checked is not None)
            action.setAutoRepeat(command.repeats)
            action.triggered.connect(partial(self._trigger, name))
            top, _, submenu = command.menu.partition("/")
            if groups.setdefault(top, command.group) != command.group:
                groups[top] = command.group
                self._menus[top].addSeparator()
            if command.menu not in self._menus:
                self._menus[command.menu] = QMenu(submenu, window)
                self._menus[top].addMenu(self._menus[command.menu])
            self._menus[command.menu].addAction(action)
        self.bind_keys()

    def _trigger(self, name: str, _checked: bool = False) -> None:
        self._window.run(name)

    def bind_keys(self) -> None:
        self.keys = keys_in_force(self._window.settings.keys)
        for name, action in self.actions.items():
            action.setShortcuts([QKeySequence(key) for key in self.keys[name]])
            action.setToolTip(f"{action.text()} ({self.key(name)})" if self.keys[name] else action.text())

    def key(self, name: str) -> str:
        """How to run a command, for hints."""
        return next(iter(key_labels(self.keys[name])), COMMANDS[name].menu + " menu")

    def refresh(self) -> None:
        for name, command in COMMANDS.items():
            target = self._window if command.on_window else self._window.editor
            self.actions[name].setEnabled(target is not None)
            if command.checked:
                self.actions[name].setChecked(target is not None and command.checked(target))

    def pop_up(self, menu: str, point: QPoint) -> None:
        self._menus[menu].popup(point)
