"""A tier as a file has it. Its annotations are kept in columns, which are quick to fill."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...core.time import Time

SAMPLE = 200
"""How many annotations of a tier are looked at to guess what it is."""


@dataclass(eq=False)
class FileTier:
    name: str
    starts: list[Time] = field(default_factory=list)
    ends: list[Time] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    participant: str = ""
    parent: "FileTier | None" = None
    links: list[int] | None = None
    """For a tier with no times of its own: the parent's annotation that each one refers to and spans."""
    estimated: set[int] = field(default_factory=set)
    """Annotations with an edge that the file leaves unaligned."""

    def add(self, start: Time, end: Time, text: str) -> None:
        self.starts.append(start)
        self.ends.append(end)
        self.texts.append(text)

    def sort(self) -> list[int]:
        """Puts a timed tier in time order, and returns each annotation's former place."""
        order = sorted(range(len(self.starts)), key=self.starts.__getitem__)
        if order != list(range(len(order))):
            self.starts = [self.starts[at] for at in order]
            self.ends = [self.ends[at] for at in order]
            self.texts = [self.texts[at] for at in order]
            self.estimated = {new for new, old in enumerate(order) if old in self.estimated}
        return order

    def around(self, start: Time, end: Time, text: str = "") -> int | None:
        """The annotation that holds the middle of a span. At a shared edge, the one that has the text."""
        middle = (start + end) // 2
        at = bisect_right(self.starts, middle) - 1
        if at > 0 and start == end == self.ends[at - 1] and text in self.texts[at - 1].split()[-3:]:
            return at - 1
        return at if at >= 0 and middle <= self.ends[at] else None

    def share_inside(self, other: "FileTier") -> float:
        spans = list(zip(self.starts[:SAMPLE], self.ends, strict=False))
        return sum(other.around(*span) is not None for span in spans) / len(spans) if spans else 1


def name_uniquely(tiers: Iterable[FileTier]) -> None:
    """Praat allows empty and repeated names, but two tiers must not become one speaker."""
    uses: dict[str, int] = {}
    for number, tier in enumerate(tiers, 1):
        name = tier.name = tier.name if tier.name.strip() else f"tier {number}"
        while tier.name in uses:
            uses[name] += 1
            tier.name = f"{name} ({uses[name]})"
        uses[tier.name] = 1
