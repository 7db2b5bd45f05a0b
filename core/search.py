"""Find and replace in segments' text. What the user types is plain text, never a pattern."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .edit import Edit
from .model import Segment
from .progress import Progress, no_progress
from .text import clean, with_text

_AT_ONCE = 500
"""Segments counted in one call, during which no other thread can run."""


class Hit(NamedTuple):
    segment: Segment
    start: int
    end: int


class Search:
    def __init__(self, text: str, match_case: bool = False, whole_words: bool = False) -> None:
        pattern = rf"(?<!\w){re.escape(text)}(?!\w)" if whole_words else re.escape(text)
        self.pattern = re.compile(pattern if text else "(?!)", 0 if match_case else re.IGNORECASE)

    def count(self, segments: Sequence[Segment], progress: Progress = no_progress) -> int:
        found = 0
        for at in range(0, len(segments), _AT_ONCE):
            progress(at / len(segments))
            found += len(self.pattern.findall("\n".join([s.text for s in segments[at : at + _AT_ONCE]])))
        return found

    def next(
        self, segments: Sequence[Segment], row: int, caret: int, step: int = 1, reach: int | None = None
    ) -> Hit | None:
        """The first hit from the caret on, or with `step` -1 the last before it, going round the end."""
        for distance in range(min(len(segments), reach or len(segments)) + 1 if segments else 0):
            segment = segments[(row + step * distance) % len(segments)]
            if not self.pattern.search(segment.text):
                continue
            for match in list(self.pattern.finditer(clean(segment.text)))[::step]:
                if distance or (match.start() >= caret if step > 0 else match.end() <= caret):
                    return Hit(segment, *match.span())
        return None

    def replace_all(self, segments: Iterable[Segment], text: str) -> Edit:
        found = [segment for segment in segments if self.pattern.search(segment.text)]
        literal = clean(text).replace("\\", "\\\\")
        return Edit.between(found, (with_text(old, self.pattern.sub(literal, old.text)) for old in found))
