"""The View menu."""

from functools import partial
from typing import TYPE_CHECKING

from ...core.time import SECOND
from ...widgets.timeline.spectrogram import WIDEST
from ..commands import Menu
from ..editor import Editor
from ..modes import MODES

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("View")


def _is_in(editor: Editor, mode: str) -> bool:
    return editor.mode == mode


for _mode in MODES:
    menu.command(f"{_mode} mode", name=f"mode_{_mode.lower()}", checked=partial(_is_in, mode=_mode))(
        partial(Editor.switch_mode, mode=_mode)
    )


@menu.command("Next mode", "Ctrl+Tab")
def next_mode(editor: Editor) -> None:
    modes = list(MODES)
    editor.switch_mode(modes[(modes.index(editor.mode) + 1) % len(modes)])


menu.separator()


def _zoom(editor: Editor, factor: float) -> None:
    view = editor.view
    view.zoom(factor, view.now if view.start <= view.now <= view.end else view.start + view.width // 2)


@menu.command("Zoom in", "Ctrl+=", "Ctrl++", repeats=True)
def zoom_in(editor: Editor) -> None:
    _zoom(editor, 2)


@menu.command("Zoom out", "Ctrl+-", repeats=True)
def zoom_out(editor: Editor) -> None:
    _zoom(editor, 0.5)


@menu.command("Zoom to the selection or segment", "Ctrl+E")
def zoom_to_segment(editor: Editor) -> None:
    start, end = editor.view.selection or editor.current.span
    margin = (end - start) // 5
    editor.view.show(start - margin, end - start + 2 * margin)


@menu.command("Zoom to the whole recording", "Ctrl+0")
def zoom_to_all(editor: Editor) -> None:
    editor.view.show(0, editor.view.duration)


@menu.command("Scroll back", "PgUp", repeats=True)
def scroll_back(editor: Editor) -> None:
    editor.view.show(editor.view.start - editor.view.width * 4 // 5)


@menu.command("Scroll forward", "PgDown", repeats=True)
def scroll_forward(editor: Editor) -> None:
    editor.view.show(editor.view.start + editor.view.width * 4 // 5)


menu.separator()


@menu.command(
    "Spectrogram of the current channel",
    "Ctrl+Shift+G",
    on_window=True,
    checked=lambda window: window.settings.spectrogram,
)
def spectrogram(window: "MainWindow") -> None:
    window.settings.spectrogram = not window.settings.spectrogram
    window.settings_changed()
    if window.settings.spectrogram and window.editor and window.editor.view.width > WIDEST:
        window.status.say(f"Zoom in to {WIDEST // SECOND} seconds or less to see the spectrogram.")


menu.separator()


@menu.command("Dismiss messages", "Shift+Esc", on_window=True)
def dismiss_messages(window: "MainWindow") -> None:
    window.banners.clear()


@menu.command("Cancel background work", on_window=True)
def cancel_job(window: "MainWindow") -> None:
    window.jobs.cancel_latest()
