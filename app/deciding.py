"""The queue that asks an adjudicator about each difference, and records the answers."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from ..core.adjudication import columns, records
from ..core.adjudication.comparison import Comparison
from ..core.adjudication.differences import Difference, Sort
from ..core.adjudication.records import DECISION, Choice, Decision, How
from ..core.adjudication.result import check_choice, outcome
from ..core.edit import Edit
from ..core.errors import EditError
from ..core.listening import Entry
from ..core.time import SECOND
from ..core.transcript import Transcript
from .listening import Answer, Task

if TYPE_CHECKING:
    from .adjudication import Adjudication
    from .editor import Editor

MODE = "Adjudicate"
CONTEXT = SECOND
Questions = list[tuple[str, Entry]]
"""Each difference's key, and its place in a queue."""


def questions_about(comparison: Comparison) -> Questions:
    alone = len(comparison.base.channels) > 1

    def entry(difference: Difference) -> Entry:
        start, end = difference.span
        readings = sorted({r.shown or columns.NOTHING for r in difference.readings if r})
        channel = difference.segment.channel if alone else None
        return Entry(
            (max(0, start - CONTEXT), end + CONTEXT), " / ".join(readings), channel, detail=difference
        )

    return [(difference.key, entry(difference)) for difference in comparison.differences]


class Deciding:
    def __init__(self, editor: "Editor", mode: "Adjudication") -> None:
        self._editor, self._mode = editor, mode
        self.task: Task | None = None
        self.current: Difference | None = None
        self.questions: Questions = []

    @property
    def running(self) -> bool:
        return self.task is not None and self._editor.listening.task is self.task

    @property
    def undecided(self) -> list[Entry]:
        decisions = self._mode.decisions
        return [entry for key, entry in self.questions if key not in decisions]

    def recording(
        self, transcript: Transcript, choices: Iterable[tuple[Difference, Choice, int, str]], how: How
    ) -> Edit:
        by, when = self._editor.settings.annotator, datetime.now().astimezone().isoformat(timespec="seconds")
        made = {
            DECISION + d.key: Decision(choice, by, when, version, text, how)
            for d, choice, version, text in choices
        }
        return records.storing(transcript, made)

    def go_through(self, entries: list[Entry]) -> None:
        def summary(_: object) -> str:
            left = len(self.undecided)
            return f"{left:,} undecided in all." if left else "Adjudicate ▸ Write the results is next."

        self.task = Task(
            "Differences",
            "",
            entries,
            Answer("Next", self._enter),
            mode=MODE,
            nothing="There are no such differences.",
            summary=summary,
            arrived=self._arrive,
            typed=self.type_truth,
        )
        self._editor.listening.start(self.task)

    def type_truth(self, text: str | None = None) -> None:
        """With no text, starts from the first reading."""
        box, difference = self._editor.space.truth, self.current
        if not (self._mode.comparison and difference and self.running):
            raise EditError("Go to a difference first.")
        box.setFocus()
        if text is None:
            readings = (
                difference.readings[n] for n in columns.order_of(self._mode.comparison, difference.segment)
            )
            box.load(next((reading.shown for reading in readings if reading and reading.value), ""))
        else:
            box.insertPlainText(text)

    def _answer(self, choice: Choice, version: int, entry: Entry, text: str = "") -> None:
        check_choice(entry.detail, choice, version)
        made = self.recording(self._editor.transcript, [(entry.detail, choice, version, text)], How.HEARD)
        self._editor.do("decision", made)

    def _enter(self, entry: Entry) -> bool:
        """Takes what was typed, or confirms a vote. It never decides by itself."""
        box, listening, made = (
            self._editor.space.truth,
            self._editor.listening,
            self._mode.decisions.get(entry.detail.key),
        )
        box.finish_composing()
        if box.text.strip():
            self._answer(Choice.TYPED, 0, entry, box.text.strip())
        elif made is None:
            listening.intercept("next_segment")
            return False
        elif made.how is How.VOTE:
            self._answer(made.choice, made.version, entry)
        return True

    def _arrive(self, entry: Entry) -> None:
        comparison, difference = self._mode.comparison, entry.detail
        assert comparison
        self.current = difference
        self._editor.space.truth.load("")
        self._editor.view.point(entry.span[0], entry.span)
        self._mode.reveal(difference)
        answers: list[Answer | None] = [None] * 9
        for column, version in enumerate(columns.order_of(comparison, difference.segment)):
            if reading := difference.readings[version]:
                answers[column] = Answer(
                    reading.shown or "(nothing)", partial(self._answer, Choice.VERSION, version)
                )
        if difference.sort is not Sort.SPEAKER:
            answers[7] = Answer("Either is right", partial(self._answer, Choice.EITHER, 0))
        if difference.sort not in (Sort.SPEAKER, Sort.BOUNDARY):
            answers[8] = Answer("Unintelligible", partial(self._answer, Choice.UNINTELLIGIBLE, 0))
        question = f"{difference.sort.capitalize()}: which is right?"
        if made := self._mode.decisions.get(difference.key):
            stands = outcome(comparison, difference, made)[:80] or "nothing"
            question += f" Decided {made.how} ({made.by}): {stands}. Enter keeps that."
        self._editor.listening.ask(question, answers)
