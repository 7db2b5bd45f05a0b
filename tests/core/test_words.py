from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.model import Word
from turnscribe.core.time import SECOND
from turnscribe.core.words import LONGEST, group_words


def said(*rows):
    return [Word(text, int(start * SECOND), int(end * SECOND)) for text, start, end in rows]


def test_a_pause_ends_a_segment():
    segments = group_words(said(("c", 3, 4), ("a", 0, 1), (" b", 1.25, 2), (" ", 2, 3)), "Ann", 2)
    assert [(s.span, s.text, s.speaker, s.channel) for s in segments] == [
        ((0, 2 * SECOND), "a b", "Ann", 2),
        ((3 * SECOND, 4 * SECOND), "c", "Ann", 2),
    ]


def test_long_speech_is_cut_at_its_widest_gap():
    words = said(*(("w", at, at + (0.75 if at == 11 else 1)) for at in range(25)))
    assert [len(segment.words) for segment in group_words(words)] == [12, 13]


@given(st.lists(st.tuples(st.integers(0, 600_000), st.integers(1, SECOND)), max_size=200))
def test_every_word_is_kept_in_order_and_segments_stay_apart(steps):
    words, reached = [], 0
    for gap, length in steps:
        words.append(Word("w", reached + gap, reached := reached + gap + length))
    segments = group_words(words)
    assert [word for segment in segments for word in segment.words] == words
    assert all(one.end <= other.start for one, other in zip(segments, segments[1:], strict=False))
    assert all(segment.end - segment.start <= LONGEST for segment in segments)
