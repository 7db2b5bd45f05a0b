"""Four corpora's rules for choosing clips. `speech` is always sorted, and its spans never touch."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from ..api import SECOND, Span, Time, intervals

MLS_SPEECH, MLS_LONGEST = 33 * SECOND, 90 * SECOND
CMN_REFERENCE, CMN_SKIPPED, CMN_LENGTH = 15 * SECOND, 15 * SECOND, 60 * SECOND
RATS_LENGTH = 120 * SECOND
SAFET_SECTIONS, SAFET_SECTION, SAFET_LENGTH = ("AB", "C", "D", "E", "F", "G"), 300 * SECOND, 180 * SECOND


class Clip(NamedTuple):
    label: str
    parts: list[Span]
    """Joined, they make the clip."""


class _Clock:
    """Counts only while there is speech."""

    def __init__(self, speech: list[Span]) -> None:
        self._speech, self._starts = speech, [start for start, _ in speech]
        self._before = [0, *accumulate(end - start for start, end in speech)]
        self.total = self._before[-1]

    def at(self, time: Time) -> Time:
        begun = bisect_right(self._starts, time)
        return self._before[begun] - max(0, self._speech[begun - 1][1] - time) if begun else 0

    def reaching(self, amount: Time) -> Time:
        last = bisect_left(self._before, amount) - 1
        return self._starts[last] + amount - self._before[last]

    def within(self, span: Span) -> Time:
        return self.at(span[1]) - self.at(span[0])


def _eligible(speech: list[Span]) -> Iterator[Span]:
    """Taking each as early as possible finds as many as there is room for."""
    clock, free = _Clock(speech), None
    for start, end in speech:
        start = start if free is None else max(start, free)
        while start < end and (amount := clock.at(start) + MLS_SPEECH) <= clock.total:
            # A later start in the same span has no fewer pauses before it is full.
            if (full := clock.reaching(amount)) - start > MLS_LONGEST:
                break
            yield start, full
            start = free = full


def mls_call(speech: list[Span], count: int = 2) -> list[Clip]:
    return [Clip("call", [span]) for span in islice(_eligible(speech), count)]


def mls_broadcast(speech: list[Span], narrowband: list[Span], count: int = 1) -> list[Clip]:
    """A second clip lies as far from the first as it can, so that it is less likely to be the same voice."""
    stretches = [intervals.crop(speech, stretch) for stretch in narrowband]
    first = next((span for own in stretches for span in _eligible(own)), None)
    if first is None:
        return []
    last = _mirrored([next(span for own in stretches[::-1] for span in _eligible(_mirrored(own)))])[0]
    return [Clip("broadcast", [span]) for span in [first, last][: count if first[1] <= last[0] else 1]]


def _mirrored(spans: list[Span]) -> list[Span]:
    return [(-end, -start) for start, end in reversed(spans)]


def _densest(speech: list[Span], within: Span, length: Time) -> Span:
    """Of equally dense windows, the earliest."""
    own = intervals.crop(speech, within)
    edges = {within[0], *(start for start, _ in own), *(end - length for _, end in own)}
    starts, clock = sorted(min(max(edge, within[0]), within[1] - length) for edge in edges), _Clock(own)
    return max(((start, start + length) for start in starts), key=clock.within)


def call_my_net(speech: list[Span], extent: Span) -> list[Clip]:
    start, end = extent
    reference = Clip("reference", [(start, min(start + CMN_REFERENCE, end))])
    rest = start + CMN_REFERENCE + CMN_SKIPPED
    if end - rest < 3 * CMN_LENGTH:
        return [reference] if reference.parts == [extent] else [reference, Clip("whole call", [extent])]
    edges = [rest + (end - rest) * third // 3 for third in range(4)]
    return [reference] + [
        Clip(label, [_densest(speech, (edges[third], edges[third + 1]), CMN_LENGTH)])
        for third, label in enumerate(("beginning", "middle", "end"))
    ]


def rats(speech: list[Span], count: int | None = None) -> list[Clip]:
    """What is left after the last whole clip is not used."""
    clips, parts, needed = [], [], RATS_LENGTH
    for start, end in speech:
        while start < end:
            parts.append((start, cut := min(end, start + needed)))
            start, needed = cut, needed - (cut - start)
            if not needed:
                clips.append(Clip("joined speech", parts))
                parts, needed = [], RATS_LENGTH
    return clips[:count]


def safe_t(speech: list[Span], extent: Span, count: int = 5) -> list[Clip]:
    """The densest snippet of each section, from the `count` sections where that has most speech."""
    snippets, clock = {}, _Clock(speech)
    for number, name in enumerate(SAFET_SECTIONS):
        start = extent[0] + number * SAFET_SECTION
        end = min(start + SAFET_SECTION, extent[1])
        if end - start >= SAFET_LENGTH and clock.within((start, end)):
            snippets[name] = _densest(speech, (start, end), SAFET_LENGTH)
    best = sorted(snippets, key=lambda name: -clock.within(snippets[name]))[:count]
    return [Clip(name, [span]) for name, span in snippets.items() if name in best]
