"""What is played when, and how the cursor and the view follow it."""

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QApplication

from ..audio.player import Player
from ..core.intervals import Span
from ..core.model import Segment
from ..core.segmenting import Edge
from ..core.time import MILLISECOND, Time, from_seconds
from ..storage.settings import Settings
from ..widgets.view_state import ViewState

EDGE_SOUND: Time = 400 * MILLISECOND


class Transport(QObject):
    changed = pyqtSignal()
    """Playback started or stopped."""
    segment_played = pyqtSignal(object)

    def __init__(self, view: ViewState, player: Player, settings: Settings) -> None:
        super().__init__(view)
        self.view, self.player, self._settings = view, player, settings
        self.loop = False
        self.mark: Time | None = None
        """Where a segment that is being tapped out begins."""
        self._span: Span = (0, 0)
        self._segment_id: int | None = None
        self._paused_at: Time | None = None
        self._moves_cursor = True
        self._pedal: set[int] = set()
        self._ticks = QTimer(self)
        self._ticks.setTimerType(Qt.TimerType.PreciseTimer)
        self._ticks.setInterval(16)
        self._ticks.timeout.connect(self._tick)
        view.edited.connect(self._follow_edit)
        view.word_clicked.connect(self.play_from)
        for signal in (view.arranged, view.channel_tuned, view.isolated):
            signal.connect(self._choose_channels)
        view.chosen.connect(self._expect_neighbours)
        self._choose_channels()

    @property
    def playing(self) -> bool:
        return self._ticks.isActive()

    @property
    def paused(self) -> bool:
        return self._paused_at == self.view.cursor

    @property
    def now(self) -> Time:
        """Fresher than the drawn playhead, which matters when tapping."""
        return self.player.position if self.playing and self._moves_cursor else self.view.cursor

    def play(
        self, span: Span, begin: Time | None = None, loop: bool = False, moves_cursor: bool = True
    ) -> None:
        self.player.play(span[0] if begin is None else begin, span[1], loop)
        # The first round may begin in the middle, but a loop goes back to the span's start.
        if loop:
            self.player.retime(*span)
        self._span, self._segment_id, self._paused_at, self._moves_cursor = span, None, None, moves_cursor
        self._ticks.start()
        self.view.set_playhead(self.player.position)
        self.changed.emit()

    def play_segment(self, segment: Segment, begin: Time | None = None) -> None:
        self.play(segment.span, begin, self.loop)
        self._segment_id = segment.id
        if begin in (None, segment.start):
            self.segment_played.emit(segment.id)
        self.view.reveal(*segment.span)

    def play_from(self, segment: Segment, time: Time) -> None:
        """A word's time may lie outside a segment whose edge has been moved since."""
        self.play_segment(segment, time if segment.start <= time < segment.end else None)

    def play_on(self, start: Time) -> None:
        self.play((start, self.view.duration))
        self.view.reveal(start, start)

    def resume(self, in_segment: bool) -> None:
        """Plays the selection; else, while typing, the rest of the segment; else on from the cursor."""
        view = self.view
        cursor, segment = view.cursor, view.current if in_segment else None
        back = from_seconds(self._settings.step_back) if self.paused else 0
        span = view.selection or (segment.span if segment else (0, view.duration))
        begin = max(span[0], cursor - back) if span[0] <= cursor < span[1] else span[0]
        if self.mark is not None:
            self.play_on(max(0, cursor - back))
        elif view.selection:
            self.play(span, begin, self.loop)
        elif segment:
            self.play_segment(segment, begin)
        else:
            self.play_on(begin)

    def stop(self) -> None:
        if not self.playing:
            return
        self.player.stop()
        self._ticks.stop()
        self.view.set_playhead(None)
        if self._moves_cursor:
            self.view.point(self.player.position, self.view.selection)
            self._paused_at = self.view.cursor
        self.changed.emit()

    def seek(self, time: Time) -> None:
        """Moves the cursor, taking playback along."""
        self.view.point(time)
        time = self.view.cursor
        self.view.reveal(time, time)
        if not (self.playing and self._moves_cursor):
            return
        segment = self.view.current
        if segment and segment.id == self._segment_id and segment.start <= time < segment.end:
            self.play_segment(segment, time)
        else:
            self.play_on(time)

    def set_loop(self, loop: bool) -> None:
        """Takes effect on the segment or selection that is playing."""
        self.loop = loop
        if not self.playing or self.mark is not None:
            return
        if self._segment_id is not None:
            self.play_segment(self.view.transcript.by_id[self._segment_id], self.now)
        elif self.view.selection:
            self.play(self.view.selection, self.now, loop)

    def hear_edge(self, segment: Segment, edge: Edge) -> None:
        """Plays the sound just inside an edge, unless the whole segment is already going round."""
        if self.player.looping and self._segment_id == segment.id:
            return
        length = min(EDGE_SOUND, segment.end - segment.start)
        start = segment.start if edge == "start" else segment.end - length
        self.play((start, start + length), moves_cursor=False)

    def hold(self, keys: set[int]) -> None:
        """Stops playback when one of the keys, which is down now, comes up."""
        self._pedal = keys
        if application := QApplication.instance():
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        released = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyRelease
        lifted = released and event.key() in self._pedal and not event.isAutoRepeat()  # pyright: ignore
        # A window that loses the keyboard never hears the key come up.
        if lifted or event.type() == QEvent.Type.WindowDeactivate:
            if application := QApplication.instance():
                application.removeEventFilter(self)
            self.stop()
        return False

    def _choose_channels(self) -> None:
        self.player.channels = self.view.heard_channels()

    def _expect_neighbours(self) -> None:
        rows, row = self.view.rows, self.view.current_row
        if row is not None:
            near = filter(None, (self.view.next_speech(), *reversed(rows[max(0, row - 1) : row + 2])))
            starts = dict.fromkeys(segment.start for segment in near)
            self.player.expect((number, start) for start in starts for number in self.player.channels)

    def _follow_edit(self) -> None:
        if self._segment_id is None or not self.playing:
            return
        segment = self.view.transcript.by_id.get(self._segment_id)
        if segment is None:
            self.stop()
        elif segment.span != self._span:
            self._span = segment.span
            self.player.retime(*segment.span)

    def _tick(self) -> None:
        if not self.player.playing:
            self.stop()
            return
        view, time = self.view, self.player.position
        # Turn the page only for someone who is watching the playhead, not for one who has scrolled away.
        if view.start <= view.now <= view.end and not view.start <= time <= view.end:
            view.show(time - view.width // 10)
        view.set_playhead(time)
        if self.mark is not None:
            view.point(self.mark, (self.mark, time))
