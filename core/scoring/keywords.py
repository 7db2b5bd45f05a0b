"""The actual term-weighted value (ATWV) of a keyword search, by NIST's definition."""

from bisect import bisect_right
from collections.abc import Mapping
from heapq import heappop, heappush
from operator import itemgetter

from msgspec import Struct

from ..errors import TurnscribeError
from ..intervals import Span, total
from ..model import Segment
from ..profile import Profile
from ..time import MILLISECOND, SECOND, Time
from ..transcript import Transcript
from .occurrences import KeywordFinder
from .pairing import Pair, recording_pairs
from .regions import listed_regions, place_of
from .stretches import ErrorSpan

BETA = 999.9
TOLERANCE: Time = 500 * MILLISECOND
"""How far outside an occurrence the middle of a hit may lie."""


class KeywordCounts(Struct, frozen=True):
    text: str
    trials: int
    """One for each second of audio searched."""
    targets: int = 0
    """Occurrences in the reference."""
    correct: int = 0
    false_alarms: int = 0

    @property
    def misses(self) -> int:
        return self.targets - self.correct

    @property
    def twv(self) -> float | None:
        """None for a keyword that the reference never says."""
        if not self.targets:
            return None
        return self.correct / self.targets - BETA * self.false_alarms / (self.trials - self.targets)


class KeywordScore(Struct, frozen=True):
    duration: Time
    by_keyword: dict[str, KeywordCounts]
    """By keyword id, in the list's order."""
    errors: list[ErrorSpan]
    """Misses and false alarms, with the keyword's text in place of a speaker."""

    @property
    def scored(self) -> list[KeywordCounts]:
        return [counts for counts in self.by_keyword.values() if counts.targets]

    @property
    def atwv(self) -> float:
        """1 for a perfect search and 0 for one that returns nothing. It has no lower limit."""
        return sum(counts.twv or 0 for counts in self.scored) / len(self.scored)

    @property
    def miss(self) -> float:
        """Percent, averaged over keywords, as is `false_alarm`."""
        return 100 * sum(c.misses / c.targets for c in self.scored) / len(self.scored)

    @property
    def false_alarm(self) -> float:
        return 100 * sum(c.false_alarms / (c.trials - c.targets) for c in self.scored) / len(self.scored)


def score_keywords(
    reference: Transcript,
    hits: Transcript,
    keywords: Mapping[str, str],
    excerpts: Transcript | None = None,
    duration: Time | None = None,
    profile: Profile | None = None,
) -> KeywordScore:
    """`hits` is a kwslist, `keywords` each keyword's text by id, and `excerpts` an ECF.

    Only what lies in the excerpts is scored. `duration`, of all the audio searched, is theirs unless given.
    """
    if duration is None:
        if excerpts is None:
            raise TurnscribeError("ATWV depends on how much audio was searched: give an ECF or a duration.")
        duration = searched_time(excerpts)
    _check(reference, hits, keywords)
    finder = KeywordFinder(keywords, profile, any("rttm.span" in s.extra for s in reference.segments))
    counts = {keyword: [0, 0, 0] for keyword in keywords}
    errors: list[ErrorSpan] = []
    found = _channel_pairs(reference, hits)
    for pair, regions in zip(found, listed_regions(excerpts, found), strict=True):
        regions = None if excerpts is None else regions or []
        sides: dict[str, tuple[list[Span], list[Span]]] = {}
        for said in finder.occurrences(pair.reference):
            if _within(said.first_word, regions):
                sides.setdefault(said.keyword, ([], []))[0].append(said.span)
        for hit in pair.hypothesis:
            if hit.extra.get("kwslist.decision") == "YES" and _within(hit.span, regions):
                sides.setdefault(hit.extra["kwslist.kwid"], ([], []))[1].append(hit.span)
        for keyword, (targets, claimed) in sides.items():
            missed, false = unmatched(targets, claimed)
            for at, count in enumerate((len(targets), len(targets) - len(missed), len(false))):
                counts[keyword][at] += count
            for kind, spans in (("missed", missed), ("false alarm", false)):
                errors += [ErrorSpan(*place_of(pair), *span, kind, keywords[keyword]) for span in spans]
    trials, most = round(duration / SECOND), max([own[0] for own in counts.values()], default=0)
    if not most:
        raise TurnscribeError("No keyword occurs in the searched part of the reference, so there is no ATWV.")
    if trials <= most:
        raise TurnscribeError(
            f"A duration of {trials} s is too short for a keyword that occurs {most} times."
        )
    by_keyword = {keyword: KeywordCounts(keywords[keyword], trials, *own) for keyword, own in counts.items()}
    return KeywordScore(duration, by_keyword, sorted(errors))


def searched_time(excerpts: Transcript) -> Time:
    """A recording's channels count once, and a call that is split into a file for each side counts half."""
    spans: dict[tuple[str, bool], list[Span]] = {}
    for excerpt in excerpts.segments:
        split = excerpt.extra.get("ecf.source_type") == "splitcts"
        spans.setdefault((excerpts.channels[excerpt.channel].recording, split), []).append(excerpt.span)
    return sum(total(own) // (1 + split) for (_, split), own in spans.items())


def unmatched(targets: list[Span], hits: list[Span]) -> tuple[list[Span], list[Span]]:
    """The misses and false alarms that are left when as many as possible are paired one to one.

    Taking hits in time order, each with the open occurrence that closes first, gives the most pairs.
    """
    waiting = sorted(targets, reverse=True)
    reachable: list[tuple[Time, Time]] = []
    missed, false = [], []
    for hit in sorted(hits, key=sum):
        middle = sum(hit) / 2
        while waiting and waiting[-1][0] - TOLERANCE <= middle:
            start, end = waiting.pop()
            heappush(reachable, (end, start))
        while reachable and reachable[0][0] + TOLERANCE < middle:
            missed.append(heappop(reachable)[::-1])
        if reachable:
            heappop(reachable)
        else:
            false.append(hit)
    return [*missed, *((start, end) for end, start in reachable), *waiting], false


def _check(reference: Transcript, hits: Transcript, keywords: Mapping[str, str]) -> None:
    if not any(segment.words for segment in reference.segments):
        raise TurnscribeError("The reference has no word times, which scoring keywords needs.")
    for hit in hits.segments:
        if "kwslist.kwid" not in hit.extra:
            raise TurnscribeError("The hypothesis is not a kwslist of keyword hits.")
        if hit.extra["kwslist.kwid"] not in keywords:
            raise TurnscribeError(
                f"The keyword list has no {hit.extra['kwslist.kwid']!r}, which a hit names."
            )


def _channel_pairs(reference: Transcript, hits: Transcript) -> list[Pair]:
    """Strictly by number: hits that happen to be all on one channel are not about the mix."""
    found: dict[tuple[int, int], Pair] = {}
    lists: tuple[dict[int, list[Segment]], ...] = ({}, {})
    for number, sides in enumerate(recording_pairs(reference, hits)):
        for side, channels in enumerate(sides):
            for channel in channels:
                pair = found.setdefault((number, channel.index), Pair([], [], [], []))
                (pair.reference_channels, pair.hypothesis_channels)[side].append(channel)
                lists[side][channel.id] = (pair.reference, pair.hypothesis)[side]
    for own, transcript in zip(lists, (reference, hits), strict=True):
        for segment in transcript.segments:
            own[segment.channel].append(segment)
    return list(found.values())


def _within(span: Span, regions: list[Span] | None) -> bool:
    if regions is None:
        return True
    at = bisect_right(regions, span[0], key=itemgetter(0))
    return at > 0 and span[1] <= regions[at - 1][1]
