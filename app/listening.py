"""Runs a listening queue. Every kind of review uses it, so all have the same keys.

Enter gives the usual answer, and a digit another (Alt+digit while typing). Up and Down skip. Undo goes back.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import QObject

from ..core.edit import Edit
from ..core.errors import EditError
from ..core.intervals import Span
from ..core.listening import Entry, Queue
from ..core.transcript import segments_in

if TYPE_CHECKING:
    from .editor import Editor


class Answer(NamedTuple):
    label: str
    act: Callable[[Entry], object] = lambda entry: None
    """May raise `EditError`, or return False, to leave the entry unanswered."""
    advance: bool = True
    """False for an adjustment, after which the same entry is heard again."""


@dataclass
class Task:
    title: str
    question: str
    entries: Sequence[Entry]
    accept: Answer
    answers: Sequence[Answer | None] = ()
    """By digit, from 1. None leaves a digit unused."""
    mode: str = "Review"
    typing: bool = False
    """Whether the keyboard waits in the text, and not in the timeline."""
    review_pass: str | None = None
    nothing: str = "There is nothing to go through."
    summary: Callable[[Queue], str] | None = None
    arrived: Callable[[Entry], object] | None = None
    typed: Callable[[str], object] | None = None
    """Takes letters that are typed in the timeline."""
    left: Callable[[], object] | None = None


class Listening(QObject):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor, self._panel = editor, editor.space.queue
        self.task: Task | None = None
        self.queue = Queue(())
        self._trail: list[tuple[object, int]] = []
        self._panel.chosen.connect(self.go)
        editor.view.edited.connect(self._follow_edit)
        editor.view.chosen.connect(self._follow_choice)

    def start(self, task: Task) -> None:
        self.stop()
        if not task.entries:
            self._editor.window.status.say(task.nothing)
            return
        # What led here is old news, and would take the lanes' room for as long as the queue lasts.
        for topic in ("queue", "engine", "release"):
            self._editor.window.banners.clear(topic)
        self.task, self.queue, self._trail = task, Queue(task.entries), []
        self._panel.begin(task.title, self.queue)
        self.ask(task.question, task.answers)
        self._editor.show_mode(task.mode)
        self.go(0)

    def prepare(self, title: str, make: Callable[[], Task]) -> None:
        """Starts a task that is made in the background, so `make` must read only a copy of the transcript."""
        self._editor.window.jobs.start(title, lambda _: make(), self.start, owner=self._editor)

    def ask(self, question: str, answers: Sequence[Answer | None]) -> None:
        """Also for a task whose question and answers differ from entry to entry."""
        if (task := self.task) is None:
            return
        task.answers, key = answers[:9], self._editor.window.menus.key
        digits = [
            (f"pick_speaker_{n}", answer.label, key(f"pick_speaker_{n}") if task.typing else str(n))
            for n, answer in enumerate(task.answers, 1)
            if answer
        ]
        moves = [("next_segment", "Skip", key("next_segment")), ("leave_queue", "Stop", key("leave_queue"))]
        self._panel.ask(question, [("enter", task.accept.label, key("enter")), *digits, *moves])

    def stop(self) -> None:
        task, self.task = self.task, None
        if task is None:
            return
        editor, queue = self._editor, self.queue
        editor.transport.stop()
        editor.view.isolate(None)
        editor.view.point(editor.view.cursor)
        editor.show_mode(editor.mode)
        if task.left:
            task.left()
        done = f"{task.title}: {queue.answered:,} of {len(queue.entries):,} done."
        editor.window.banners.say(f"{done} {task.summary(queue)}" if task.summary else done, topic="queue")

    def intercept(self, command: str) -> bool:
        """Gives the usual keys their meaning in a queue. False for a command that keeps its own."""
        task = self.task
        if self._editor.adjudication.intercept(command):
            return True
        if task is None:
            return False
        if command == "enter":
            self.answer(task.accept)
        elif command.startswith("pick_speaker_"):
            number = int(command[-1])
            if not (answer := task.answers[number - 1] if number <= len(task.answers) else None):
                raise EditError(f"{number} is not an answer here.")
            self.answer(answer)
        elif command in ("next_segment", "previous_segment"):
            self.go((self.queue.index + (1 if command == "next_segment" else -1)) % len(self.queue.entries))
        elif command == "replay" and self._at_entry() or self._is_idle_tab(command):
            self._play()
        else:
            return False
        return True

    def _is_idle_tab(self, command: str) -> bool:
        if command != "play_pause" or self._editor.transport.playing or not self._at_entry():
            return False
        start, end = self.span
        return not start < self._editor.view.cursor < end or not self._editor.transport.paused

    @property
    def span(self) -> Span:
        """The entry's stretch of sound, as the user has adjusted it."""
        entry, view = self.queue.entry, self._editor.view
        if entry.whole and entry.segment_id in view.transcript.by_id:
            return view.transcript.by_id[entry.segment_id].span
        return view.selection or entry.span if entry.segment_id is None else entry.span

    def _at_entry(self) -> bool:
        return self.queue.entry.segment_id in (None, self._editor.view.current_id)

    def _gone(self, entry: Entry) -> bool:
        return entry.segment_id is not None and entry.segment_id not in self._editor.transcript.by_id

    def answer(self, answer: Answer) -> None:
        entry, index, history = self.queue.entry, self.queue.index, self._editor.document.history
        if self._gone(entry):
            self.advance()
            return
        # An answer must never land on a segment that the user is not looking at.
        if not self._at_entry():
            self.go(index)
            return
        history.end_gesture()
        depth = len(history.done)
        if answer.act(entry) is False or self.task is None:
            return
        if len(history.done) > depth:
            self._trail.append((history.done[depth], index))
        if answer.advance:
            self.queue.index = index
            self.queue.mark(index, answer.label)
            self.advance()
        elif self._gone(entry) or self.queue.index != index:
            self.go(self.queue.index)
        else:
            self._play()

    def advance(self) -> None:
        while (index := self.queue.next_open()) is not None and self._gone(self.queue.entries[index]):
            self.queue.mark(index, "gone")
        self.stop() if index is None else self.go(index)

    def undone(self) -> None:
        """Reopens the entry whose answer has just been undone."""
        done = self._editor.document.history.done
        if (
            self.task
            and self._trail
            and not any(step is self._trail[-1][0] for step in reversed(done[-200:]))
        ):
            index = self._trail.pop()[1]
            self.queue.mark(index, "")
            self.go(index)

    def go(self, index: int) -> None:
        editor, view, task = self._editor, self._editor.view, self.task
        if task is None:
            return
        self.queue.index = index
        entry = self.queue.entry
        segment = None if entry.segment_id is None else view.transcript.by_id.get(entry.segment_id)
        view.isolate(entry.channel)
        span = segment.span if segment and entry.whole else entry.span
        view.choose(segment)
        view.point(span[0], None if entry.segment_id is not None else span)
        self._play()
        view.reveal(*span)
        editor.focus_text() if task.typing else editor.space.lanes.setFocus()
        if segment and entry.characters:
            editor.space.text.select(*(min(edge, len(editor.space.text.text)) for edge in entry.characters))
        self._panel.follow()
        if task.arrived:
            task.arrived(entry)
        for later in self.queue.entries[index + 1 : index + 2]:
            heard = view.transcript.channels if later.channel is None else [later.channel]
            editor.player.expect((number, later.span[0]) for number in heard)

    def _play(self) -> None:
        transport, segment = self._editor.transport, self._editor.view.current
        if segment and self.queue.entry.whole:
            transport.play_segment(segment)
        else:
            transport.play(self.span, loop=transport.loop)

    def _follow_choice(self) -> None:
        chosen = self._editor.view.current_id
        if self.task and chosen is not None and not self._at_entry():
            for index, entry in enumerate(self.queue.entries):
                if entry.segment_id == chosen:
                    self.queue.index = index
                    self._editor.view.isolate(entry.channel)
                    self._panel.follow()
                    if self.task.arrived:
                        self.task.arrived(entry)
                    return

    def _is_outdated_by(self, edit: Edit) -> bool:
        """Otherwise the replaced segments would be passed over as gone, and count as done."""
        removed, added = ({s.id: s for s in segments_in(items)} for items in (edit.removed, edit.added))
        gone = removed.keys() - added.keys()
        replaced = bool(gone) and any(added[key].origin for key in added.keys() - removed.keys())
        return replaced and any(entry.segment_id in gone for entry in self.queue.entries)

    def _follow_edit(self, edit: Edit) -> None:
        """The second half of a split joins the queue, and an engine's new segments end it."""
        if self.task and self._is_outdated_by(edit):
            self.stop()
        if not self.task or len(edit.removed) != 1 or len(halves := segments_in(edit.added)) != 2:
            return
        entry = self.queue.entry
        if (
            entry.whole
            and entry.segment_id == halves[0].id
            and not any(e.segment_id == halves[1].id for e in self.queue.entries)
        ):
            self.queue.insert(
                entry._replace(
                    span=halves[1].span, segment_id=halves[1].id, text=halves[1].text, characters=None
                )
            )
            self._trail = [(step, index + (index > self.queue.index)) for step, index in self._trail]
            self._panel.follow()
