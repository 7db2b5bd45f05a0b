import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import intervals
from turnscribe.core.adjudication.comparison import Comparison
from turnscribe.core.adjudication.differences import Sort
from turnscribe.core.adjudication.overlaps import separated
from turnscribe.core.adjudication.records import Choice, Decision, Setup, Version
from turnscribe.core.adjudication.result import resolved
from turnscribe.core.model import Kind, Segment, replace
from turnscribe.core.segmenting import clashes
from turnscribe.core.time import from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.storage.profiles import load_profile

CTR = load_profile("ctr")


def turn(start, end, speaker, text=""):
    return Segment(from_seconds(start), from_seconds(end), speaker, text)


def compare(*versions, **setup):
    return Comparison([Version(str(n), list(v)) for n, v in enumerate(versions)], CTR, Setup(**setup))


def found(comparison):
    return [(d.sort, *(r and r.shown for r in d.readings)) for d in comparison.differences]


def taking(comparison, version=0, choice=Choice.VERSION):
    decisions = {d.key: Decision(choice, "me", "", version) for d in comparison.differences}
    return sorted(resolved(comparison, decisions)[0], key=lambda segment: segment.span)


def test_each_kind_is_told_apart_whatever_the_speakers_are_called():
    one = [
        turn(0, 2, "A", "we meet at noon"),
        turn(3, 5, "B", "%uh ((fine))"),
        turn(6, 7, "A", "good"),
        turn(8, 9, "B", "bye now"),
        turn(10, 11, "A", "yes"),
    ]
    other = [
        turn(0, 2, "y", "we eat at noon"),
        turn(3, 5, "x", "uh Fine."),
        turn(6, 7, "x", "good"),
        turn(8, 9.6, "x", "bye now"),
        turn(12, 13, "y", "wait"),
    ]
    comparison = compare(one, other)
    assert found(comparison) == [
        (Sort.WORDS, "meet", "eat"),
        (Sort.MARKUP, "%uh ((fine))", "uh Fine."),
        (Sort.SPEAKER, "A", "B"),
        (Sort.BOUNDARY, "ends 0:09.00", "ends 0:09.60"),
        (Sort.SPEECH, "yes", "no speech"),
        (Sort.SPEECH, "no speech", "wait"),
    ]
    names = {"y": "A", "x": "B"}
    assert [(s.span, s.speaker, s.text) for s in taking(comparison, 1)] == [
        (s.span, names[s.speaker], s.text) for s in other
    ]
    assert [(s.span, s.speaker, s.text) for s in taking(comparison, 0)] == [
        (s.span, s.speaker, s.text) for s in one
    ]


def test_the_speaker_match_can_be_corrected():
    versions = [turn(0, 1, "A", "a"), turn(2, 3, "B", "b")], [turn(0, 1, "x", "a"), turn(2, 3, "y", "b")]
    assert not compare(*versions).differences
    assert found(compare(*versions, matches=[{}, {"x": "B", "y": "B"}])) == [(Sort.SPEAKER, "A", "B")]


def test_half_a_turn_can_go_to_another_speaker():
    rest = [turn(5, 9, "B", "and on we go")]
    comparison = compare(
        [turn(0, 4, "A", "aa bb cc dd"), *rest], [turn(0, 2, "A", "aa bb"), turn(2, 4, "B", "cc dd"), *rest]
    )
    assert found(comparison) == [(Sort.SPEAKER, "A", "B")]
    assert [(s.speaker, s.text) for s in taking(comparison, 1)[:2]] == [("A", "aa bb"), ("B", "cc dd")]


def test_chinese_differs_by_character_and_gains_no_spaces():
    comparison = compare([turn(0, 2, "A", "我们明天见。")], [turn(0, 2, "A", "我们 今天 见。")])
    assert found(comparison) == [(Sort.WORDS, "明", "今")]
    assert taking(comparison, 1)[0].text == "我们今天见。"


@pytest.mark.parametrize(
    ("choice", "text"),
    [(Choice.EITHER, "go { to / two / @ } left"), (Choice.UNINTELLIGIBLE, "go (( )) left")],
)
def test_either_and_unintelligible(choice, text):
    comparison = compare(*([turn(0, 2, "A", said)] for said in ("go to left", "go two left", "go left")))
    assert taking(comparison, choice=choice)[0].text == text


def test_what_is_undecided_is_marked_and_not_scored():
    comparison = compare(
        [turn(0, 2, "A", "one"), turn(3, 4, "A", "same")], [turn(0, 2, "A", "won"), turn(3, 4, "A", "same")]
    )
    assert [(s.kind, s.comment) for s in resolved(comparison, {})[0]] == [
        (Kind.UNSCORED, "Not adjudicated"),
        (Kind.SPEECH, ""),
    ]


def test_a_vote_never_lifts_a_redaction():
    comparison = compare(
        *([turn(0, 2, "A", said)] for said in ("I am <redact>Bob</redact>", "I am Bob", "I am Bob"))
    )
    (difference,) = comparison.differences
    assert difference.majority == 1 and comparison.needs_a_person(difference)


def segmented(words, rng, name):
    """One word a second, cut into turns at random, by two speakers who take ten seconds each."""
    segments, run = [], []
    for second, word in enumerate(words):
        run.append(word)
        if second % 10 == 9 or rng.random() < 0.3:
            text = " ".join(filter(None, run))
            segments.append(turn(second + 1 - len(run), second + 1, f"{name}{second // 10 % 2}", text))
            run = []
    return segments


@given(st.integers(0, 10_000))
def test_twenty_planted_differences_are_found_across_other_segmentation(seed):
    rng = random.Random(seed)
    words = [f"w{'abcdefghij'[n % 10]}{'klmnopqrstuvwxyzabcd'[n // 10]}" for n in range(200)]
    changed = list(words)
    for ten in range(20):
        changed[10 * ten + rng.randrange(2, 8)] = "other"
    comparison = compare(segmented(words, rng, "a"), segmented(changed, rng, "b"))
    assert [difference.sort for difference in comparison.differences] == [Sort.WORDS] * 20
    for version, expected in enumerate((words, changed)):
        assert " ".join(segment.text for segment in taking(comparison, version)).split() == expected


spans = st.lists(st.tuples(st.integers(0, 40), st.integers(1, 8)), min_size=1, max_size=8).map(
    lambda some: intervals.union((start, start + length) for start, length in some)
)


@given(spans, spans)
def test_taking_a_version_without_words_gives_its_times(one, other):
    versions = [[turn(*span, "A") for span in some] for some in (one, other)]
    comparison = compare(*versions)
    for number, version in enumerate(versions):
        assert intervals.union(s.span for s in taking(comparison, number)) == [s.span for s in version]


def test_an_alternation_is_taken_whole_and_either_adds_to_it():
    comparison = compare([turn(0, 3, "A", "go too uh bed")], [turn(0, 3, "A", "go { to / two } (uh) bed")])
    assert found(comparison) == [(Sort.WORDS, "too", "{ to / two }"), (Sort.MARKUP, "uh", "(uh)")]
    assert taking(comparison, 1)[0].text == "go { to / two } (uh) bed"
    assert taking(comparison, choice=Choice.EITHER)[0].text.startswith("go { too / to / two } ")


def test_people_who_talk_at_once_are_matched_by_their_words():
    one = [turn(0, 4, "A", "we meet at noon"), turn(0, 4, "B", "yes sure")]
    assert not found(compare(one, [turn(0, 4, "y", "yes sure"), turn(0, 4, "x", "we meet at noon")]))


@pytest.mark.parametrize("channels", [(1, 0), (2, 3), (0, 0)])
def test_a_call_is_the_same_on_other_channels(channels):
    def call(first, second, *more):
        sides = [(turn(0, 2, "A", "hello"), first), (turn(3, 5, "B", "hi there"), second)]
        return [replace(s, channel=n) for s, n in [*sides, *((s, second) for s in more)]]

    comparison = compare(call(0, 1), call(*channels, turn(7, 8, "B", "bye")))
    assert found(comparison) == [(Sort.SPEECH, "no speech", "bye")]
    assert [segment.channel for segment in taking(comparison, 1)] == [0, 1, 1]


def test_speech_that_only_brushes_anothers_is_no_speaker_difference():
    both = [turn(10, 15, "A"), turn(20, 25, "B")]
    comparison = compare([turn(1, 2, "A"), *both], [turn(0, 1.02, "B"), *both])
    assert [d.sort for d in comparison.differences] == [Sort.SPEECH] * 2
    assert taking(comparison, 1)[0].span == turn(0, 1.02, "B").span


@pytest.mark.parametrize("seed", range(40))
def test_no_mix_of_decisions_has_a_speaker_talk_over_themselves(seed):
    chance = random.Random(seed)

    def version():
        made = Transcript()
        for n in range(8):
            start, name = 2 * n + chance.choice([0, 0.7]), chance.choice("AB")
            wanted = turn(start, start + chance.choice([1, 2, 3.5]), name, f"word{n} more{n}")
            if not clashes(made, wanted) and chance.random() < 0.9:
                made = Transcript([*made.segments, wanted])
        return made.segments

    comparison = compare(version(), version())
    decisions = {
        d.key: Decision(Choice.VERSION, "me", "", chance.choice([n for n in (0, 1) if d.readings[n]]))
        for d in comparison.differences
        if chance.random() < 0.9
    }
    result = Transcript(resolved(comparison, decisions)[0])
    assert all(s.start < s.end and not clashes(result, s) for s in result.segments)


def test_overlaps_meet_in_the_middle_or_merge_unless_a_version_has_them():
    made = [turn(0, 3, "A", "a"), turn(2, 9, "A", "b"), turn(5, 6, "A", "c"), turn(1, 2, "B", "d")]
    assert [(s.start / 1e6, s.end / 1e6, s.text) for s in separated(made, [])] == [
        (0, 2.5, "a"),
        (1, 2, "d"),
        (2.5, 9, "b c"),
    ]
    assert set(map(repr, separated(made, [made]))) == set(map(repr, made))
