"""Cuts time wherever any of several tracks starts or stops, so that each piece can be judged once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from operator import xor
from typing import NamedTuple

from ..assignment import best_pairs
from ..intervals import Span, union
from ..time import Time

Voices = Mapping[str, Sequence[Span]]
"""When each speaker talks."""


class Moment(NamedTuple):
    """Who talks in each of two versions, and which of the marked regions hold."""

    one: tuple[str, ...]
    other: tuple[str, ...]
    regions: tuple[bool, ...]


class ErrorSpan(NamedTuple):
    """A stretch that is wrong, for a picture or a listening queue."""

    recording: str
    channel: int
    """From 0."""
    start: Time
    end: Time
    kind: str
    """`missed`, `false alarm` or `confusion`."""
    speaker: str = ""


def moments(one: Voices, other: Voices, *regions: Iterable[Span]) -> dict[Moment, list[Span]]:
    """The spans in which each combination holds, from the first edge to the last."""
    switches: dict[Time, int] = {}
    for number, spans in enumerate([*regions, *one.values(), *other.values()]):
        bit = 1 << number
        for start, end in union(spans):
            switches[start] = switches.get(start, 0) | bit
            switches[end] = switches.get(end, 0) | bit
    times = sorted(switches)
    found: dict[int, list[Span]] = {}
    for start, end, state in zip(times, times[1:], accumulate(map(switches.__getitem__, times), xor)):  # noqa: B905
        found.setdefault(state, []).append((start, end))
    ones, others = list(one), list(other)
    return {
        Moment(
            tuple(ones[at] for at in _bits(state >> len(regions) & (1 << len(ones)) - 1)),
            tuple(others[at] for at in _bits(state >> len(regions) + len(ones))),
            tuple(bool(state >> at & 1) for at in range(len(regions))),
        ): spans
        for state, spans in found.items()
    }


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def length(spans: Iterable[Span]) -> Time:
    """Of spans that are known not to overlap."""
    return sum([end - start for start, end in spans])


def matched_speakers(found: Iterable[tuple[Moment, list[Span]]]) -> dict[str, str]:
    """The one-to-one match under which the two versions share the most time."""
    shared: dict[tuple[str, str], Time] = {}
    for moment, spans in found:
        time = length(spans)
        for one in moment.one:
            for other in moment.other:
                shared[one, other] = shared.get((one, other), 0) + time
    return best_pairs(shared)


def percent(part: int, whole: int) -> float:
    """Any error against nothing at all counts as 100."""
    return 100 * part / whole if whole else 100.0 * bool(part)
