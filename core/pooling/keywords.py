"""Keywords that most systems find where the reference lacks them, or miss where it has them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..intervals import Span, union
from ..model import Kind, Segment
from ..redacted_text import plain_words
from ..text import timed_words
from ..time import MILLISECOND, Time
from .records import Doubt, Topic

NEAR: Time = 500 * MILLISECOND
"""How far a hit's middle may lie outside the word, as in NIST's scoring."""


def is_hit(segment: Segment) -> bool:
    return "kwslist.kwid" in segment.extra


class Finder:
    def __init__(self, keywords: Iterable[str]) -> None:
        self._by_first: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for keyword in keywords:
            if words := plain_words(keyword):
                self._by_first[words[0]].append((keyword, words))

    def within(self, segment: Segment) -> Iterator[tuple[str, range, Span]]:
        """Each keyword with its place in `text.split()`, and its time, or else the segment's."""
        said = [(word, at) for at, token in enumerate(segment.text.split()) for word in plain_words(token)]
        times = None
        for first, (word, at) in enumerate(said):
            for keyword, words in self._by_first.get(word, ()):
                if [word for word, _ in said[first : first + len(words)]] == words:
                    times = timed_words(segment) if times is None else times
                    last = said[first + len(words) - 1][1]
                    span = (times[at].start, times[last].end) if at in times and last in times else None
                    yield keyword, range(at, last + 1), span or segment.span


def contradicted(
    finder: Finder, channels: tuple[int, ...], reference: list[Segment], systems: list[list[Segment]]
) -> Iterator[Doubt]:
    said: dict[str, list[Span]] = defaultdict(list)
    for segment in reference:
        for keyword, _, span in finder.within(segment) if segment.kind == Kind.SPEECH else ():
            said[keyword].append(span)
    hits: dict[str, list[tuple[Span, int]]] = defaultdict(list)
    for at, segments in enumerate(systems):
        for hit in segments:
            if hit.extra.get("kwslist.decision") == "YES":
                hits[hit.text].append((hit.span, at))
    count = len(systems)
    for keyword in sorted(said.keys() | hits.keys()):
        for span in dict.fromkeys(said[keyword]):
            against = count - len({at for hit, at in hits[keyword] if _near(hit, span)})
            if 2 * against > count:
                yield Doubt(Topic.KEYWORD, *span, channels, keyword, "", against, count)
        stray = [(hit, at) for hit, at in hits[keyword] if not any(_near(hit, s) for s in said[keyword])]
        for span in union((hit for hit, _ in stray), bridge=NEAR // 2):
            against = len({at for hit, at in stray if span[0] <= hit[0] <= span[1]})
            if 2 * against > count:
                yield Doubt(Topic.KEYWORD, *span, channels, "", keyword, against, count)


def _near(hit: Span, word: Span) -> bool:
    return word[0] - NEAR <= sum(hit) // 2 <= word[1] + NEAR
