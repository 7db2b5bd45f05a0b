"""Adjudicate mode: shows the comparison, and keeps it in step with the document."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject

from ..core.adjudication import columns, records
from ..core.adjudication.comparison import Comparison
from ..core.adjudication.differences import Difference
from ..core.adjudication.records import DECISION, SETUP, VERSION, Decision
from ..core.edit import Edit
from ..core.errors import EditError
from ..core.model import Property, Segment, Speaker, new_id, replace
from ..core.progress import Progress
from ..core.time import clock
from ..core.transcript import Transcript, segments_in
from ..widgets.comparison_view import ComparedRow
from ..widgets.transcript.markup_style import Mark, Style
from .deciding import MODE, Deciding, Questions, questions_about
from .garbage import let_go

if TYPE_CHECKING:
    from .editor import Editor

MOST_LANES = 12
Row = tuple[Segment, list[Difference]]
Compared = tuple[Comparison, list[Row], dict[int, int], Transcript, Questions]
_EDITING_MENUS = ("Segment", "Tags")
_EDITING_COMMANDS = ("replace_one", "replace_all")


class Adjudication(QObject):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor, self._pane = editor, editor.space.comparison
        self.comparison: Comparison | None = None
        self.decisions: dict[str, Decision] = {}
        self._rows: list[Row] = []
        self._row_of: dict[int, int] = {}
        self._lanes: Transcript | None = None
        self.deciding = Deciding(editor, self)
        self._waiting: list[Callable[[Comparison], object]] | None = None
        editor.view.edited.connect(self._follow_edit)
        self._pane.clicked.connect(self._click)
        editor.space.truth.stepped_out.connect(self._step_out)

    @property
    def begun(self) -> bool:
        return SETUP in self._editor.transcript.properties

    def when_ready(self, act: Callable[[Comparison], object]) -> None:
        """Compares the stored versions first, if that has not been done since they changed."""
        if not self.begun:
            raise EditError("Choose Adjudicate ▸ Compare versions first.")
        if self.comparison:
            act(self.comparison)
        elif self._waiting is not None:
            self._waiting.append(act)
        else:
            self._compare([act])

    def _compare(self, waiting: list[Callable[[Comparison], object]]) -> None:
        editor, self._waiting = self._editor, waiting
        stored, profile = (
            Transcript(properties=editor.transcript.properties.values()),
            editor.conventions.profile,
        )

        def done(made: Compared) -> None:
            if self._waiting is not waiting:  # The versions changed meanwhile.
                return
            comparison, self._rows, self._row_of, self._lanes, self.deciding.questions = made
            self.comparison, self._waiting = comparison, None
            self.decisions = records.decisions_in(editor.transcript)
            names = [
                "(hidden)" if comparison.setup.blind else version.name for version in comparison.versions
            ]
            self._pane.set_rows(
                [f"{n}  {name}" for n, name in enumerate(names, 1)], len(self._rows), self._row
            )
            self.show()
            for act in waiting:
                act(comparison)

        def failed(error: Exception) -> None:
            self._waiting = None
            editor.window.jobs.report(error)

        def work(progress: Progress) -> Compared:
            comparison = Comparison(records.versions_in(stored), profile, records.setup_of(stored), progress)
            rows = columns.rows_of(comparison)
            row_of = {segment.id: row for row, (segment, _) in enumerate(rows)}
            return comparison, rows, row_of, _lanes(comparison), questions_about(comparison)

        editor.window.jobs.start("Comparing the versions", work, done, failed, editor)

    def show(self) -> None:
        editor = self._editor
        other_queue = editor.listening.task not in (None, self.deciding.task)
        wanted = editor.mode == MODE and self.begun and not other_queue
        if wanted and not self.comparison and self._waiting is None:
            self._compare([])
        editor.space.show_comparison(self._lanes if wanted and self.comparison else None)
        # With no difference to answer, what was typed there would go nowhere.
        editor.space.truth.setEnabled(editor.listening.task is not None)

    def intercept(self, command: str) -> bool:
        """Keeps commands off the transcript while the versions hide it. True if the command is dealt with."""
        editor, box = self._editor, self._editor.space.truth
        if editor.view.compared is None:
            return False
        if (command == "undo" and box.text) or (
            command == "switch_pane" and not editor.space.find_bar.isVisible()
        ):
            box.load("")
            editor.space.lanes.setFocus()
            return True
        if command == "enter":
            if editor.listening.task is None:
                editor.window.run("resume_adjudication")
                return True
            return False
        menu = editor.window.menus.commands[command].menu.partition("/")[0]
        if menu in _EDITING_MENUS or command in _EDITING_COMMANDS:
            raise EditError("The versions hide the transcript. To edit it, choose another mode.")
        return False

    def _step_out(self, step: int) -> None:
        """A stray arrow key must not throw away what has been typed."""
        if not self._editor.space.truth.text:
            self._editor.window.run("next_segment" if step > 0 else "previous_segment")

    def _follow_edit(self, edit: Edit) -> None:
        if not (self.begun or self.comparison or self._waiting is not None):
            return
        if self._editor.view.compared is not None and segments_in(edit.removed + edit.added):
            # Whatever changes the transcript, such as an engine that ends, must be seen to.
            self._editor.switch_mode("Transcribe")
        facts = [item for item in edit.removed + edit.added if isinstance(item, Property)]
        if any(fact.name.startswith((VERSION, SETUP)) for fact in facts):
            let_go([self.comparison, self._rows, self._row_of, self._lanes, self.deciding.questions])
            self.comparison = self._waiting = self._lanes = None
            self._rows, self._row_of, self.deciding.questions = [], {}, []
            self._pane.set_rows((), 0, self._row)
            if self.deciding.running:
                self._editor.listening.stop()
            self.show()
        elif changed := {fact.name for fact in facts if fact.name.startswith(DECISION)}:
            now = self._editor.transcript.properties
            for name in changed:
                self.decisions.pop(name.removeprefix(DECISION), None)
            self.decisions |= records.decisions_in(
                Transcript(properties=[now[name] for name in changed & now.keys()])
            )
            self._pane.canvas.update()

    def _cells(self, index: int) -> list[columns.Cell]:
        assert self.comparison
        segment, differences = self._rows[index]
        return [
            columns.cell(self.comparison, n, segment, differences)
            for n in columns.order_of(self.comparison, segment)
        ]

    def _row(self, index: int) -> ComparedRow:
        def style(difference: Difference) -> Style:
            return (
                Style.CURRENT
                if difference is self.deciding.current
                else Style.LABELLED
                if difference.key in self.decisions
                else Style.DIFFERENT
            )

        segment = self._rows[index][0]
        cells = self._cells(index) if self.comparison else []
        marked = [(text, tuple(Mark(a, b, style(d)) for a, b, d in places)) for text, places in cells]
        return ComparedRow(clock(segment.start, 1), segment.speaker, marked)

    def _click(self, row: int, column: int, character: int) -> None:
        listening, (segment, _) = self._editor.listening, self._rows[row]
        places = self._cells(row)[column].places
        if not places:
            self._editor.transport.play(segment.span)
            self._editor.view.reveal(*segment.span)
            return
        wanted = min(places, key=lambda place: max(place[0] - character, character - place[1]))[2]
        if not (self.deciding.running and any(entry.detail is wanted for entry in listening.queue.entries)):
            self.deciding.go_through([entry for _, entry in self.deciding.questions])
        listening.go(next(n for n, entry in enumerate(listening.queue.entries) if entry.detail is wanted))

    def reveal(self, difference: Difference) -> None:
        self._pane.show_row(self._row_of[difference.segment.id])


def _lanes(comparison: Comparison) -> Transcript:
    """A lane for each version, or for each of its speakers while they are few. Blind, there are none."""
    if comparison.setup.blind:
        return Transcript()
    voices = [dict.fromkeys(s.speaker for s in lineup.transcript.segments) for lineup in comparison.lineups]
    apart = sum(map(len, voices)) <= MOST_LANES
    segments, speakers = [], {}
    for number, (version, lineup) in enumerate(zip(comparison.versions, comparison.lineups, strict=True), 1):
        for segment in lineup.transcript.segments:
            name = f"{segment.speaker} · {version.name}" if apart and segment.speaker else version.name
            speakers.setdefault(name, Speaker(name, number))
            segments.append(replace(segment, speaker=name, id=new_id()))
    return Transcript(segments, speakers.values()).indexed()
