"""Which of a version's channels and speakers are which of the base's."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..assignment import best_pairs
from ..model import Segment


class Encounter(NamedTuple):
    """A version's segment and one of the base's that share some time."""

    ours: Segment
    theirs: Segment
    weight: int


def match_channels(encounters: Iterable[Encounter], channels: set[int]) -> dict[int, int]:
    """Channels stay as they are numbered, unless another order fits at least twice as well."""
    weights: Counter[tuple[int, int]] = Counter()
    for ours, theirs, weight in encounters:
        weights[ours.channel, theirs.channel] += weight
    pairs = best_pairs(weights)
    as_numbered = sum(weights[channel, channel] for channel in channels)
    if sum(weights[pair] for pair in pairs.items()) < 2 * as_numbered:
        return {}
    # A channel that matches nothing must not be left on one that another has taken.
    displaced = sorted((channels - pairs.keys()) & set(pairs.values()))
    return pairs | dict(zip(displaced, sorted(pairs.keys() - set(pairs.values())), strict=False))


def match_speakers(encounters: Iterable[Encounter], names: Iterable[str], known: set[str]) -> dict[str, str]:
    """`names` are the version's speakers, and `known` the base's."""
    weights: Counter[tuple[str, str]] = Counter()
    for ours, theirs, weight in encounters:
        if ours.speaker and theirs.speaker:
            weights[ours.speaker, theirs.speaker] += weight
    match = best_pairs(weights)
    taken = known & set(match.values())
    # Someone whom the base lacks keeps their name, unless that is another person's there.
    return {name: f"{name} (other)" if name in taken else name for name in names if name} | match


def home_channels(segments: Iterable[Segment]) -> dict[str, int]:
    """The channel that each speaker uses most."""
    counts = Counter((segment.speaker, segment.channel) for segment in segments if segment.speaker)
    return dict(pair for pair, _ in reversed(counts.most_common()))
