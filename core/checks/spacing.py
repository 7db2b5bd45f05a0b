"""Spaces that are missing, and spaces too many."""

from collections.abc import Iterator
from itertools import pairwise

from ..markup import Part, Token
from .characters import is_unspaced
from .findings import Flaw, Rule

# Marks that follow their word closely. Others, such as ¿ and quotes, are left alone.
_STOPS = frozenset(".,?!،؟")


def spacing_flaws(text: str, tokens: list[Token]) -> Iterator[Flaw]:
    if not tokens:
        return
    if tokens[0].start:
        yield Flaw(Rule.SPACING, "The text begins with a space.", 0, tokens[0].start, "")
    if tokens[-1].end < len(text):
        yield Flaw(Rule.SPACING, "The text ends with a space.", tokens[-1].end, len(text), "")
    for left, right in pairwise(tokens):
        gap = text[left.end : right.start]
        if not gap:
            if _need_space(text, left, right):
                yield _missing(text, left, right)
        elif right.text in _STOPS and not _begins_word(text, right):
            yield Flaw(Rule.SPACING, f"No space goes before “{right.text}”.", left.end, right.start, "")
        elif gap != " ":
            yield Flaw(Rule.SPACING, "There should be one plain space here.", left.end, right.start, " ")


def comma_flaws(text: str, word: Token) -> Iterator[Flaw]:
    """`yes,no` is one token, as `1,000` is."""
    for at in range(word.start + 1, word.end - 1):
        if text[at] == "," and text[at + 1].isalpha() and not is_unspaced(text[at + 1]):
            yield Flaw(Rule.SPACING, "A space is missing after the comma.", at, at + 1, ", ")


def _begins_word(text: str, stop: Token) -> bool:
    """As in `.com` and `,5`."""
    after = text[stop.end : stop.end + 1]
    return after.isdigit() or (stop.text == "." and after.isalpha())


def _need_space(text: str, left: Token, right: Token) -> bool:
    if left.part in (Part.OPEN, Part.UNKNOWN) or right.part in (Part.CLOSE, Part.PUNCTUATION, Part.UNKNOWN):
        return False
    if left.part is Part.PUNCTUATION and left.text not in _STOPS:
        return False
    return not any(map(is_unspaced, text[max(left.end - 2, 0) : right.start + 3]))


def _missing(text: str, left: Token, right: Token) -> Flaw:
    # A space in ((un))clear or wo{cough}rd would make two words of one, so a person must decide.
    if left.part is Part.WORD:
        safe = right.part is Part.ALONE and not text[right.end : right.end + 1].isalpha()
    elif right.part is Part.WORD and left.part is not Part.PUNCTUATION:
        safe = left.part is Part.ALONE and not text[max(left.start - 1, 0) : left.start].isalpha()
    else:
        safe = left.part is not Part.CLOSE or right.part is not Part.OPEN
        safe = safe and text[max(left.start - 1, 0) : left.end].strip() != "."
    fix = f"{text[left.end - 1]} " if safe else None
    return Flaw(Rule.SPACING, "A space is missing.", left.end - 1, left.end, fix)
