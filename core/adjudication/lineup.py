"""Lines a version up against the base, whatever its segments and its speakers' names."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter

from rapidfuzz.distance import Levenshtein

from ..intervals import Span, union
from ..model import Kind, Segment, replace
from ..profile import Profile
from ..progress import Progress, counted
from ..time import MILLISECOND, SECOND, Time
from ..transcript import Transcript
from .matching import Encounter, home_channels, match_channels, match_speakers
from .units import Unit, units_of

SLACK: Time = 300 * MILLISECOND
"""How far off a word's time may be."""
UNTIMED: Time = 120 * SECOND
"""A segment this long says little about when its words were said."""


def speech_of(segments: Iterable[Segment]) -> list[Segment]:
    return [segment for segment in segments if segment.kind == Kind.SPEECH and segment.end >= segment.start]


def shared(one: Span, other: Span) -> Time:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def mostly_shared(one: Span, other: Span) -> bool:
    """Half of the shorter. Speech that only brushes another speaker's is not the same speech."""
    return 2 * shared(one, other) >= max(1, min(one[1] - one[0], other[1] - other[0]))


def is_timed(segments: list[Segment]) -> bool:
    vague = sum(s.end - s.start for s in segments if s.end - s.start > UNTIMED and s.text and not s.words)
    return 2 * vague <= sum(segment.end - segment.start for segment in segments)


def _changes(one: list[str], other: list[str]) -> list[tuple[str, int, int, int, int]]:
    # With a hint, the time grows with the number of changes, not with the square of the length.
    return Levenshtein.opcodes(one, other, score_hint=64).as_list()


def _with(segment: Segment, speaker: str, channel: int) -> Segment:
    same = segment.speaker == speaker and segment.channel == channel
    return segment if same else replace(segment, speaker=speaker, channel=channel)


class Base:
    """The version whose segments the result starts from."""

    def __init__(self, segments: list[Segment], profile: Profile, progress: Progress) -> None:
        self.transcript = Transcript(segments)
        self.segments = self.transcript.segments
        self.units = {segment.id: units_of(profile, segment) for segment in counted(self.segments, progress)}
        self.channels = {segment.channel for segment in segments}
        self.words = {key: [unit.word for unit in units] for key, units in self.units.items()}
        self.streams: dict[Hashable, list[Segment]] = {}
        for segment in self.segments:
            self.streams.setdefault(self.stream(segment), []).append(segment)

    def stream(self, segment: Segment) -> Hashable:
        """Within one stream, nobody talks over anybody, so words have one order."""
        return segment.speaker, segment.channel if not segment.speaker else None


class Lineup:
    """One version, in the base's terms."""

    def __init__(
        self,
        base: Base,
        segments: list[Segment],
        profile: Profile,
        corrections: Mapping[str, str] | None,
        progress: Progress,
    ) -> None:
        """`corrections` to the speaker match are None for the base itself."""
        self._base, self.is_base = base, corrections is None
        self.has_words = any(segment.text.strip() for segment in segments)
        self.timed = is_timed(segments)
        names = {segment.speaker for segment in segments} - {""}
        # One name for a whole meeting, such as "all", says nothing about who spoke.
        self.has_speakers = bool(names) and (self.timed or len(names) > 1)
        self._by_channel = len(base.channels) > 1 and len({segment.channel for segment in segments}) > 1
        units = [] if self.is_base else [u for s in counted(segments, progress) for u in units_of(profile, s)]
        moved: dict[int, int] = {}
        if corrections is None:
            self.has_speakers, self.match = bool(names), {name: name for name in names}
        else:
            units = units if self.timed else self._timed_by_base(units)
            encounters = list(self._encounters(segments, units))
            if self._by_channel:
                moved = match_channels(encounters, {segment.channel for segment in segments})
                encounters = [
                    e for e in encounters if moved.get(e.ours.channel, e.ours.channel) == e.theirs.channel
                ]
            speakers = (segment.speaker for segment in segments)
            self.match = match_speakers(encounters, speakers, set(base.transcript.speakers)) | dict(
                corrections
            )
        renamed = {
            s.id: _with(
                s, self.match.get(s.speaker, "") if self.has_speakers else "", moved.get(s.channel, s.channel)
            )
            for s in segments
        }
        if not self.is_base and not self._by_channel:
            homes = home_channels(base.segments)
            renamed = {key: self._on_base_channel(s, homes) for key, s in renamed.items()}
        self.transcript = Transcript(renamed.values())
        units = [u if (s := renamed[u.segment.id]) is u.segment else replace(u, segment=s) for u in units]

        self.matched: dict[int, list[Unit | None]] = {
            key: list(own) if self.is_base else [None] * len(own) for key, own in base.units.items()
        }
        """By the base segment's id, the unit that stands for each of its units."""
        self.inserted: dict[tuple[int, int], list[Unit]] = {}
        """Units that the base lacks, by the place that they come before."""
        self.extra: list[Segment] = []
        """Segments where the base has no speech."""
        if not self.is_base:
            self._place(units)

    def hears(self, segment: Segment, other: Segment) -> bool:
        return not self._by_channel or segment.channel == other.channel

    def is_own(self, ours: Segment, theirs: Segment) -> bool:
        """Whether a segment of this version and one of the base may be the same person's."""
        return ours.speaker == theirs.speaker if ours.speaker and theirs.speaker else self.hears(ours, theirs)

    def own_near(self, theirs: Segment) -> list[Segment]:
        return [ours for ours in self.transcript.overlapping(*theirs.span) if self.is_own(ours, theirs)]

    def _timed_by_base(self, units: list[Unit]) -> list[Unit]:
        theirs = [unit for segment in self._base.segments for unit in self._base.units[segment.id]]
        timed = list(units)
        for _, a, a_end, b, b_end in _changes([u.word for u in units], [u.word for u in theirs]):
            for n in range(a, a_end) if theirs else ():
                timed[n] = replace(units[n], time=theirs[min(b + n - a, b_end - 1) if b_end else 0].time)
        return timed

    def _encounters(self, segments: list[Segment], units: list[Unit]) -> Iterator[Encounter]:
        """Shared words count as well as shared time, which cannot tell apart people who talk at once."""
        base = self._base
        words: dict[int, list[str]] = {}
        for unit in units:
            words.setdefault(unit.segment.id, []).append(unit.word)
        stretches = (
            [(s, s.span, words.get(s.id, [])) for s in segments]
            if self.timed
            else [(u.segment, (u.time, u.time + 1), [u.word]) for u in units]
        )
        for ours, span, said in stretches:
            distinct = set(said)
            for theirs in base.transcript.overlapping(*span):
                share = len(distinct.intersection(base.words[theirs.id])) / max(1, len(distinct))
                yield Encounter(ours, theirs, round(shared(span, theirs.span) * (1 + 3 * share)))

    def _on_base_channel(self, ours: Segment, homes: Mapping[str, int]) -> Segment:
        """Where only one side tells channels apart, the result and the scores use the base's."""
        base, channel = self._base, homes.get(ours.speaker)
        if len(base.channels) == 1:
            [channel] = base.channels
        elif channel is None and self.has_words and (near := base.transcript.overlapping(*ours.span)):
            channel = max(near, key=lambda theirs: shared(ours.span, theirs.span)).channel
        return ours if channel in (None, ours.channel) else replace(ours, channel=channel)

    def host(self, ours: Segment, span: Span, word: str = "") -> Segment | None:
        """The base's segment that a stretch of one of ours belongs to."""
        near = self._base.transcript.overlapping(span[0] - SLACK, span[1] + SLACK)
        own = [theirs for theirs in near if self.is_own(ours, theirs)]

        def says(theirs: Segment) -> bool:
            return any(
                u.word == word and abs(u.time - span[0]) < 2 * SECOND for u in self._base.units[theirs.id]
            )

        def is_vacant(theirs: Segment) -> bool:
            """Another speaker's segment takes it only where this version does not have that speaker."""
            there = self.own_near(theirs)
            return not there or not any(shared(s.span, span) for s in there) and (not word or says(theirs))

        others = (
            []
            if own
            else [t for t in near if mostly_shared(t.span, span) and self.hears(ours, t) and is_vacant(t)]
        )
        candidates = (
            own
            or others
            or [t for t in self._base.transcript.overlapping(*ours.span) if self.is_own(ours, t)]
        )
        if len(candidates) < 2:
            return next(iter(candidates), None)
        return max(candidates, key=lambda t: (says(t), min(t.end, span[1]) - max(t.start, span[0])))

    def _hosts(self, units: list[Unit]) -> list[Segment | None]:
        """For the units of one segment. Usually one of the base's is that person's, and near them all."""
        ours, times = units[0].segment, [unit.time for unit in units]
        first, last = min(times), max(times)
        near = self._base.transcript.overlapping(first - SLACK, last + 1 + SLACK)
        own = [theirs for theirs in near if self.is_own(ours, theirs)]
        if len(own) == 1 and own[0].start <= first + SLACK and own[0].end > last - SLACK:
            return [own[0]] * len(units)
        return [self.host(ours, (unit.time, unit.time + 1), unit.word) for unit in units]

    def _place(self, units: list[Unit]) -> None:
        base = self._base
        hosts = [
            host for _, own in groupby(units, attrgetter("segment.id")) for host in self._hosts(list(own))
        ]
        housed = {unit.segment.id for unit, host in zip(units, hosts, strict=True) if host}
        worded = {unit.segment.id for unit in units}
        for ours in self.transcript.segments if self.timed else ():
            host = self.host(ours, ours.span) if ours.id not in worded else None
            if ours.id not in housed and not (host and shared(host.span, ours.span)):
                self.extra.append(ours)
        streams: dict[Hashable, list[tuple[Unit, Segment]]] = {}
        last_host = {
            unit.segment.id: host for unit, host in zip(units[::-1], hosts[::-1], strict=True) if host
        }
        for unit, host in zip(units, hosts, strict=True):
            if host := host or last_host.get(unit.segment.id):
                last_host[unit.segment.id] = host
                streams.setdefault(base.stream(host), []).append((unit, host))
        for stream, placed in streams.items():
            self._align(base.streams[stream], placed)

    def _align(self, segments: list[Segment], placed: list[tuple[Unit, Segment]]) -> None:
        """Edit distance knows no time, so it works on one stretch between shared silences at a time."""
        ours = {unit.segment.span for unit, _ in placed if self.timed}
        starts = [start for start, _ in union([*((s.start, s.end + 1) for s in segments), *ours], SLACK)]
        stretches: dict[int, tuple[list[tuple[Segment, int]], list[tuple[Unit, Segment]]]] = {}
        for segment in segments:
            places = stretches.setdefault(bisect_right(starts, segment.start), ([], []))[0]
            places += [(segment, n) for n in range(len(self._base.units[segment.id]))]
        for unit, host in placed:
            stretches[bisect_right(starts, host.start)][1].append((unit, host))
        for places, units in stretches.values():
            theirs = [self._base.words[segment.id][n] for segment, n in places]
            for change, a, a_end, b, b_end in _changes(theirs, [unit.word for unit, _ in units]):
                if change == "insert":
                    for unit, host in units[b:b_end]:
                        self.inserted.setdefault(self._slot(places, a, host), []).append(unit)
                else:
                    for (segment, n), (unit, _) in zip(places[a:a_end], units[b:b_end], strict=False):
                        self.matched[segment.id][n] = unit

    def _slot(self, places: list[tuple[Segment, int]], index: int, host: Segment) -> tuple[int, int]:
        """Between two segments, a word goes to the one that it was said in."""
        before, after = places[index - 1] if index else None, places[index] if index < len(places) else None
        if not self._base.units[host.id]:
            return host.id, 0
        if after and (before is None or before[0] is after[0] or host.start >= after[0].start):
            return after[0].id, after[1]
        assert before
        return before[0].id, before[1] + 1
