"""When word errors happen, for the timeline and for listening."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter

from ..intervals import Span
from ..model import Word
from ..redacted_text import WORD
from ..time import SECOND, Time
from .counts import SegmentScore, WordScore
from .report import Mistake, Unit

KINDS = {"D": "deletion", "I": "insertion", "S": "substitution"}
LONG: Time = 15 * SECOND
"""A shorter segment is best heard whole."""
_start = attrgetter("start")


def mistakes(unit: Unit, score: WordScore, between: str, hidden: Callable[[str], bool]) -> Iterator[Mistake]:
    """One for each kind of error in a segment; in a long one with word times, one for each run of errors."""
    timed = [sorted((w for s in side.segments for w in s.words), key=_start) for side in unit[1:]]
    for segment in score.segments:
        if not segment.counts.errors:
            continue
        secret = any(hidden(" ".join(step[side] for step in segment.steps)) for side in (1, 2))
        anchors = _anchors(segment, timed) if segment.end - segment.start > LONG else {}
        places, at = list(anchors), 0
        found: dict[tuple[Span, str], list[str]] = {}
        for kind, run in groupby(segment.steps, key=lambda step: step[0]):
            steps = list(run)
            if kind != "C":
                # From the timed word before the run to the one after it.
                before, after = bisect_left(places, at), bisect_left(places, at + len(steps))
                start = anchors[places[before - 1]].start if before else segment.start
                end = anchors[places[after]].end if after < len(places) else segment.end
                _, ours, theirs = (between.join(words).strip() for words in zip(*steps, strict=True))
                found.setdefault(((start, end), kind), []).append(" → ".join(filter(None, (ours, theirs))))
            at += len(steps)
        for (span, kind), texts in found.items():
            yield Mistake(*span, KINDS[kind], segment.speaker, WORD if secret else "; ".join(texts))


def _anchors(segment: SegmentScore, timed: list[list[Word]]) -> dict[int, Word]:
    """The times of steps, by position. Steps carry none, so their words are found among the timed ones."""
    from rapidfuzz.distance import Indel  # Slow to load, and most scoring draws nothing.

    for side, words in enumerate(timed, 1):
        near = words[
            bisect_left(words, segment.start, key=_start) : bisect_right(words, segment.end, key=_start)
        ]
        said = [step[side] for step in segment.steps]
        blocks = Indel.editops(said, [word.text.lower() for word in near]).as_matching_blocks()
        anchors = {block.a + n: near[block.b + n] for block in blocks for n in range(block.size)}
        if 2 * len(anchors) > len(said) - said.count(""):
            return anchors
    return {}
