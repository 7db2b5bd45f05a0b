"""Most text has no tag that reaches across a space, so each distinct chunk of it need be read only once."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from ..markup import VALUE
from ..profile import Profile

Result = TypeVar("Result")
_KEPT = 50_000
# Brackets begin unknown tags and placeholders, and the rest is sclite's notation.
_REACHING = "<[{(/@"


class Chunks(Generic[Result]):
    """`read` says what a chunk gives. `plain` says so more quickly, of one that is a word without markup."""

    def __init__(
        self, profile: Profile, read: Callable[[str], Result], plain: Callable[[str], Result]
    ) -> None:
        alone = {text for tag in profile.tags for text in tag.alone}
        paired = {text for tag in profile.tags for text in (tag.open, tag.close) if text}
        heads = {text: re.split(rf"[\s{VALUE}]", text)[0] for text in alone | paired}
        reaching = {head for text, head in heads.items() if head != text or text in paired}
        self._reaching = re.compile("|".join(map(re.escape, reaching.union(_REACHING))))
        punctuation = set(profile.punctuation)

        def result(chunk: str) -> Result:
            is_plain = chunk.isalpha() and chunk not in alone and punctuation.isdisjoint(chunk)
            return plain(chunk) if is_plain else read(chunk)

        self._result = lru_cache(_KEPT)(result)

    def of(self, text: str) -> list[Result] | None:
        """What each chunk between single spaces gives, or None if the text must be read whole."""
        return None if self._reaching.search(text) else list(map(self._result, text.split(" ")))
