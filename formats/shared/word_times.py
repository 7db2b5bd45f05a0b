"""Fits a recogniser's or aligner's timed pieces to the words of a segment's text."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from ...core.model import Word

_PUNCTUATION = re.compile(r"\W")


def places(tokens: list[str], pieces: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs of a piece and a token that it belongs to, by position and in order.

    A piece may be part of a token (Chinese, subwords) or several tokens (French "vole ?").
    """
    letters = ["".join(piece.split()) for piece in pieces]
    if letters == tokens:
        yield from enumerate(range(len(tokens)))
    elif "".join(letters) == "".join(tokens):
        owners = [piece for piece, text in enumerate(letters) for _ in text]
        homes = [token for token, text in enumerate(tokens) for _ in text]
        yield from dict.fromkeys(zip(owners, homes, strict=True))
    else:
        matcher = SequenceMatcher(None, list(map(_bare, letters)), list(map(_bare, tokens)))
        for piece, token, size in matcher.get_matching_blocks():
            yield from ((piece + step, token + step) for step in range(size))


def fitted(text: str, pieces: list[str], times: Sequence[Word | None]) -> tuple[Word, ...]:
    """`times` has an entry for each piece: None where alignment failed."""
    tokens = text.split()
    words: dict[int, Word] = {}
    for piece, token in places(tokens, pieces):
        if word := times[piece]:
            before = words.get(token, word)
            scores = [score for score in (before.confidence, word.confidence) if score is not None]
            start, end = min(before.start, word.start), max(before.end, word.end)
            words[token] = Word(tokens[token], start, end, min(scores, default=None))
    return tuple(words.values())


def _bare(word: str) -> str:
    return _PUNCTUATION.sub("", word).casefold() or word
