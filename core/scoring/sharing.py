"""Decides which words of the hypothesis are aligned with which segments of the reference."""

from array import array
from bisect import bisect_left, bisect_right
from itertools import accumulate
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ..model import Segment
from ..time import Time
from .wording import Said, Wording

Timed = tuple[Time, str]


class Share(NamedTuple):
    """One alignment's worth."""

    segments: list[Segment]
    texts: list[Timed]

    @property
    def text(self) -> str:
        return " ".join([text for _, text in sorted(self.texts, key=itemgetter(0))])


def shares(
    ours: list[Segment], theirs: list[Segment], reference: Wording, hypothesis: Wording
) -> list[Share]:
    """The reference has at least one segment."""
    texts: list[list[Timed]] = [[] for _ in ours]
    rest = theirs if hypothesis.by_word else _give_twins(ours, theirs, texts)
    reached = list(accumulate([segment.end for segment in ours], max))
    starts = [segment.start for segment in ours]
    # How far the alignment that holds each segment must run. A CTM has no segments of its own to keep to.
    runs_to = [len(ours) - 1 if reference.by_word else at for at in range(len(ours))]
    for segment in rest:
        if segment.text and not segment.words:
            first = min(bisect_right(reached, segment.start), len(ours) - 1)
            # Text with no times at all may be about any part.
            last = bisect_left(starts, segment.end) - 1 if segment.end else len(ours) - 1
            runs_to[first] = max(runs_to[first], last)
            texts[first].append((segment.start, segment.text))
    _give_by_time(
        ours, [word for segment in rest if segment.words for word in hypothesis.said(segment)], texts
    )
    found: list[Share] = []
    last = -1
    for at, segment in enumerate(ours):
        if at > last:
            found.append(Share([], []))
        last = max(last, runs_to[at])
        found[-1].segments.append(segment)
        found[-1].texts.extend(texts[at])
    return found


def _give_twins(ours: list[Segment], theirs: list[Segment], texts: list[list[Timed]]) -> list[Segment]:
    """A segment with the very times of a reference segment is about that one, whoever else is talking."""
    free: dict[tuple[int, int], list[int]] = {}
    for at, segment in enumerate(ours):
        free.setdefault(segment.span, []).append(at)
    rest = []
    for segment in theirs:
        if twins := free.get(segment.span):
            at = next((at for at in twins if ours[at].speaker == segment.speaker), twins[0])
            twins.remove(at)
            texts[at].append((segment.start, segment.text))
        else:
            rest.append(segment)
    return rest


def _give_by_time(ours: list[Segment], words: list[Said], texts: list[list[Timed]]) -> None:
    """As in sclite, each segment takes words until one's middle is past its end. The last takes all."""
    # sclite holds the ends in single precision, which decides for a middle that is just on one.
    ends, at = array("f", [segment.end / 1e6 for segment in ours]), 0
    for word in sorted(words, key=attrgetter("start")):
        while word.middle >= ends[at] and at < len(ends) - 1:
            at += 1
        texts[at].append((word.start, word.text))
