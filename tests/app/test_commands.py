from collections import Counter
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QDialogButtonBox
from support.driver import said

from turnscribe.app.commands import COMMANDS
from turnscribe.app.keymap import default_keys, key_reference, keys_in_force


def test_default_keys_are_valid_and_never_shared(start_window):
    window = start_window().window
    keys = Counter(key for keys in default_keys(COMMANDS.values()).values() for key in keys)
    assert "" not in keys and max(keys.values()) == 1
    in_menus = {action for menu in window.menuBar().actions() for action in menu.menu().actions()}
    in_menus |= {action for entry in in_menus if entry.menu() for action in entry.menu().actions()}
    assert {window.menus.actions[name] for name in COMMANDS} <= in_menus


def test_the_key_reference_is_current(start_window):
    assert (Path(__file__).parents[2] / "docs" / "keys.md").read_text("utf-8") == key_reference()


def test_a_users_key_wins_over_a_default(start_window):
    keymap = keys_in_force(
        start_window().window.menus.commands.values(), {"split": ["ctrl+j"], "no_such_command": ["F1"]}
    )
    assert (keymap["split"], keymap["merge_next"]) == (["Ctrl+J"], [])
    assert "F1" in keymap["palette"]


def test_a_clash_is_shown_and_a_new_key_outlasts_a_restart(meeting, start_window, tmp_path):
    app = meeting(said(1, 9))

    def rebind(dialog):
        ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
        app.type("play or pause")
        app.press("Alt+A")
        app.qtbot.waitUntil(dialog.recorder.hasFocus)
        app.press("Ctrl+S")
        assert "Save" in dialog.problem.text() and not ok.isEnabled()
        app.press("Alt+R")
        app.qtbot.waitUntil(ok.isEnabled)
        app.press("Alt+A")
        app.qtbot.waitUntil(dialog.recorder.hasFocus)
        app.press("F11")
        QTest.mouseClick(ok, Qt.MouseButton.LeftButton)

    app.command("keys", rebind)
    app.press("Ctrl+W")
    app = start_window().open(tmp_path / "meeting.scribe")
    app.press("Tab")
    assert not app.editor.transport.playing
    app.press("F11")
    assert app.editor.transport.playing
