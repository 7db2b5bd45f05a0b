"""The Help menu: finding commands, changing their keys, and the program itself."""

from typing import TYPE_CHECKING

from ...widgets.dialogs.form import ask
from ...widgets.dialogs.keys import KeysDialog
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..keymap import default_keys, key_labels

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("Help")


@menu.command("Find a command…", "F1", "Ctrl+Shift+P", on_window=True)
def palette(window: "MainWindow") -> None:
    commands = [
        command
        for command in window.menus.commands.values()
        if window.menus.actions[command.name].isEnabled()
    ]
    rows = [
        [
            command.title,
            command.menu.partition("/")[0],
            ",  ".join(key_labels(window.menus.keys[command.name])),
        ]
        for command in commands
    ]
    row = Picker(window, "Find a command", ["Command", "Menu", "Keys"], rows).pick()
    if row is not None:
        window.run(commands[row].name)


@menu.command("Keys…", on_window=True)
def change_keys(window: "MainWindow") -> None:
    titles = {
        command.name: (command.title, command.menu.partition("/")[0])
        for command in window.menus.commands.values()
    }
    defaults = default_keys(window.menus.commands.values())
    dialog = KeysDialog(window, titles, window.menus.keys, defaults)
    if dialog.ask():
        # Keys of other profiles' tags are not in the dialog, and stay as they are.
        chosen = window.settings.keys | dialog.keys
        window.settings.keys = {name: keys for name, keys in chosen.items() if keys != defaults.get(name)}
        window.settings_changed()


menu.separator()


@menu.command("Add to the applications menu…", on_window=True)
def add_desktop_entry(window: "MainWindow") -> None:
    from ...storage.desktop_entry import install

    if ask(window, "Add Turnscribe to your applications menu, and open .scribe files with it?", "Add"):
        news = "Turnscribe is in your applications menu. To undo that, run: turnscribe desktop --remove"
        window.jobs.start("Adding the desktop entry", lambda _: install(), lambda _: window.banners.say(news))


@menu.command("About Turnscribe", on_window=True)
def about(window: "MainWindow") -> None:
    from ...widgets.dialogs.about import show_about

    show_about(window)
