"""The versions side by side: a row for each segment, with each difference's place in each version's text."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from ..model import Segment
from .comparison import Comparison
from .differences import Difference, Sort
from .units import joined

NOTHING = "∅"


class Cell(NamedTuple):
    text: str
    places: list[tuple[int, int, Difference]]


def rows_of(comparison: Comparison) -> list[tuple[Segment, list[Difference]]]:
    rows: dict[int, tuple[Segment, list[Difference]]] = {s.id: (s, []) for s in comparison.base.segments}
    for difference in comparison.differences:
        rows.setdefault(difference.segment.id, (difference.segment, []))[1].append(difference)
    return sorted(rows.values(), key=lambda row: row[0].span)


def order_of(comparison: Comparison, segment: Segment) -> list[int]:
    """Which version is in which column. Blind, it differs from row to row, or habits would tell."""
    order = list(range(len(comparison.versions)))
    if comparison.setup.blind:
        random.Random(f"{comparison.setup.seed} {segment.id}").shuffle(order)
    return order


def cell(comparison: Comparison, version: int, segment: Segment, differences: Sequence[Difference]) -> Cell:
    text, places = "", []

    def add(piece: str, difference: Difference | None = None) -> None:
        nonlocal text
        text = joined([text, piece])
        if difference:
            places.append((len(text) - len(piece.strip()), len(text), difference))

    def add_agreed(first: int, last: int) -> None:
        add(joined([unit.typed for unit in comparison.said(version, segment, first, last)]))

    position, notes = 0, []
    for difference in sorted(differences, key=lambda difference: difference.first):
        if (reading := difference.readings[version]) is None:
            continue
        if difference.sort is Sort.SPEECH:
            add(reading.shown if reading.value else f"({reading.shown})", difference)
            return Cell(text, places)
        if difference.sort in (Sort.WORDS, Sort.MARKUP):
            add_agreed(position, difference.first)
            add(reading.shown or NOTHING, difference)
            position = difference.last
        else:
            notes.append((f"[{reading.shown}]", difference))
    add_agreed(position, 2 * len(comparison.base.units.get(segment.id, ())) + 1)
    for note in notes:
        add(*note)
    return Cell(text, places)
