"""Cuts text into the units that are compared: words, or characters where a script has no spaces."""

import re
from functools import lru_cache
from sys import intern

from msgspec import Struct

from ..markup import Part, Token, tokenize
from ..model import Segment
from ..profile import Meaning, Profile
from ..scoring.chunks import Chunks
from ..scoring_text import ScoringWord, scoring_words
from ..text import clean, timed_words
from ..time import Time

_SPACELESS = "\u2e80-\u2fdf\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_PIECES = re.compile(f"[{_SPACELESS}]|[^{_SPACELESS}]+")
_WHOLE = re.compile(".+")
_SEAM = re.compile(f"[{_SPACELESS}，。？、！]")

# STM's own notation: an optional word, or an alternation, which may hold others.
_NOTATION = re.compile(
    r"(?<!\S)\([^\s()<\[{]+\)(?!\S)|\{(?=(?:[^{}<]|\{[^{}]*\})*/)(?:[^{}<]|\{[^{}<]*\})*\}"
)
_MASK = "\u1bc0"
"""A letter that no tag holds."""


class Unit(Struct, frozen=True, gc=False):
    word: str
    """Without markup or case."""
    typed: str
    """With the tags and punctuation round it. A segment's units add up to its text."""
    look: str
    """Equal in two units only if their markup is the same too."""
    time: Time
    """Its middle: known, or else estimated from its place in the segment."""
    segment: Segment
    redacted: bool


Start = tuple[int, str, str, bool]
"""Where a unit begins, its word, the names of the tags round it, and whether they redact it."""


def tokens_and_words(profile: Profile, text: str) -> tuple[list[Token], list[ScoringWord]]:
    """An alternation or an optional word is one word, as typed, so that no decision takes half of it."""
    tokens = tokenize(profile, _NOTATION.sub(lambda match: _MASK * len(match[0]), text))
    return tokens, [
        word._replace(text=text[word.start : word.end]) if _MASK in word.text else word
        for word in scoring_words(tokens)
    ]


def units_of(profile: Profile, segment: Segment) -> list[Unit]:
    text = clean(segment.text)
    starts = _starts_by_chunk(profile, text)
    known = timed_words(segment) if segment.words else {}
    places = {match.start(): n for n, match in enumerate(re.finditer(r"\S+", text))} if known else {}
    # Each unit begins at its opening tags, and runs to where the next begins.
    edges = [0, *[start[0] for start in starts[1:]], len(text)]
    units, length, scale = [], segment.end - segment.start, 2 * len(text)
    for (start, word, tags, redacted), first, last in zip(starts, edges, edges[1:], strict=False):
        if known and (timed := known.get(places.get(start, -1))):
            time = (timed.start + timed.end) // 2
        else:
            time = segment.start + length * (first + last) // scale
        # Words recur, and a copy of each for every use would take most of the memory.
        typed = intern(text[first:last])
        units.append(Unit(word, typed, intern("".join(typed.split()) + tags), time, segment, redacted))
    return units


def _starts_by_chunk(profile: Profile, text: str) -> list[Start]:
    if (chunks := _chunks(profile).of(text)) is None:
        return _starts(profile, text)
    starts, at = [], 0
    for length, own in chunks:
        for start, word, tags, redacted in own:
            starts.append((at + start, word, tags, redacted))
        at += length + 1
    return starts


@lru_cache(16)
def _chunks(profile: Profile) -> Chunks[tuple[int, list[Start]]]:
    def read(chunk: str) -> tuple[int, list[Start]]:
        return len(chunk), _starts(profile, chunk)

    def plain(chunk: str) -> tuple[int, list[Start]]:
        return len(chunk), [
            (piece.start(), piece[0].casefold(), "", False) for piece in _PIECES.finditer(chunk)
        ]

    return Chunks(profile, read, plain)


def _starts(profile: Profile, text: str) -> list[Start]:
    tokens, spoken = tokens_and_words(profile, text)
    words = {word.start: word for word in spoken}
    starts: list[Start] = []
    opening = None
    for token in tokens:
        if word := words.get(token.start):
            offset = max(0, text.find(word.text, token.start, token.end) - token.start)
            tags, redacted = "".join([f" {tag.name}" for tag in token.inside]), token.means(Meaning.REDACTION)
            for piece in (_WHOLE if _MASK in token.text else _PIECES).finditer(word.text):
                first = opening if opening is not None else token.start
                start = token.start + offset + piece.start() if piece.start() else first
                starts.append((start, intern(piece[0].strip("()").casefold()), tags, redacted))
            opening = None
        elif token.part is Part.OPEN and opening is None:
            opening = token.start
    return starts


def is_spaceless(text: str) -> bool:
    return not text.isascii() and re.search(f"[{_SPACELESS}]", text) is not None


def joined(pieces: list[str]) -> str:
    """Pieces of text with a space at each seam, except within a script that has none."""
    parts: list[str] = []
    for piece in filter(None, pieces):
        if parts and not parts[-1][-1].isspace() and not (_SEAM.match(parts[-1][-1]) and _SEAM.match(piece)):
            parts.append(" ")
        parts.append(piece)
    return "".join(parts).strip()
