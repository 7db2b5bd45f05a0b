from collections import Counter

import pytest

from turnscribe.core.model import Kind, Segment
from turnscribe.core.scoring.agreement import Agreement, agreement, kappa
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.storage.exchange import read_transcript


def version(*rows):
    return Transcript(Segment(from_seconds(start), from_seconds(end), *rest) for start, end, *rest in rows)


def figures(score):
    return (
        score.word_disagreement,
        score.kappa,
        score.speech_kappa,
        score.boundary_deviation,
        score.paired_boundaries,
    )


def test_kappa_of_pairs_and_of_counts():
    # They agree on 70%, and would on 50% by chance.
    counts = Counter({("yes", "yes"): 20, ("yes", "no"): 5, ("no", "yes"): 10, ("no", "no"): 15})
    assert kappa(counts) == kappa(counts.elements()) == pytest.approx(0.4)
    assert kappa([(1, 2), (2, 1)]) == -1
    assert kappa([]) is kappa([("yes", "yes")]) is None


def test_names_do_not_matter():
    one = version((1, 4, "Ann", "go left"), (5, 9, "Ben", "no"))
    other = version((1, 4, "B", "Go left."), (5, 9, "A", "No."))
    assert figures(agreement(one, other)) == (0, 1, 1, 0, 100)


def test_a_worked_case():
    one, other = version((0, 4, "Ann"), (6, 10, "Ben")), version((0.5, 4, "x"), (6, 8, "y"), (8, 10, "x"))
    score = agreement(one, other)
    assert score.word_disagreement is None
    chance = 0.4 * 0.55 + 0.4 * 0.2 + 0.2 * 0.25
    assert score.kappa == pytest.approx((0.75 - chance) / (1 - chance))
    assert score.speech_kappa == pytest.approx((0.95 - 0.65) / (1 - 0.65))
    assert sorted(score.deviations) == [0, 0, SECOND // 2]
    assert (score.median_deviation, score.paired_boundaries) == (0, 60)


def test_word_disagreement_is_over_the_words_of_both():
    one, other = version((0, 4, "Ann", "go to the door")), version((0, 4, "Ann", "go the floor"))
    assert agreement(one, other).word_disagreement == pytest.approx(100 * 4 / 7)


def test_time_that_either_leaves_unscored_is_left_out():
    one = version((1, 4, "Ann"), (4, 9, "", "", 0, Kind.UNSCORED))
    assert agreement(one, version((1, 4, "x"), (5, 8, "y"))).kappa == 1


def test_pooling_files_with_other_names_does_not_raise_kappa():
    scores = [agreement(version((0, 4, a), (6, 10, b)), version((1, 9, a))) for a, b in ("AB", "CD")]
    assert sum(scores, Agreement()).kappa == pytest.approx(scores[0].kappa)


@pytest.mark.parametrize(
    "names",
    [
        ("calls/0002f70f7386445b.human.stm", "calls/0002f70f7386445b.asr.stm"),
        ("meeting-references/ES2004a.rttm", "meeting-references/ES2004a.tight.rttm"),
    ],
)
def test_the_order_of_real_versions_does_not_matter(data, names):
    one, other = (read_transcript(data / name)[1] for name in names)
    score = agreement(one, other)
    assert 0.5 < score.kappa <= 1
    assert figures(score) == pytest.approx(figures(agreement(other, one)))
