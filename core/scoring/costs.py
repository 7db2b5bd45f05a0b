"""What each step of an alignment costs, and which words count as the same."""

from typing import NamedTuple

from .network import NOTHING, bare, is_optional


class Costs(NamedTuple):
    substitution: float
    gap: float
    """Of an insertion or a deletion."""
    optional: float
    nothing: float
    preference: str
    """Among equally cheap steps, counting from the end: Substitution or match, Insertion, Deletion."""
    fragments: bool
    """Whether a fragment matches the whole word even when it is not optional."""

    def gaps(self, words: list[str]) -> list[float]:
        _, gap, optional, nothing, *_ = self
        return [nothing if w == NOTHING else optional if "(" in w and is_optional(w) else gap for w in words]


# The fraction is 0.001 in single precision, in which sclite adds. Its rounding breaks some ties.
SCLITE = Costs(4, 3, 2, 0.0010000000474974513, "SID", fragments=True)
EDIT_DISTANCE = Costs(1, 1, 0, 0, "IDS", fragments=False)


class Matches(dict[str, list[int]]):
    """For any word of the reference, the numbers of the hypothesis's words that are right for it."""

    def __init__(self, words: list[str], costs: Costs) -> None:
        self._fragments = costs.fragments
        self._places: dict[str, list[int]] = {}
        for at, word in enumerate(words[1:], 1):
            self._places.setdefault(word, []).append(at)
        self._cut = [word for word in self._places if "-" in word and self._is_fragment(word)]

    def __missing__(self, word: str) -> list[int]:
        if word == NOTHING:
            same = []
        elif "-" in word and self._is_fragment(word):
            same = [other for other in self._places if _completes(word, other)]
        else:
            same = [bare(word), f"({bare(word)})", *(cut for cut in self._cut if _completes(cut, word))]
        self[word] = [at for other in same for at in self._places.get(other, ())]
        return self[word]

    def _is_fragment(self, word: str) -> bool:
        cut = len(bare(word)) > 1 and (word[0] == "-" or bare(word)[-1] == "-")
        return cut and (self._fragments or is_optional(word))


def _completes(fragment: str, word: str) -> bool:
    if fragment[0] == "-":
        return bare(word).endswith(fragment[1:])
    return bare(word).startswith(bare(fragment)[:-1])
