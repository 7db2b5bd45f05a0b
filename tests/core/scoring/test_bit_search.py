import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnscribe.core.scoring import bit_rows
from turnscribe.core.scoring.alignment import _Table
from turnscribe.core.scoring.bit_search import way_back
from turnscribe.core.scoring.costs import EDIT_DISTANCE
from turnscribe.core.scoring.network import Network

PLAIN = ["a", "b", "c", "abc", "d", "e", "ab-"]
OPTIONAL = [*PLAIN, "(a)", "(b)", "(ab-)", "@"]
ALTERNATIVES = [*OPTIONAL, "{ a / b c }", "{ c / @ }", "{ d e a / { b / (c) a } e / abc }", "{ a / }"]


def versions(chance, ours, theirs):
    """The hypothesis is anything from a copy of the reference to other words of another length."""
    said, wrong = chance.choices(ours, k=chance.randint(0, 60)), chance.choice([0.05, 0.3, 1])
    heard = []
    for word in said:
        right = word in theirs and chance.random() > wrong
        heard += [word] if right else chance.choices(theirs, k=chance.choice([0, 1, 1, 2]))
    heard = heard[chance.choice([0, 0, 20]) :] + chance.choices(theirs, k=chance.choice([0, 0, 20]))
    return [Network([" ".join(words).split()]) for words in (said, heard)]


def both_ways(networks, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bit_rows, "_BLOCK", block)
        patch.setattr(bit_rows, "_KEPT_CELLS", 0)
        return way_back(*networks), list(_Table(*networks, EDIT_DISTANCE).way_back())


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.integers(),
    st.sampled_from([PLAIN, OPTIONAL, ALTERNATIVES]),
    st.sampled_from([PLAIN, OPTIONAL]),
    st.sampled_from([1, 3, 8, 256]),
)
def test_the_same_way_as_the_full_table(seed, ours, theirs, block):
    quick, full = both_ways(versions(random.Random(seed), ours, theirs), block)
    assert quick == full


def test_alternatives_in_the_hypothesis_give_the_same_way_or_none():
    chance = random.Random(0)
    ways = [both_ways(versions(chance, ALTERNATIVES, ALTERNATIVES), 1 + n % 9) for n in range(300)]
    assert all(quick in (None, full) for quick, full in ways)
    assert 50 < sum(quick is None for quick, _ in ways) < 250
