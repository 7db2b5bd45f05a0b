"""Turns the declared commands, and those of the profile's tags, into Qt actions and menus."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QPoint
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QMenu

from ..core.profile import Tag
from ..widgets.labels import menu_text
from ..widgets.side_panel import Offer
from .actions import declare_all
from .actions.tags import tag_command
from .commands import COMMANDS, MENU_BAR, Command, in_menu_order
from .keymap import key_labels, keys_in_force
from .modes import Panel

if TYPE_CHECKING:
    from .window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        declare_all()
        self._window = window
        self.commands: dict[str, Command] = {}
        """In the order of the menus."""
        self.actions: dict[str, QAction] = {}
        self._menus = {title.replace("&", ""): QMenu(title, window) for title in MENU_BAR}
        bar = window.menuBar()
        assert bar
        for menu in self._menus.values():
            bar.addMenu(menu)
        self._tags: object = None
        self.set_tags(())

    def set_tags(self, tags: Sequence[Tag]) -> None:
        if tags == self._tags:
            return
        self._tags = tags
        for name in self.commands.keys() - COMMANDS.keys():
            self.actions.pop(name).deleteLater()
        self.commands = {c.name: c for c in in_menu_order([*COMMANDS.values(), *map(tag_command, tags)])}
        for menu in self._menus.values():
            menu.clear()
        self._enabled_for: tuple[bool, bool] | None = None
        groups: dict[str, int] = {}
        for command in self.commands.values():
            top, _, submenu = command.menu.partition("/")
            if groups.setdefault(top, command.group) != command.group:
                groups[top] = command.group
                self._menus[top].addSeparator()
            if command.menu not in self._menus:
                self._menus[command.menu] = QMenu(submenu, self._window)
            if submenu and self._menus[command.menu].isEmpty():
                self._menus[top].addMenu(self._menus[command.menu])
            self._menus[command.menu].addAction(self.actions.get(command.name) or self._new_action(command))
        self.bind_keys()

    def _new_action(self, command: Command) -> QAction:
        action = self.actions[command.name] = QAction(menu_text(command.title), self._window)
        action.setCheckable(command.checked is not None)
        action.setAutoRepeat(command.repeats)
        action.triggered.connect(partial(self._trigger, command.name))
        return action

    def _trigger(self, name: str, _checked: bool = False) -> None:
        self._window.run(name)

    def bind_keys(self) -> None:
        self.keys = keys_in_force(self.commands.values(), self._window.settings.keys)
        for name, action in self.actions.items():
            action.setShortcuts([QKeySequence(key) for key in self.keys[name]])
            title, key = menu_text(self.commands[name].title), self.key(name) if self.keys[name] else ""
            # Qt would write Return where the hints and the keyboard say Enter.
            action.setText(f"{title}\t{key}" if "Enter" in key else title)
            action.setToolTip(f"{title} ({key})" if key else title)

    def key(self, name: str) -> str:
        """How to run a command, for hints."""
        return next(
            iter(key_labels(self.keys[name])), f"The {self.commands[name].menu.partition('/')[0]} menu"
        )

    def offers(self, panel: Panel) -> list[Offer]:
        offers: list[Offer] = []
        for heading, listed in panel.items():
            names = [n for n in self.commands if n.startswith(listed)] if listed == "tag:" else listed.split()
            offers += [("", heading, "")] * bool(names)
            offers += [(n, self.commands[n].title, self.key(n) if self.keys[n] else "") for n in names]
        return offers

    def refresh(self) -> None:
        window, auditing = self._window, self._window.audit_in_view is not None
        # This runs at every key, but what can be used changes only with the page.
        if (page := (window.editor is None, auditing)) != self._enabled_for:
            self._enabled_for = page
            for name, command in self.commands.items():
                self.actions[name].setEnabled(window.handler(command) is not None)
        for name, command in self.commands.items():
            if command.checked:
                target = window if command.on_window else None if auditing else window.editor
                self.actions[name].setChecked(target is not None and command.checked(target))
        if auditing:
            self.actions["mode_audit"].setChecked(True)

    def pop_up(self, menu: str, point: QPoint) -> None:
        self._menus[menu].popup(point)
