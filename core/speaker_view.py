"""Which segments belong in one speaker's view, and which in everyone's."""

from bisect import insort
from collections import Counter

from .edit import Edit
from .model import Kind, Lane, Segment, Speaker
from .transcript import Transcript, is_bulk, position, segments_in, time_order

BACKGROUND = (Kind.BACKGROUND_SPEECH, Kind.BACKGROUND_NOISE)


def of_one_speaker(transcript: Transcript, segments: list[Segment], name: str) -> list[Segment]:
    """What they said and, in the background, what their microphone picked up."""
    home = transcript.speakers[name].channel if name in transcript.speakers else None
    return [s for s in segments if (s.channel == home if s.kind in BACKGROUND else s.speaker == name)]


def of_everyone(transcript: Transcript, segments: list[Segment]) -> list[Segment]:
    """Detected crosstalk repeats each turn once for every microphone, so only its wearer's view lists it."""
    crosstalk = Kind.BACKGROUND_SPEECH
    if not any(kind == crosstalk for _, kind in transcript.lanes):
        return segments
    worn = {speaker.channel for speaker in transcript.speakers.values()}
    return [s for s in segments if s.kind != crosstalk or not s.origin or s.passes or s.channel not in worn]


def whose_view(transcript: Transcript, segment: Segment) -> str:
    """A speaker whose view has the segment; empty if there is none."""
    if segment.kind not in BACKGROUND:
        return segment.speaker
    return next((s.name for s in transcript.ordered_speakers() if s.channel == segment.channel), "")


class ShownSegments:
    """The segments of one speaker's view or, with None, of everyone's."""

    def __init__(self, transcript: Transcript, speaker: str | None = None) -> None:
        self._transcript, self._speaker = transcript, speaker
        self._rows: list[Segment] | None = None
        self._lanes: Counter[Lane] = Counter()

    def among(self, segments: list[Segment]) -> list[Segment]:
        if self._speaker is None:
            return of_everyone(self._transcript, segments)
        return of_one_speaker(self._transcript, segments, self._speaker)

    @property
    def rows(self) -> list[Segment]:
        """In time order."""
        if self._rows is None:
            self._rows = self.among(self._candidates())
            filtered = self._rows is not self._transcript.segments
            self._lanes = Counter(segment.lane for segment in self._rows) if filtered else Counter()
        return self._rows

    def has_rows(self, lane: Lane) -> bool:
        unfiltered = self.rows is self._transcript.segments
        return lane in self._transcript.lanes if unfiltered else self._lanes[lane] > 0

    def follow(self, edit: Edit) -> None:
        """A filtered list is mended in place, since filtering again would cost as much as the transcript."""
        rows, self._rows = self._rows, None
        if rows is None or rows is self._transcript.segments or is_bulk(edit):
            return
        if not any(isinstance(item, Speaker) for item in edit.removed + edit.added):
            for segment in segments_in(edit.removed):
                if rows[(at := position(rows, segment)) : at + 1] == [segment]:
                    del rows[at]
                    self._lanes[segment.lane] -= 1
            for segment in self.among(segments_in(edit.added)):
                insort(rows, segment, key=time_order)
                self._lanes[segment.lane] += 1
            self._rows = rows

    def _candidates(self) -> list[Segment]:
        if self._speaker is None:
            return self._transcript.segments
        lanes = self._transcript.lanes.items()
        own = [s for (name, kind), lane in lanes if name == self._speaker or kind in BACKGROUND for s in lane]
        return sorted(own, key=time_order)
