from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import word_timing as timing
from turnscribe.core.model import Segment, Word, replace
from turnscribe.core.transcript import Transcript
from turnscribe.storage import profiles

CTR = profiles.profile_of(Transcript(), Path(), "ctr")
S = 1_000_000
THREE = Segment(0, 9 * S, "A", "a b c", words=(Word("a", S, 2 * S, 0.9), Word("b", 2 * S, 3 * S, 0.9),
                                               Word("c", 5 * S, 6 * S, 0.9)))  # fmt: skip


def test_markup_is_read_as_it_sounds():
    text = 'So, %um -- ((the ^Ann)) wh- {laugh} <foreign lang="French"> oui </foreign> ~FBI (( ))'
    heard = [word for said in timing.spoken(CTR, text).values() for word in said]
    assert heard == ["So", "um", "the", "Ann", "wh-", timing.NOISE, "oui", "F", "B", "I", timing.NOISE]


def test_a_persons_times_stay_and_gaps_get_estimates():
    mine = Word("b", 2 * S, 3 * S)
    segment = replace(THREE, words=(mine,))
    found = {0: Word("a", S, 4 * S, 0.8), 1: Word("b", 4 * S, 5 * S, 0.8)}
    assert timing.with_times(CTR, segment, found, afresh=False).words == (
        Word("a", S, 2 * S, 0.8),
        mine,
        Word("c", 3 * S, 9 * S, timing.ESTIMATE),
    )
    assert timing.with_times(CTR, segment, found, afresh=True).words[1] == found[1]


@pytest.mark.parametrize(
    "change", [{"text": "a b d"}, {"end": 8 * S}, {"channel": 1}, {"words": THREE.words[:1]}]
)
def test_a_segment_that_changed_meanwhile_is_left_alone(change):
    before = replace(THREE, words=())
    assert not timing.timing(Transcript([replace(before, **change)]), [before], [THREE])


def test_other_changes_made_meanwhile_are_kept():
    before = replace(THREE, words=())
    edit = timing.timing(Transcript([replace(before, comment="new")]), [before], [THREE])
    assert edit.added == (replace(THREE, comment="new"),)


def test_only_measured_gaps_between_words_place_a_split():
    assert [timing.time_at_caret(THREE, caret) for caret in range(6)] == [
        None,
        2 * S,
        2 * S,
        4 * S,
        4 * S,
        None,
    ]
    assert timing.time_at_caret(replace(THREE, text="a b new c"), 4) is None
    assert timing.time_at_caret(timing.with_times(CTR, THREE, {}, afresh=True), 2) is None


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["start", "end"]), st.integers(-S, 10 * S))))
def test_moved_edges_keep_words_in_order_and_inside(moves):
    segment = THREE
    for move in moves:
        segment = timing.move_word_edge(segment, *move)
    edges = [0, *(edge for word in segment.words for edge in (word.start, word.end)), 9 * S]
    assert all(a <= b for a, b in pairwise(edges))
    assert all(word.start < word.end for word in segment.words)


LATER = {n: Word(w.text, w.start + 5, w.end + 5, 0.7) for n, w in enumerate(THREE.words)}


def test_a_draft_gets_better_times_and_keeps_its_mark_and_doubts():
    draft = replace(THREE, draft="whisper", words=tuple(replace(w, confidence=0.2) for w in THREE.words))
    assert timing.wants_times(CTR, draft) and not timing.fits_badly(draft)
    for afresh in (False, True):
        timed = timing.with_times(CTR, draft, LATER, afresh)
        (after,) = timing.timing(Transcript([draft]), [draft], [timed]).added
        assert after == replace(draft, words=tuple(replace(w, confidence=0.2) for w in LATER.values()))
    assert {word.confidence for word in timing.move_word_edge(draft, 0, "end", 3 * S // 2).words} == {0.2}


def test_a_failed_or_bad_alignment_does_not_replace_measured_times():
    assert timing.with_times(CTR, THREE, {}, afresh=False) == THREE
    poor = {n: replace(word, confidence=0.1) for n, word in LATER.items()}
    timed = timing.with_times(CTR, THREE, poor, afresh=False)
    assert timed.words == tuple(replace(word, confidence=0.1) for word in THREE.words)
