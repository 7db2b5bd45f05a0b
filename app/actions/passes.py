"""The Review menu's passes, and leaving a queue."""

from functools import partial

from ...core import passes
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.listening import Entry
from ...core.model import Kind, Segment
from ...core.profile import ReviewPass
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task

menu = Menu("Review")


@menu.command("Make a review pass…", "Ctrl+Shift+R")
def review_pass(editor: Editor) -> None:
    editor.check_writable()
    profile = editor.conventions.profile
    if not profile.passes:
        raise EditError(f"{profile.title} has no review passes.")
    segments = list(editor.view.rows)
    choose = partial(_choose_pass, editor)
    editor.window.jobs.start("Counting", lambda _: passes.progress(segments, profile), choose, owner=editor)


def _choose_pass(editor: Editor, progress: list[passes.PassProgress]) -> None:
    rows = [[row.name, f"{row.done:,} of {row.total:,}", ", ".join(row.people)] for row in progress]
    note = f"You are {editor.settings.annotator}; Preferences changes that. " + " ".join(
        f"{name.capitalize()}: {done}{f' by {people}' if people else ''}." for name, done, people in rows[:2]
    )
    row = Picker(editor.window, "Make a review pass", ["Pass", "Done", "By"], rows[2:], note).pick()
    if row is not None:
        review = editor.conventions.profile.passes[row]
        editor.listening.prepare(
            "Listing the segments", partial(review_task, editor, review, list(editor.view.rows))
        )


def review_task(editor: Editor, review: ReviewPass, segments: list[Segment]) -> Task:
    me, order = editor.settings.annotator, editor.conventions.profile.passes
    earlier = [other.name for other in order[: order.index(review)]]
    waiting = [s for s in segments if s.kind == Kind.SPEECH and passes.made_by(s, review.name) is None]
    typed = [segment for segment in waiting if segment.transcribed]
    ready = [s for s in typed if all(passes.made_by(s, name) is not None for name in earlier)]
    allowed = [segment for segment in ready if passes.may_review(segment, review, me)]
    left_out = " ".join(
        f"{count:,} {reason}."
        for count, reason in (
            (len(waiting) - len(typed), "are not transcribed yet"),
            (len(typed) - len(ready), f"await the {' and '.join(earlier)}"),
            (len(ready) - len(allowed), "are your own transcription, and need another person"),
        )
        if count
    )

    def approve(_: Entry) -> None:
        segment = editor.current
        editor.do(review.name, Edit.between([segment], [passes.stamped(segment, review.name, me)]))

    return Task(
        review.name.capitalize(),
        "Are the words, the edges and the speaker right? Correct them in place.",
        [Entry.of(segment, alone=not review.everyone) for segment in allowed],
        Answer("Right", approve),
        typing=True,
        review_pass=review.name,
        nothing=f"No segment is ready for you. {left_out}"
        if left_out
        else f"Every segment has had the {review.name}.",
        summary=lambda _: left_out and f"Of the others, {left_out}",
    )


@Menu("Review", first_group=90).command("Stop going through the queue", "Shift+F5")
def leave_queue(editor: Editor) -> None:
    if editor.listening.task is None:
        raise EditError("No queue is under way.")
    editor.listening.stop()
