"""A listening queue: stretches of sound, each with a question that one key answers."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from .intervals import Span
from .model import Segment


class Entry(NamedTuple):
    span: Span
    text: str
    """One line for the list."""
    channel: int | None = None
    """The one channel to hear; None for everyone."""
    segment_id: int | None = None
    """The segment that becomes current. Without one, the span becomes the selection."""
    whole: bool = False
    """Whether to play that segment as it is now, whatever has been done to its edges, instead of `span`."""
    characters: tuple[int, int] | None = None
    """What to select in the segment's text."""
    detail: Any = None
    """Whatever the queue's answers need."""

    @classmethod
    def of(cls, segment: Segment, text: str = "", alone: bool = True, **more: Any) -> Self:
        channel = segment.channel if alone else None
        return cls(segment.span, text or segment.text, channel, segment.id, True, **more)


class Queue:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self.answers = [""] * len(self.entries)
        self.index = 0

    @property
    def entry(self) -> Entry:
        return self.entries[self.index]

    @property
    def answered(self) -> int:
        return len(self.answers) - self.answers.count("")

    def mark(self, index: int, answer: str) -> None:
        self.answers[index] = answer

    def insert(self, entry: Entry) -> None:
        """Puts an entry straight after the current one."""
        self.entries.insert(self.index + 1, entry)
        self.answers.insert(self.index + 1, "")

    def next_open(self) -> int | None:
        """The next entry with no answer, going round the end."""
        count = len(self.entries)
        later = ((self.index + step) % count for step in range(1, count + 1))
        return next((index for index in later if not self.answers[index]), None)
