"""What the user is looking at and pointing to. All views of one document share it; none of it is saved."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, pyqtSignal

from ..audio.recording import Recording
from ..core import projection
from ..core.edit import Edit, key
from ..core.intervals import Span
from ..core.model import Channel, Item, Kind, Segment, Speaker, replace
from ..core.proposal import Curve, Finding
from ..core.speaker_view import ShownSegments, whose_view
from ..core.time import MILLISECOND, SECOND, Time
from ..core.transcript import Transcript, count_starting, position
from .transcript.markup_style import Mark

NARROWEST: Time = 2 * MILLISECOND


def _sounds(items: tuple[Item, ...]) -> list[Channel]:
    """Channels, less what does not show in their waveforms."""
    return [replace(item, gain=0, name="", hidden=False) for item in items if type(item) is Channel]


def _is_gain(edit: Edit) -> bool:
    match edit.removed, edit.added:
        case [Channel() as old], [Channel() as new]:
            return replace(old, gain=new.gain) == new
    return False


class ViewState(QObject):
    edited = pyqtSignal(Edit)
    scrolled = pyqtSignal()
    pointed = pyqtSignal()
    """The cursor or the selected stretch of sound changed."""
    chosen = pyqtSignal()
    """The current segment, the selected segments, the current speaker or the current channel changed."""
    arranged = pyqtSignal()
    """Which lanes and rows are shown changed."""
    channel_tuned = pyqtSignal(int)
    """A channel's gain, magnification, mute or solo changed."""
    isolated = pyqtSignal()
    audio_changed = pyqtSignal()
    playhead_moved = pyqtSignal()
    word_clicked = pyqtSignal(Segment, object)
    """The user asks to hear a segment from this time."""

    def __init__(self, transcript: Transcript, recording: Recording, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.transcript = transcript
        self.recording = recording
        self.compared: Transcript | None = None
        """Versions that are drawn in the lanes instead of the transcript. They cannot be edited."""
        self.start: Time = 0
        self.width: Time = min(20 * SECOND, self.duration)
        self.cursor: Time = 0
        self.playhead: Time | None = None
        self.selection: Span | None = None
        self.current_id: int | None = None
        self.selected_ids: set[int] = set()
        self.speaker = next((speaker.name for speaker in transcript.ordered_speakers()), "")
        self.channel = min(transcript.channels, default=0)
        self.one_speaker = False
        self.muted: set[int] = set()
        self.soloed: set[int] = set()
        self.magnified: dict[int, float] = {}
        self.spectrogram = False
        self.read_only = False
        self.curves: dict[int, Curve] = {}
        self.findings: dict[str, list[Finding]] = {}
        """By the engine that made them."""
        self.show_curves = False
        self.alone: int | None = None
        """A channel that a listening queue plays by itself."""
        self.marks: Callable[[str], tuple[Mark, ...]] = lambda text: ()
        self.shown = ShownSegments(transcript)
        self._projected: dict[int, list[projection.Stretch]] | None = None
        transcript.listeners.append(self._follow)

    @property
    def duration(self) -> Time:
        last = max((segment.end for segment in self.drawn.segments[-50:]), default=0)
        return max(self.recording.duration, last) or SECOND

    @property
    def end(self) -> Time:
        return self.start + self.width

    @property
    def now(self) -> Time:
        """Where a command acts: what is being heard, or else the cursor."""
        return self.cursor if self.playhead is None else self.playhead

    @property
    def current(self) -> Segment | None:
        return None if self.current_id is None else self.transcript.by_id.get(self.current_id)

    @property
    def selected(self) -> list[Segment]:
        return self.transcript.having(self.selected_ids)

    @property
    def rows(self) -> list[Segment]:
        """The segments on show, in time order."""
        return self.shown.rows

    @property
    def projected(self) -> dict[int, list[projection.Stretch]]:
        """The labels of a projection's source and channels."""
        if self._projected is None:
            self._projected = projection.all_stretches(self.transcript)
        return self._projected if self.compared is None else {}

    @property
    def current_row(self) -> int | None:
        return position(self.rows, current) if (current := self.current) else None

    def next_speech(self) -> Segment | None:
        """The next row that wants text. Background and noise are passed over."""
        rows = self.rows
        later = (rows[index] for index in range((self.current_row or 0) + 1, len(rows)))
        return next((row for row in later if row.kind in (Kind.SPEECH, Kind.SPEAKER_NOISE)), None)

    def segments_between(self, start: Time, end: Time) -> list[Segment]:
        if self.compared is not None:
            return []
        found = self.transcript.overlapping(start, end)
        return self.shown.among(found)

    @property
    def crowding(self) -> int:
        """About how many segments the lanes have on the screen."""
        return count_starting(self.rows if self.one_speaker else self.drawn.segments, self.start, self.end)

    def shown_channels(self) -> list[Channel]:
        channels = self.transcript.channels
        speaker = self.transcript.speakers.get(self.speaker)
        if self.one_speaker and speaker and speaker.channel in channels:
            return [channels[speaker.channel]]
        return [channel for channel in self.transcript.ordered_channels() if not channel.hidden]

    def heard_channels(self) -> list[int]:
        if self.alone is not None:
            return [self.alone]
        shown = [channel.id for channel in self.shown_channels()]
        soloed = [number for number in shown if number in self.soloed]
        return soloed or [number for number in shown if number not in self.muted]

    def show(self, start: Time, width: Time | None = None) -> None:
        duration = self.duration
        width = max(NARROWEST, min(self.width if width is None else width, duration))
        start = max(0, min(start, duration - width))
        if (start, width) != (self.start, self.width):
            self.start, self.width = start, width
            self.scrolled.emit()

    def zoom(self, factor: float, about: Time) -> None:
        """`about` stays where it is on the screen."""
        width = max(NARROWEST, min(round(self.width / factor), self.duration))
        self.show(about - round((about - self.start) * width / self.width), width)

    def reveal(self, start: Time, end: Time) -> None:
        """Scrolls only when it must, because a view that jumps tires the eyes."""
        too_long = end - start > self.width * 0.8
        if not self.start <= start <= self.end or (end > self.end and not too_long):
            self.show(start - self.width // 8)

    def point(self, cursor: Time, selection: Span | None = None) -> None:
        duration = self.duration
        self.cursor = max(0, min(cursor, duration))
        start, end = sorted(max(0, min(edge, duration)) for edge in selection or (0, 0))
        self.selection = (start, end) if start < end else None
        self.pointed.emit()

    def isolate(self, channel: int | None) -> None:
        self.alone = channel
        self.channel = self.channel if channel is None else channel
        self.isolated.emit()

    @property
    def drawn(self) -> Transcript:
        return self.transcript if self.compared is None else self.compared

    def compare(self, versions: Transcript | None) -> None:
        self.compared, self.one_speaker = versions, False
        self.choose(None)
        self._rearrange()

    def set_findings(self, findings: list[Finding], engine: str) -> None:
        self.findings[engine] = findings
        self.audio_changed.emit()

    def set_curves(self, curves: dict[int, Curve]) -> None:
        self.curves = self.curves | curves
        self.audio_changed.emit()

    def set_marks(self, marks: Callable[[str], tuple[Mark, ...]]) -> None:
        self.marks = marks
        self.chosen.emit()

    def set_read_only(self, read_only: bool) -> None:
        self.read_only = read_only
        self.chosen.emit()

    def set_playhead(self, time: Time | None) -> None:
        self.playhead = time
        self.playhead_moved.emit()

    def choose(self, segment: Segment | None, also: set[int] | None = None) -> None:
        """Makes a segment the one that is typed into. The current speaker stays as it is."""
        if segment and not self.shown.among([segment]):
            name = whose_view(self.transcript, segment)
            self.set_one_speaker(bool(name), name)
        self.current_id = segment.id if segment else None
        self.selected_ids = (also or set()) | {segment.id} if segment else set()
        self.chosen.emit()

    def toggle_selected(self, segment: Segment) -> None:
        chosen = self.selected_ids ^ {segment.id}
        others = (other for other in self.selected if other.id in chosen)
        self.choose(segment if segment.id in chosen else next(others, None), chosen)

    def select_up_to(self, segment: Segment) -> None:
        first, last = sorted((position(self.rows, segment), position(self.rows, self.current or segment)))
        self.choose(segment, self.selected_ids | {row.id for row in self.rows[first : last + 1]})

    def pick_speaker(self, name: str) -> None:
        self.speaker = name
        speaker = self.transcript.speakers.get(name)
        if speaker and speaker.channel is not None:
            self.channel = speaker.channel
        if self.one_speaker:
            self._rearrange()
        self.chosen.emit()

    def pick_channel(self, number: int) -> None:
        """Turning to a microphone turns to its wearer too."""
        self.channel = number
        wearers = [
            speaker.name for speaker in self.transcript.ordered_speakers() if speaker.channel == number
        ]
        if wearers and self.speaker not in wearers and not self.one_speaker:
            self.speaker = wearers[0]
        self.chosen.emit()

    def set_one_speaker(self, alone: bool, name: str) -> None:
        self.one_speaker = alone
        self.pick_speaker(name if alone else self.speaker)
        if not alone:
            self._rearrange()

    def _rearrange(self) -> None:
        self.shown = ShownSegments(self.transcript, self.speaker if self.one_speaker else None)
        self._forget_unseen()
        self.arranged.emit()

    def _forget_unseen(self) -> None:
        self.selected_ids = {segment.id for segment in self.shown.among(self.selected)}
        if self.current_id not in self.selected_ids:
            self.current_id = None

    def _follow(self, edit: Edit) -> None:
        self.shown.follow(edit)
        if projection.changes_stretches(edit):
            self._projected = None
        changed = {*map(type, edit.removed), *map(type, edit.added)}
        if self.speaker not in self.transcript.speakers:
            heirs = [item for item in edit.added if isinstance(item, Speaker)]
            self.speaker = next((heir.name for heir in heirs or self.transcript.ordered_speakers()), "")
            if self.one_speaker:
                self.shown = ShownSegments(self.transcript, self.speaker)
        if Channel in changed:
            self.recording.set_channels(self.transcript.channels.values())
            if self.channel not in self.transcript.channels:
                self.channel = min(self.transcript.channels, default=0)
            if _sounds(edit.removed) != _sounds(edit.added):
                self.audio_changed.emit()
        self._forget_unseen()
        self.edited.emit(edit)
        if _is_gain(edit):
            self.channel_tuned.emit(key(edit.added[0]))
        elif changed & {Speaker, Channel}:
            self.arranged.emit()
