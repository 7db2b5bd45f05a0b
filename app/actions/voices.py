"""Commands that go by the sound of voices: who speaks when, and whose label looks wrong."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QApplication

from ...core.errors import EditError
from ...core.listening import Entry
from ...core.model import Kind, Segment, Speaker
from ...core.proposal import Result, joining
from ...widgets.dialogs.form import Form
from ...widgets.dialogs.parameters import ask_parameters
from ...widgets.labels import channel_name
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task
from ..voice_jobs import MODEL_SETTINGS, TOPIC, download_model, start_voice_job
from .scans import speaker_answers

if TYPE_CHECKING:
    from ..window import MainWindow

menu = Menu("Detect", first_group=20)


@menu.command("Find who speaks when…")
def find_speakers(editor: Editor) -> None:
    editor.check_writable()
    window, transcript, view = editor.window, editor.transcript, editor.view
    channels = {
        c.id: channel_name(c) for c in transcript.ordered_channels() if view.recording.available(c.id)
    }
    if not channels:
        raise EditError("There is no audio. Choose File ▸ Add audio.")
    note = (
        "For a microphone that several people share. "
        "Automatic segments on it are replaced, unless somebody has worked on them."
    )
    form = Form(window, "Find who speaks when", note)
    channel = form.choice("&Channel", channels, view.current and view.current.channel)
    count = form.number("&Speakers", 0, 0, 50, "", 0)
    count.setSpecialValueText("Not known")
    if not form.ask():
        return
    settings = {"task": "find", "channel": channel.currentData(), "count": round(count.value())}
    speakers = transcript.ordered_speakers()

    def done(result: Result) -> None:
        editor.change(
            "find speakers",
            lambda now: joining(now, result, "speakers", speakers),
            lambda _, was=view.current: tell(result, was),
            len(transcript.segments) + len(result.segments),
        )

    def tell(result: Result, was: Segment | None) -> None:
        # The caret was in a segment that has been replaced, and goes to the one that now lies there.
        if was and not view.current and (heirs := transcript.overlapping(*was.span)):
            editor.go_to(min(heirs, key=lambda heir: (heir.channel != was.channel, heir.start)), play=False)
            editor.focus_text()
        window.banners.clear("empty")
        window.banners.say(result.report, topic=TOPIC)

    window.banners.clear("engine")
    start_voice_job(window, editor, "Finding who speaks when", settings, done)


menu = Menu("Detect/Voices", first_group=20)


@menu.command("Choose the voice model…", on_window=True)
def choose_voice_model(window: "MainWindow") -> None:
    fields = {
        "model": {"title": "Model file", "type": "string", "format": "file", "default": ""},
        "alike": {"title": "Likeness", "type": "number", "minimum": 0, "maximum": 1, "default": 0.0},
    }
    note = (
        "Name an ONNX model, or none for Resemblyzer's. Likeness is the cosine above which two voices count "
        "as one: a higher one tells more voices apart, and 0 means the usual."
    )
    last = window.settings.engines.get(MODEL_SETTINGS, {})
    if (chosen := ask_parameters(window, "Voice model", note, fields, last, {})) is not None:
        window.settings.engines[MODEL_SETTINGS] = chosen
        window.settings.save()


@menu.command("Download the voice model", on_window=True)
def download_voice_model(window: "MainWindow") -> None:
    download_model(window)


menu = Menu("Review", first_group=20)


class _Suspects(QObject):
    """The last ranking, and the speakers as the engine saw them. It lasts as long as its editor."""

    def __init__(self, editor: Editor, rows: list[dict[str, Any]], speakers: dict[str, Speaker]) -> None:
        if old := editor.findChild(_Suspects):
            old.setParent(None)
        super().__init__(editor)
        self.rows, self.speakers = rows, speakers


@menu.command("Verify speakers by voice")
def verify_by_voice(editor: Editor) -> None:
    window, transcript = editor.window, editor.transcript
    if not any(s.speaker and s.kind == Kind.SPEECH for s in transcript.segments):
        raise EditError("No speaker has any segments yet.")

    def doing() -> object:
        return editor.view.current, len(editor.document.history.done), editor.listening.task

    before, speakers = doing(), dict(transcript.speakers)

    def done(result: Result) -> None:
        _Suspects(editor, result.data["segments"], speakers)
        # A queue would take the keyboard from someone who went on working, and make answers of their digits.
        waits = doing() != before or window.audit_in_view or QApplication.activeModalWidget()
        offers = {"Hear the suspect voices": partial(window.run, "hear_suspects")} if waits else {}
        window.banners.say(result.report, offers=offers, topic=TOPIC)
        if not waits:
            hear_suspects(editor)

    start_voice_job(window, editor, "Comparing voices", {"task": "verify"}, done)


@menu.command("Hear the suspect voices")
def hear_suspects(editor: Editor) -> None:
    if not (suspects := editor.findChild(_Suspects)):
        raise EditError("Choose Review ▸ Verify speakers by voice first.")
    transcript, rows, speakers = editor.transcript, suspects.rows, suspects.speakers

    def now(name: str) -> Speaker | None:
        """A speaker keeps their number when renamed."""
        number = speakers[name].number if name in speakers else None
        return next((s for s in transcript.speakers.values() if s.number == number), None)

    def doubt(row: dict[str, Any], label: str) -> str:
        likely = now(row["likely_speaker"])
        if likely and likely.name != label:
            return f"sounds like {likely.name}"
        if row["likely_speaker"] != row["speaker"] or row["score"] < 0:
            return ""
        return "sounds like nobody here" if row["score"] else "cannot be judged"

    def arrived(entry: Entry) -> None:
        if not (segment := editor.view.current):
            return
        likely, why = now(entry.detail["likely_speaker"]), doubt(entry.detail, segment.speaker)
        answers, question = speaker_answers(editor, likely), f"Is this {segment.speaker}?"
        keys = {answer.label: n for n, answer in enumerate(answers, 1) if answer}
        if likely and likely.name != segment.speaker:
            question += f" It sounds like {likely.name}: press {keys[likely.name]} if so."
        else:
            question += f" It {why or 'sounds so'}. If not, press the number of who it is."
        editor.listening.ask(question, answers)

    entries = [
        Entry.of(segment, ", ".join(filter(None, [segment.speaker, doubt(row, segment.speaker)])), detail=row)
        for row in rows
        if (segment := transcript.by_id.get(row["id"]))
    ]
    editor.listening.start(Task("Speaker verification", "", entries, Answer("Right"), arrived=arrived))
