"""The alignment table where every error costs 1, with each row held in the bits of two integers.

Neighbouring cells differ by 1 at most, so a row is its first cell and where it rises and falls. An addition
then carries a saving along a whole row, as in Myers's algorithm, here with words that cost nothing to skip.
"""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from .costs import EDIT_DISTANCE, Matches
from .network import Network

_BLOCK = 256
_KEPT_CELLS = 200_000_000
_KEPT_WORDS = 4096

Row = tuple[int, int, int, int]
"""The first cell. Then a bit for each later cell: whether it is above the one to its left, whether it is not
below that, and whether deleting the row's word is no cheapest way to it."""


class Columns:
    """A network as one sequence, in which alternatives share columns. It allows every reading, and more."""

    def __init__(self, network: Network) -> None:
        self.word_gaps = list(map(int, EDIT_DISTANCE.gaps(network.words)))
        self.of, self.gaps = list(range(len(network.words))), self.word_gaps[1:]
        if network.branches:
            self._merge(network)
        self.count = len(self.gaps)
        self.needed = [0, *accumulate(self.gaps)]
        """How many of the columns up to each cannot be skipped."""

    def _merge(self, network: Network) -> None:
        of, free = self.of, set()
        for at, before in enumerate([*network.before[1:], network.ends], 1):
            last = of[before[0]]
            if len(before) > 1:
                last = max(of[each] for each in before)
                free.update(range(min(of[each] for each in before), last))
            of[at : at + 1] = [last + 1]
        free.update(column - 1 for column, gap in zip(of, self.word_gaps, strict=False) if not gap)
        self.gaps = [int(column not in free) for column in range(of.pop() - 1)]


class BitTable:
    """Exact, unless the hypothesis has alternatives: then its cells can be too low.

    It has only the band that a cheapest alignment can cross, and keeps as many blocks of rows as fit.
    """

    def __init__(self, reference: Network, hypothesis: Network) -> None:
        self._reference, self.ours, self.theirs = reference, Columns(reference), Columns(hypothesis)
        self.matches = matches = Matches(hypothesis.words, EDIT_DISTANCE)
        column = self.theirs.of
        self._same = lru_cache(_KEPT_WORDS)(
            lambda word: sum(1 << c for c in {column[j] for j in matches[word]})
        )
        self._gaps = int("".join(map(str, reversed(self.theirs.gaps))) or "0", 2)
        most = Levenshtein.distance(reference.reading(), hypothesis.reading(), score_hint=64)
        starts = range(0, len(reference.words), _BLOCK)
        self._bands = [self._band(start, most) for start in starts]
        widest = max(last - first + 1 for first, last in self._bands)
        self._room = max(2, _KEPT_CELLS // (_BLOCK * widest))
        self._blocks: dict[int, dict[int, Row]] = {}
        self._carried: list[dict[int, Row]] = [{}]
        last_use = {at: i for i, ats in enumerate(reference.before) for at in ats}
        for number, start in enumerate(starts[1:]):
            rows, bands = self._block(number), self._bands[number : number + 2]
            self._carried.append(
                {at: self._moved(row, *bands) for at, row in rows.items() if last_use.get(at, 0) >= start}
            )

    def rows_near(self, i: int) -> tuple[dict[int, Row], int, int]:
        """Row i, those that it follows and others, with their first and last column."""
        return self._block(i // _BLOCK), *self._bands[i // _BLOCK]

    def first_near(self, i: int) -> int:
        """The first row that has the same rows near it as row i."""
        return i - i % _BLOCK

    def _block(self, number: int) -> dict[int, Row]:
        if number not in self._blocks:
            if len(self._blocks) == self._room:
                del self._blocks[next(iter(self._blocks))]
            self._blocks[number] = self._filled(number)
        return self._blocks[number]

    def _band(self, start: int, most: int) -> tuple[int, int]:
        """Outside it, the numbers of words before and after a cell differ by more than `most` errors."""
        ours, theirs, before = self.ours, self.theirs, self._reference.before
        rows = range(start, min(start + _BLOCK, len(before)))
        reached = [ours.of[i] for i in {*rows}.union(*before[start : rows.stop])]
        top, bottom = min(reached), max(reached)
        columns = range(theirs.count + 1)

        def lead(column: int) -> int:
            return column + theirs.needed[column]

        least = top + ours.needed[top] + theirs.needed[-1] - ours.count - most
        greatest = bottom + ours.needed[bottom] + theirs.count - ours.needed[-1] + most
        return bisect_left(columns, least, key=lead), bisect_right(columns, greatest, key=lead) - 1

    def _moved(self, row: Row, old: tuple[int, int], new: tuple[int, int]) -> Row:
        """Columns that it lacks get the most that they can cost, so none is too low."""
        width, shift, full = old[1] - old[0], new[0] - old[0], (1 << new[1] - new[0]) - 1
        rises, holds = row[1] | self._gaps >> old[1] << width, row[2] | -1 << width
        if shift < 0:
            return row[0] - shift, rises << -shift & full, holds << -shift & full, 0
        return cell((row[0], rises, holds, 0), shift), rises >> shift & full, holds >> shift & full, 0

    def _filled(self, number: int) -> dict[int, Row]:
        (first, last), start = self._bands[number], number * _BLOCK
        words, befores, deletions = self._reference.words, self._reference.before, self.ours.word_gaps
        full, same_as = (1 << last - first) - 1, self._same
        gaps = self._gaps >> first & full
        free = full ^ gaps
        rows = dict(self._carried[number]) if number else {0: (0, gaps, full, 0)}
        for i in range(start or 1, min(start + _BLOCK, len(words))):
            before = befores[i]
            above = (
                rows[before[0]] if len(before) == 1 else _lowest([rows[at] for at in before], last - first)
            )
            edge, rises, holds, _ = above
            same, skipped = same_as(words[i]) >> first + 1 & full, free & holds
            # Cells that are lower than the one above, and then those that are no higher.
            lower = _carried_on(same & rises, rises | skipped)
            after_lower = lower << 1 & full
            if deletions[i]:
                level = rises | same & holds | after_lower & (holds ^ free)
                if skipped:
                    level = _carried_on(level, level | skipped)
                after_level, not_deleted = level << 1, level
            else:
                level = after_level = full
                not_deleted = lower
            higher, not_lower = full ^ level, full ^ lower
            # The same two comparisons with the cell above and to the left.
            over, not_under = rises & not_lower | holds & higher, holds & not_lower | rises | higher
            rows[i] = (
                edge + deletions[i],
                over & after_level | not_under & after_lower,
                not_under & after_level | over | after_lower,
                not_deleted,
            )
        return rows


def cell(row: Row, at: int) -> int:
    """`at` counts from the row's first column."""
    mask = (1 << at) - 1
    return row[0] + (row[1] & mask).bit_count() + (row[2] & mask).bit_count() - at


def _carried_on(seeds: int, runs: int) -> int:
    """The bits of each run from its first seed onwards."""
    return (seeds + runs ^ runs | seeds) & runs


def _lowest(rows: list[Row], width: int) -> Row:
    import numpy as np  # Slow to load, and only alternatives need it.

    size = width // 8 + 1
    data = np.frombuffer(
        b"".join(bits.to_bytes(size, "little") for row in rows for bits in row[1:3]), np.uint8
    )
    bits = np.unpackbits(data, bitorder="little").view(np.int8).reshape(len(rows), 2, -1)
    cells = np.empty((len(rows), width + 1), np.int32)
    cells[:, 0], cells[:, 1:] = [row[0] for row in rows], bits[:, 0, :width] + bits[:, 1, :width] - 1
    lowest = cells.cumsum(1, np.int32).min(0)
    steps = lowest[1:] - lowest[:-1]
    rises, holds = (np.packbits(each, bitorder="little").tobytes() for each in (steps > 0, steps >= 0))
    return int(lowest[0]), int.from_bytes(rises, "little"), int.from_bytes(holds, "little"), 0
