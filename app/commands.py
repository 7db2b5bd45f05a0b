"""A command is declared once. Menus, toolbar, palette, keymap and key reference are made from that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from .editor import Editor
    from .window import MainWindow

Target = TypeVar("Target", "Editor", "MainWindow")


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    menu: str
    """A menu, or `Menu/Submenu`."""
    group: int
    """Menus draw a line between groups."""
    keys: tuple[str, ...]
    run: Callable[[Any], object]
    on_window: bool
    """Whether `run` takes the window. Otherwise it takes the editor, and needs an open document."""
    checked: Callable[[Any], bool] | None
    repeats: bool
    """Whether holding the key runs it again."""


COMMANDS: dict[str, Command] = {}
MENU_BAR = (
    "&File",
    "&Edit",
    "&Play",
    "&Segment",
    "Spea&ker",
    "&Channel",
    "&Detect",
    "&Tags",
    "&Review",
    "&Adjudicate",
    "A&udit",
    "Tea&m",
    "&Go",
    "&View",
    "&Help",
)


def in_menu_order(commands: Iterable[Command]) -> list[Command]:
    menus = [title.replace("&", "") for title in MENU_BAR]
    # Submenus come last in their group.
    return sorted(commands, key=lambda c: (menus.index(c.menu.partition("/")[0]), c.group, "/" in c.menu))


class Menu:
    """Declares commands in the order that they are shown. A function's name is its command's name."""

    def __init__(self, name: str, first_group: int = 0) -> None:
        """Several modules can add to one menu. `first_group` says where among its groups these go."""
        self.name = name
        self._group = first_group

    def separator(self) -> None:
        self._group += 1

    def command(
        self,
        title: str,
        *keys: str,
        name: str = "",
        submenu: str = "",
        on_window: bool = False,
        checked: Callable[[Any], bool] | None = None,
        repeats: bool = False,
    ) -> Callable[[Callable[[Target], object]], Callable[[Target], object]]:
        def declare(run: Callable[[Target], object]) -> Callable[[Target], object]:
            menu = f"{self.name}/{submenu}" if submenu else self.name
            command = Command(
                name or run.__name__, title, menu, self._group, keys, run, on_window, checked, repeats
            )
            if COMMANDS.setdefault(command.name, command) is not command:
                raise ValueError(f"two commands are called {command.name}")
            return run

        return declare
