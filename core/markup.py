"""The one tokenizer. Highlighting, tag keys, checks and exports all read text through it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from .profile import Meaning, Profile, Tag

VALUE = "…"
DEEPEST = 32
"""How many paired tags can be open at once."""


class Part(Enum):
    WORD = auto()
    PUNCTUATION = auto()
    OPEN = auto()
    CLOSE = auto()
    ALONE = auto()
    UNKNOWN = auto()
    """Shaped like a tag, or a bracket of one, but not in the profile."""


class Token(NamedTuple):
    part: Part
    start: int
    end: int
    text: str
    """As typed; for a word, without its prefixes and suffixes."""
    tags: tuple[Tag, ...] = ()
    """The tag that this is, or a word's prefixes and suffixes."""
    inside: tuple[Tag, ...] = ()
    """The paired tags that are open around it, outermost first."""

    def means(self, *meanings: Meaning) -> bool:
        return any(tag.meaning in meanings for tag in self.tags + self.inside)


class _Grammar:
    def __init__(self, profile: Profile) -> None:
        breaks = re.escape(profile.punctuation) + r"\s<>{}\[\]()"
        marks = [(Part.ALONE, tag, text) for tag in profile.tags for text in tag.alone]
        marks += [(Part.OPEN, tag, tag.open) for tag in profile.tags if tag.open]
        marks += [(Part.CLOSE, tag, tag.close) for tag in profile.tags if tag.close]
        marks.sort(key=lambda mark: -len(mark[2]))
        self.marks = [(part, (tag,)) for part, tag, _ in marks]
        # A tag with no bracket at its end, such as %uh, must not be found at the start of a longer word.
        patterns = [
            re.escape(text).replace(VALUE, '[^"<>]{1,80}')
            + ("" if text[-1] in "<>{}[]()" else f"(?![^{breaks}])")
            for _, _, text in marks
        ]
        # A full stop or comma between letters or digits is part of the word.
        word = rf"[^{breaks}]+(?:[.,]\w[^{breaks}]*)*"
        unknown = r"<[^<>]{0,80}>|\{[^{}]{0,80}\}|\[[^\[\]]{0,80}\]|[<>{}\[\]()]"
        starts = re.escape("".join({text[0] for _, _, text in marks}))
        # Most tokens are words that no tag begins like, so those are tried first.
        groups = [rf"(?![{starts}\s]){word}", *patterns, unknown, word, r"\S"]
        self.pattern = re.compile("|".join(f"({group})" for group in groups))
        self.marks = [
            (Part.WORD, ()),
            *self.marks,
            (Part.UNKNOWN, ()),
            (Part.WORD, ()),
            (Part.PUNCTUATION, ()),
        ]
        self.affixes = sorted(
            (t for t in profile.tags if t.prefix or t.suffix), key=lambda t: -len(t.prefix + t.suffix)
        )

    def undress(self, word: str) -> tuple[str, tuple[Tag, ...]]:
        found: tuple[Tag, ...] = ()
        # Twice, because marks can be stacked in either order.
        for tag in self.affixes * 2:
            fits = word.startswith(tag.prefix) and word.endswith(tag.suffix)
            if fits and tag not in found and len(word) > len(tag.prefix + tag.suffix):
                word, found = word[len(tag.prefix) : len(word) - len(tag.suffix)], (*found, tag)
        return word, found


_grammar = lru_cache(maxsize=16)(_Grammar)


def tokenize(profile: Profile, text: str) -> list[Token]:
    """Never fails: a closing tag with nothing to close is returned as it is, and an open one stays open."""
    grammar, tokens = _grammar(profile), []
    inside: tuple[Tag, ...] = ()
    for match in grammar.pattern.finditer(text):
        part, tags = grammar.marks[(match.lastindex or 0) - 1]
        spelling = match[0]
        if part is Part.WORD and not spelling.isalpha():
            spelling, tags = grammar.undress(spelling)
        elif part is Part.CLOSE:
            # Tags may share a closing form, so it closes the innermost one that has it.
            closed = next((n for n in reversed(range(len(inside))) if inside[n].close == spelling), None)
            if closed is not None:
                tags, inside = (inside[closed],), inside[:closed] + inside[closed + 1 :]
        tokens.append(Token(part, *match.span(), spelling, tags, inside))
        if part is Part.OPEN and len(inside) < DEEPEST:
            inside += tags
    return tokens


def unclosed(tokens: list[Token]) -> list[Token]:
    """The opening tags that are still open at the end, outermost first."""
    opened: list[Token] = []
    for token in tokens:
        if token.part is Part.OPEN:
            opened.append(token)
        elif token.part is Part.CLOSE:
            for number in reversed(range(len(opened))):
                if opened[number].tags == token.tags:
                    del opened[number]
                    break
    return opened
