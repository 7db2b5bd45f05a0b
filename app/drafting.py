"""Drafts in the background, a few segments at a time, so that it can follow the transcriber about."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QObject

from ..core import drafts
from ..core.errors import TurnscribeError
from ..core.model import Item, Kind, Segment
from ..core.progress import Cancelled, Progress
from ..core.time import SECOND, Time
from ..core.transcript import position, segments_in
from ..storage.assignments import is_blind
from ..storage.dictionaries import project_words
from ..storage.linking import is_linked
from ..widgets.timers import delay
from .engines import EngineProcess
from .jobs import Job

if TYPE_CHECKING:
    from .editor import Editor

ENGINE = "draft"
NEAR, FAR = 8, 40
"""A row without a draft this near starts a batch, which reaches no further than this."""
BATCH: Time = 25 * SECOND
"""Whisper hears 30 s at a time, and takes nearly as long over less."""
MOST_LISTED = 15
"""Names from the word list, which must leave room among the hints for the transcript's own."""
CONTEXT = 400
"""The engine looks for names in this many segments on either side. Sending them all would hold up typing."""


class Drafting(QObject):
    def __init__(self, editor: "Editor") -> None:
        super().__init__(editor)
        self._editor = editor
        self._engine: EngineProcess | None = None
        self._open = ExitStack()
        self._job: Job | None = None
        self._halted = False
        self.blind = is_blind(editor.document.path)
        """Two people who correct the same drafts would agree with the model, and so with each other."""
        self._everything: tuple[int, int] | None = None
        """While all is being drafted: how many segments wanted a draft, and how many have been tried."""
        self._silent: set[tuple[object, ...]] = set()
        self._held: tuple[list[Segment], list[Segment]] | None = None
        self._soon = delay(self, 100, self._look)
        for signal in (editor.view.chosen, editor.view.edited, editor.view.arranged, editor.view.pointed):
            signal.connect(self.look_soon)

    @property
    def ahead(self) -> bool:
        """Cancelling or a failure halts it for this document, and leaves the preference as it is."""
        return self._editor.settings.draft_ahead and not (self._halted or self.blind)

    @property
    def busy(self) -> bool:
        return bool(self._job or self._held or self._soon.isActive())

    def set_ahead(self, ahead: bool) -> None:
        self._editor.settings.draft_ahead, self._halted = ahead, False
        self._editor.settings.save()
        if ahead:
            self.look_soon()
        elif not self._everything:
            self.close()

    def draft_everything(self) -> int:
        """Returns how many segments want a draft."""
        count = sum(map(self._wants, self._editor.transcript.segments))
        self._everything = (count, 0) if count else None
        self.look_soon()
        return count

    def start_afresh(self) -> None:
        """Another model or language may hear what the last one did not."""
        everything = self._everything
        self.close()
        self._silent.clear()
        self._everything = everything
        self.look_soon()

    def halt(self) -> None:
        self._halted = True
        self.close()

    def close(self) -> None:
        self._soon.stop()
        self._open.close()
        self._editor.window.jobs.abandon(self)
        self._engine = self._job = self._held = self._everything = None

    def look_soon(self) -> None:
        if (self.ahead or self._everything) and not self._soon.isActive():
            self._soon.start()

    def _wants(self, segment: Segment) -> bool:
        if not drafts.wants_draft(segment) or _sound(segment) in self._silent:
            return False
        channel = self._editor.transcript.channels.get(segment.channel)
        return channel is not None and is_linked(channel) and segment.start < segment.end

    def _wanted(self) -> Iterator[Segment]:
        """The most urgent first."""
        editor, view = self._editor, self._editor.view
        here = view.current or Segment(view.cursor, view.cursor)
        # A listening queue or an adjudication is not about typing what comes next.
        if self._everything or not (editor.listening.task or view.compared):
            rows = view.rows
            onward = (rows[row] for row in range(position(rows, here), len(rows)))
            coming = list(islice((row for row in onward if row.kind == Kind.SPEECH), FAR))
            if self._everything or any(map(self._wants, coming[:NEAR])):
                yield from filter(self._wants, coming)
        if self._everything:
            segments, at = editor.transcript.segments, position(editor.transcript.segments, here)
            yield from filter(self._wants, segments[at:] + segments[:at])

    def _look(self) -> None:
        if self._held:
            self._deliver(*self._held)
        if self._job or self._held or self._editor.document.read_only or not (self.ahead or self._everything):
            return
        batch: dict[int, Segment] = {}
        length = 0
        for segment in self._wanted():
            if segment.id not in batch:
                length += segment.end - segment.start
                if batch and length > BATCH:
                    break
                batch[segment.id] = segment
        if batch:
            try:
                self._start(list(batch.values()))
            except (TurnscribeError, OSError) as error:
                self._failed(error)
        elif self._everything:
            self._everything = None
            count = sum(map(drafts.is_draft, self._editor.transcript.segments))
            self._editor.window.banners.say(
                f"Drafting has finished. Drafts to check: {count:,}.", topic=ENGINE
            )
            if not self.ahead:
                self.close()

    def _start(self, batch: list[Segment]) -> None:
        editor, transcript = self._editor, self._editor.transcript
        if self._engine is None:
            self._engine = self._open.enter_context(EngineProcess(ENGINE, background=True))
        engine, profile, folder = self._engine, editor.conventions.profile, editor.document.path.parent
        at = position(transcript.segments, batch[0])
        around = {each.id: each for each in transcript.segments[max(0, at - CONTEXT) : at + CONTEXT] + batch}
        items: list[Item] = [*transcript.ordered_channels(), *transcript.ordered_speakers(), *around.values()]
        chosen: dict[str, Any] = dict(editor.settings.engines.get(ENGINE, {}))
        total, tried = self._everything or (len(batch), 0)
        title = "Drafting everything" if self._everything else "Drafting ahead"

        def work(progress: Progress) -> list[Segment]:
            def report(share: float) -> None:
                progress(min(1.0, (tried + share * len(batch)) / total))

            listed = [word for word in project_words(folder) if not word.islower()]
            hints = ", ".join(filter(None, [chosen.get("hints"), *listed[:MOST_LISTED]]))
            parameters = chosen | {"hints": hints, "segments": [segment.id for segment in batch]}
            return engine.run(items, profile, parameters, report, editor.window.jobs.say).segments

        def done(drafted: list[Segment]) -> None:
            self._job = None
            if self._everything:
                self._everything = self._everything[0], self._everything[1] + len(batch)
            self._deliver(batch, drafted)
            self._look()

        self._job = editor.window.jobs.start(title, work, done, self._failed, owner=self)

    def _deliver(self, batch: list[Segment], drafted: list[Segment]) -> None:
        editor = self._editor
        # What an input method is composing is not in the transcript yet, and would be overwritten.
        self._held = (batch, drafted) if editor.space.text.composing else None
        if self._held:
            self._soon.start()
            return
        edit = drafts.filling(editor.transcript, batch, drafted)
        filled = {segment.id for segment in segments_in(edit.added)}
        unfilled = (editor.transcript.by_id.get(old.id) for old in batch if old.id not in filled)
        self._silent.update(_sound(now) for now in unfilled if now and now in batch)
        if edit and not editor.document.read_only:
            # Outside the history: it is nobody's action, so it is not undone and leaves redo alone.
            editor.transcript.apply(editor.conventions.keeping_profile(edit))
            if editor.view.current_id in filled:
                editor.accepting.appeared()

    def _failed(self, error: Exception) -> None:
        self.halt()
        window = self._editor.window
        if isinstance(error, Cancelled):
            window.status.say("Drafting has stopped.")
        elif isinstance(error, TurnscribeError | OSError):
            offers = {"Drafting settings…": lambda: window.run("drafting_settings")}
            window.banners.say(f"Drafting has stopped. {error}", True, offers, topic=ENGINE)
        else:
            raise error


def _sound(segment: Segment) -> tuple[object, ...]:
    return segment.id, segment.span, segment.channel
