"""Which keys run which command: the declared defaults with the user's changes on top."""

from PyQt6.QtGui import QKeySequence

from .commands import COMMANDS, in_menu_order

Keymap = dict[str, list[str]]


def default_keys() -> Keymap:
    return {
        name: [QKeySequence(key).toString() for key in command.keys] for name, command in COMMANDS.items()
    }


def keys_in_force(changes: Keymap) -> Keymap:
    """Qt runs neither command when two share a key, so a key goes to one only, the user's choice first."""
    wanted = default_keys() | {name: keys for name, keys in changes.items() if name in COMMANDS}
    keymap: Keymap = {name: [] for name in COMMANDS}
    taken = {""}
    for name in sorted(wanted, key=lambda name: name not in changes):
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
    ]
    defaults, heading = default_keys(), ""
    for command in in_menu_order():
        menu, _, submenu = command.menu.partition("/")
        if menu != heading:
            heading = menu
            lines += ["", f"## {menu}", "", "| Command | Keys |", "|---|---|"]
        keys = ", ".join(f"`{key}`" for key in key_labels(defaults[command.name]))
        lines.append(f"| {submenu + ' ▸ ' if submenu else ''}{command.title} | {keys} |")
    return "\n".join(lines) + "\n"
