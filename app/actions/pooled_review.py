"""The Adjudicate menu's pooled review."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from ...core.errors import EditError
from ...core.listening import Entry
from ...core.pooling import records
from ...core.pooling.correction import corrected
from ...core.pooling.doubts import SHORTEST, pool
from ...core.pooling.records import Doubt, Ruling, Topic, Verdict
from ...core.progress import Progress
from ...core.text import clean
from ...core.time import from_seconds, to_seconds
from ...core.transcript import Transcript
from ...formats import registry
from ...storage import outgoing
from ...storage.exchange import export, read_transcript
from ...widgets.dialogs.form import Form
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task
from .exchange import ask_export_path

menu = Menu("Adjudicate", first_group=20)
_TOPICS = {
    "": "Speech activity or keywords",
    Topic.SPEAKER.value: "Speakers",
    Topic.LANGUAGE.value: "Languages",
}


@menu.command("Pool systems against this…")
def pool_systems(editor: Editor) -> None:
    editor.check_writable()
    window, folder = editor.window, str(editor.document.path.parent)
    names = QFileDialog.getOpenFileNames(window, "The systems' outputs, a file for each", folder)[0]
    if not names:
        return
    note = f"Hear where most of the systems ({len(names)}) contradict this transcript. Earlier answers stay."
    form = Form(window, "Pooled review", note)
    about = form.choice("&About", _TOPICS, "")
    field = form.number("&Shortest span", to_seconds(SHORTEST), 0, 600, "s", 2)
    if not form.ask():
        return
    topic = Topic(about.currentData()) if about.currentData() else None
    items, shortest = editor.transcript.items(), from_seconds(field.value())

    def work(progress: Progress) -> list[Doubt]:
        systems = {}
        for name in names:
            progress(len(systems) / len(names))
            systems[name] = read_transcript(Path(name))[1]
        return pool(Transcript.of(items), systems, topic, shortest)

    def done(doubts: list[Doubt]) -> None:
        if not doubts:
            window.status.say("Nowhere do most systems contradict this transcript.")
            return
        editor.do("pool systems", records.pooling(editor.transcript, doubts))
        resume_pooled_review(editor)

    window.jobs.start("Pooling the systems", work, done, owner=editor)


def _check_begun(editor: Editor) -> None:
    if not records.doubts_in(editor.transcript):
        raise EditError("There is no pooled review yet. Choose Adjudicate ▸ Pool systems against this.")


@menu.command("Go on with the pooled review")
def resume_pooled_review(editor: Editor) -> None:
    editor.check_writable()
    _check_begun(editor)
    editor.listening.start(
        Task(
            "Pooled review",
            "",
            [_entry(editor, doubt) for doubt in records.unanswered(editor.transcript)],
            Answer("Reference is right", partial(_rule, editor, Verdict.REFERENCE)),
            mode="Adjudicate",
            nothing="Every span of the pooled review has its answer.",
            summary=lambda _: "Adjudicate ▸ Write the corrected reference puts the answers in a file.",
            arrived=lambda entry: _ask(editor, entry.detail),
        )
    )


def _entry(editor: Editor, doubt: Doubt) -> Entry:
    alone = len(doubt.channels) == 1 and doubt.channels[0] in editor.transcript.channels
    text = f"{doubt.against} of {doubt.voters}: {' → '.join(doubt.claims)}"
    return Entry(doubt.span, text, doubt.channels[0] if alone else None, detail=doubt)


def _ask(editor: Editor, doubt: Doubt) -> None:
    ours, theirs = doubt.claims
    verdicts = {
        "Systems are right": Verdict.SYSTEMS,
        "Speech, but unintelligible": Verdict.UNINTELLIGIBLE,
        "No speech at all": Verdict.NON_SPEECH,
    }
    if doubt.topic in (Topic.SPEAKER, Topic.LANGUAGE):
        verdicts[f"Another {doubt.topic}…"] = Verdict.OTHER
    editor.listening.ask(
        f"Reference: {ours}\n{doubt.against} of {doubt.voters} systems: {theirs}\n"
        "Is it intelligible, and who is right?",
        [Answer(label, partial(_rule, editor, verdict)) for label, verdict in verdicts.items()],
    )


def _rule(editor: Editor, verdict: Verdict, entry: Entry) -> bool:
    doubt: Doubt = entry.detail
    label = ""
    if verdict == Verdict.OTHER:
        form = Form(editor.window, f"Another {doubt.topic}")
        usual = editor.transcript.speakers if doubt.topic == Topic.SPEAKER else ()
        field = form.suggest(f"&{doubt.topic.capitalize()}", ["", *usual], "")
        if not (form.ask() and (label := clean(field.currentText()).strip())):
            return False
    when = datetime.now(UTC).isoformat(timespec="milliseconds")
    ruling = Ruling(doubt, verdict, editor.settings.annotator, when, label)
    editor.do("pooled review answer", records.answering(editor.transcript, ruling))
    return True


@menu.command("Write the corrected reference…")
def write_corrected_reference(editor: Editor) -> None:
    _check_begun(editor)
    title = "Write the corrected reference; its suffix tells the format"
    if not (path := ask_export_path(editor, title, f"{editor.document.title}-corrected", ".tab")):
        return
    if registry.for_suffix(path) is None:
        raise EditError(f"{path.name}: the suffix names no format. Use one such as .tab, .rttm or .tdf.")
    format, items, folder = registry.for_output(path), editor.transcript.items(), editor.document.path.parent
    profile = outgoing.stand_in(editor.transcript, editor.conventions.name)

    def work(_: Progress) -> str:
        reviewed = Transcript.of(items)
        correction = corrected(reviewed, outgoing.redacted(reviewed, folder, profile))
        lost = export(correction.transcript, path, format, folder, profile)
        return " ".join([f"Wrote {path.name}.", correction.summary, *lost])

    editor.window.jobs.start(
        "Writing the corrected reference", work, partial(editor.window.banners.say, topic="queue")
    )
