"""Finds where a reference says each keyword."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..intervals import Span
from ..markup import tokenize
from ..model import Kind, Segment
from ..profile import Meaning, Profile
from ..scoring_text import scoring_words
from ..text import timed_words
from ..time import MILLISECOND, Time

LONGEST_PAUSE: Time = 500 * MILLISECOND
"""Between the words of one occurrence."""
_PLAIN = Profile("plain")


class _Said(NamedTuple):
    start: Time
    end: Time
    text: str
    """Empty for a filled pause or fragment, which a phrase may contain."""


class Occurrence(NamedTuple):
    keyword: str
    span: Span
    first_word: Span


class KeywordFinder:
    """An RTTM's words are taken as they are. Other text loses its punctuation and markup, as do keywords."""

    def __init__(self, keywords: Mapping[str, str], profile: Profile | None, verbatim: bool) -> None:
        self._profile, self._verbatim = profile or _PLAIN, verbatim
        self._by_first_word: dict[str, list[tuple[str, list[str]]]] = {}
        for keyword, text in keywords.items():
            if words := [word for _, word in self._words(text) if word]:
                self._by_first_word.setdefault(words[0], []).append((keyword, words[1:]))

    def occurrences(self, segments: Sequence[Segment]) -> Iterator[Occurrence]:
        """In the segments of one channel. A phrase is said by one speaker."""
        by_speaker: dict[str, list[_Said]] = {}
        for segment in segments:
            if segment.kind == Kind.SPEECH:
                by_speaker.setdefault(segment.speaker, []).extend(self.said(segment))
        for words in by_speaker.values():
            words.sort(key=lambda word: word.start)
            for at, first in enumerate(words):
                for keyword, rest in self._by_first_word.get(first.text, ()):
                    if last := _last_word(words, at, rest):
                        yield Occurrence(keyword, (first.start, last.end), (first.start, first.end))

    def said(self, segment: Segment) -> Iterator[_Said]:
        spans = _word_spans(segment)
        skipped = {
            label.first
            for label in segment.labels
            if label.layer == "lexeme type" and label.value.lower() in ("fp", "frag")
        }
        for at, text in self._words(segment.text):
            yield _Said(*spans[at], "" if at in skipped else text)

    def _words(self, text: str) -> Iterator[tuple[int, str]]:
        """Each word with its place in `text.split()`."""
        parts = text.split()
        if self._verbatim:
            yield from enumerate(map(str.casefold, parts))
            return
        tokens = tokenize(self._profile, " ".join(parts))
        ends = list(accumulate(len(part) + 1 for part in parts))
        skipped = {token.start for token in tokens if token.means(Meaning.FILLED_PAUSE, Meaning.PARTIAL)}
        for word in scoring_words(tokens):
            yield bisect_right(ends, word.start), "" if word.start in skipped else word.text.casefold()


def _word_spans(segment: Segment) -> list[Span]:
    """A word with no time of its own lies somewhere between its timed neighbours."""
    timed, count = timed_words(segment), len(segment.text.split())
    ends, following = [0] * count, segment.end
    for at in reversed(range(count)):
        ends[at], following = (timed[at].end, timed[at].start) if at in timed else (following, following)
    spans, reached = [], segment.start
    for at, end in enumerate(ends):
        start, reached = (timed[at].start, end) if at in timed else (min(reached, end), reached)
        spans.append((start, end))
    return spans


def _last_word(words: list[_Said], at: int, rest: list[str]) -> _Said | None:
    for wanted in rest:
        while True:
            at += 1
            if at == len(words) or words[at].start - words[at - 1].end > LONGEST_PAUSE:
                return None
            if words[at].text:
                break
        if words[at].text != wanted:
            return None
    return words[at]
