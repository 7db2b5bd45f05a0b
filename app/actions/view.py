"""The View menu."""

from functools import partial
from typing import TYPE_CHECKING

from ...core.time import SECOND
from ...widgets import text_size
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
    menu.command(
        f"{_mode} mode", name=f"mode_{_mode.lower()}", submenu="Mode", checked=partial(_is_in, mode=_mode)
    )(partial(Editor.switch_mode, mode=_mode))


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


def _size_text(window: "MainWindow", points: int) -> None:
    window.settings.text_size = max(text_size.SMALLEST, min(points, text_size.LARGEST))
    if window.editor:
        window.editor.space.set_transcript_size(window.settings.text_size)
    window.settings_changed_soon.start()
    window.status.say(f"Text size: {window.settings.text_size} pt")


@menu.command("Larger text", "Ctrl+>", on_window=True)
def larger_text(window: "MainWindow") -> None:
    size = window.settings.text_size
    _size_text(window, size + (1 if size < text_size.USUAL else 2))


@menu.command("Smaller text", "Ctrl+<", on_window=True)
def smaller_text(window: "MainWindow") -> None:
    size = window.settings.text_size
    _size_text(window, size - (2 if size > text_size.USUAL + 1 else 1))


@menu.command("Usual text size", on_window=True)
def usual_text(window: "MainWindow") -> None:
    _size_text(window, text_size.USUAL)


@menu.command("Reset the panes")
def reset_panes(editor: Editor) -> None:
    editor.space.panes.clear()
    editor.space.lay_out(editor.space.size())


menu.separator()


@menu.command(
    "Spectrogram of the current channel",
    "Ctrl+Shift+G",
    on_window=True,
    checked=lambda window: window.settings.spectrogram,
)
def spectrogram(window: "MainWindow") -> None:
    window.settings.spectrogram = not window.settings.spectrogram
    window.save_settings_soon.start()
    if window.editor:
        window.editor.view.spectrogram = window.settings.spectrogram
        window.editor.space.lanes.canvas.update()
    if window.settings.spectrogram and window.editor and window.editor.view.width > WIDEST:
        window.status.say(f"Zoom in to {WIDEST // SECOND} seconds or less to see the spectrogram.")


menu = Menu("View", first_group=20)


@menu.command("Dismiss messages", "Shift+Esc", on_window=True)
def dismiss_messages(window: "MainWindow") -> None:
    window.banners.clear()


@menu.command("Cancel background work", on_window=True)
def cancel_job(window: "MainWindow") -> None:
    window.jobs.cancel_latest()
