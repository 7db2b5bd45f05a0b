"""A transcript: its values, indexed by time and lane, changed only through `apply`."""

import itertools
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from .edit import Edit, by_type
from .errors import EditError
from .model import Channel, Item, Lane, Property, Section, Segment, Speaker, replace
from .time import SECOND, Time

time_order = attrgetter("start", "end", "id")
_start = attrgetter("start")
# Past this many changed segments, sorting again is quicker than moving them one by one.
_BULK = 2000
# Longer segments are listed apart, or one of them would make every search look back that far.
_USUAL: Time = 20 * SECOND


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
        self.by_id = {segment.id: segment for segment in segments}
        self.speakers = {speaker.name: speaker for speaker in speakers}
        self.channels = {channel.id: channel for channel in channels}
        self.sections = {section.start: section for section in sections}
        self.properties = {fact.name: fact for fact in properties}
        self.listeners: list[Callable[[Edit], None]] = []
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

    def overlapping(self, start: Time, end: Time, lane: Lane | None = None) -> list[Segment]:
        """Segments that share some time with the span, in time order."""
        if self._long is None:
            self._long = [segment for segment in self.segments if segment.end - segment.start > _USUAL]
        segments = self.segments if lane is None else self.lanes.get(lane, [])
        earlier = self._long[: bisect_left(self._long, min(start - _USUAL, end), key=_start)]
        near = segments[
            bisect_left(segments, start - _USUAL, key=_start) : bisect_left(segments, end, key=_start)
        ]
        found = [segment for segment in earlier if segment.end > start and lane in (None, segment.lane)]
        return found + [segment for segment in near if segment.end > start]

    def apply(self, edit: Edit) -> None:
        """Applies all of the edit or, if it was made for another state of the transcript, none of it."""
        tables: tuple[dict[Any, Any], ...] = (
            self.by_id, self.speakers, self.channels, self.sections, self.properties,
        )  # fmt: skip
        changes = list(zip(tables, by_type(edit.removed), by_type(edit.added), strict=True))
        for table, removed, added in changes:
            if not (
                removed.items() <= table.items() and table.keys().isdisjoint(added.keys() - removed.keys())
            ):
                raise EditError("The transcript has changed since this edit was prepared.")
        for table, removed, added in changes:
            for name in removed:
                del table[name]
            table.update(added)
        self._reindex(edit)
        for listener in self.listeners:
            listener(edit)

    def _index(self) -> None:
        self.segments = sorted(self.by_id.values(), key=time_order)
        """Every segment in time order. Read it, never change it."""
        self._lanes: dict[Lane, list[Segment]] | None = None
        self._long: list[Segment] | None = None

    def _reindex(self, edit: Edit) -> None:
        if is_bulk(edit):
            self._index()
            return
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
    return len(edit.removed) + len(edit.added) > _BULK


def segments_in(items: Iterable[Item]) -> list[Segment]:
    return [item for item in items if type(item) is Segment]


def position(segments: list[Segment], segment: Segment) -> int:
    """Where a segment is, or would be, in a list that is in time order."""
    return bisect_left(segments, time_order(segment), key=time_order)
