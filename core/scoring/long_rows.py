"""Works out rows of the alignment table with NumPy, for long segments.

Insertions make each cell depend on those to its left. But the cost of inserting every word between two
places is known beforehand, so a running minimum does a whole row at once.
"""

from typing import Any

import numpy as np

from .costs import Costs
from .network import Network


class LongRows:
    def __init__(self, hypothesis: Network, costs: Costs, rounded: bool) -> None:
        before, gaps = hypothesis.before, costs.gaps(hypothesis.words)
        since, until = [0.0] * len(before), [np.inf] * len(before)
        for j in range(1, len(before)):
            since[j] = min(since[at] for at in before[j]) + gaps[j]
        for j in hypothesis.ends:
            until[j] = 0.0
        for j in reversed(range(len(before))):
            for at in before[j]:
                until[at] = min(until[at], until[j] + gaps[j])
        # Whole numbers are exact in single precision, which is quicker.
        kind = np.float64 if rounded else np.float32
        self._since, self._until = np.array(since, kind), np.array(until, kind) - kind(until[0])
        self._substitution = np.float32(costs.substitution)
        self._branches = hypothesis.branches
        if self._branches:
            self._gaps, self._gates = np.array(gaps, np.float32), np.array(hypothesis.gates)
            self._previous = np.array([ats[0] for ats in before[1:]], np.intp)
            self._joins, self._inner = _links(hypothesis)

    def first(self) -> Any:
        return self._since.astype(np.float32)

    def next(self, rows: list[Any], deletion: float, matches: list[int]) -> Any:
        above = rows[0] if len(rows) == 1 else np.minimum.reduce(rows)
        corner = above[:-1]
        if self._branches:
            corner = above.take(self._previous)
            for sources, targets in self._joins:
                corner[targets - 1] = np.minimum(corner[targets - 1], above[sources])
        diagonal = corner + self._substitution
        if matches:
            same = np.array(matches) - 1
            diagonal[same] = corner[same]
        row = above + np.float32(deletion)
        np.minimum(row[1:], diagonal, out=row[1:])
        best = row + self._until
        np.fmin.accumulate(best, out=best)
        if not self._branches:
            return (best + self._since).astype(np.float32, copy=False)
        row = np.minimum(row, best.take(self._gates) + self._since).astype(np.float32, copy=False)
        for sources, targets in self._inner:
            row[targets] = np.minimum(row[targets], row[sources] + self._gaps[targets])
        return row


def _links(network: Network) -> tuple[list[Any], list[Any]]:
    """Links other than each word's first, and links within a set of alternatives, nearest its start first.

    They come as arrays of sources and targets, in batches that name no target twice.
    """
    joins: dict[int, list[tuple[int, int]]] = {}
    inner: dict[tuple[int, int], list[tuple[int, int]]] = {}
    depths = [0] * len(network.words)
    for j, before in enumerate(network.before):
        depths[j] = max((depths[at] + 1 for at in before if at > network.gates[j]), default=0)
        for rank, at in enumerate(before):
            if rank:
                joins.setdefault(rank, []).append((at, j))
            if depths[j]:
                inner.setdefault((depths[j], rank), []).append((at, j))
    return [_columns(links) for links in joins.values()], [_columns(inner[key]) for key in sorted(inner)]


def _columns(links: list[tuple[int, int]]) -> tuple[Any, ...]:
    return tuple(map(np.array, zip(*links, strict=True)))
