"""A transcript: its values, indexed by time and lane, changed only through `apply`."""

import copy
import itertools
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from operator import attrgetter
from typing import Any, Self

from .edit import Edit, by_type
from .errors import EditError
from .model import Channel, Item, Lane, Property, Section, Segment, Speaker, replace
from .tally import Tally
from .time import SECOND, Time

_start = attrgetter("start")
# Past this many changed segments, sorting again is quicker than moving them one by one.
_BULK = 2000
# Longer segments are listed apart, or one of them would make every search look back that far.
_USUAL: Time = 20 * SECOND


def time_order(segment: Segment) -> tuple[Time, Time, int]:
    """No slower than an attrgetter, and other threads can run during a long sort."""
    return segment.start, segment.end, segment.id


class Transcript:
    """Speakers and channels that segments name but the caller does not list are added."""

    def __init__(
        self,
        segments: Iterable[Segment] = (),
        speakers: Iterable[Speaker] = (),
        channels: Iterable[Channel] = (),
        sections: Iterable[Section] = (),
        properties: Iterable[Property] = (),
    ) -> None:
        self.by_id: dict[int, Segment] = {segment.id: segment for segment in segments}
        self.speakers: dict[str, Speaker] = {speaker.name: speaker for speaker in speakers}
        self.channels: dict[int, Channel] = {channel.id: channel for channel in channels}
        self.sections: dict[Time, Section] = {section.start: section for section in sections}
        self.properties: dict[str, Property] = {fact.name: fact for fact in properties}
        self.listeners: list[Callable[[Edit], None]] = []
        self.changes = 0
        """How many edits have been begun. Another thread's `copy` is whole if this has not moved."""
        self._index()
        for name in dict.fromkeys(map(attrgetter("speaker"), self.segments)):
            if name:
                self.speakers.setdefault(name, Speaker(name))
        for number in sorted(set(map(attrgetter("channel"), self.segments))):
            self.channels.setdefault(number, Channel(number, index=number))
        numbers = self.free_numbers()
        # Someone called speaker2 is looked for under the key 2, whoever speaks first.
        unnumbered = [speaker for speaker in self.speakers.values() if not speaker.number]
        if len(unnumbered) <= 9 and len({speaker.name[:-1] for speaker in unnumbered}) == 1:
            unnumbered.sort(key=attrgetter("name"))
        for speaker in unnumbered:
            self.speakers[speaker.name] = replace(speaker, number=next(numbers))

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Transcript":
        return cls(*(table.values() for table in by_type(items)))

    def copy(self) -> "Transcript":
        """Without the listeners."""
        twin = copy.copy(self)
        twin.by_id, twin.speakers, twin.channels, twin.sections, twin.properties = map(
            dict.copy, self._tables
        )
        twin.segments, twin.listeners, twin._lanes, twin._tally = self.segments.copy(), [], None, None
        return twin

    @property
    def _tables(self) -> tuple[dict[Any, Any], ...]:
        return self.by_id, self.speakers, self.channels, self.sections, self.properties

    def items(self) -> list[Item]:
        """Every value, in the order of a saved file. Safe to hand to another thread."""
        return [
            *(self.properties[name] for name in sorted(self.properties)),
            *self.ordered_channels(),
            *self.ordered_speakers(),
            *self.ordered_sections(),
            *self.segments,
        ]

    def ordered_speakers(self) -> list[Speaker]:
        return sorted(self.speakers.values(), key=attrgetter("number", "name"))

    def ordered_channels(self) -> list[Channel]:
        return sorted(self.channels.values(), key=attrgetter("id"))

    def ordered_sections(self) -> list[Section]:
        return sorted(self.sections.values(), key=_start)

    def having(self, ids: Set[int]) -> list[Segment]:
        """The segments with these ids that are still here, in time order."""
        if len(ids) > _BULK:
            return [segment for segment in self.segments if segment.id in ids]
        return sorted((self.by_id[number] for number in ids if number in self.by_id), key=time_order)

    def free_numbers(self) -> Iterator[int]:
        taken = {speaker.number for speaker in self.speakers.values()}
        return (number for number in itertools.count(1) if number not in taken)

    def value_of(self, name: str, default: str = "") -> str:
        return self.properties[name].value if name in self.properties else default

    @property
    def lanes(self) -> dict[Lane, list[Segment]]:
        """Each lane's segments in time order. Built on first use, which a conversion never pays for."""
        if self._lanes is None:
            lanes: dict[Lane, list[Segment]] = defaultdict(list)
            for segment in self.segments:
                lanes[segment.speaker, segment.kind].append(segment)
            self._lanes = dict(lanes)
        return self._lanes

    @property
    def _long_segments(self) -> list[Segment]:
        if self._long is None:
            self._long = [segment for segment in self.segments if segment.end - segment.start > _USUAL]
        return self._long

    @property
    def tally(self) -> Tally:
        self._tally = self._tally or Tally(self.segments)
        return self._tally

    def indexed(self) -> Self:
        """Builds now what would be built on first use, for a thread that has the time."""
        _ = self.lanes, self._long_segments, self.tally
        return self

    def overlapping(self, start: Time, end: Time, lane: Lane | None = None) -> list[Segment]:
        """Segments that share some time with the span, in time order."""
        long = self._long_segments
        segments = self.segments if lane is None else self.lanes.get(lane, [])
        earlier = long[: bisect_left(long, min(start - _USUAL, end), key=_start)]
        near = segments[
            bisect_left(segments, start - _USUAL, key=_start) : bisect_left(segments, end, key=_start)
        ]
        found = [segment for segment in earlier if segment.end > start and lane in (None, segment.lane)]
        return found + [segment for segment in near if segment.end > start]

    def apply(self, edit: Edit) -> None:
        """Applies all of the edit or, if it was made for another state of the transcript, none of it."""
        changes = list(zip(self._tables, by_type(edit.removed), by_type(edit.added), strict=True))
        for table, removed, added in changes:
            if not (
                removed.items() <= table.items() and table.keys().isdisjoint(added.keys() - removed.keys())
            ):
                raise EditError("The transcript has changed since this edit was prepared.")
        self.changes += 1
        for table, removed, added in changes:
            for name in removed:
                del table[name]
            table.update(added)
        self._reindex(edit)
        self._announce(edit)

    def adopt(self, edit: Edit, outcome: "Transcript") -> None:
        """As `apply`, but takes the `outcome` of the edit from a copy, which must not be used again."""
        self.changes += 1
        self.by_id, self.speakers, self.channels, self.sections, self.properties = outcome._tables
        self.segments[:] = outcome.segments
        self._lanes, self._long, self._tally = outcome._lanes, outcome._long, outcome._tally
        self._announce(edit)

    def _announce(self, edit: Edit) -> None:
        for listener in self.listeners:
            listener(edit)

    def _index(self) -> None:
        self.segments = sorted(self.by_id.values(), key=time_order)
        """Every segment in time order. Read it, never change it."""
        self._lanes: dict[Lane, list[Segment]] | None = None
        self._long: list[Segment] | None = None
        self._tally: Tally | None = None

    def _reindex(self, edit: Edit) -> None:
        if is_bulk(edit):
            self._index()
            return
        if self._tally:
            self._tally.count(segments_in(edit.removed), -1)
            self._tally.count(segments_in(edit.added), 1)
        lanes = self.lanes
        for segment in segments_in(edit.removed):
            for segments in (self.segments, lanes[segment.lane]):
                del segments[position(segments, segment)]
            if not lanes[segment.lane]:
                del lanes[segment.lane]
        for segment in segments_in(edit.added):
            for segments in (self.segments, lanes.setdefault(segment.lane, [])):
                insort(segments, segment, key=time_order)
        if any(segment.end - segment.start > _USUAL for segment in segments_in(edit.removed + edit.added)):
            self._long = None


def is_bulk(edit: Edit) -> bool:
    return edit.size > _BULK


def segments_in(items: Iterable[Item]) -> list[Segment]:
    return [item for item in items if type(item) is Segment]


def position(segments: list[Segment], segment: Segment) -> int:
    """Where a segment is, or would be, in a list that is in time order."""
    return bisect_left(segments, time_order(segment), key=time_order)


def count_starting(segments: list[Segment], start: Time, end: Time) -> int:
    """How many of a list in time order start within the span. It does not go through them."""
    return bisect_left(segments, end, key=_start) - bisect_left(segments, start, key=_start)
