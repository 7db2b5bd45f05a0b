from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

from turnscribe.core.assignment import best_pairs


def test_the_heaviest_pair_gives_way_to_a_better_total():
    assert best_pairs({("a", "x"): 5, ("a", "y"): 4, ("b", "x"): 4, ("c", "z"): 0}) == {"a": "y", "b": "x"}
    assert best_pairs({}) == {}


@settings(max_examples=300)
@given(st.lists(st.lists(st.integers(-3, 9), min_size=5, max_size=5), max_size=5), st.booleans())
def test_no_other_pairing_is_heavier(table, turned):
    cells = {(row, column): weight for row, own in enumerate(table) for column, weight in enumerate(own)}
    weights = {pair[::-1] if turned else pair: weight for pair, weight in cells.items()}
    best = max(
        sum(max(cells.get(pair, 0), 0) for pair in enumerate(order)) for order in permutations(range(5))
    )
    found = best_pairs(weights)
    assert len(set(found.values())) == len(found)
    assert sum(weights[pair] for pair in found.items()) == best
