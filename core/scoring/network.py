"""Text in sclite's notation as a network of words: every path through it is one right reading."""

import re
from collections.abc import Callable, Iterable

from ..errors import TurnscribeError

NOTHING = "@"
DEEPEST = 30
_MARKS = ("{", "/", "}")
_IN_BRACES = re.compile(r"([{/}])")
_ASCII_RUNS = re.compile(r"[\x00-\x7f]+|.")


class ScoringError(TurnscribeError):
    """Text that cannot be scored."""


class Network:
    """Words are numbered from 1, each after all that can precede it. Number 0 is the start."""

    def __init__(self, texts: Iterable[list[str]]) -> None:
        self.words = [""]
        self.owners = [0]
        """Which of the texts each word is from."""
        self.before: list[tuple[int, ...]] = [()]
        self.gates = [0]
        """The last word before each word's outermost set of alternatives, or simply before the word."""
        self.ends: tuple[int, ...] = (0,)
        self.branches = False
        self._in_braces: set[int] = set()
        for owner, tokens in enumerate(texts):
            first = len(self.words)
            if "{" in tokens:
                self._add_alternatives(tokens)
            elif tokens:
                self.words += tokens
                self.before += [self.ends, *zip(range(first, len(self.words) - 1), strict=True)]
                self.gates += range(first - 1, len(self.words) - 1)
                self.ends = (len(self.words) - 1,)
            self.owners += [owner] * (len(self.words) - first)

    def certain(self) -> list[str]:
        """The words that every reading has."""
        return _needed(word for at, word in enumerate(self.words) if at and at not in self._in_braces)

    def fewest(self) -> int:
        """The words of the shortest reading."""
        counts = [0]
        for word, before in zip(self.words[1:], self.before[1:], strict=True):
            count = counts[before[0]] if len(before) == 1 else min(counts[at] for at in before)
            counts.append(count + (word != NOTHING and not is_optional(word)))
        return min(counts[at] for at in self.ends)

    def reading(self) -> list[str]:
        """Any one, without its optional words."""
        words, at = [], self.ends[0]
        while at:
            words.append(self.words[at])
            at = self.before[at][0]
        return _needed(reversed(words))

    def _add_alternatives(self, tokens: list[str]) -> None:
        self.branches = True
        opened: list[tuple[tuple[int, ...], list[int]]] = []
        gate = 0
        for token in tokens:
            if not opened:
                gate = len(self.words) - 1
            if token == "{":
                opened.append((self.ends, []))
                if len(opened) > DEEPEST:
                    raise ScoringError(f"alternatives can be nested at most {DEEPEST} deep")
            elif opened and token in _MARKS:
                entry, exits = opened[-1]
                # An empty alternative is no alternative: "no word" is spelled @.
                exits += self.ends if self.ends != entry else ()
                self.ends = entry if token == "/" else tuple(opened.pop()[1]) or entry
            else:
                if opened:
                    self._in_braces.add(len(self.words))
                self.before.append(self.ends)
                self.gates.append(gate)
                self.ends = (len(self.words),)
                self.words.append(token)
        if opened:
            raise ScoringError("a { has no }")


def is_optional(word: str) -> bool:
    return word[:1] == "(" and word[-1] == ")"


def _needed(words: Iterable[str]) -> list[str]:
    return [word for word in words if word != NOTHING and not ("(" in word and is_optional(word))]


def bare(word: str) -> str:
    return word[1:-1] if is_optional(word) else word


def split(text: str) -> list[str]:
    """Words and the marks of alternatives. Between braces the marks need no spaces."""
    if "{" not in text:
        return text.split()
    tokens, depth = [], 0
    for token in text.split():
        if depth or token[0] == "{":
            tokens += filter(None, _IN_BRACES.split(token))
            depth = max(0, depth + token.count("{") - token.count("}"))
        else:
            tokens.append(token)
    return tokens


def in_characters(tokens: list[str], ascii_words: bool) -> list[str]:
    """The characters of an optional word are each optional."""
    divide: Callable[[str], list[str]] = _around_ascii if ascii_words else list
    return [f"({part})" if is_optional(token) else part for token in tokens for part in divide(bare(token))]


def _around_ascii(word: str) -> list[str]:
    return _ASCII_RUNS.findall(word.replace("-", "") or word)
