"""A place where versions differ, and what each has there."""

import zlib
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from ..intervals import Span
from ..model import Segment
from ..time import Time


class Sort(StrEnum):
    WORDS = "words"
    MARKUP = "markup or spelling"
    SPEAKER = "speaker"
    BOUNDARY = "boundary"
    SPEECH = "speech or not"


class Reading(NamedTuple):
    """What one version has at a difference."""

    value: str
    """Equal in versions that agree."""
    shown: str
    """For words, the text as typed; for a speaker, the name."""
    time: Time = 0
    segments: tuple[Segment, ...] = ()
    """For speech or not: what this version would have there."""


class Difference(NamedTuple):
    sort: Sort
    span: Span
    segment: Segment
    """The base's segment, or else the first that another version has there."""
    first: int
    last: int
    """Positions in the segment, where 2n + 1 is its unit n and 2n the space before that.

    For a boundary, `first` is 0 for the start and 1 for the end. Outside the base's speech, `last` is -1.
    """
    readings: tuple[Reading | None, ...]
    """By version; None where a version has nothing to say, as an RTTM about words."""

    @property
    def key(self) -> str:
        """A decision holds only as long as the versions read as they did."""
        values = repr([reading and reading.value for reading in self.readings])
        place = f"{self.segment.id}.{self.first}.{self.last}"
        return f"{self.sort.name.lower()}.{place}.{zlib.crc32(values.encode()):x}"

    @property
    def votes(self) -> Counter[str]:
        return Counter(reading.value for reading in self.readings if reading)

    @property
    def dissenters(self) -> int:
        return self.votes.total() - max(self.votes.values())

    @property
    def majority(self) -> int | None:
        """A version that has the reading of more than half."""
        value, count = self.votes.most_common(1)[0]
        having = (n for n, reading in enumerate(self.readings) if reading and reading.value == value)
        return next(having) if 2 * count > self.votes.total() else None
