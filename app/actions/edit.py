"""The Edit menu: undo, find and replace, preferences."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QLineEdit

from ...core.errors import EditError
from ...core.history import Step
from ...core.text import clean
from ...core.transcript import segments_in, time_order
from ...widgets.dialogs.form import Form
from ..commands import Menu
from ..editor import Editor

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("Edit")


def _travel(editor: Editor, verb: str, move: Callable[[], Step | None]) -> None:
    """Takes the user to what changed, unless it changed all over."""
    editor.check_writable()
    typing, step = editor.typing, move()
    if step is None:
        raise EditError(f"There is nothing to {verb.lower()}.")
    added, removed = segments_in(step.edit.added), segments_in(step.edit.removed)
    if 0 < len(added) <= 2:
        first = min(added, key=time_order)
        editor.view.choose(first)
        editor.view.reveal(*first.span)
    elif len(removed) == 1:
        editor.view.reveal(*removed[0].span)
    if typing:
        editor.focus_text()
    editor.window.status.say(f"{verb}: {step.title}")


@menu.command("Undo", "Ctrl+Z", "Alt+Backspace", repeats=True)
def undo(editor: Editor) -> None:
    _travel(editor, "Undo", editor.document.history.undo)
    editor.listening.undone()


@menu.command("Redo", "Ctrl+Shift+Z", "Ctrl+Y", "Alt+Shift+Backspace", repeats=True)
def redo(editor: Editor) -> None:
    _travel(editor, "Redo", editor.document.history.redo)


menu.separator()


@menu.command("Find and replace…", "Ctrl+F", "Ctrl+H")
def find(editor: Editor) -> None:
    bar, text = editor.space.find_bar, editor.space.text
    start, end = sorted(text.selection())
    if start < end:
        bar.wanted.setText(text.text[start:end])
    bar.open(bar.wanted)


def _find(editor: Editor, step: int) -> None:
    bar, text, view = editor.space.find_bar, editor.space.text, editor.view
    if not bar.wanted.text():
        bar.open(bar.wanted)
        return
    start, end = sorted(text.selection())
    # In a segment that was only just entered, the caret is at the end and nothing has been searched yet.
    caret = start if step < 0 else 0 if start == len(text.text) else end
    bar.changed.emit()
    if not (hit := bar.search.next(view.rows, view.current_row or 0, caret, step)):
        raise EditError(f"“{bar.wanted.text()}” was not found.")
    editor.go_to(hit.segment, play=False)
    text.select(hit.start, hit.end)


@menu.command("Find next", "F3", repeats=True)
def find_next(editor: Editor) -> None:
    _find(editor, 1)


@menu.command("Find previous", "Shift+F3", repeats=True)
def find_previous(editor: Editor) -> None:
    _find(editor, -1)


@menu.command("Replace and find next")
def replace_one(editor: Editor) -> None:
    editor.check_writable()
    bar, text = editor.space.find_bar, editor.space.text
    if bar.search.pattern.fullmatch(text.text, *sorted(text.selection())):
        editor.document.history.end_gesture()
        text.insertPlainText(clean(bar.replacement.text()))
    _find(editor, 1)


@menu.command("Replace all")
def replace_all(editor: Editor) -> None:
    bar = editor.space.find_bar
    if not bar.isVisible():
        bar.open(bar.wanted)
        return
    count = bar.search.count(editor.view.rows)
    editor.do("replace all", bar.search.replace_all(editor.view.rows, bar.replacement.text()))
    bar.count.setText(f"{count} replaced")


menu.separator()


@menu.command("Preferences…", "Ctrl+,", on_window=True)
def preferences(window: "MainWindow") -> None:
    settings, form = window.settings, Form(window, "Preferences")
    back = form.number("&Step back on resuming", settings.step_back, 0, 10, "s", 2)
    nudge = form.number("&Nudge edges by", settings.nudge * 1000, 1, 1000, "ms", 0)
    size = form.number("&Text size", settings.text_size, 7, 40, "pt", 0)
    theme = form.choice(
        "&Colours", {"system": "As the system", "light": "Light", "dark": "Dark"}, settings.theme
    )
    name = form.add("&Your name", QLineEdit(settings.annotator))
    if form.ask():
        settings.step_back, settings.nudge = back.value(), nudge.value() / 1000
        settings.text_size, settings.theme = round(size.value()), theme.currentData()
        settings.annotator = clean(name.text()).strip() or settings.annotator
        window.settings_changed()
