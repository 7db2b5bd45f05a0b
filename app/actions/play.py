"""The Play menu."""

from typing import TYPE_CHECKING

from PyQt6.QtGui import QKeySequence

from ...audio.player import output_devices
from ...core.time import SECOND
from ...widgets.dialogs.form import Form
from ..commands import Menu
from ..editor import Editor

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("Play")
SPEEDS = (0.25, 0.5, 0.65, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
SKIP = 2 * SECOND


@menu.command("Play or pause", "Tab", "Space")
def play_pause(editor: Editor) -> None:
    if editor.transport.playing:
        editor.transport.stop()
    else:
        editor.transport.resume(in_segment=editor.typing)


@menu.command("Replay the segment", "Shift+Tab")
def replay(editor: Editor) -> None:
    if selection := editor.view.selection:
        editor.transport.play(selection, loop=editor.transport.loop)
    else:
        editor.transport.play_segment(editor.current)


@menu.command("Play on past the segment", "F5")
def play_on(editor: Editor) -> None:
    editor.transport.play_on(editor.transport.now)


@menu.command("Play while held (foot pedal)", "F8")
def hold_to_play(editor: Editor) -> None:
    if not editor.transport.playing:
        editor.transport.resume(in_segment=editor.typing)
    editor.transport.hold({QKeySequence(key)[0].key() for key in editor.window.menus.keys["hold_to_play"]})


@menu.command("Skip back 2 s", "F7", repeats=True)
def skip_back(editor: Editor) -> None:
    editor.transport.seek(editor.transport.now - SKIP)


@menu.command("Skip forward 2 s", "F9", repeats=True)
def skip_forward(editor: Editor) -> None:
    editor.transport.seek(editor.transport.now + SKIP)


menu.separator()


@menu.command("Loop", "Ctrl+L", checked=lambda editor: editor.transport.loop)
def loop(editor: Editor) -> None:
    editor.transport.set_loop(not editor.transport.loop)


@menu.command("Play each segment on arrival", on_window=True, checked=lambda window: window.settings.autoplay)
def autoplay(window: "MainWindow") -> None:
    window.settings.autoplay = not window.settings.autoplay
    window.settings.save()


menu.separator()


@menu.command("Slower", "Ctrl+[", "Shift+F7")
def slower(editor: Editor) -> None:
    editor.player.speed = max((speed for speed in SPEEDS if speed < editor.player.speed), default=SPEEDS[0])


@menu.command("Faster", "Ctrl+]", "Shift+F9")
def faster(editor: Editor) -> None:
    editor.player.speed = min((speed for speed in SPEEDS if speed > editor.player.speed), default=SPEEDS[-1])


@menu.command("Normal speed", "Ctrl+\\")
def normal_speed(editor: Editor) -> None:
    editor.player.speed = 1.0


menu.separator()


@menu.command("Sound device…", on_window=True)
def sound_device(window: "MainWindow") -> None:
    def choose(devices: list[str]) -> None:
        form = Form(window, "Sound device", "" if devices else "No sound device was found.")
        options = {"": "The system's default", **{name: name for name in devices}}
        device = form.choice("&Play through", options, window.settings.device)
        if form.ask():
            window.settings.device = device.currentData()
            window.settings_changed()

    # Asking the system for its devices can hang.
    window.jobs.start("Looking for sound devices", lambda _: output_devices(), choose, owner=window)
