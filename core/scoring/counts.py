"""What word scoring finds. Scores of several files are pooled with `+`."""

from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct, field

from ..time import Time


class Counts(Struct, frozen=True):
    correct: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0

    @property
    def words(self) -> int:
        return self.correct + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def wer(self) -> float:
        """Percent. With no words to get right it is 0, as in sclite."""
        return 100 * self.errors / self.words if self.words else 0.0

    @property
    def four(self) -> tuple[int, int, int, int]:
        return self.correct, self.substitutions, self.deletions, self.insertions


Step = tuple[str, str, str]
"""C, S, D or I; the reference's word; the hypothesis's. A missing word is empty."""

Move = tuple[int, int, str, bool]
"""The numbers of two words; whether S, I or D reached them; and whether they match."""


def counted(steps: list[Step]) -> Counts:
    count = [step[0] for step in steps].count
    return Counts(count("C"), count("S"), count("D"), count("I"))


def summed(counts: list[Counts]) -> Counts:
    return Counts(*(sum(map(attrgetter(name), counts)) for name in Counts.__struct_fields__))


class SegmentScore(NamedTuple):
    """A reference segment, or a segment of the hypothesis that has no reference."""

    recording: str
    channel: int
    speaker: str
    start: Time
    end: Time
    counts: Counts
    steps: list[Step]


class WordScore(Counts, frozen=True):
    segments: list[SegmentScore] = field(default_factory=list)

    @classmethod
    def of(cls, segments: list[SegmentScore]) -> "WordScore":
        return cls(*summed([segment.counts for segment in segments]).four, segments)

    def __add__(self, other: "WordScore") -> "WordScore":
        return WordScore(*summed([self, other]).four, self.segments + other.segments)

    @property
    def by_speaker(self) -> dict[str, Counts]:
        found: dict[str, list[Counts]] = {}
        for segment in self.segments:
            found.setdefault(segment.speaker, []).append(segment.counts)
        return {speaker: summed(counts) for speaker, counts in found.items()}

    @property
    def confusions(self) -> Counter[tuple[str, str]]:
        """Substitutions, as the reference's word and the hypothesis's."""
        return Counter((ours, theirs) for s in self.segments for kind, ours, theirs in s.steps if kind == "S")
