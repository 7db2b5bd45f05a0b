import csv

import pytest

from turnscribe.core.model import Channel, Segment
from turnscribe.core.sad_score import SadErrors
from turnscribe.core.scoring.sad import SpeechScore, score_speech
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry


def read(text, name):
    return registry.read(text.encode(), name)[1]


def rttm(*rows):
    lines = [f"SPEAKER talk {channel} {a} {b - a} <NA> <NA> x <NA> <NA>\n" for channel, a, b in rows]
    return read("".join(lines), "a.rttm")


def seconds(score):
    return [time / SECOND for time in (score.missed, score.false, score.speech, score.non_speech)]


def test_rats_labels_and_unscored_spans():
    rows = [(2, 4, "NS"), (4, 6, "S"), (6, 8, "RI"), (8, 10, "RS"), (10, 12, "Uncertain"), (12, 15, "NT")]
    table = "".join(f"dev\ttalk\t{a}\t{b}\t{label}\tmanual\t\t\t\t\t\t\n" for a, b, label in rows)
    score = score_speech(read(table, "a.tab"), rttm((1, 0, 1), (1, 5, 13), (1, 16, 20)), SECOND // 2)
    assert seconds(score) == [1, 2.5, 4, 6]
    assert [(error.start / SECOND, error.end / SECOND, error.kind) for error in score.errors] == [
        (4, 5, "missed"),
        (8.5, 10, "false alarm"),
        (12, 13, "false alarm"),
    ]


def test_false_alarms_before_and_after_the_reference_count_unless_a_uem_says_otherwise():
    reference, hypothesis = rttm((1, 4, 6)), rttm((1, 0, 1), (1, 4, 6), (1, 9, 10))
    assert seconds(score_speech(reference, hypothesis)) == [0, 2, 2, 8]
    assert seconds(score_speech(reference, hypothesis, uem=read("talk 1 2 20", "a.uem"))) == [0, 1, 2, 16]


def test_channels_are_scored_apart_and_pooled():
    score = score_speech(rttm((1, 0, 4), (2, 6, 10)), rttm((1, 0, 10), (3, 0, 1)))
    assert {place: seconds(own) for place, own in score.by_channel.items()} == {
        ("talk", 0): [0, 6, 4, 6],
        ("talk", 1): [4, 0, 4, 6],
        ("talk", 2): [0, 1, 0, 10],
    }
    twice = sum([score, score], SpeechScore())
    assert (seconds(twice), twice.dcf) == ([8, 14, 16, 44], pytest.approx(score.dcf))


def test_a_hypothesis_with_nothing_in_it_misses_everything():
    reference = Transcript([Segment(SECOND, 2 * SECOND)], channels=[Channel(0, "talk")])
    score = score_speech(reference, Transcript())
    assert (score.dcf, score.by_channel) == (75, {("talk", 0): SadErrors(SECOND, 0, SECOND, SECOND)})


def test_nists_saved_results(data):
    with (data / "formats/expected/sad_dcf.tsv").open() as table:
        cases = list(csv.DictReader(table, delimiter="\t"))
    assert len(cases) == 15
    for case in cases:
        files = [data / f"formats/opensat_sad/fs__{case['file']}.{side}.txt" for side in ("ref", "sys")]
        score = score_speech(
            *(read(f.read_text(), f.name) for f in files), from_seconds(float(case["collar_s"]))
        )
        rates = [float(case[name]) * 100 for name in ("dcf", "p_miss", "p_fa")]
        assert [score.dcf, score.miss, score.false_alarm] == pytest.approx(rates, abs=0.00051)
        assert seconds(score)[:3] == pytest.approx(
            [float(case[name]) for name in ("miss_s", "fa_s", "speech_s")]
        )
        assert sum(error.end - error.start for error in score.errors) == score.missed + score.false
