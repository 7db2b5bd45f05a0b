"""Set operations on spans of time. Results are sorted and never touch one another."""

from collections.abc import Iterable

from .time import Time

Span = tuple[Time, Time]


def union(spans: Iterable[Span], bridge: Time = 0) -> list[Span]:
    """Joins spans that overlap or lie at most `bridge` apart."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if end <= start:
            continue
        if joined and start <= joined[-1][1] + bridge:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def crop(spans: Iterable[Span], within: Span) -> list[Span]:
    return union((max(start, within[0]), min(end, within[1])) for start, end in spans)


def gaps(spans: Iterable[Span], within: Span) -> list[Span]:
    """The parts of `within` that no span covers."""
    edges = [within[0], *(edge for span in crop(spans, within) for edge in span), within[1]]
    return union(zip(edges[::2], edges[1::2], strict=True))


def total(spans: Iterable[Span]) -> Time:
    """Time covered, counting overlap once."""
    return sum(end - start for start, end in union(spans))
