"""The Review menu's statistics."""

from ...core.progress import Progress
from ...core.statistics import Table, measure, tables
from ...core.transcript import Transcript
from ...widgets.dialogs.tables import Tables
from ..commands import Menu
from ..editor import Editor


@Menu("Review", first_group=80).command("Statistics…")
def statistics(editor: Editor) -> None:
    if not editor.document.read_only:
        editor.activity.record(editor.settings.annotator)
    items, profile, audio = (
        editor.transcript.items(),
        editor.conventions.profile,
        editor.view.recording.duration,
    )

    def count(progress: Progress) -> list[Table]:
        return tables(measure(Transcript.of(items), profile, audio, progress))

    def show(found: list[Table]) -> None:
        Tables(editor.window, "Statistics", found).ask()

    editor.window.jobs.start("Counting", count, show, owner=editor)
