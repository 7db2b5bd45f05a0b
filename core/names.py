"""Names and acronyms: their spellings, which of those are alike, and making them one.

A spelling is a word with its name mark, if it has one, and without a possessive ending: `^Jon` or `Jon`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from .errors import EditError
from .markup import Part, Token, tokenize
from .model import Segment
from .profile import Meaning, Profile
from .respelling import Change, Place, find
from .spelling import folded
from .text import clean

ALIKE = 0.7
"""The share of their letters that near-duplicates have in common: Steven and Stephen just do."""
MOST_SIMILAR = 20
_NAMING = (Meaning.NAME, Meaning.ACRONYM, Meaning.LETTERS)
_ENDING = re.compile(r"(?<=.)['’](?:s|d|ll|m|re|ve)?$", re.IGNORECASE)
_MARK = re.compile(r"[^\w'’]*")


class Tally(NamedTuple):
    """The words of one transcript."""

    counts: Counter[str]
    marked: set[str]
    capitalised: set[str]


class Name(NamedTuple):
    spelling: str
    files: dict[str, int]
    similar: list[str]

    @property
    def total(self) -> int:
        return sum(self.files.values())


def bare(spelling: str) -> str:
    return _MARK.sub("", spelling, count=1)


def spelling_of(token: Token) -> str:
    """Empty for a word that is never listed. Redacted names must not turn up in a report."""
    word = token.text if token.text.isalpha() else _ENDING.sub("", token.text)
    if not token.tags and not token.inside:
        return word
    return "" if token.means(Meaning.PARTIAL, Meaning.REDACTION) else _mark(token) + word


def tally(profile: Profile, segments: Iterable[Segment]) -> Tally:
    counts, marked, capitalised = Counter[str](), set(), set()
    for segment in segments:
        # In text that is all capitals, a capital says nothing.
        cased, within = not segment.text.isupper(), False
        for token in tokenize(profile, segment.text):
            if token.part is Part.WORD and (spelling := spelling_of(token)):
                counts[spelling] += 1
                if (token.tags or token.inside) and token.means(*_NAMING):
                    marked.add(spelling)
                elif cased and not spelling.islower() and _has_capital(spelling, within):
                    capitalised.add(spelling)
                within = token.text[-1] not in ".?!"
            elif token.text in (".", "?", "!") or token.means(Meaning.RESTART):
                within = False
    return Tally(counts, marked, capitalised)


def listed(tallies: Mapping[str, Tally]) -> list[Name]:
    """The names of several files, in alphabetical order."""
    marked = {spelling for one in tallies.values() for spelling in one.marked}
    named = marked.union(*(one.capitalised for one in tallies.values()))
    # A spoken letter would bring in every "a" and "I".
    words = {word for spelling in marked if len(word := _key(spelling)) > 1}
    named |= {s for s in set().union(*(one.counts for one in tallies.values())) if _key(s) in words}
    files: dict[str, dict[str, int]] = {s: {} for s in sorted(named, key=lambda s: (_key(s), s))}
    for file, one in tallies.items():
        for spelling in one.counts.keys() & named:
            files[spelling][file] = one.counts[spelling]
    return [Name(*pair, similar) for pair, similar in zip(files.items(), _similar(list(files)), strict=True)]


def mentions(profile: Profile, segments: Iterable[Segment], spellings: Collection[str]) -> list[Place]:
    words = [bare(spelling) for spelling in spellings]
    likely = (segment for segment in segments if any(word in segment.text for word in words))
    return find(profile, likely, lambda token: spelling_of(token) in spellings)


def checked_name(text: str) -> str:
    words = clean(text).split()
    if not words or not all(bare(word) and not set(word) & set("<>{}[]()") for word in words):
        raise EditError("The new spelling must be one or more words, with no tags round them.")
    return " ".join(words)


def unifying(profile: Profile, segments: Iterable[Segment], old: Collection[str], new: str) -> list[Change]:
    return renaming(profile, mentions(profile, segments, old), new)


def renaming(profile: Profile, places: Iterable[Place], new: str) -> list[Change]:
    """A word keeps its own mark unless `new` has one that the profile knows, and always its ending."""
    marks = [tag.prefix for tag in profile.tags if tag.prefix and tag.meaning in _NAMING]
    mark = next((mark for mark in marks if new.startswith(mark)), "")
    changes = []
    for place in places:
        (segment, token), (start, _) = place, place.characters
        own = _mark(token)
        end = start + len(spelling_of(token)) - len(own)
        others = segment.text[token.start : start].replace(own, "", 1)
        text = others + " ".join((mark or own) + bare(word) for word in new.split())
        if text != segment.text[token.start : end]:
            changes.append(Change(segment, token.start, end, text))
    return changes


def _has_capital(word: str, within_sentence: bool) -> bool:
    """One that neither the start of a sentence nor the word "I" explains."""
    return len(word) > 1 and any(map(str.isupper, word if within_sentence else word[1:]))


def _mark(token: Token) -> str:
    return next((tag.prefix for tag in token.tags if tag.meaning in _NAMING), "")


def _key(spelling: str) -> str:
    return folded(bare(spelling))


def _similar(spellings: Sequence[str]) -> list[list[str]]:
    """For each spelling, those that are like it, the most alike first."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    keys, similar = [_key(spelling) for spelling in spellings], []
    # In blocks, so that memory does not grow with the square of the names.
    for first in range(0, len(keys), 256):
        block = cdist(keys[first : first + 256], keys, scorer=OSA.normalized_similarity, score_cutoff=ALIKE)
        for own, scores in enumerate(block, first):
            scores[own] = 0
            near = scores.nonzero()[0]
            similar.append(
                [spellings[n] for n in near[(-scores[near]).argsort(kind="stable")[:MOST_SIMILAR]]]
            )
    return similar
