"""Pairs the members of two sets one to one, for the greatest total weight."""

from collections.abc import Hashable, Mapping
from heapq import heappop, heappush
from typing import TypeVar

Left = TypeVar("Left", bound=Hashable)
Right = TypeVar("Right", bound=Hashable)


def best_pairs(weights: Mapping[tuple[Left, Right], int]) -> dict[Left, Right]:
    """Pairs with no weight are left out.

    The Hungarian method, by shortest paths over only the pairs given. Libraries fill in a whole matrix, and
    take longer to import than a meeting takes to score.
    """
    rights: dict[Right, int] = {}
    costs: dict[Left, dict[int, int]] = {}
    for (left, right), weight in weights.items():
        if weight > 0:
            costs.setdefault(left, {})[rights.setdefault(right, len(rights))] = -weight
    # A free column of its own lets each row stay unpaired.
    rows = [{**row, len(rights) + at: 0} for at, row in enumerate(costs.values())]
    names = list(rights)
    columns = zip(costs, _cheapest_columns(rows, len(rights) + len(rows)), strict=True)
    return {left: names[column] for left, column in columns if column < len(names)}


def _cheapest_columns(rows: list[dict[int, int]], width: int) -> list[int]:
    prices, owners, held = [0] * width, [-1] * width, [-1] * len(rows)
    for newcomer in range(len(rows)):
        # Rows move along the cheapest chain that ends in a free column.
        reached: dict[int, tuple[int, int]] = {}
        queue: list[tuple[int, bool, int, int]] = []
        row, column, distance, base = newcomer, -1, 0, 0
        while row >= 0:
            for to, cost in rows[row].items():
                if to not in reached:
                    heappush(queue, (base + cost + prices[to], owners[to] >= 0, to, row))
            while column < 0 or column in reached:
                distance, _, column, row = heappop(queue)
            reached[column] = distance, row
            if (row := owners[column]) >= 0:
                base = distance - rows[row][column] - prices[column]
        for other, (nearer, _) in reached.items():
            prices[other] += distance - nearer
        while column >= 0:
            row = owners[column] = reached[column][1]
            held[row], column = column, held[row]
    return held
