"""The Channel menu. Gain, offset and hiding are saved with the transcript; the rest is only the view."""

from ...core.edit import Edit
from ...core.errors import EditError
from ...core.model import Channel, replace
from ...widgets.dialogs.details import LOUDEST_DB, ask_channel
from ...widgets.labels import channel_name
from ..commands import Menu
from ..editor import Editor

menu = Menu("Channel")
GAIN_STEP_DB = 3


def _current(editor: Editor) -> Channel:
    if editor.view.channel not in editor.transcript.channels:
        raise EditError("There is no audio. Choose File ▸ Add audio.")
    return editor.transcript.channels[editor.view.channel]


def _change(editor: Editor, title: str, channel: Channel) -> None:
    editor.do(title, Edit.between([editor.transcript.channels[channel.id]], [channel]))


def _step(editor: Editor, step: int) -> None:
    view = editor.view
    if shown := [channel.id for channel in view.shown_channels()]:
        index = shown.index(view.channel) + step if view.channel in shown else 0
        view.pick_channel(shown[index % len(shown)])


@menu.command("Previous channel", "Ctrl+Up", repeats=True)
def previous_channel(editor: Editor) -> None:
    _step(editor, -1)


@menu.command("Next channel", "Ctrl+Down", repeats=True)
def next_channel(editor: Editor) -> None:
    _step(editor, 1)


menu.separator()


@menu.command("Mute", "Ctrl+M", checked=lambda editor: editor.view.channel in editor.view.muted)
def mute_channel(editor: Editor) -> None:
    editor.view.muted ^= {_current(editor).id}
    editor.view.channel_tuned.emit(editor.view.channel)


@menu.command("Solo", "Ctrl+Shift+M", checked=lambda editor: editor.view.channel in editor.view.soloed)
def solo_channel(editor: Editor) -> None:
    editor.view.soloed ^= {_current(editor).id}
    editor.view.channel_tuned.emit(editor.view.channel)


def _add_gain(editor: Editor, decibels: float) -> None:
    channel = _current(editor)
    gain = max(-LOUDEST_DB, min(LOUDEST_DB, channel.gain + decibels))
    _change(editor, "gain", replace(channel, gain=gain))
    editor.window.status.say(f"{channel_name(channel)} plays at {gain:+g} dB.")


@menu.command("Louder", "Alt+=")
def louder(editor: Editor) -> None:
    _add_gain(editor, GAIN_STEP_DB)


@menu.command("Quieter", "Alt+-")
def quieter(editor: Editor) -> None:
    _add_gain(editor, -GAIN_STEP_DB)


menu.separator()


def _magnify(editor: Editor, factor: float) -> None:
    view, number = editor.view, _current(editor).id
    view.magnified[number] = max(0.25, min(256, view.magnified.get(number, 1.0) * factor))
    view.channel_tuned.emit(number)


@menu.command("Zoom in vertically", "Alt+PgUp")
def taller(editor: Editor) -> None:
    _magnify(editor, 2)


@menu.command("Zoom out vertically", "Alt+PgDown")
def flatter(editor: Editor) -> None:
    _magnify(editor, 0.5)


@menu.command("Hide channel")
def hide_channel(editor: Editor) -> None:
    channel = _current(editor)
    _step(editor, 1)
    _change(editor, "hide channel", replace(channel, hidden=True))
    editor.window.status.say(
        f"{channel_name(channel)} is hidden and silent. Channel ▸ Show all brings it back."
    )


@menu.command("Show all channels")
def show_channels(editor: Editor) -> None:
    channels = editor.transcript.ordered_channels()
    editor.do(
        "show channels", Edit.between(channels, [replace(channel, hidden=False) for channel in channels])
    )


menu.separator()


@menu.command("Name, gain and offset…")
def channel_settings(editor: Editor) -> None:
    editor.check_writable()
    if channel := ask_channel(editor.window, _current(editor)):
        _change(editor, "channel settings", channel)
