"""The File menu's imports and exports."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from ...audio import export as audio
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.intervals import Span, crop
from ...core.model import Item
from ...core.progress import Progress
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.tiers import Role, Tier
from ...storage import importing, outgoing
from ...storage.clips import export_clips
from ...storage.exchange import export, read_transcript, source_at
from ...storage.overheard import redacted_audio
from ...storage.recordings import WhichRecordings
from ...widgets.dialogs.exchange import TierChoice, ask_format, ask_import
from ...widgets.dialogs.form import Form, ask
from ..commands import Menu
from ..editor import Editor
from ..opening import ask_which_recording

menu = Menu("File", first_group=20)
_AUDIO_TYPES = {".wav": "WAV", ".flac": "FLAC", ".sph": "NIST SPHERE"}


@menu.command("Import a transcript…", "Ctrl+I")
def import_transcript(editor: Editor) -> None:
    editor.check_writable()
    folder = str(editor.document.path.parent)
    if name := QFileDialog.getOpenFileName(editor.window, "Import a transcript in any format", folder)[0]:
        _import(editor, Path(name), replace=not editor.transcript.segments)


@menu.command("Choose the tiers of the opened file…")
def choose_tiers(editor: Editor) -> None:
    editor.check_writable()
    if not editor.document.tiered:
        raise EditError(
            "Only ELAN and Praat files have tiers. File ▸ Import brings in some tiers of another file."
        )
    _import(editor, editor.document.tiered, replace=True)


def _import(editor: Editor, path: Path, replace: bool) -> None:
    def list_tiers(_: Progress) -> list[Tier]:
        return registry.tiers(source_at(path))

    def choose(tiers: list[Tier]) -> None:
        if answer := ask_import(editor.window, path.name, [TierChoice(*tier) for tier in tiers], replace):
            _bring_in(editor, path, answer[0], {name: Role(role) for name, role in answer[1].items()})

    editor.window.jobs.start(f"Reading {path.name}", list_tiers, choose, owner=editor)


def _bring_in(
    editor: Editor, path: Path, replace: bool, roles: dict[str, Role], only: list[str] | None = None
) -> None:
    ours = Transcript(channels=editor.transcript.channels.values())

    def done(other: Transcript) -> None:
        combine = importing.replacing if replace else importing.adding

        def tell(_: Edit) -> None:
            editor.window.status.say(f"Imported {path.name}: {len(other.segments):,} segments.")
            editor.begin()

        editor.change(f"import {path.name}", lambda transcript: combine(transcript, other), tell)

    def failed(error: Exception) -> None:
        if not isinstance(error, WhichRecordings):
            editor.window.jobs.report(error)
        elif chosen := ask_which_recording(editor.window, error):
            _bring_in(editor, path, replace, roles, chosen)

    def work(_: Progress) -> Transcript:
        return importing.fitted(ours, read_transcript(path, roles)[1], only)

    editor.window.jobs.start(f"Importing {path.name}", work, done, failed, editor)


def ask_export_path(editor: Editor, title: str, name: str, suffix: str) -> Path | None:
    """The dialog itself asks before replacing the file that it returns, but not one whose suffix we add."""
    document = editor.document
    typed = QFileDialog.getSaveFileName(editor.window, title, str(document.path.with_name(name + suffix)))[0]
    if not typed:
        return None
    path = Path(typed if Path(typed).suffix else typed + suffix)
    own = [
        document.path,
        document.tdf,
        *(Path(c.path) for c in editor.transcript.channels.values() if c.path),
    ]
    if path.resolve() in {file.resolve() for file in own if file}:
        raise EditError(f"{path.name} belongs to the open transcript. Export under another name.")
    if path != Path(typed) and path.exists() and not ask(editor.window, f"{path.name} exists.", "Replace it"):
        return None
    return path


@menu.command("Export the transcript…", "Ctrl+Shift+E")
def export_transcript(editor: Editor) -> None:
    snapshot, folder = editor.transcript.items(), editor.document.path.parent
    profile = outgoing.stand_in(editor.transcript, editor.conventions.name)
    usual = editor.settings.export_format

    def work(_: Progress) -> Callable[[str], list[str]]:
        redaction = outgoing.redacted(Transcript.of(snapshot), folder, profile)
        losses = cache(lambda name: outgoing.foreseen(redaction, registry.named(name)))
        for known in registry.all_formats():
            if known.name == usual:
                losses(usual)
        return losses

    editor.window.jobs.start(
        "Preparing the export", work, partial(_export, editor, snapshot, profile), owner=editor
    )


def _export(
    editor: Editor, snapshot: list[Item], profile: str | None, losses: Callable[[str], list[str]]
) -> None:
    window, folder = editor.window, editor.document.path.parent
    formats = {known.name: known for known in registry.all_formats() if known.writable}
    titles = {
        name: known.title for name, known in sorted(formats.items(), key=lambda pair: pair[1].title.lower())
    }
    name = ask_format(
        window,
        titles,
        editor.settings.export_format,
        losses,
    )
    if name is None:
        return
    chosen = formats[name]
    ending, suffix = ("-data", "") if chosen.write_folder else ("", chosen.suffixes[0])
    if path := ask_export_path(editor, f"Export as {chosen.title}", editor.document.title + ending, suffix):
        editor.settings.export_format = name
        window.jobs.start(
            "Exporting",
            lambda _: export(Transcript.of(snapshot), path, chosen, folder, profile),
            lambda _: window.status.say(f"Exported {path}"),
        )


@menu.command("Export audio…")
def export_audio(editor: Editor) -> None:
    view, window = editor.view, editor.window
    spans: dict[str, Span] = {"The whole recording": (0, view.recording.duration)}
    if view.current:
        spans = {"The current segment": view.current.span, **spans}
    if view.selection:
        spans = {"The selection": view.selection, **spans}
    form = Form(
        window, "Export audio", "Muted and hidden channels are left out. Redacted words are silenced."
    )
    what = form.choice(
        "&What", {**{name: name for name in spans}, "": "Each segment shown, a file for each"}, None
    )
    mix = form.choice("&Channels", {True: "Mixed, as heard", False: "Kept apart"}, True)
    kind = form.choice("File &type", _AUDIO_TYPES, None)
    what.currentIndexChanged.connect(lambda: mix.setEnabled(bool(what.currentData())))
    if not form.ask():
        return
    span, mixed, suffix = spans.get(what.currentData()), mix.currentData(), kind.currentData()
    recording, channels, segments = view.recording, view.heard_channels(), list(view.rows)
    snapshot, home, shared = editor.transcript.items(), editor.document.path.parent, editor.document.shared
    profile = outgoing.stand_in(editor.transcript, editor.conventions.name)
    if span is None:
        folder = QFileDialog.getExistingDirectory(window, "Folder for the segments", str(home))
        path = Path(folder) if folder else None
    else:
        path = ask_export_path(editor, "Export audio", f"{editor.document.title}-export", suffix)
    if path is None:
        return

    def work(progress: Progress) -> str:
        redaction = redacted_audio(Transcript.of(snapshot), home, profile, shared)
        if span is None:
            files = export_clips(recording, segments, redaction, path, suffix, progress)
            news, silenced = f"Exported {len(files):,} files to {path}.", redaction.silenced
        else:
            audio.export_audio(recording, channels, span, path, mixed, progress, redaction.silenced)
            news, silenced = f"Exported {path}.", crop(redaction.silenced, span)
        return " ".join([news, *outgoing.silence_sentences(silenced)])

    window.jobs.start("Exporting audio", work, window.status.say, owner=editor)
