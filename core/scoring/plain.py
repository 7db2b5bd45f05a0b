"""sclite's alignment of short texts that have only ordinary words, as most segments do."""

import re

from rapidfuzz.distance import Levenshtein

from .costs import SCLITE
from .counts import Step

_LONGEST = 100
"""Each error asks for the cost of all the words before it, which beyond this is slower than one table."""
_NOTATION = re.compile(r"[{(@]|- | -")
_SUBSTITUTION, _GAP = int(SCLITE.substitution), int(SCLITE.gap)
_WEIGHTS = _GAP, _GAP, _SUBSTITUTION


def plain_steps(ours: list[str], theirs: list[str]) -> list[Step] | None:
    """None if they are long, or may have alternatives, optional words or fragments."""
    i, j = len(ours), len(theirs)
    if max(i, j) > _LONGEST or _NOTATION.search(" ".join(["", *ours, *theirs, ""])):
        return None
    if ours == theirs:
        return [("C", word, word) for word in ours]
    cost, steps = Levenshtein.distance(ours, theirs, weights=_WEIGHTS), []
    while i and j:
        our, their = ours[i - 1], theirs[j - 1]
        if our == their:
            steps.append(("C", our, our))
            i, j = i - 1, j - 1
        elif Levenshtein.distance(ours[: i - 1], theirs[: j - 1], weights=_WEIGHTS) == cost - _SUBSTITUTION:
            steps.append(("S", our, their))
            i, j, cost = i - 1, j - 1, cost - _SUBSTITUTION
        elif Levenshtein.distance(ours[:i], theirs[: j - 1], weights=_WEIGHTS) == cost - _GAP:
            steps.append(("I", "", their))
            j, cost = j - 1, cost - _GAP
        else:
            steps.append(("D", our, ""))
            i, cost = i - 1, cost - _GAP
    return [*(("D", word, "") for word in ours[:i]), *(("I", "", word) for word in theirs[:j]), *steps[::-1]]
