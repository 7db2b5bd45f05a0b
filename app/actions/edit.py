"""The Edit menu: undo, find and replace, preferences."""

from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QLineEdit

from ...core.edit import Edit
from ...core.history import Step
from ...core.speaker_view import ShownSegments
from ...core.text import clean
from ...core.transcript import Transcript, segments_in, time_order
from ...widgets.dialogs.form import Form
from ..commands import Menu
from ..editor import Editor

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("Edit")


def _travel(editor: Editor, back: bool) -> None:
    """Takes the user to what changed, unless it changed all over."""
    editor.check_writable()
    typing = editor.typing

    def arrive(step: Step) -> None:
        added, removed = segments_in(step.edit.added), segments_in(step.edit.removed)
        if 0 < len(added) <= 2:
            first = min(added, key=time_order)
            editor.view.choose(first)
            editor.view.reveal(*first.span)
        elif len(removed) == 1:
            editor.view.reveal(*removed[0].span)
        if typing:
            editor.focus_text()
        editor.window.status.say(f"{'Undo' if back else 'Redo'}: {step.title}")
        if back:
            editor.listening.undone()

    editor.large_edits.travel(back, arrive)


@menu.command("Undo", "Ctrl+Z", "Alt+Backspace", repeats=True)
def undo(editor: Editor) -> None:
    _travel(editor, back=True)


@menu.command("Redo", "Ctrl+Shift+Z", "Ctrl+Y", "Alt+Shift+Backspace", repeats=True)
def redo(editor: Editor) -> None:
    _travel(editor, back=False)


menu.separator()


@menu.command("Find and replace…", "Ctrl+F", "Ctrl+H")
def find(editor: Editor) -> None:
    bar, text = editor.space.find_bar, editor.space.text
    start, end = sorted(text.selection())
    if start < end:
        bar.wanted.setText(text.text[start:end])
    bar.open(bar.wanted)


def _find(editor: Editor, step: int) -> None:
    bar = editor.space.find_bar
    editor.searching.find(step) if bar.wanted.text() else bar.open(bar.wanted)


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
    search, text, view = bar.search, bar.replacement.text(), editor.view
    speaker = view.speaker if view.one_speaker else None
    count = 0

    def replacing(transcript: Transcript) -> Edit:
        nonlocal count
        rows = ShownSegments(transcript, speaker).rows
        count = search.count(rows)
        return search.replace_all(rows, text)

    editor.change(
        "replace all", replacing, lambda _: bar.count.setText(f"{count:,} replaced"), len(view.rows)
    )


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
