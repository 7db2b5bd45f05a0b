"""The View menu's commands for the video pane."""

import os
from contextlib import suppress
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from ...core.edit import Edit
from ...core.model import Property
from ...widgets.dialogs.form import Form
from ...widgets.video_pane import FILE, MAX_OFFSET, OFFSET, WHERE, offset_of
from ..commands import Menu
from ..editor import Editor

menu = Menu("View", first_group=10)
_FILMS = (".mp4", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".m4v", ".ts", ".mts", ".wmv", ".ogv")


def restore_video(editor: Editor) -> None:
    """A pane that was left open comes back, but not for a recording that is only sound."""
    transcript = editor.transcript
    filmed = any(channel.path.lower().endswith(_FILMS) for channel in transcript.channels.values())
    if editor.settings.video and (filmed or transcript.value_of(FILE)):
        _show(editor)


def _show(editor: Editor) -> None:
    """Afresh, so that a file that was missing is looked for again."""
    document = editor.document
    editor.space.video.locate = lambda name: Path(os.path.normpath(document.path.parent / name))
    editor.space.video.hide()
    editor.space.show_video()
    editor.settings.video = True


def _remember(editor: Editor, title: str, facts: dict[str, str]) -> None:
    old = [fact for name in facts if (fact := editor.transcript.properties.get(name))]
    editor.do(title, Edit.between(old, [Property(name, value) for name, value in facts.items() if value]))
    _show(editor)


@menu.command("Video", checked=lambda editor: not editor.space.video.isHidden())
def show_video(editor: Editor) -> None:
    if editor.space.video.isHidden():
        _show(editor)
    else:
        editor.space.video.hide()
        editor.settings.video = False


@menu.command("Choose a video file…")
def choose_video(editor: Editor) -> None:
    editor.check_writable()
    folder = editor.document.path.parent
    if name := QFileDialog.getOpenFileName(editor.window, "Choose a video file", str(folder))[0]:
        facts = {WHERE: name}
        with suppress(ValueError):  # On another Windows drive.
            name = Path(os.path.relpath(name, folder)).as_posix()
        # An offset belongs to one video, which may only have moved.
        if Path(name).name != Path(editor.transcript.value_of(FILE)).name:
            facts[OFFSET] = ""
        _remember(editor, "choose video", facts | {FILE: name})


@menu.command("Use the channel's own video")
def own_video(editor: Editor) -> None:
    _remember(editor, "choose video", {FILE: "", WHERE: "", OFFSET: ""})


@menu.command("Video offset…")
def video_offset(editor: Editor) -> None:
    editor.check_writable()
    note = "Raise it if the picture comes after its sound, as when the camera was started first."
    form = Form(editor.window, "Video offset", note)
    box = form.number("Offset", offset_of(editor.transcript), -MAX_OFFSET, MAX_OFFSET, "s", 3)
    box.selectAll()
    if form.ask():
        _remember(editor, "video offset", {OFFSET: f"{box.value():.3f}" if box.value() else ""})
