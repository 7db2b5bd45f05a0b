"""Pairs the speakers of two sides for the fewest word errors, while aligning as few pairs as it can."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, product

from rapidfuzz.distance import Levenshtein

from ..assignment import best_pairs
from .alignment import Placed
from .network import Network

Aligner = Callable[[Network, Network], list[Placed]]
_LONG = 1_000_000
"""Cells from which a pair's edit distance is worth putting off."""


def best_match(ours: list[Network], theirs: list[Network], aligned: Aligner) -> dict[int, int]:
    """The pairing that saves the most errors, against leaving everybody unmatched.

    Each pair starts with a quick figure that can only flatter it, and gets a truer one when it is chosen.
    Once all the chosen pairs have their true figures, no other choice can be better.
    """
    if len(ours) == len(theirs) == 1:
        return {0: 0}
    numbers: dict[str, int] = {}
    most: dict[int, int] = {}
    voices = [[_Voice(network, numbers, most) for network in side] for side in (ours, theirs)]
    figures = {
        (i, j): _savings(our, their, aligned) for (i, our), (j, their) in product(*map(enumerate, voices))
    }
    savings = {pair: next(each) for pair, each in figures.items()}
    while True:
        matched = best_pairs(savings)
        truer = {pair: saving for pair in matched.items() for saving in islice(figures[pair], 1)}
        if not truer:
            return matched
        savings |= truer


class _Voice:
    """`most` gathers the most times that any one speaker says each word."""

    def __init__(self, network: Network, numbers: dict[str, int], most: dict[int, int]) -> None:
        self.network, self.alone = network, network.fewest()
        self.certain = [numbers.setdefault(word, len(numbers)) for word in network.certain()]
        self.leeway = len(network.words) - 1 - len(self.certain)
        """Each word that a reading may have or lack can put right one error at most."""
        self._uses, self._most = Counter(self.certain), most
        most.update({word: uses for word, uses in self._uses.items() if uses > most.get(word, 0)})

    @cached_property
    def bag(self) -> int:
        """A bit for the first use of each word, another for its second, and so on."""
        uses = self._uses.get
        return int("".join([("1" * uses(word, 0)).zfill(most) for word, most in self._most.items()]), 2)


def _savings(our: _Voice, their: _Voice, aligned: Aligner) -> Iterator[int]:
    """Ever slower and truer figures, of which the last is exact."""
    alone, leeway = our.alone + their.alone, our.leeway + their.leeway
    shorter, longer = sorted((len(our.certain), len(their.certain)))
    hint = longer
    if shorter * longer > _LONG:
        hint = longer - (our.bag & their.bag).bit_count()
        yield alone - max(0, hint - leeway)
    yield alone - max(0, Levenshtein.distance(our.certain, their.certain, score_hint=hint) - leeway)
    if leeway:
        yield alone - sum(step[0] != "C" for _, _, step in aligned(our.network, their.network))
