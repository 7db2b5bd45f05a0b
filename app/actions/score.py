"""The Adjudicate menu's scoring."""

from pathlib import Path

from ...core.intervals import Span
from ...core.listening import Entry
from ...core.progress import Progress
from ...core.scoring.report import Report
from ...core.scoring.report_html import as_html
from ...core.transcript import Transcript
from ...storage import outgoing
from ...storage.atomic import write_atomically
from ...storage.scoring.scoring import METRICS, Request, score
from ...storage.scoring.sides import Side
from ...widgets.dialogs.scoring import ScoreForm, ScoreResult
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task
from .exchange import ask_export_path

_SAVE, _HEAR = "&Save as HTML…", "&Hear the errors"


@Menu("Adjudicate", first_group=30).command("Score…", name="score")
def score_transcript(editor: Editor) -> None:
    home = editor.document.path
    if not (choice := ScoreForm(editor.window, METRICS, home.parent).chosen()):
        return
    items, ours = editor.transcript.items(), None in (choice.reference, choice.hypothesis)
    profile = outgoing.stand_in(editor.transcript, editor.conventions.name) if ours else None

    def side(path: Path | None) -> Side:
        return Side(path) if path else Side(home, Transcript.of(items))

    def work(progress: Progress) -> tuple[Report, list[Entry]]:
        sides = side(choice.reference), side(choice.hypothesis)
        # The other file may list a whole corpus, of which only this recording is meant.
        report = score(Request(choice.metric, *sides, profile, paired_only=ours, **choice.options), progress)
        return report, _entries(report) if ours else []

    editor.window.jobs.start("Scoring", work, lambda result: _show(editor, *result), owner=editor)


def _entries(report: Report) -> list[Entry]:
    found: dict[tuple[Span, str], list[str]] = {}
    for mistake in (mistake for timeline in report.timelines() for mistake in timeline.mistakes):
        what = f"{mistake.kind}: {mistake.text}" if mistake.text else mistake.kind
        found.setdefault(((mistake.start, mistake.end), mistake.lane), []).append(what)
    return [
        Entry(span, " · ".join(filter(None, [lane, *own]))) for (span, lane), own in sorted(found.items())
    ]


def _show(editor: Editor, report: Report, entries: list[Entry]) -> None:
    action = ScoreResult(editor.window, report, [_SAVE, _HEAR] if entries else [_SAVE]).chosen()
    if action == _HEAR:
        editor.listening.start(
            Task(
                "Errors",
                "",
                entries,
                Answer("Heard"),
                mode="Adjudicate",
                arrived=lambda entry: editor.listening.ask(entry.text[:400], ()),
            )
        )
    elif action == _SAVE:
        path = ask_export_path(editor, "Save the report", f"{editor.document.title}-score", ".html")

        def write(_: Progress) -> None:
            if path:
                write_atomically(path, as_html(report).encode(errors="replace"))

        def back(_: None) -> None:
            editor.window.status.say(f"Saved {path}" if path else "")
            _show(editor, report, entries)

        editor.window.jobs.start("Writing the report", write, back, owner=editor)
