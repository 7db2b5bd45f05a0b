"""Finds what a text redacts, and tells whether another text repeats it.

The tokenizer is no help here: it takes a mistyped tag, or one inside other brackets, for no tag at all.
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from .intervals import union
from .markup import VALUE
from .profile import Tag

WORD = "REDACTED"
PLACEHOLDER = f"<redact>{WORD}</redact>"
"""Itself a redaction, so that an export passes the checks and still silences its audio."""
SCORED_PLACEHOLDER = f"({WORD})"

Stretch = tuple[int, int]
_LEFT, _RIGHT = r"(?:[<\[{＜]|&lt;)", r"(?:\s?(?:[>\]}＞]|&gt;))"
_NAME = r"redact(?:ed|ion)?"
_OPEN = rf"(?!\[redacted\]|\{{redacted\}}){_LEFT}\s{{0,9}}{_NAME}{_RIGHT}?|\bredact>"
_CLOSE = rf"{_LEFT}\s?[/\\]\s?{_NAME}{_RIGHT}?|/{_NAME}{_RIGHT}"
_ALTERNATIVES = re.compile(r"\{[^{}]*\}")
_WORDS = re.compile(r"[^\W_]+")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-f]{4})|\\[nrt]")
_LONGEST = 24


class Marks(NamedTuple):
    stretches: list[Stretch]
    """Of characters, with their tags, in order and apart."""
    unopened: bool
    unclosed: bool


class Finder:
    """Knows `<redact>`, however it is typed, and the given redaction tags in any letter case."""

    def __init__(self, tags: Iterable[Tag] = ()) -> None:
        opens, closes, whole = [_OPEN], [_CLOSE], [f"(?-i:{re.escape(SCORED_PLACEHOLDER)})"]
        self._signs = {"redact"}
        for tag in tags:
            start, end, prefix, suffix = map(re.escape, (tag.open, tag.close, tag.prefix, tag.suffix))
            if tag.open and tag.open == tag.close:
                whole.append(f"{start}(?s:.*?)(?:{end}|$)")
            elif tag.open:
                opens.append(start.replace(VALUE, '[^"<>]{0,80}'))
                closes.append(end)
            if prefix or suffix:
                whole.append(rf"(?<![^\s(>]){prefix}[^\s()<>]+{suffix}(?!\w)")
            whole += map(re.escape, tag.alone)
            spellings = (tag.open.partition(VALUE)[0], tag.close, tag.prefix, tag.suffix, *tag.alone)
            self._signs.update(spelling.lower() for spelling in spellings if spelling)
        groups = {"whole": whole, "close": closes, "open": opens}
        self._pattern = re.compile("|".join(f"(?P<{k}>{'|'.join(v)})" for k, v in groups.items()), re.I)

    def suspects(self, text: str) -> bool:
        """A quick test, which is true of every text that redacts something."""
        return any(map(text.lower().__contains__, self._signs))

    def marks(self, text: str) -> Marks:
        """A tag that is not closed runs to the end, and one that was not opened runs from the start."""
        found: list[Stretch] = []
        depth, start, unopened = 0, 0, False
        for match in self._pattern.finditer(text) if self.suspects(text) else ():
            if match.lastgroup == "whole":
                found.append(match.span())
            elif match.lastgroup == "open":
                start, depth = start if depth else match.start(), depth + 1
            else:
                unopened |= not depth
                found.append((start if depth else 0, match.end()))
                depth = max(0, depth - 1)
        if depth:
            found.append((start, len(text)))
        if found:
            # In { Smith / Smyth }, each alternative gives the other away.
            groups = _ALTERNATIVES.finditer(text)
            found += [m.span() for m in groups if " / " in m[0] and self._pattern.search(m[0])]
        return Marks(joined(found), unopened, bool(depth))

    def untagged(self, text: str) -> str:
        """The text with spaces where its paired tags were."""
        return self._pattern.sub(lambda m: m[0] if m.lastgroup == "whole" else " " * len(m[0]), text)


def joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Joins those that overlap or have one character between them."""
    return union(stretches, bridge=1)


def plain_words(text: str) -> list[str]:
    """Without case, accents or marks. Kept JSON fields are read through their escapes."""
    if "\\" in text:
        text = _JSON_ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else " ", text)
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] != "M")
    return _WORDS.findall(text.casefold())


class Secrets:
    """Redacted words. One that is also said openly, such as "the", counts only beside its neighbour."""

    def __init__(self, phrases: Iterable[str] = (), public: str = "") -> None:
        common = set(plain_words(public))
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        for phrase in phrases:
            words = plain_words(phrase.replace(WORD, " "))
            names = set(plain_words(" ".join(w for w in _WORDS.findall(phrase) if w[0].isupper())))
            self._pairs.update(pairwise(words))
            self._words.update(
                word[:_LONGEST]
                for word in words
                if (len(words) == 1 or word in names or word not in common) and _weight(word) > 1
            )
        # Long ones are also found inside other words, as in JohnSmith or a script without spaces.
        self._long = {word for word in self._words if _weight(word) > 3}
        self._lengths = set(map(len, self._long))
        self._known: dict[str, bool] = {}

    def within(self, text: str) -> bool:
        if not (text and (self._words or self._pairs)):
            return False
        words = plain_words(text.replace(WORD, " "))
        return any(map(self._holds, words)) or not self._pairs.isdisjoint(pairwise(words))

    def _holds(self, word: str) -> bool:
        if word not in self._known:
            parts = (word[at : at + size] for size in self._lengths for at in range(len(word) - size + 1))
            self._known[word] = word.strip("0123456789") in self._words or word in self._words
            self._known[word] |= not self._long.isdisjoint(parts)
        return self._known[word]


def _weight(word: str) -> int:
    """A Chinese or Japanese character tells as much as two letters."""
    return len(word) * (2 if unicodedata.east_asian_width(word[0]) == "W" else 1)
