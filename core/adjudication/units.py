"""Cuts text into the units that are compared: words, or characters where a script has no spaces."""

import re
from typing import NamedTuple

from ..markup import Part, Token, tokenize
from ..model import Segment
from ..profile import Meaning, Profile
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


class Unit(NamedTuple):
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


def tokens_and_words(profile: Profile, text: str) -> tuple[list[Token], list[ScoringWord]]:
    """An alternation or an optional word is one word, as typed, so that no decision takes half of it."""
    tokens = tokenize(profile, _NOTATION.sub(lambda match: _MASK * len(match[0]), text))
    return tokens, [
        word._replace(text=text[word.start : word.end]) if _MASK in word.text else word
        for word in scoring_words(tokens)
    ]


def units_of(profile: Profile, segment: Segment) -> list[Unit]:
    text = clean(segment.text)
    tokens, spoken = tokens_and_words(profile, text)
    words = {word.start: word for word in spoken}
    known = timed_words(segment) if segment.words else {}
    places = {match.start(): n for n, match in enumerate(re.finditer(r"\S+", text))} if known else {}
    # Each unit begins at its opening tags, and runs to where the next begins.
    starts: list[tuple[int, str, Token]] = []
    opening = None
    for token in tokens:
        if word := words.get(token.start):
            offset = max(0, text.find(word.text, token.start, token.end) - token.start)
            for piece in (_WHOLE if _MASK in token.text else _PIECES).finditer(word.text):
                first = opening if opening is not None else token.start
                starts.append(
                    (token.start + offset + piece.start() if piece.start() else first, piece[0], token)
                )
            opening = None
        elif token.part is Part.OPEN and opening is None:
            opening = token.start
    edges = [0, *(start for start, _, _ in starts[1:]), len(text)]
    units = []
    for (start, word, token), first, last in zip(starts, edges, edges[1:], strict=False):
        timed = known.get(places.get(start, -1))
        estimate = segment.start + (segment.end - segment.start) * (first + last) // (2 * len(text))
        time = (timed.start + timed.end) // 2 if timed else estimate
        typed = text[first:last]
        look = " ".join(["".join(typed.split()), *(tag.name for tag in token.inside)])
        units.append(
            Unit(word.strip("()").casefold(), typed, look, time, segment, token.means(Meaning.REDACTION))
        )
    return units


def is_spaceless(text: str) -> bool:
    return re.search(f"[{_SPACELESS}]", text) is not None


def joined(pieces: list[str]) -> str:
    """Pieces of text with a space at each seam, except within a script that has none."""
    parts: list[str] = []
    for piece in filter(None, pieces):
        if parts and not parts[-1][-1].isspace() and not (_SEAM.match(parts[-1][-1]) and _SEAM.match(piece)):
            parts.append(" ")
        parts.append(piece)
    return "".join(parts).strip()
