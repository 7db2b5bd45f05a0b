"""A global mapping: NIST's rules for rewriting text before it is scored, applied as `csrfilt -dh` does."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

_UPPER = {code: code - 32 for code in range(ord("a"), ord("z") + 1)}
_HYPHEN = re.compile(r"([^( ])-(?=[^) ])")
_BRACKETED = re.compile(r"\(\s([^()]*)\s\)")


class Rule(NamedTuple):
    source: str
    target: str
    left: str = ""
    right: str = ""
    reference: bool = True
    hypothesis: bool = True


class Glm:
    def __init__(self, rules: Iterable[Rule], case_sensitive: bool = True, copy: bool = True) -> None:
        """Without `copy`, characters that no rule matches are dropped."""
        self.rules, self._copy = list(rules), copy
        # A tree of the sources' characters. Under "" are the rules whose source ends there.
        self._tree: dict[str, Any] = {}
        for order, rule in enumerate(self.rules):
            source, left, right = (
                text if case_sensitive else _upper(text) for text in (rule.source, rule.left, rule.right)
            )
            node = self._tree
            for character in source:
                node = node.setdefault(character, {})
            node.setdefault("", []).append((order, left, right, rule))

    def apply(self, text: str, hypothesis: bool) -> str:
        """In capitals, with hyphenated words divided and each word in brackets given its own."""
        text = f" {' '.join(_upper(text).split())} ".replace("(", "( ").replace(")", " )")
        parts, at = [], 0
        while at < len(text):
            rule = self._first_match(text, at, hypothesis)
            parts.append(rule.target if rule else text[at] * self._copy)
            at += len(rule.source) if rule else 1
        text = _BRACKETED.sub(_each_optional, _HYPHEN.sub(r"\1 ", "".join(parts)))
        return " ".join(text.split()).replace("( ", "(").replace(" )", ")")

    def _first_match(self, text: str, at: int, hypothesis: bool) -> Rule | None:
        node, end, first, found = self._tree, at, len(self.rules), None
        while end < len(text) and (node := node.get(text[end])):
            end += 1
            for order, left, right, rule in node.get("", ()):
                applies = order < first and (rule.hypothesis if hypothesis else rule.reference)
                if applies and text.endswith(left, 0, at) and text.startswith(right, end):
                    first, found = order, rule
        return found


def _upper(text: str) -> str:
    return text.translate(_UPPER)


def _each_optional(match: re.Match[str]) -> str:
    # csrfilt brackets the marks of alternatives too, and sclite then reads the brackets as words.
    tokens = re.findall(r"[{/}]|[^\s{/}]+", match[1]) if "{" in match[1] else match[1].split()
    return " ".join(token if token in ("{", "/", "}", "@") else f"({token})" for token in tokens)
