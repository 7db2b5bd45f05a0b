"""How well two annotators agree, when neither is the reference. Swapping them changes no figure."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from operator import add
from statistics import fmean, median
from typing import Any

from msgspec import Struct, field
from msgspec.structs import astuple

from ..errors import TurnscribeError
from ..model import Kind
from ..profile import Profile
from ..time import SECOND, Time, to_seconds
from ..transcript import Transcript
from .garbage import uncollected
from .pairing import Pair, pairs
from .regions import hull, spans_of, table_extents, voices
from .stretches import Moment, length, matched_speakers, moments

FURTHEST: Time = SECOND
"""Boundaries further apart than this are different boundaries."""

Labels = tuple[Hashable, Hashable]


def kappa(labels: Iterable[Labels] | Mapping[Any, int]) -> float | None:
    """Cohen's kappa of pairs of labels, or of their counts. None when both only ever give the same one."""
    counts = Counter(labels)
    firsts, seconds = Counter(), Counter()
    for (first, second), count in counts.items():
        firsts[first] += count
        seconds[second] += count
    items = counts.total()
    agreed = items * sum(count for (first, second), count in counts.items() if first == second)
    by_chance = sum(count * seconds[label] for label, count in firsts.items())
    return (agreed - by_chance) / (items**2 - by_chance) if items**2 > by_chance else None


class Agreement(Struct, frozen=True):
    """Adds up over files: `sum(agreements, Agreement())`. A figure is None when nothing can show it."""

    words: int = 0
    """In both versions together."""
    word_errors: int = 0
    """Of each version against the other, together."""
    talkers: Counter[tuple[frozenset[int], frozenset[int]]] = field(default_factory=Counter)
    """Time by who talks in each version. Speakers are numbered by how much they talk."""
    deviations: list[Time] = []
    """The distance within each pair of boundaries."""
    boundaries: int = 0
    """In both versions together."""

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(*map(add, astuple(self), astuple(other)))

    @property
    def word_disagreement(self) -> float | None:
        """Percent."""
        return 100 * self.word_errors / self.words if self.words else None

    @property
    def kappa(self) -> float | None:
        """On who talks at each moment."""
        return kappa(self.talkers)

    @property
    def speech_kappa(self) -> float | None:
        """On whether anyone talks."""
        counts = Counter()
        for (one, other), time in self.talkers.items():
            counts[bool(one), bool(other)] += time
        return kappa(counts)

    @property
    def boundary_deviation(self) -> float | None:
        """The mean, in seconds."""
        return fmean(map(to_seconds, self.deviations)) if self.deviations else None

    @property
    def median_deviation(self) -> float | None:
        return median(map(to_seconds, self.deviations)) if self.deviations else None

    @property
    def paired_boundaries(self) -> float | None:
        """The percent of boundaries that have a counterpart, and so a deviation."""
        return 200 * len(self.deviations) / self.boundaries if self.boundaries else None


@uncollected()
def agreement(
    one: Transcript, other: Transcript, profile: Profile | None = None, characters: bool = False
) -> Agreement:
    """Recordings that only one of them has are left out of kappa and boundaries."""
    found = pairs(one, other)
    shared = {pair.recording for pair in found if pair.paired}
    if not shared:
        raise TurnscribeError("The two versions have no recording in common.")
    timed = (_in_time(pair) for pair in found if pair.recording in shared)
    return sum(timed, _in_words(one, other, profile, characters))


def _in_words(one: Transcript, other: Transcript, profile: Profile | None, characters: bool) -> Agreement:
    if not all(any(segment.text for segment in version.segments) for version in (one, other)):
        return Agreement()
    from .cpwer import score_speakers
    from .wer import WordOptions, score_words

    options = WordOptions(profile=profile, characters=characters)
    both = score_words(one, other, options) + score_words(other, one, options)
    if len(one.speakers) > 1 and len(other.speakers) > 1 and any(map(_shares_a_channel, (one, other))):
        # Words said at once have no one order, and choosing different ones is no disagreement.
        apart = score_speakers(one, other, options) + score_speakers(other, one, options)
        both = min(both, apart, key=lambda score: score.wer)
    return Agreement(both.words, both.substitutions + both.deletions + both.insertions)


def _shares_a_channel(version: Transcript) -> bool:
    heard = {(s.channel, s.speaker) for s in version.segments if s.kind == Kind.SPEECH}
    return len(heard) > len({channel for channel, _ in heard})


def _in_time(pair: Pair) -> Agreement:
    one = voices(pair.reference, pair.reference_channels)
    other = voices(pair.hypothesis, pair.hypothesis_channels)
    segments, channels = pair.reference + pair.hypothesis, pair.reference_channels + pair.hypothesis_channels
    whole = hull([(0, 0), *(segment.span for segment in segments), *table_extents(channels)])
    found = moments(one, other, whole, spans_of(segments, Kind.UNSCORED))
    scored = [(moment, spans) for moment, spans in found.items() if moment.regions == (True, False)]
    match = matched_speakers(scored)
    deviations = [
        distance
        for ours, theirs in match.items()
        for side in (0, 1)
        for distance in _distances(*(sorted({t[side] for t in own}) for own in (one[ours], other[theirs])))
    ]
    turns = [*one.values(), *other.values()]
    return Agreement(
        talkers=_talkers([(moment, length(spans)) for moment, spans in scored], match),
        deviations=deviations,
        boundaries=sum(len({turn[side] for turn in own}) for own in turns for side in (0, 1)),
    )


def _talkers(times: list[tuple[Moment, Time]], match: dict[str, str]) -> Counter:
    """Names would make pooled files seem to agree more, since chance seldom picks one name among many."""
    known_as = {theirs: ours for ours, theirs in match.items()}
    people = [
        ([(n, match.get(n)) for n in moment.one], [(known_as.get(n), n) for n in moment.other], time)
        for moment, time in times
    ]
    talk = Counter()
    for one, other, time in people:
        for person in one + other:
            talk[person] += time
    rank = {person: at for at, (person, _) in enumerate(talk.most_common())}
    return Counter(
        {
            (frozenset(map(rank.get, one)), frozenset(map(rank.get, other))): time
            for one, other, time in people
        }
    )


def _distances(one: list[Time], other: list[Time]) -> list[Time]:
    """Between boundaries that are each other's nearest."""
    nearest = ((time, _nearest(other, time)) for time in one)
    return [abs(a - b) for a, b in nearest if abs(a - b) <= FURTHEST and _nearest(one, b) == a]


def _nearest(times: list[Time], to: Time) -> Time:
    at = bisect_left(times, to)
    return min(times[max(at - 1, 0) : at + 1], key=lambda time: abs(time - to))
