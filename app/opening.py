"""Opens files in the background, and closes documents without losing work."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..audio.recording import Recording
from ..core.adjudication.records import SETUP
from ..core.edit import Edit
from ..core.progress import Progress
from ..core.segmenting import clashes
from ..core.time import clock
from ..core.transcript import Transcript
from ..storage.document import Document
from ..storage.linking import missing_audio
from ..storage.opening import WhichRecordings, open_document
from ..storage.session import open_recording
from ..widgets.dialogs.form import ask
from ..widgets.dialogs.picker import Picker
from .editor import Editor

if TYPE_CHECKING:
    from .window import MainWindow


def ask_which_recording(window: "MainWindow", question: WhichRecordings) -> list[str] | None:
    rows = [[name] for name in question.names]
    row = Picker(window, "Which recording?", ["Recording"], rows, "This transcript covers several.").pick()
    return None if row is None else rows[row]


def open_paths(window: "MainWindow", paths: list[Path], recordings: list[str] | None = None) -> None:
    """What is open now stays open until the new files have been read."""

    def work(progress: Progress) -> tuple[Document, Recording, str]:
        document = open_document(paths, progress, recordings=recordings)
        try:
            recording = open_recording(document.transcript, progress)
        except BaseException:
            document.close()
            raise
        return document, recording, _overlap_notice(document.transcript.indexed())

    def done(opened: tuple[Document, Recording, str]) -> None:
        document, recording, overlaps = opened
        again = window.editor is not None and window.editor.document.path == document.path
        if again or not close_document(window):
            document.close()
            recording.close()
            if again:
                window.status.say(
                    f"{document.title} is already open. File ▸ Add audio brings in more channels."
                )
            return
        window.set_editor(Editor(window, document, recording))
        window.remember(paths)
        _announce(window, document, overlaps)

    def failed(error: Exception) -> None:
        if not isinstance(error, WhichRecordings):
            window.jobs.report(error)
        elif chosen := ask_which_recording(window, error):
            open_paths(window, paths, chosen)

    window.jobs.start(f"Opening {paths[0].name}", work, done, failed, owner=window)


def _overlap_notice(transcript: Transcript) -> str:
    for lane in transcript.lanes.values():
        for earlier, later in zip(lane, lane[1:], strict=False):
            if later.speaker and later.start < earlier.end and clashes(transcript, later):
                return (
                    f"Some segments overlap others of the same speaker, first at {clock(later.start, 1)}. "
                    "They are kept as they are."
                )
    return ""


def _announce(window: "MainWindow", document: Document, overlaps: str) -> None:
    if news := " ".join(filter(None, [*document.notices, overlaps])):
        missing = bool(missing_audio(document.transcript))
        offers = {"Relink audio…": lambda: window.run("relink_audio")} if missing else {}
        window.banners.say(news, missing, offers, "opened")
    if document.tiered and not document.path.exists():
        offers = {"Choose tiers…": lambda: window.run("choose_tiers")}
        window.banners.say(f"Every tier of {document.tiered.name} that has text is here.", offers=offers)
    if SETUP in document.transcript.properties:
        offers = {"Resume": lambda: window.run("resume_adjudication")}
        window.banners.say(
            "Versions of this recording are being adjudicated.", offers=offers, topic="adjudication"
        )
    elif (
        not document.transcript.segments
        and not document.read_only
        and window.editor
        and window.editor.view.recording.duration
    ):
        news = f"Nothing is segmented yet. {window.menus.key('detect_speech')} finds the speech for you."
        window.banners.say(
            news, offers={"Find the speech": lambda: window.run("detect_speech")}, topic="empty"
        )
    show_lock(window, document)


def show_lock(window: "MainWindow", document: Document) -> None:
    window.banners.clear("lock")
    if document.read_only:
        offers = {"Edit it…": lambda: window.run("take_over"), "Save a copy…": lambda: window.run("save_as")}
        window.banners.say(
            f"Read-only: this transcript is being edited by {document.holder}.", True, offers, "lock"
        )


def apply_audio_edit(editor: Editor, title: str, edit: Edit) -> None:
    editor.do(title, edit)
    editor.window.banners.clear("opened")
    editor.view.show(editor.view.start)
    editor.draw_overview()


def close_document(window: "MainWindow") -> bool:
    """False when the user, or a failed save, keeps it open."""
    editor = window.editor
    if editor is None:
        return True
    editor.space.text.finish_composing()
    editor.saving.wait()
    answer = None
    if editor.document.dirty and not editor.document.read_only:
        answer = ask(window, f"Save the changes to {editor.document.title}?", "Save", "Discard changes")
        if answer == "Save":
            editor.saving.start()
            editor.saving.wait()
        if editor.document.dirty and answer != "Discard changes":
            return False
    window.set_editor(None)
    editor.close(discard=answer == "Discard changes")
    return True
