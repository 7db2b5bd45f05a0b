"""Pairs the members of two sets one to one, for the greatest total weight."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

from munkres import Munkres

Left = TypeVar("Left", bound=Hashable)
Right = TypeVar("Right", bound=Hashable)


def best_pairs(weights: Mapping[tuple[Left, Right], int]) -> dict[Left, Right]:
    """Pairs with no weight are left out."""
    lefts, rights = (list(dict.fromkeys(pair[side] for pair in weights)) for side in (0, 1))
    most = max(weights.values(), default=0)
    costs = [[most - weights.get((left, right), 0) for right in rights] for left in lefts]  # pyright: ignore
    pairs = ((lefts[row], rights[column]) for row, column in (Munkres().compute(costs) if costs else ()))
    return {left: right for left, right in pairs if weights.get((left, right), 0) > 0}  # pyright: ignore
