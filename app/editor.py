"""One open document with its views and its playback: what commands act on."""

import math
from collections.abc import Callable, Hashable
from itertools import chain
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, QTimer

from ..audio.player import Player
from ..audio.recording import Recording
from ..core import drafts, passes, segmenting
from ..core.edit import Edit
from ..core.errors import EditError
from ..core.giving_way import ask_for_way
from ..core.model import Kind, Segment, replace
from ..core.proposal import Plot, remembering
from ..core.time import Time
from ..core.transcript import Transcript
from ..storage.curves import kept_curves
from ..storage.document import Document
from ..storage.linking import is_linked
from ..widgets.view_state import ViewState
from ..widgets.workspace import Workspace
from .accepting import Accepting
from .activity import Activity, without_activity
from .adjudication import Adjudication
from .conventions import Conventions
from .drafting import Drafting
from .large_edits import FEW, LargeEdits, Make, Then
from .listening import Listening
from .modes import MODES
from .saving import Saving
from .searching import Searching
from .transport import Transport

if TYPE_CHECKING:
    from .window import MainWindow


class Editor(QObject):
    def __init__(self, window: "MainWindow", document: Document, recording: Recording) -> None:
        super().__init__(window)
        self.window, self.document, self.settings = window, document, window.settings
        self.transcript = document.transcript
        self.view = ViewState(self.transcript, recording, self)
        self.view.read_only = document.read_only
        self.space = Workspace(self.view)
        self.player = Player(recording, window.output)
        self.transport = Transport(self.view, self.player, self.settings)
        self.saving = Saving(self)
        self.activity = Activity(self.transcript)
        self.mode = "Transcribe"
        self.plots: tuple[str, str, list[Plot]] | None = None
        """The title, report and plots of the last engine that made any."""
        self.large_edits = LargeEdits(self)
        self.searching = Searching(self)
        self.listening = Listening(self)
        self.accepting = Accepting(self)
        self.drafting = Drafting(self)
        self.conventions = Conventions(self)
        self.adjudication = Adjudication(self)
        self._reported: set[str] = set()
        self.view.curves = kept_curves(self.transcript.channels.values())
        self._missing = {
            channel.path for channel in self.transcript.channels.values() if not is_linked(channel)
        }
        self._drawing = 0
        self._typed: tuple[Segment, Segment] | None = None
        self._watch = QTimer(self)
        self._watch.timeout.connect(self._look_for_news)
        self._watch.start(200)
        self.space.transcript.typed.connect(self._type)
        self.space.transcript.clicked.connect(self._click_row)
        self.space.text.stepped_out.connect(self._step_out)
        self.space.lanes.edge_dragged.connect(self._drag_edge)
        self.space.lanes.edge_dropped.connect(self._drop_edge)
        self.space.lanes.sought.connect(self._seek_to_cursor)
        self.space.lanes.typed.connect(self._type_in_timeline)
        self.view.chosen.connect(self._keep_keyboard)
        self.view.edited.connect(self._keep_keyboard)
        self.apply_settings()

    def begin(self) -> None:
        """Puts the caret where work is to be done, and starts what runs in the background."""
        rows = self.view.rows
        speech = (row for row in rows if row.kind == Kind.SPEECH)
        untyped = (row for row in rows if row.kind == Kind.SPEECH and not row.transcribed)
        tally = self.transcript.tally
        if first := next(chain(untyped if tally.transcribed < tally.segments else (), speech, rows), None):
            self.go_to(first, play=False)
        self.focus_text()
        self.player.warm_up()
        self.draw_overview()
        self.drafting.look_soon()

    def close(self, discard: bool) -> None:
        self._watch.stop()
        self.transport.stop()
        self.player.close()
        self.drafting.close()
        self.searching.close()
        self.window.jobs.abandon(self)
        self.document.close(discard)
        self.transcript.listeners.clear()
        self.view.recording.close()
        self.space.deleteLater()
        self.deleteLater()

    def apply_settings(self) -> None:
        self.player.device = self.settings.device
        self.view.spectrogram = self.settings.spectrogram
        self.space.set_text_size(self.settings.text_size)
        key = self.window.menus.key
        self.space.transcript.empty_text = (
            f"No segments yet.\nDrag across some speech above and start typing.\n"
            f"Or press {key('play_pause')} to listen, and tap {key('tap')} as speech starts and ends."
        )
        self.view.arranged.emit()
        self.space.commands.offer(self.window.menus.offers(MODES[self.mode]))

    def draw_overview(self) -> None:
        def ended(outcome: object) -> None:
            self._drawing -= 1
            self.view.audio_changed.emit()
            if isinstance(outcome, Exception):
                self.window.jobs.report(outcome)

        self._drawing += 1
        self.window.jobs.start("Drawing the overview", self.view.recording.build_peaks, ended, ended, self)

    @property
    def current(self) -> Segment:
        if segment := self.view.current:
            return segment
        raise EditError("Choose a segment first.")

    @property
    def selected(self) -> list[Segment]:
        return self.view.selected or [self.current]

    @property
    def typing(self) -> bool:
        return self.window.focusWidget() is self.space.text

    def check_writable(self) -> None:
        if self.document.read_only:
            raise EditError("This transcript is open read-only. Save it under another name to edit it.")

    def do(self, title: str, edit: Edit, gesture: Hashable = None) -> None:
        self.check_writable()
        if edit := without_activity(edit):
            self.document.history.do(title, self.conventions.keeping_profile(edit), gesture)
            self.count_work()

    def count_work(self) -> None:
        self.activity.notice()
        self.activity.record(self.settings.annotator, at_least=20)

    def work(self, title: str, edit: Edit, gesture: Hashable = None) -> None:
        """An edit that is this person's own segmenting or transcribing, and carries their name."""
        self.do(title, self._signer()(self.transcript, edit), gesture)
        self.window.banners.clear("empty")

    def _signer(self) -> Callable[[Transcript, Edit], Edit]:
        profile, task, name = self.conventions.profile, self.listening.task, self.settings.annotator

        def sign(transcript: Transcript, edit: Edit) -> Edit:
            if profile.lock_automatic_boundaries and segmenting.moves_automatic_boundary(edit):
                raise EditError(f"{profile.title} leaves automatic segments as they are.")
            return passes.signed(remembering(transcript, edit), name, profile, task and task.review_pass)

        return sign

    def change(self, title: str, make: Make, then: Then = bool, size: float = math.inf) -> None:
        """As `do`, but in the background unless `size`, the segments that `make` goes through, is small."""
        self.check_writable()
        if size > FEW:
            self.large_edits.do(title, make, then)
        else:
            self.do(title, edit := make(self.transcript))
            then(edit)

    def work_on_selected(
        self, title: str, make: Callable[[Transcript, list[Segment]], Edit], then: Then = bool
    ) -> None:
        """As `work`, on any number of selected segments."""
        ids, sign = self.view.selected_ids.copy() or {self.current.id}, self._signer()

        def signed(transcript: Transcript) -> Edit:
            return sign(transcript, make(transcript, transcript.having(ids)))

        self.change(title, signed, then, len(ids))

    def retype(self, segment: Segment, text: str, gesture: Hashable = None, over: bool = False) -> None:
        """With `over`, the text takes the place of a draft instead of correcting it."""
        # Word times and labels are carried over from before this run of typing. Key by key, a word typed
        # in front of another would first join it, and then be taken for it.
        before = self._typed[0] if self._typed and self._typed[1] is segment else segment
        if segment.draft and (over or not segment.text.strip()):
            before = drafts.typed_over(segment, "")
        typed = replace(drafts.retyped(before, text), passes=segment.passes)
        self.accepting.typed = True
        self.work("typing", Edit.between([segment], [typed]), gesture)
        self._typed = before, self.transcript.by_id[segment.id]

    def switch_mode(self, mode: str) -> None:
        """A queue ends with its mode, or its keys would go on acting unseen."""
        if mode != self.mode:
            self.listening.stop()
        self.show_mode(mode)

    def show_mode(self, mode: str) -> None:
        self.mode, task = mode, self.listening.task
        self.view.show_curves = mode == "Segment"
        self.space.lanes.canvas.update()
        self.adjudication.show()
        self.space.commands.offer(self.window.menus.offers(MODES[mode]))
        self.space.panels.setCurrentWidget(
            self.space.queue if task and task.mode == mode else self.space.commands
        )
        self.window.refresh()

    def go_to(self, segment: Segment, play: bool) -> None:
        """Sound comes first, so that it does not wait for the drawing."""
        self.transport.mark = None
        if play:
            self.transport.play_segment(segment)
        else:
            self.transport.stop()
        self.document.history.end_gesture()
        self.view.choose(segment)
        self.view.point(segment.start)
        self.view.reveal(*segment.span)

    def focus_text(self) -> None:
        (self.space.text if self.view.current else self.space.lanes).setFocus()

    def move_edge(
        self, segment: Segment, edge: segmenting.Edge, time: Time, gesture: Hashable = None
    ) -> None:
        edit = segmenting.move_edge(self.transcript, segment, edge, time, self.view.duration)
        self.work(f"move {edge}", edit, gesture)

    def _keep_keyboard(self) -> None:
        if self.typing and not self.view.current:
            self.space.lanes.setFocus()

    def _type(self, segment: Segment, text: str) -> None:
        ask_for_way()
        # Undo takes back a word at a time; a paste or a deleted phrase is a step of its own.
        one_key = abs(len(text) - len(segment.text)) == 1
        gesture = (segment.id, len(text.split()), len(text) > len(segment.text)) if one_key else None
        self.retype(segment, text, gesture, self.space.text.ghost)

    def _type_in_timeline(self, text: str) -> None:
        """A newcomer selects some sound and just types."""
        if (task := self.listening.task) and task.typed:
            task.typed(text)
            return
        if self.view.selection:
            self.window.run("create_segment")
        if self.view.current and not self.view.selection and not self.document.read_only:
            self.focus_text()
            self.space.text.insertPlainText(text)

    def _click_row(self, segment: Segment, listen: bool) -> None:
        self.go_to(segment, play=listen or (self.settings.autoplay and segment.id != self.view.current_id))
        self.focus_text()

    def _step_out(self, step: int) -> None:
        self.window.run("next_segment" if step > 0 else "previous_segment")

    def _drag_edge(self, segment: Segment, edge: segmenting.Edge, time: Time) -> None:
        try:
            self.move_edge(segment, edge, time, gesture="drag")
        except EditError as error:
            self.window.status.say(str(error), problem=True)

    def _drop_edge(self, segment: Segment, edge: segmenting.Edge) -> None:
        self.document.history.end_gesture()
        self.transport.hear_edge(segment, edge)

    def _seek_to_cursor(self) -> None:
        self.transport.seek(self.view.cursor)

    def _look_for_news(self) -> None:
        """Other threads only note their progress and their troubles."""
        if self._drawing:
            self.view.audio_changed.emit()
        no_sound = f"No sound. {self.player.problem}" if self.player.problem else ""
        # Audio that was missing from the start has had its banner, with the offer to relink it.
        faults = [fault for path, fault in self.view.recording.problems.items() if path not in self._missing]
        problems = {no_sound, self.document.journal_problem, *faults} - {""}
        for problem in sorted(problems - self._reported):
            self.window.banners.say(problem, problem=True)
        for problem in self._reported - problems:
            self.window.banners.clear(problem)
        self._reported = problems
