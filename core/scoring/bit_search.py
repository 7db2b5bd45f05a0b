"""Follows a table of bits back from its end, to the alignment that the full table would give."""

from collections.abc import Iterator
from itertools import product

from .bit_rows import BitTable, cell
from .counts import Move
from .network import NOTHING, Network

State = tuple[int, int, int]
"""A word of each side, and the errors that the way to them may have."""


def way_back(reference: Network, hypothesis: Network) -> list[Move] | None:
    """None if the table flatters the hypothesis, by mixing its alternatives into a reading that it lacks."""
    search = _Search(reference, hypothesis)
    ends = [(i, j, search.cost(i, i, j)) for i, j in product(sorted(reference.ends), sorted(hypothesis.ends))]
    fewest = min(errors for _, _, errors in ends)
    ways = (search.way_from(end) for end in ends if end[2] == fewest)
    return next((way for way in ways if way is not None), None)


class _Search:
    def __init__(self, reference: Network, hypothesis: Network) -> None:
        self._reference, self._hypothesis = reference, hypothesis
        self._table = BitTable(reference, hypothesis)
        self._size = len(reference.words) + len(hypothesis.words)
        self._tried: set[State] = set()

    def cost(self, near: int, i: int, j: int) -> int:
        """Of a cell in row `near` or in one that it follows. Outside the band, more than any alignment's."""
        rows, first, last = self._table.rows_near(near)
        column = self._table.theirs.of[j]
        return cell(rows[i], column - first) if first <= column <= last else self._size

    def way_from(self, end: State) -> list[Move] | None:
        """Depth first, so the first way that reaches the start is the preferred one."""
        way: list[Move] = []
        forks: list[tuple[int, Iterator[tuple[Move, State]]]] = []
        state, patience = end, self._size
        while True:
            i, j = self._follow_matches(*state[:2], way)
            if not (i or j):
                return way
            forks.append((len(way), self._moves(i, j, state[2])))
            while not (step := next(forks[-1][1], None)):
                forks.pop()
                patience -= 1
                if not (forks and patience):
                    return None
            way[forks[-1][0] :], state = step[:1], step[1]

    def _follow_matches(self, i: int, j: int, way: list[Move]) -> tuple[int, int]:
        """Most words are right, and two bits show that no other move is as cheap."""
        ours, theirs = self._reference.words, self._hypothesis.words
        our_before, their_before = self._reference.before, self._hypothesis.before
        rows, first, _ = self._table.rows_near(i)
        columns, gaps, lowest = self._table.theirs.of, self._table.theirs.gaps, self._table.first_near(i)
        while (
            i >= lowest
            and ours[i] == theirs[j] != NOTHING
            and len(our_before[i]) == len(their_before[j]) == 1
        ):
            _, rises, _, not_deleted = rows[i]
            at = columns[j] - 1
            if at < first or not gaps[at] or rises >> at - first & 1 or not not_deleted >> at - first & 1:
                break
            way.append((i, j, "S", True))
            (i,), (j,) = our_before[i], their_before[j]
        return i, j

    def _moves(self, i: int, j: int, errors: int) -> Iterator[tuple[Move, State]]:
        """Those that the table allows, in the order of `EDIT_DISTANCE.preference`."""
        table, above, left = (
            self._table,
            sorted(self._reference.before[i]),
            sorted(self._hypothesis.before[j]),
        )
        same = j in table.matches[self._reference.words[i]]
        for move, rows, columns, cost in (
            ("I", (i,), left, table.theirs.word_gaps[j]),
            ("D", above, (j,), table.ours.word_gaps[i]),
            ("S", above, left, not same),
        ):
            for row, column in product(rows, columns):
                state = row, column, errors - cost
                if self.cost(i, row, column) <= state[2] and state not in self._tried:
                    self._tried.add(state)
                    yield (i, j, move, same), state
