"""Finds where versions differ."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..intervals import Span
from ..markup import tokenize
from ..model import Segment, replace
from ..profile import Meaning, Profile
from ..progress import Progress, counted, no_progress, part
from ..scoring.garbage import uncollected
from ..transcript import time_order
from .differences import Difference, Reading, Sort
from .lineup import Base, Lineup, is_timed, speech_of
from .records import Setup, Version
from .timing import boundaries, covering_of, cut_at_pauses, speech_outside
from .units import Unit, joined


class Comparison:
    @uncollected()
    def __init__(
        self, versions: Sequence[Version], profile: Profile, setup: Setup, progress: Progress = no_progress
    ) -> None:
        self.versions, self.profile, self.setup = versions, profile, setup
        speech = [sorted(speech_of(version.segments), key=time_order) for version in versions]
        self.base_index = max(range(len(versions)), key=lambda n: _fitness(speech[n]))
        self._line_up(speech, part(progress, 0, 2))
        if not any(lineup.has_words for lineup in self.lineups):
            self._line_up(
                [self._cut(version) for version in range(len(versions))], lambda _: progress(0.5), again=True
            )
        segments = counted(self.base.segments, part(progress, 1, 2))
        found = [difference for segment in segments for difference in self._within(segment)]
        self.differences = sorted(
            [*found, *speech_outside(self.lineups)], key=lambda difference: difference.span
        )

    def _line_up(self, speech: list[list[Segment]], progress: Progress, again: bool = False) -> None:
        parts = [part(progress, n, len(speech) + 1) for n in range(len(speech) + 1)]
        self.base, self._speech = Base(speech[self.base_index], self.profile, parts[0]), speech
        matches = (
            [lineup.match for lineup in self.lineups] if again else [*self.setup.matches, *[{}] * len(speech)]
        )
        self.lineups: list[Lineup] = [
            Lineup(
                self.base, segments, self.profile, None if n == self.base_index else matches[n], parts[n + 1]
            )
            for n, segments in enumerate(speech)
        ]

    def _cut(self, version: int) -> list[Segment]:
        pieces, named = [], self.lineups[version].transcript.by_id
        for segment in self._speech[version]:
            others = (lineup.own_near(named[segment.id]) for lineup in self.lineups)
            pieces += cut_at_pauses(segment, others, self.setup.tolerance)
        return pieces

    def said(self, version: int, segment: Segment, first: int, last: int) -> list[Unit]:
        """A version's units at some positions of a base segment, counted as in `Difference`."""
        inserted, matched = self.lineups[version].inserted, self.lineups[version].matched.get(segment.id, ())
        units = []
        for position in range(first, last):
            index = position // 2
            if position % 2 == 0:
                if inserted:
                    units += inserted.get((segment.id, index), ())
            elif index < len(matched) and (unit := matched[index]):
                units.append(unit)
        return units

    def needs_a_person(self, difference: Difference) -> bool:
        """Neither a vote nor a bulk decision may lift a redaction."""
        theirs = (lineup.transcript.overlapping(*difference.segment.span) for lineup in self.lineups)
        texts = (segment.text for near in theirs for segment in near if len(segment.text) < 5000)
        said = (
            self.said(n, difference.segment, difference.first, difference.last)
            for n in range(len(self.lineups))
        )
        if difference.sort is Sort.SPEECH:
            return any(
                token.means(Meaning.REDACTION) for text in texts for token in tokenize(self.profile, text)
            )
        return any(unit.redacted for units in said for unit in units)

    def _within(self, segment: Segment) -> Iterator[Difference]:
        end = 2 * len(self.base.units[segment.id]) + 1
        said = [self.said(n, segment, 0, end) for n in range(len(self.lineups))]
        covering = [covering_of(lineup, segment, self.base) for lineup in self.lineups]
        absent = [
            lineup.timed and not (units or near)
            for lineup, units, near in zip(self.lineups, said, covering, strict=True)
        ]
        if any(absent):
            # Whether anything was said comes first. The versions that have words here offer them whole.
            readings = []
            for n, units in enumerate(said):
                text = (
                    joined([unit.typed for unit in units]) if units and n != self.base_index else segment.text
                )
                if absent[n] or (not units and not self.lineups[n].timed):
                    readings.append(Reading("", "no speech"))
                else:
                    readings.append(
                        Reading(f"speech {text}", text or "speech", segments=(replace(segment, text=text),))
                    )
            yield Difference(Sort.SPEECH, segment.span, segment, 0, end, tuple(readings))
            return
        # Most segments read the same in every version, and need no look at each word.
        worded = (units for lineup, units in zip(self.lineups, said, strict=True) if lineup.has_words)
        if len({tuple(unit.look for unit in units) for units in worded}) > 1:
            yield from self._words(segment, end)
        yield from self._speakers(segment, end, covering)
        yield from boundaries(self.base, self.lineups, segment, self.setup.tolerance)

    def _span(self, segment: Segment, first: int, last: int) -> Span:
        """From the middle of the word before to the middle of the word after."""
        units = self.base.units[segment.id]
        start = units[first // 2 - 1].time if first >= 2 else segment.start
        end = units[last // 2].time if last // 2 < len(units) else segment.end
        return min(start, end), max(start, end)

    def _words(self, segment: Segment, end: int) -> Iterator[Difference]:
        worded = [n for n, lineup in enumerate(self.lineups) if lineup.has_words]

        def sort_at(position: int) -> Sort | None:
            said = [self.said(n, segment, position, position + 1) for n in worded]
            if len({tuple([unit.word for unit in units]) for units in said}) > 1:
                return Sort.WORDS
            return Sort.MARKUP if len({tuple([unit.look for unit in units]) for units in said}) > 1 else None

        sorts = [sort_at(position) for position in range(end)]
        for between in range(2, end - 1, 2):
            if sorts[between] is None and sorts[between - 1] == sorts[between + 1]:
                sorts[between] = sorts[between - 1]
        for sort, run in groupby(range(end), key=sorts.__getitem__):
            positions = list(run)
            first, last = positions[0], positions[-1] + 1
            if sort is None:
                continue
            said = {n: self.said(n, segment, first, last) for n in worded}
            # "e-mail" and "email", or "all right" and "allright", are the same words.
            letters = {
                n: "".join(filter(str.isalnum, "".join(u.word for u in units))) for n, units in said.items()
            }
            sort = Sort.MARKUP if len(set(letters.values())) == 1 else Sort.WORDS
            values = (
                letters
                if sort is Sort.WORDS
                else {n: " ".join(u.look for u in units) for n, units in said.items()}
            )
            readings = (
                Reading(values[n], joined([unit.typed for unit in said[n]])) if n in said else None
                for n in range(len(self.lineups))
            )
            yield Difference(sort, self._span(segment, first, last), segment, first, last, tuple(readings))

    def _speakers(self, segment: Segment, end: int, covering: list[list[Segment]]) -> Iterator[Difference]:
        units = self.base.units[segment.id]
        theirs = (
            unit for lineup in self.lineups if lineup.has_speakers for unit in lineup.matched[segment.id]
        )
        if not segment.speaker or (units and all(u and u.segment.speaker == segment.speaker for u in theirs)):
            return

        def speaker(lineup: Lineup, near: list[Segment], index: int | None) -> str | None:
            if not lineup.has_speakers:
                return None
            if index is not None and (unit := lineup.matched[segment.id][index]):
                return unit.segment.speaker or None
            span = segment.span if index is None else (units[index].time, units[index].time + 1)
            best = max(near, key=lambda ours: min(ours.end, span[1]) - max(ours.start, span[0]), default=None)
            return best.speaker or None if best else segment.speaker

        def speakers_at(index: int) -> tuple[str | None, ...]:
            pairs = zip(self.lineups, covering, strict=True)
            return tuple(speaker(lineup, near, index if units else None) for lineup, near in pairs)

        for names, run in groupby(range(max(1, len(units))), key=speakers_at):
            if len(set(names) - {None}) > 1:
                indices = list(run)
                first, last = (2 * indices[0] + 1, 2 * indices[-1] + 2) if units else (0, end)
                readings = tuple(Reading(name, name) if name else None for name in names)
                yield Difference(
                    Sort.SPEAKER, self._span(segment, first, last), segment, first, last, readings
                )


def _fitness(segments: list[Segment]) -> tuple[bool, bool, bool]:
    """The base is the first version with words, times and speakers, or as many of these as any has."""
    return (
        any(s.text.strip() for s in segments),
        bool(segments) and is_timed(segments),
        any(s.speaker for s in segments),
    )
