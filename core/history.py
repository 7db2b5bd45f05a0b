"""Unlimited undo and redo, one history for text and timing alike."""

from collections.abc import Hashable
from typing import NamedTuple

from .drafts import despite_arrivals
from .edit import Edit
from .transcript import Transcript


class Step(NamedTuple):
    title: str
    edit: Edit


class Rehearsal(NamedTuple):
    edit: Edit
    outcome: Transcript


def rehearse(copy: Transcript, edit: Edit) -> Rehearsal:
    """Applies an edit to a copy of a transcript. That takes time, but any thread can do it."""
    copy.apply(edit := despite_arrivals(copy, edit))
    return Rehearsal(edit, copy.indexed())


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

    def adopt(self, title: str, rehearsal: Rehearsal) -> None:
        """Here and below, a rehearsal must have begun from the transcript as it is now."""
        self.transcript.adopt(*rehearsal)
        self.done.append(Step(title, rehearsal.edit))
        self.undone.clear()
        self.end_gesture()

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self, rehearsal: Rehearsal | None = None) -> Step | None:
        """Returns the step as it was just applied, or None when there is nothing to undo."""
        return self._reverse(self.done, self.undone, rehearsal)

    def redo(self, rehearsal: Rehearsal | None = None) -> Step | None:
        return self._reverse(self.undone, self.done, rehearsal)

    def _reverse(self, source: list[Step], target: list[Step], rehearsal: Rehearsal | None) -> Step | None:
        if not source:
            return None
        self.end_gesture()
        title, edit = source[-1]
        edit = rehearsal.edit if rehearsal else despite_arrivals(self.transcript, edit.inverse())
        self.transcript.adopt(*rehearsal) if rehearsal else self.transcript.apply(edit)
        source.pop()
        target.append(Step(title, edit))
        return target[-1]
