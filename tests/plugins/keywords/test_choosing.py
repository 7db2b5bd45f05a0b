import pytest

from turnscribe.plugins.keywords import choose
from turnscribe.plugins.keywords.syllables import syllables

WORDS = {"the": 1, "balance": 2, "table": 2, "wanted": 2, "transferred": 2, "addresses": 3, "appointment": 3}


@pytest.mark.parametrize(("word", "count"), [*WORDS.items(), ("молоко", 3), ("图书馆", 3), ("مستشفى", 3)])
def test_syllables(word, count):
    assert syllables(word, english=True) == count


def test_a_final_e_is_silent_only_in_english():
    assert syllables("tomate", english=False) == 3


def test_a_hundred_keywords_reach_the_target_together():
    counts = {(f"word{rank}",): 20_000 // rank for rank in range(1, 5000)}
    chosen = choose(counts, 100, 6000)
    assert len(chosen) == 100 and sum(map(counts.get, chosen)) == pytest.approx(6000, rel=0.01)


def test_a_small_corpus_gets_fewer_keywords_and_none_shares_a_word():
    counts = {("a",): 2, ("a", "b"): 2, ("c", "d"): 2, ("e",): 50}
    assert choose(counts, 100, 6) == [("a",), ("c", "d")]
