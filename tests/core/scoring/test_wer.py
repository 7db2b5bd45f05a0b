import random
import tracemalloc

import pytest
from support.sclite import load, random_text, write_cases

from turnscribe.core.model import Kind, Segment, Word
from turnscribe.core.scoring import alignment
from turnscribe.core.scoring.network import Network, ScoringError
from turnscribe.core.scoring.wer import WordOptions, score_words
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.core.words import segment_of
from turnscribe.formats.glm import read_glm


def said(*rows):
    return Transcript(Segment(a * SECOND, b * SECOND, who, text) for a, b, who, text in rows)


def timed(text):
    words = [Word(word, at * SECOND, (at + 1) * SECOND) for at, word in enumerate(text.split())]
    return Transcript([segment_of(words)])


@pytest.mark.parametrize(
    ("reference", "hypothesis", "counts"),
    [
        ("go (uh) left", "go left", (3, 0, 0, 0)),
        ("go (uh) left", "go zebra left", (2, 1, 0, 0)),
        ("go (le-) left", "GO lemon left", (3, 0, 0, 0)),
        ("go le- left", "go left", (2, 0, 1, 0)),
        ("go {to/two/@} left", "go left", (2, 0, 0, 0)),
        ("a b", "b c", (1, 0, 1, 1)),
        ("a c d", "{ { a / b } c / e } d", (3, 0, 0, 0)),
        ("É", "é", (0, 1, 0, 0)),
    ],
)
def test_notation(tmp_path, reference, hypothesis, counts):
    assert score_words(*map(load, write_cases(tmp_path, [(reference, hypothesis)]))).four == counts


def readings(network, ends):
    return [
        [*start, network.words[at]] if at else []
        for at in ends
        for start in (readings(network, network.before[at]) if at else [[]])
    ]


@pytest.mark.parametrize("numpy_from", [0, 10**9])
def test_nested_alternatives_cost_what_their_best_reading_does(monkeypatch, numpy_from):
    def cost(ours, theirs):
        return sum({"C": 0, "S": 4}.get(step[0], 3) for _, _, step in alignment.align(ours, theirs))

    monkeypatch.setattr(alignment, "_WORTH_NUMPY", numpy_from)
    chance = random.Random(0)
    for _ in range(40):
        ours = Network([random_text(chance, "abc", 4).split()])
        theirs = Network([random_text(chance, "abc", 2, 0.5, 0.4).split()])
        assert cost(ours, theirs) == min(cost(ours, Network([one])) for one in readings(theirs, theirs.ends))


def test_markup_punctuation_and_case_are_not_errors():
    reference = said((0, 5, "Ann", "Émile, go {laugh} to the door."))
    assert score_words(reference, timed("émile go to the Door?")).four == (5, 0, 0, 0)


@pytest.mark.parametrize(
    "hypothesis",
    [[(0, 9, "", "a b c x e")], [(0, 1, "", "a"), (1, 9, "", "b c x e")], [(0, 0, "", "a b c x e")]],
)
def test_other_segmentation_is_no_error(hypothesis):
    score = score_words(said((0, 7, "Ann", "a b"), (7, 9, "Ben", "c d e")), said(*hypothesis))
    assert {name: c.four for name, c in score.by_speaker.items()} == {
        "Ann": (2, 0, 0, 0),
        "Ben": (2, 1, 0, 0),
    }
    assert score.confusions == {("d", "x"): 1}
    assert [(s.start, s.counts.errors) for s in score.segments] == [(0, 0), (7 * SECOND, 1)]


def test_overlapping_speech_equals_itself():
    rows = (0, 9, "Ann", "a b c"), (2, 3, "Ben", "d"), (2, 3, "Cy", "e")
    assert score_words(said(*rows), said(*reversed(rows))).four == (5, 0, 0, 0)


def test_untimed_words_in_an_ignored_span_are_not_insertions():
    ignored = Segment(SECOND, 2 * SECOND, kind=Kind.UNSCORED)
    reference = Transcript([*said((0, 1, "", "a b"), (2, 3, "", "c d")).segments, ignored])
    assert score_words(reference, said((0, 3, "", "a b x y c z d"))).four == (4, 0, 0, 1)


def test_an_empty_side_and_pooling():
    one = said((0, 1, "Ann", "a b"))
    score = score_words(one, Transcript()) + score_words(Transcript(), one)
    assert (score.four, score.wer, score.by_speaker["Ann"].errors) == ((0, 0, 2, 2), 200, 4)
    assert score_words(Transcript(), Transcript()).wer == 0


def test_rules_of_several_words_reach_a_timed_hypothesis():
    options = WordOptions(glm=read_glm(b";;\nALL RIGHT => ALRIGHT"))
    assert score_words(said((0, 2, "", "alright")), timed("all right"), options).four == (1, 0, 0, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{ a b", "has no }"), ("{ " * 31 + "a", "30 deep"), ("a " * 100_001, "100,000")],
    ids=range(3),
)
def test_refusals_name_the_place(tmp_path, text, cause):
    with pytest.raises(ScoringError, match=f"f00000 at .*{cause}"):
        score_words(*map(load, write_cases(tmp_path, [(text, "a")])))


def test_a_long_segment_does_not_hold_its_whole_table():
    import numpy  # noqa: F401

    words = [f"w{n}" for n in range(6000)]
    ours, theirs = Network([words]), Network([[word for word in words if word[-1] != "0"]])
    tracemalloc.start()
    steps = alignment.align(ours, theirs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [step[0] for _, _, step in steps] == list("DCCCCCCCCC") * 600
    assert peak < 40e6
