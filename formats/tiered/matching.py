"""Finds which words of a segment's text an annotation is about."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from difflib import SequenceMatcher

from ...core.model import Word
from ...core.time import Time

Range = tuple[int, int]
"""The first and last position in `text.split()`."""

_PUNCTUATION = re.compile(r"[\W_]+")


def bare(word: str) -> str:
    """Word tiers often drop the text's capitals and punctuation."""
    return _PUNCTUATION.sub("", word).casefold() or word


def places(tokens: list[str], words: list[str]) -> dict[int, int]:
    """The position among the tokens of each word that is there."""
    found: dict[int, int] = {}
    try:
        place = -1
        for at, word in enumerate(words):
            found[at] = place = tokens.index(word.strip(), place + 1)
        return found
    except ValueError:
        blocks = SequenceMatcher(None, list(map(bare, words)), list(map(bare, tokens))).get_matching_blocks()
        return {at + step: place + step for at, place, size in blocks for step in range(size)}


class WordClock:
    """Finds a segment's timed words by time."""

    def __init__(self, words: Mapping[int, Word]) -> None:
        self._by_place = words
        self._words = sorted(((word.start + word.end) // 2, place) for place, word in words.items())

    def within(self, start: Time, end: Time) -> Range | None:
        """The words whose middles lie in the span, or else the one that a shorter span is part of."""
        first, last = bisect_left(self._words, (start,)), bisect_left(self._words, (end,))
        inside = [place for _, place in self._words[first:last]]
        if inside:
            return min(inside), max(inside)
        for _, place in self._words[max(first - 1, 0) : first + 1]:
            if self._by_place[place].start <= start <= end <= self._by_place[place].end:
                return place, place
        return None
