"""Which keys run which command: the declared defaults with the user's changes on top."""

from collections.abc import Iterable

from PyQt6.QtGui import QKeySequence

from .actions import declare_all
from .commands import COMMANDS, Command, in_menu_order

Keymap = dict[str, list[str]]


def default_keys(commands: Iterable[Command]) -> Keymap:
    return {command.name: [QKeySequence(key).toString() for key in command.keys] for command in commands}


def keys_in_force(commands: Iterable[Command], changes: Keymap) -> Keymap:
    """Qt runs neither command when two share a key, so a key goes to one only.

    The user's choice comes first, and a profile cannot take a key from the program's own commands.
    """
    wanted = {name: changes.get(name, keys) for name, keys in default_keys(commands).items()}
    keymap: Keymap = {name: [] for name in wanted}
    taken = {""}
    for name in sorted(wanted, key=lambda name: (name not in changes, name not in COMMANDS)):
        for key in (QKeySequence(key).toString() for key in wanted[name]):
            if key not in taken:
                taken.add(key)
                keymap[name].append(key)
    return keymap


def key_label(key: str) -> str:
    """As printed on keyboards, where Qt's Return is Enter."""
    return key.replace("Return", "Enter")


def key_labels(keys: list[str]) -> list[str]:
    return list(dict.fromkeys(map(key_label, keys)))


def key_reference() -> str:
    """The text of docs/keys.md."""
    lines = [
        "# Keys",
        "",
        "<!-- Written by tools/make_key_reference.py from the commands themselves. -->",
        "",
        "Change any of these in Help ▸ Keys. On macOS, Ctrl is ⌘.",
        "Keys that type or move in text, such as digits, arrows and Space, act as commands only in the",
        "timeline. Esc goes between the text and the timeline.",
        "Tags have the keys of their [profile](profiles.md).",
    ]
    declare_all()
    defaults, heading = default_keys(COMMANDS.values()), ""
    for command in in_menu_order(COMMANDS.values()):
        menu, _, submenu = command.menu.partition("/")
        if menu != heading:
            heading = menu
            lines += ["", f"## {menu}", "", "| Command | Keys |", "|---|---|"]
        keys = ", ".join(f"`{key}`" for key in key_labels(defaults[command.name]))
        lines.append(f"| {submenu + ' ▸ ' if submenu else ''}{command.title} | {keys} |")
    return "\n".join(lines) + "\n"
