"""An edit too large for one key press is rehearsed on a copy, in the background. The copy then takes over."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..core.edit import Edit
from ..core.errors import EditError
from ..core.giving_way import ask_for_way
from ..core.history import Rehearsal, Step, rehearse
from ..core.progress import Progress
from ..core.transcript import Transcript
from .activity import without_activity
from .jobs import Job

if TYPE_CHECKING:
    from .editor import Editor

FEW = 250
"""This many segments can be changed within one key press."""
_TAKING_OVER = 0.1
Make = Callable[[Transcript], Edit]
Then = Callable[[Edit], object]


class LargeEdits:
    def __init__(self, editor: "Editor") -> None:
        self._editor = editor
        self._travel: Job | None = None

    def do(self, title: str, make: Make, then: Then) -> None:
        """Starts again if the transcript changes meanwhile, so nobody has to stop typing."""
        editor = self._editor

        def fitted(copy: Transcript) -> Edit:
            edit = without_activity(make(copy))
            return edit and editor.conventions.keeping_profile(edit, copy)

        def done(rehearsal: Rehearsal | None) -> None:
            if rehearsal is None:
                self.do(title, make, then)
                return
            editor.check_writable()
            if rehearsal.edit:
                editor.conventions.keeping_profile(Edit())
                editor.document.history.adopt(title, rehearsal)
                editor.count_work()
            then(rehearsal.edit)

        self._start(title[:1].upper() + title[1:], fitted, done)

    def travel(self, back: bool, then: Callable[[Step], object]) -> None:
        """Undoes or redoes one step, of any size."""
        history, verb = self._editor.document.history, "undo" if back else "redo"
        steps, move = (history.done, history.undo) if back else (history.undone, history.redo)
        if self._travel and self._travel in self._editor.window.jobs.running:
            raise EditError(f"{self._travel.title} is still under way.")
        if not steps:
            raise EditError(f"There is nothing to {verb}.")
        step = steps[-1]

        def finish(rehearsal: Rehearsal | None) -> None:
            if moved := move(rehearsal):
                then(moved)

        def done(rehearsal: Rehearsal | None) -> None:
            self._editor.check_writable()
            if not steps or steps[-1] is not step:
                raise EditError(f"You went on editing, so the {verb} of “{step.title}” was given up.")
            finish(rehearsal) if rehearsal else self.travel(back, then)

        if step.edit.size <= 2 * FEW:
            finish(None)
        else:
            self._travel = self._start(f"The {verb} of “{step.title}”", lambda _: step.edit.inverse(), done)

    def _start(self, title: str, make: Make, done: Callable[[Rehearsal | None], None]) -> Job:
        """`done` gets None if the transcript is no longer what was copied."""
        transcript = self._editor.transcript
        changes = transcript.changes

        def work(progress: Progress) -> Rehearsal | None:
            copy = transcript.copy()
            if transcript.changes != changes:
                return None
            edit = make(copy)
            progress(0.5)
            rehearsal = rehearse(copy, edit)
            progress(1)
            return rehearsal

        def deliver(rehearsal: Rehearsal | None) -> None:
            ask_for_way(_TAKING_OVER)
            done(rehearsal if transcript.changes == changes else None)

        return self._editor.window.jobs.start(
            title,
            work,
            deliver,
            owner=self._editor,
        )
