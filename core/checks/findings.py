"""The rules, and what is reported when one is broken."""

from enum import StrEnum
from typing import Literal, NamedTuple

from ..model import Segment

Severity = Literal["error", "warning"]


class Rule(StrEnum):
    MALFORMED_TAG = "malformed-tag"
    UNKNOWN_TAG = "unknown-tag"
    TAG_CASE = "tag-case"
    UNBALANCED = "unbalanced"
    CROSSED = "crossed"
    FOREIGN_IN_GUESS = "foreign-in-guess"
    CHARACTER = "illegal-character"
    DIGIT = "digit"
    REVERSED = "reversed"
    OVERLAP = "overlap"
    PAST_AUDIO = "past-audio"
    DRAFT = "draft"
    EMPTY = "empty"
    WORD_RATE = "word-rate"
    LONG = "long"
    SPACING = "spacing"
    SPELLING = "spelling"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()

    @property
    def severity(self) -> Severity:
        return "warning" if self in _WARNINGS else "error"


_WARNINGS = {Rule.EMPTY, Rule.WORD_RATE, Rule.LONG, Rule.SPACING, Rule.SPELLING}


class Flaw(NamedTuple):
    """A fault in characters `start` to `end` of a text."""

    rule: Rule
    message: str
    start: int
    end: int
    fix: str | None = None
    """What to put in their place, when that cannot change what was said."""

    @property
    def severity(self) -> Severity:
        return self.rule.severity


class Finding(NamedTuple):
    rule: Rule
    message: str
    segment: Segment
    characters: tuple[int, int] | None = None
    """None when the fault is the whole segment's."""
    fix: str | None = None

    @property
    def severity(self) -> Severity:
        return self.rule.severity
