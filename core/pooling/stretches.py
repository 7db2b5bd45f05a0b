"""Stretches in which most systems contradict the reference about speech, the speaker or the language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..assignment import best_pairs
from ..intervals import Span
from ..time import Time
from .records import Doubt, Topic

_CLUSTERS = {"", "s", "spk", "spkr", "speaker"}
Track = list[tuple[Time, Time, str]]
"""What one file says of some sound: labels over time, which may overlap."""


def contradicted(
    topic: Topic, channels: tuple[int, ...], reference: Track, systems: list[Track], closed: list[Span]
) -> Iterator[Doubt]:
    """Nothing in `closed` is doubted. A doubt's count is the one that holds for most of its time."""
    runs: list[tuple[Time, Time, tuple[str, str], Counter[int]]] = []
    for start, end, (shut, said, *heard) in _sweep([[(*span, "x") for span in closed], reference, *systems]):
        if topic == Topic.SPEECH:
            others = [min(labels, default="") for labels in heard if labels != said]
        else:
            # Whether there is speech at all is another topic.
            others = [min(labels) for labels in heard if said and labels and said.isdisjoint(labels)]
        if shut or 2 * len(others) <= len(systems):
            continue
        claims = min(said, default=""), max(sorted(others), key=others.count)
        joins = runs and runs[-1][1:3] == (start, claims)
        first, _, _, counts = runs.pop() if joins else (start, end, claims, Counter[int]())
        counts[len(others)] += end - start
        runs.append((first, end, claims, counts))
    for start, end, claims, counts in runs:
        yield Doubt(topic, start, end, channels, *claims, counts.most_common(1)[0][0], len(systems))


def renaming(tracks: list[tuple[Track, Track]], topic: Topic) -> dict[str, str]:
    """The reference's name for each of a system's labels, given (reference, system) for each channel.

    A system that knows none of the speakers' names has only clustered them, so its names go by shared time.
    """
    known = {label.casefold(): label for ours, _ in tracks for _, _, label in ours}
    used = {label for _, theirs in tracks for _, _, label in theirs}
    names = {label: known[label.casefold()] for label in used if label.casefold() in known}
    # Numbered names are a clusterer's, and say nothing by being the same as the reference's.
    if topic != Topic.SPEAKER or (names and not all(_is_numbered(label) for label in used)):
        return names
    shared: Counter[tuple[str, str]] = Counter()
    for both in tracks:
        for start, end, (said, heard) in _sweep(both):
            shared.update({(one, other): end - start for one in sorted(heard) for other in sorted(said)})
    return {label: f"new {label}" for label in names} | best_pairs(shared)


def _is_numbered(label: str) -> bool:
    stem = label.casefold().rstrip("0123456789")
    return label[-1].isdecimal() and len(label) - len(stem) <= 2 and stem.rstrip(" _-") in _CLUSTERS


def _sweep(tracks: Sequence[Track]) -> Iterator[tuple[Time, Time, list[set[str]]]]:
    """Each stretch in which nothing changes, with every track's labels."""
    events = sorted(
        event
        for at, track in enumerate(tracks)
        for start, end, label in track
        if start < end
        for event in ((start, at, label, 1), (end, at, label, -1))
    )
    active: list[Counter[str]] = [Counter() for _ in tracks]
    for (time, at, label, step), following in pairwise(events):
        active[at][label] += step
        if not active[at][label]:
            del active[at][label]
        if time < following[0]:
            yield time, following[0], [set(labels) for labels in active]
