from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.plugins.api import FRAME, Levels
from turnscribe.plugins.sad.spans import Shape, speech_spans


def found(probability, db=None, **frames):
    levels = Levels(0, np.full(len(probability), -30.0) if db is None else db)
    shape = Shape(**{"padding": 0} | {name: count * FRAME for name, count in frames.items()})
    return [(start / FRAME, end / FRAME) for start, end in speech_spans(probability, levels, shape)]


def speaking(*spans, length=2000):
    probability = np.zeros(length)
    for start, end in spans:
        probability[start:end] = 1
    return probability


def test_doubtful_sound_counts_only_beside_sure_speech():
    probability = np.maximum(speaking((200, 300)), 0.4 * speaking((150, 350), (800, 1000)))
    assert found(probability) == [(150, 350)]


def test_short_pauses_are_bridged_and_short_sounds_dropped():
    probability = speaking((100, 300), (329, 500), (530, 700), (1500, 1509))
    assert found(probability, shortest_pause=30, shortest_speech=10) == [(100, 500), (530, 700)]


def test_padding_stops_at_the_ends_and_halfway_to_a_neighbour():
    assert found(speaking((10, 300), (350, 1990)), padding=40, longest=9000) == [(0, 325), (325, 2000)]


def test_a_word_joins_its_nearer_neighbour_but_a_lone_one_stays():
    probability = speaking((0, 200), (270, 300), (350, 600), (1000, 1030))
    assert found(probability) == [(0, 200), (270, 600), (1000, 1030)]


def test_long_speech_is_split_in_its_best_pause():
    db = np.full(2000, -25.0)
    db[np.arange(2000) % 40 < 6] = -60
    db[1250:1280] = -60
    (_, cut), (same, _) = found(np.ones(2000), db)
    assert 1240 < cut == same < 1286


@given(st.integers(0, 999), st.integers(0, 80), st.integers(0, 80), st.integers(4, 600))
def test_spans_keep_order_and_length_and_lose_no_speech(seed, pause, padding, longest):
    random = np.random.default_rng(seed)
    probability = random.integers(0, 2, 30).repeat(random.integers(1, 200, 30))
    db = random.normal(-40, 10, len(probability))
    spans = found(probability, db, shortest_speech=0, shortest_pause=pause, padding=padding, longest=longest)
    assert all(0 < end - start <= longest + 1e-9 for start, end in spans)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    for frame in np.flatnonzero(probability)[::17]:
        assert any(start <= frame < end for start, end in spans)
