"""Unlimited undo and redo, one history for text and timing alike."""

from collections.abc import Hashable
from typing import NamedTuple

from .drafts import despite_arrivals
from .edit import Edit
from .transcript import Transcript


class Step(NamedTuple):
    title: str
    edit: Edit


class History:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._gesture: Hashable = None

    def do(self, title: str, edit: Edit, gesture: Hashable = None) -> None:
        """Consecutive edits of one `gesture`, such as a drag or a typed word, undo as one step."""
        if not edit:
            return
        edit = despite_arrivals(self.transcript, edit)
        self.transcript.apply(edit)
        if gesture is not None and gesture == self._gesture:
            edit = self.done.pop().edit.then(edit)
        if edit:
            self.done.append(Step(title, edit))
        self._gesture = gesture if edit else None
        self.undone.clear()

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> Step | None:
        """Returns the step as it was just applied, or None when there is nothing to undo."""
        return self._reverse(self.done, self.undone)

    def redo(self) -> Step | None:
        return self._reverse(self.undone, self.done)

    def _reverse(self, source: list[Step], target: list[Step]) -> Step | None:
        if not source:
            return None
        self.end_gesture()
        step = Step(source[-1].title, despite_arrivals(self.transcript, source[-1].edit.inverse()))
        self.transcript.apply(step.edit)
        source.pop()
        target.append(step)
        return step
