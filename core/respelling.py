"""Finds and replaces single words, for spelling, contractions and names alike."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

from .edit import Edit
from .markup import Part, Token, tokenize
from .model import Segment, Word, replace
from .profile import Profile
from .text import timed_words


class Place(NamedTuple):
    """One word in a segment."""

    segment: Segment
    token: Token

    @property
    def characters(self) -> tuple[int, int]:
        """Where the word is, without its marks."""
        start = self.token.start + sum(len(tag.prefix) for tag in self.token.tags)
        return start, start + len(self.token.text)

    def becoming(self, text: str) -> "Change":
        return Change(self.segment, *self.characters, text)


class Change(NamedTuple):
    segment: Segment
    start: int
    end: int
    text: str
    """One or more words."""


def find(profile: Profile, segments: Iterable[Segment], wanted: Callable[[Token], object]) -> list[Place]:
    return [
        Place(segment, token)
        for segment in segments
        for token in tokenize(profile, segment.text)
        if token.part is Part.WORD and wanted(token)
    ]


def find_again(profile: Profile, place: Place, segment: Segment) -> Place | None:
    """The same word in a later version of its segment, unless it has been changed."""
    from rapidfuzz.distance import Levenshtein

    start, end = place.characters
    for block in Levenshtein.opcodes(place.segment.text, segment.text).as_matching_blocks():
        if block.a < end and start < block.a + block.size:
            at = max(start, block.a) - block.a + block.b
            same = find(profile, [segment], lambda token: token.text == place.token.text)
            if found := next((other for other in same if other.token.start <= at < other.token.end), None):
                return found
    return None


def respelt(changes: Iterable[Change]) -> Edit:
    """A word that becomes several shares its time among them, and its labels cover them all."""
    by_segment: dict[int, list[Change]] = {}
    for change in changes:
        by_segment.setdefault(change.segment.id, []).append(change)
    groups = by_segment.values()
    return Edit.between((group[0].segment for group in groups), map(_changed, groups))


def cased_like(model: str, text: str) -> str:
    if model.isupper() and len(model) > 1:
        return text.upper()
    return text[:1].upper() + text[1:] if model[:1].isupper() else text


def _changed(changes: list[Change]) -> Segment:
    old, pieces, done = changes[0].segment, [], 0
    for change in sorted(changes, key=lambda change: change.start):
        pieces += [old.text[done : change.start], change.text]
        done = change.end
    text = "".join(pieces) + old.text[done:]
    if not old.words and not old.labels:
        return replace(old, text=text)
    starts = [match.start() for match in re.finditer(r"\S+", old.text)]
    sizes = [1] * len(starts)
    for change in changes:
        sizes[bisect_right(starts, change.start) - 1] += len(change.text.split()) - 1
    first, new = [0, *accumulate(sizes)], text.split()
    words = [
        part for n, word in timed_words(old).items() for part in _shared(word, new[first[n] : first[n + 1]])
    ]
    labels = [
        replace(label, first=first[label.first], last=first[label.last + 1] - 1)
        if label.first is not None and label.last is not None and label.first <= label.last < len(sizes)
        else label
        for label in old.labels
    ]
    return replace(old, text=text, words=tuple(words), labels=tuple(labels))


def _shared(word: Word, texts: list[str]) -> list[Word]:
    letters = [0, *accumulate(map(len, texts))]
    times = [word.start + (word.end - word.start) * count // letters[-1] for count in letters]
    return [Word(text, *span, word.confidence) for text, span in zip(texts, pairwise(times), strict=True)]
