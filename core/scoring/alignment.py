"""The cheapest alignment of two networks of words.

Row i, column j of the table is the least cost of reaching the reference's word i and the hypothesis's word j.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from math import isqrt
from typing import Any

from .costs import EDIT_DISTANCE, SCLITE, Costs, Matches
from .counts import Move, Step
from .network import NOTHING, Network, ScoringError, is_optional

LONGEST = 100_000
"""Words or characters on either side of one alignment."""
_WORTH_NUMPY = 400_000
"""Cells that take about as long as importing NumPy."""
_WORTH_BITS = 1000
_KEPT_CELLS = 4_000_000

Row = Sequence[float]
Placed = tuple[int, int, Step]
"""A step, after the numbers of the last words reached in the reference and in the hypothesis."""


def align(reference: Network, hypothesis: Network, costs: Costs = SCLITE) -> list[Placed]:
    ours, theirs = reference.words, hypothesis.words
    if max(len(ours), len(theirs)) > LONGEST + 1:
        raise ScoringError(f"at most {LONGEST:,} words or characters can be aligned in one piece")
    if ours == theirs and not (reference.branches or hypothesis.branches or NOTHING in ours):
        return [(at, at, ("C", word, word)) for at, word in enumerate(ours) if at]
    placed: list[Placed] = []
    for i, j, move, same in _way_back(reference, hypothesis, costs):
        our, their = ours[i] if move != "I" else "", theirs[j] if move != "D" else ""
        if move == "S":
            if our != NOTHING:
                placed.append((i, j, ("C" if same else "S", our, their)))
        elif our + their != NOTHING:
            placed.append((i, j, ("C" if is_optional(our + their) else move, our, their)))
    return placed[::-1]


def _way_back(reference: Network, hypothesis: Network, costs: Costs) -> Iterable[Move]:
    cells = len(reference.words) * len(hypothesis.words)
    if costs == EDIT_DISTANCE and cells >= (_WORTH_NUMPY if reference.branches else _WORTH_BITS):
        from .bit_search import way_back

        if way := way_back(reference, hypothesis):
            return way
    return _Table(reference, hypothesis, costs).way_back()


class _ShortRows:
    """Works out rows in plain Python, which is quickest for the segments that people make."""

    def __init__(self, hypothesis: Network, costs: Costs, rounded: bool) -> None:
        self._before, self._gaps = hypothesis.before, costs.gaps(hypothesis.words)
        self._substitution = costs.substitution
        self._straight = not (rounded or hypothesis.branches)

    def first(self) -> Row:
        row = array("f", [0])
        for before, gap in zip(self._before[1:], self._gaps[1:], strict=True):
            row.append(min([row[at] for at in before]) + gap)
        return list(row)

    def next(self, rows: list[Any], deletion: float, matches: list[int]) -> Row:
        above = rows[0] if len(rows) == 1 else list(map(min, *rows))
        changes = [self._substitution] * len(above)
        for at in matches:
            changes[at] = 0
        cost = above[0] + deletion
        if self._straight:
            row = [cost]
            for corner, up, change, gap in zip(above, above[1:], changes[1:], self._gaps[1:], strict=False):
                cost += gap
                if corner + change < cost:
                    cost = corner + change
                if up + deletion < cost:
                    cost = up + deletion
                row.append(cost)
            return row
        single = array("f", [cost])
        for before, up, change, gap in zip(
            self._before[1:], above[1:], changes[1:], self._gaps[1:], strict=True
        ):
            cost = up + deletion
            for at in before:
                if above[at] + change < cost:
                    cost = above[at] + change
                if single[at] + gap < cost:
                    cost = single[at] + gap
            single.append(cost)
        return single


class _Table:
    """Holds one block of rows at a time, and what it takes to work any earlier block out again."""

    def __init__(self, reference: Network, hypothesis: Network, costs: Costs) -> None:
        self._reference, self._hypothesis, self._costs = reference, hypothesis, costs
        self._deletions, self._insertions = costs.gaps(reference.words), costs.gaps(hypothesis.words)
        self._matches = Matches(hypothesis.words, costs)
        height, width = len(reference.words), len(hypothesis.words)
        rounded = NOTHING in reference.words or NOTHING in hypothesis.words
        if height * width < _WORTH_NUMPY:
            self._maker = _ShortRows(hypothesis, costs, rounded)
        else:
            from .long_rows import LongRows

            self._maker = LongRows(hypothesis, costs, rounded)
        self._block = max(isqrt(height), _KEPT_CELLS // width)
        self._rows: dict[int, Row] = {0: self._maker.first()}
        self._saved: list[dict[int, Row]] = []
        last_use = {}
        if height > self._block:
            last_use = {at: i for i, ats in enumerate([*reference.before, reference.ends]) for at in ats}
        for start in range(1, height, self._block):
            if start > 1:
                self._rows = {at: row for at, row in self._rows.items() if last_use[at] >= start}
            self._saved.append(self._rows)
            self._fill()

    def _fill(self) -> None:
        reference, start = self._reference, 1 + (len(self._saved) - 1) * self._block
        rows = self._rows = dict(self._saved[-1])
        for i in range(start, min(start + self._block, len(reference.words))):
            above = [rows[at] for at in reference.before[i]]
            rows[i] = self._maker.next(above, self._deletions[i], self._matches[reference.words[i]])

    def way_back(self) -> Iterator[Move]:
        reference, hypothesis = self._reference, self._hypothesis
        _, i, j = self._cheapest(reference.ends, hypothesis.ends)
        while i or j:
            while 0 < i <= (len(self._saved) - 1) * self._block:
                self._saved.pop()
                self._fill()
            same = j in self._matches[reference.words[i]]
            moves, sums = [], array("f")
            for move in self._costs.preference:
                if move == "S" and i and j:
                    cost, *cell = self._cheapest(reference.before[i], hypothesis.before[j])
                    sums.append(cost + (0 if same else self._costs.substitution))
                elif move == "I" and j:
                    cost, *cell = self._cheapest((i,), hypothesis.before[j])
                    sums.append(cost + self._insertions[j])
                elif move == "D" and i:
                    cost, *cell = self._cheapest(reference.before[i], (j,))
                    sums.append(cost + self._deletions[i])
                else:
                    continue
                moves.append((move, cell))
            move, cell = moves[sums.index(min(sums))]
            yield i, j, move, same
            i, j = cell

    def _cheapest(self, rows: tuple[int, ...], columns: tuple[int, ...]) -> tuple[float, int, int]:
        if len(rows) == len(columns) == 1:
            return float(self._rows[rows[0]][columns[0]]), rows[0], columns[0]
        return min((float(self._rows[i][j]), i, j) for i in rows for j in columns)
