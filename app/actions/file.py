"""The File menu."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtWidgets import QFileDialog

from ...audio.files import is_audio
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.model import Channel
from ...core.progress import Progress
from ...core.transcript import Transcript
from ...storage.opening import add_audio as channels_for
from ...storage.opening import relink
from ...widgets.dialogs.form import ask
from ...widgets.dialogs.picker import Picker
from ...widgets.labels import channel_name
from ...widgets.welcome import describe_files
from ..cli.demo import copy_demo
from ..commands import Menu
from ..editor import Editor
from ..opening import apply_audio_edit, close_document, open_paths, show_lock

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("File")
_DOCUMENT, _TDF = "Turnscribe transcript (*.scribe)", "XTrans TDF (*.tdf)"


def choose_files(window: "MainWindow", title: str) -> list[Path]:
    latest = window.settings.recent[0][0] if window.settings.recent else None
    folder = (
        window.editor.document.path.parent if window.editor else Path(latest).parent if latest else Path()
    )
    return [Path(name) for name in QFileDialog.getOpenFileNames(window, title, str(folder))[0]]


def drop_files(window: "MainWindow", paths: list[Path]) -> None:
    if window.editor and all(map(is_audio, paths)):
        question = f"Add this audio to {window.editor.document.title}, or open it by itself?"
        answer = ask(window, question, "Add as channels", "Open")
        if answer == "Add as channels":
            _add(window.editor, paths)
        if answer != "Open":
            return
    open_paths(window, paths)


def _change_audio(editor: Editor, title: str, prepare: Callable[[Transcript, Progress], Edit]) -> None:
    snapshot = editor.transcript.items()

    def work(progress: Progress) -> Edit:
        edit = prepare(Transcript.of(snapshot), progress)
        paths = {Path(item.path) for item in edit.added if isinstance(item, Channel)}
        editor.view.recording.load([path for path in paths if path.is_absolute()], progress)
        return edit

    editor.window.jobs.start(
        "Opening audio", work, lambda edit: apply_audio_edit(editor, title, edit), owner=editor
    )


def _add(editor: Editor, paths: list[Path]) -> None:
    _change_audio(editor, "add audio", lambda transcript, progress: channels_for(transcript, paths, progress))


@menu.command("Open…", "Ctrl+O", on_window=True)
def open_files(window: "MainWindow") -> None:
    if paths := choose_files(window, "Open audio files, a transcript, or both"):
        open_paths(window, paths)


@menu.command("Open recent…", "Ctrl+Shift+O", on_window=True)
def open_recent(window: "MainWindow") -> None:
    row = Picker(
        window, "Open recent", ["Files"], [[describe_files(paths)] for paths in window.settings.recent]
    ).pick()
    if row is not None:
        window.open_recent(row)


@menu.command("Open the demo", on_window=True)
def open_demo(window: "MainWindow") -> None:
    open_paths(window, copy_demo())


menu.separator()


@menu.command("Add audio…")
def add_audio(editor: Editor) -> None:
    editor.check_writable()
    if paths := choose_files(editor.window, "Add audio as further channels"):
        _add(editor, paths)


@menu.command("Relink audio…")
def relink_audio(editor: Editor) -> None:
    editor.check_writable()
    view, channels = editor.view, editor.transcript.ordered_channels()
    if not channels:
        editor.window.run("add_audio")
        return
    missing = (channel for channel in channels if not view.recording.available(channel.id))
    channel = next(missing, editor.transcript.channels[view.channel])
    title = f"Where is the audio of {channel_name(channel)}?"
    if name := QFileDialog.getOpenFileName(editor.window, title, str(editor.document.path.parent))[0]:
        _change_audio(
            editor,
            "relink",
            lambda transcript, progress: relink(transcript, channel.id, Path(name), progress),
        )


menu.separator()


@menu.command("Save", "Ctrl+S", "F12")
def save(editor: Editor) -> None:
    editor.check_writable()
    editor.saving.start()


def _save_under(editor: Editor, kinds: list[str]) -> None:
    suffixes = {_DOCUMENT: ".scribe", _TDF: ".tdf"}
    suggested = editor.document.path.with_suffix(suffixes[kinds[0]])
    # The save itself asks before it replaces anything, and knows about both of its files.
    options = QFileDialog.Option.DontConfirmOverwrite
    name, kind = QFileDialog.getSaveFileName(
        editor.window, "Save as", str(suggested), ";;".join(kinds), options=options
    )
    if name:
        known = Path(name).suffix.lower() in suffixes.values()
        editor.saving.start(Path(name if known else name + suffixes.get(kind, ".scribe")))


@menu.command("Save as…", "Ctrl+Shift+S")
def save_as(editor: Editor) -> None:
    _save_under(editor, [_DOCUMENT, _TDF])


@menu.command("Save as XTrans TDF…", "Shift+F12")
def save_as_tdf(editor: Editor) -> None:
    _save_under(editor, [_TDF, _DOCUMENT])


@menu.command("Earlier versions…")
def earlier_versions(editor: Editor) -> None:
    editor.saving.wait()
    versions = editor.document.versions()
    if not versions:
        raise EditError("There are no earlier versions yet. Each save keeps one.")
    rows = [
        [v.title, f"{v.when.astimezone():%Y-%m-%d %H:%M:%S}", str(v.segments), str(v.words)] for v in versions
    ]
    note = "Choose a version to go back to. Undo returns to the present one."
    row = Picker(
        editor.window, "Earlier versions", ["Version", "When", "Segments", "Words"], rows, note
    ).pick()
    if row is not None:
        editor.change("go back to an earlier version", versions[row].restoring)


@menu.command("Edit a read-only transcript…")
def take_over(editor: Editor) -> None:
    document, window = editor.document, editor.window
    question = f"This transcript was being edited by {document.holder}. Go on only if they have stopped."
    if not document.read_only:
        raise EditError("You can already edit this transcript.")
    if ask(window, question, "Edit it") and document.take_over():
        editor.draw_overview()
        if document.notices:
            window.banners.say(" ".join(document.notices), topic="opened")
    editor.view.set_read_only(document.read_only)
    show_lock(window, document)


menu = Menu("File", first_group=90)


@menu.command("Close", "Ctrl+W")
def close(editor: Editor) -> None:
    close_document(editor.window)


@menu.command("Quit", "Ctrl+Q", on_window=True)
def quit(window: "MainWindow") -> None:
    window.close()
