"""Makes segments of bare timed words, as recognisers and aligners give them."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from operator import attrgetter

from .model import Segment, Word, replace
from .time import MILLISECOND, SECOND, Time

PAUSE: Time = 500 * MILLISECOND
LONGEST: Time = 20 * SECOND


def group_words(
    words: Iterable[Word], speaker: str = "", channel: int = 0, pause: Time = PAUSE, longest: Time = LONGEST
) -> list[Segment]:
    """Segments of one speaker's words on one channel, in time order, that keep every word's times.

    A segment ends at each pause, and at its widest gap when it would be longer than `longest`.
    """
    ordered = sorted(single_words(words), key=attrgetter("start"))
    return [segment_of(ordered[run], speaker, channel) for run in runs(ordered, pause=pause, longest=longest)]


def segment_of(words: list[Word], speaker: str = "", channel: int = 0) -> Segment:
    """The segment that just holds these words, of which there is at least one."""
    start, end = min([word.start for word in words]), max([word.end for word in words])
    return Segment(start, end, speaker, " ".join([word.text for word in words]), channel, words=tuple(words))


def single_words(words: Iterable[Word]) -> Iterator[Word]:
    """Makes each word one token of `text.split()`. The parts of "New York" both get the whole's times."""
    for word in words:
        parts = word.text.split()
        if parts == [word.text]:
            yield word
        else:
            yield from (replace(word, text=part) for part in parts)


def runs(words: list[Word], pause: Time = PAUSE, longest: Time = LONGEST) -> Iterator[slice]:
    """Where `group_words` divides words that are in order of their starts."""
    reached = list(accumulate([word.end for word in words], max))
    gaps = [0, *(word.start - end for word, end in zip(words[1:], reached, strict=False))]
    first, cut = 0, 0
    for at in range(1, len(words)):
        if gaps[at] >= pause:
            yield slice(first, at)
            first = cut = at
            continue
        # Cutting early would leave scraps, and cutting inside a word would make segments overlap.
        ripe = reached[at - 1] - words[first].start >= longest // 4
        if ripe and gaps[at] >= (gaps[cut] if cut > first else 0):
            cut = at
        if cut > first and reached[at] - words[first].start > longest:
            yield slice(first, cut)
            first = cut
    if words:
        yield slice(first, len(words))
