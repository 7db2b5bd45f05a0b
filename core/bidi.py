"""Shows right-to-left text with its Latin tags in place, by adding isolates that are never stored."""

import re
from bisect import bisect_left

from .text import clean

_OPEN, _FROM_THE_RIGHT, _CLOSE = "\u2066", "\u2067", "\u2069"
_RTL = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = "A-Za-z\u00c0-\u024f"
_INSIDE = "[ -;=?-z|~\u00c0-\u024f]"
_TAG = rf"<{_INSIDE}+>|\{{{_INSIDE}+\}}|\[[{_LETTER}/ _-]+\]|%[{_LETTER}]+"
_WORD = rf"[-^@~+*]?[{_LETTER}][{_LETTER}0-9'_-]*"
# Each tag stands alone in the right-to-left flow, but a Latin phrase stays whole to keep its word order.
_LATIN = re.compile(rf"(?P<tag>{_TAG})|{_WORD}(?: +{_WORD})*")


class Shown:
    """How one segment's text is displayed. Qt counts positions in UTF-16 units, Python in characters."""

    def __init__(self, text: str) -> None:
        self.plain = clean(text)
        self.text = self.plain
        self.right_to_left = False
        self._marks: list[int] = []
        if letters := len(_RTL.findall(self.plain)):
            runs = list(_LATIN.finditer(self.plain))
            # A short Arabic quotation does not turn an English sentence round.
            self.right_to_left = 3 * letters >= sum(len(run[0]) for run in runs if not run["tag"])
            if not self.right_to_left:
                runs = [run for run in runs if run["tag"]]
            self._marks = [edge for run in runs for edge in run.span()]
            edges = [0, *self._marks, len(self.plain)]
            pieces = (self.plain[start:end] for start, end in zip(edges, edges[1:], strict=False))
            self.text = "".join(_OPEN + piece + _CLOSE if n % 2 else piece for n, piece in enumerate(pieces))

    @property
    def inline(self) -> str:
        """The text, so that it keeps its own direction in a line that runs from the left."""
        return _FROM_THE_RIGHT + self.text + _CLOSE if self.right_to_left else self.text

    def to_qt(self, index: int) -> int:
        """The displayed position just after the first `index` characters of the stored text."""
        return qt_length(self.plain[:index]) + bisect_left(self._marks, index)


def qt_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def from_qt(shown: str, position: int) -> int:
    """How many stored characters lie before a position in displayed text."""
    return len(
        clean(shown.encode("utf-16-le", "surrogatepass")[: 2 * position].decode("utf-16-le", "ignore"))
    )
