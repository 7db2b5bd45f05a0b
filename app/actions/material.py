"""The Audit menu's preparing of material: clips, background noise and keywords."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtWidgets import QCheckBox, QFileDialog

from ...core.errors import EditError
from ...core.model import Segment
from ...core.progress import Progress
from ...core.proposal import Result
from ...core.redaction import SPEAKER, Redaction
from ...core.transcript import Transcript
from ...plugins.messages import Description
from ...storage import outgoing
from ...storage.new_folder import new_folder, unused
from ...storage.overheard import redacted_audio
from ...storage.selected_clips import ClipFolder, Origin, segment_type
from ...widgets.dialogs.form import Form
from ...widgets.dialogs.parameters import ask_parameters
from ...widgets.labels import channel_name
from ..commands import Menu
from ..editor import Editor
from ..engines import EngineProcess

menu = Menu("Audit", first_group=40)
Settings = dict[str, Any]


def _ask(editor: Editor, name: str, then: Callable[[Settings], object], **more: Settings) -> None:
    """Asks for an engine's parameters, and for `more` that are described in the same way."""

    def describe(progress: Progress) -> Description:
        with EngineProcess(name) as engine:
            return engine.describe(progress)

    def ask(about: Description) -> None:
        names = {channel.id: channel_name(channel) for channel in editor.transcript.ordered_channels()}
        fields, last = about.parameters | more, editor.settings.engines.get(name, {})
        if chosen := ask_parameters(editor.window, about.title, about.summary, fields, last, names):
            # Channels and paths belong to this recording, and would be wrong for the next.
            editor.settings.engines[name] = {
                key: value
                for key, value in chosen.items()
                if key in about.parameters and "format" not in fields[key]
            }
            editor.settings.save()
            then(chosen)

    editor.window.jobs.start(f"Starting {name}", describe, ask, owner=editor)


def _redaction(editor: Editor) -> Callable[[], Redaction]:
    """Takes a snapshot now, for a job to redact."""
    items, home, shared = editor.transcript.items(), editor.document.path.parent, editor.document.shared
    profile = outgoing.stand_in(editor.transcript, editor.conventions.name)
    return lambda: redacted_audio(Transcript.of(items), home, profile, shared)


def _check_audio(editor: Editor) -> None:
    if not editor.view.recording.duration:
        raise EditError("There is no audio. Choose File ▸ Add audio.")


@menu.command("Select clips for auditing…")
def select_clips(editor: Editor) -> None:
    """By the recipe of MLS, Call My Net, RATS or SAFE-T."""
    _check_audio(editor)
    _ask(editor, "select", partial(_select, editor))


def _select(editor: Editor, settings: Settings) -> None:
    window, items, profile = editor.window, editor.transcript.items(), editor.conventions.profile

    def work(progress: Progress) -> Result:
        with EngineProcess("select", background=True) as engine:
            return engine.run(items, profile, settings, progress, editor.window.jobs.say)

    def done(result: Result) -> None:
        editor.view.set_findings(result.findings, "select")
        offers = {
            "Hear them": partial(window.run, "hear_findings"),
            "Write them": partial(_write_clips, editor, settings, result.data["clips"]),
        }
        window.banners.say(result.report, offers=offers if result.findings else None, topic="clips")

    window.jobs.start("Selecting clips", work, done, owner=editor)


def _write_clips(editor: Editor, settings: Settings, clips: list) -> None:
    if not editor.view.recording.available(settings["channel"]):
        raise EditError("The channel of those clips no longer has audio.")
    recording, redaction = editor.view.recording, _redaction(editor)
    name = editor.document.path.with_name(f"{editor.document.title}-{settings['recipe']}")

    def work(progress: Progress) -> str:
        with new_folder(folder := unused(name)) as draft:
            written = ClipFolder(draft, Origin(segment_type(settings["recipe"], settings["broadcast"])))
            written.add(recording, settings["channel"], clips, redaction(), progress)
            written.finish()
        return f"Wrote the clips, their metadata and checksums to {folder}."

    window = editor.window
    window.jobs.start("Writing clips", work, partial(window.banners.say, topic="clips"), owner=editor)


@menu.command("Mix with background noise…")
def mix_background(editor: Editor) -> None:
    """Builds SAFE-T's background file, and mixes it with a clean channel."""
    _check_audio(editor)
    _ask(editor, "mix", partial(_mix, editor))


def _mix(editor: Editor, settings: Settings) -> None:
    window, redaction, profile = editor.window, _redaction(editor), editor.conventions.profile
    channels = editor.transcript.ordered_channels()

    def work(progress: Progress) -> str:
        # The engine cannot see what other microphones' transcripts redact, so it is given the times.
        spans = [Segment(*span, SPEAKER, channel=settings["clean"]) for span in redaction().silenced]
        with EngineProcess("mix", background=True) as engine:
            return engine.run([*channels, *spans], profile, settings, progress, window.jobs.say).report

    window.jobs.start("Mixing", work, partial(window.banners.say, topic="engine"), owner=editor)


menu.separator()


@menu.command("Clean up the text for keywords…")
def clean_up_text(editor: Editor) -> None:
    """Strips Arabic diacritics, and respells from a word list."""
    from ..keyword_review import clean_up_words

    editor.check_writable()
    form = Form(editor.window, "Clean up the text", "Forms that the word list lacks come up in a queue.")
    strip = form.add("", QCheckBox("Strip Arabic &diacritics"))
    respell = form.add("", QCheckBox("Respell from a &word list"))
    strip.setChecked(True)
    if not form.ask():
        return
    stripping, path = strip.isChecked(), ""
    if respell.isChecked():
        path = QFileDialog.getOpenFileName(editor.window, "Word list", str(editor.document.path.parent))[0]
        if not path:
            return
    clean_up_words(editor, Path(path) if path else None, stripping)


@menu.command("Choose keywords…")
def choose_keywords(editor: Editor) -> None:
    """Proposes candidates to review, and writes those that are kept with their reference hits."""
    from ..keyword_review import KeywordReview

    def start(settings: Settings) -> None:
        KeywordReview(editor, settings.pop("language").strip() or "unknown", settings.pop("all")).start(
            settings
        )

    language = {"title": "Language", "type": "string", "default": ""}
    whole = {"title": "Include the folder's other transcripts", "type": "boolean", "default": False}
    _ask(editor, "keywords", start, language=language, all=whole)
