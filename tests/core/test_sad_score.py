import csv

import pytest

from turnscribe.core.sad_score import SadErrors, sad_errors
from turnscribe.core.time import SECOND, from_seconds


def test_the_collar_forgives_false_alarms_but_no_missed_speech():
    errors = sad_errors([(2 * SECOND, 4 * SECOND)], [(SECOND, 3 * SECOND)], (0, 10 * SECOND), SECOND // 2)
    assert errors == SadErrors(missed=SECOND, false=SECOND // 2, speech=2 * SECOND, non_speech=7 * SECOND)


def test_pooling_weighs_by_time_and_nothing_scored_costs_nothing():
    assert SadErrors().dcf == 0
    assert (SadErrors(1, 0, 1, 0) + SadErrors(0, 1, 3, 2)).dcf == 0.75 * 25 + 0.25 * 50


def _rows(path, first):
    rows = [line.split("\t")[first : first + 3] for line in path.read_text().splitlines()]
    return [(from_seconds(float(start)), from_seconds(float(end)), label) for start, end, label in rows]


def test_agrees_with_nist(data):
    with (data / "formats/expected/sad_dcf.tsv").open() as table:
        cases = list(csv.DictReader(table, delimiter="\t"))
    assert len(cases) == 15
    for case in cases:
        stem = data / "formats/opensat_sad" / f"fs__{case['file']}"
        reference, system = _rows(stem.with_suffix(".ref.txt"), 2), _rows(stem.with_suffix(".sys.txt"), 5)
        errors = sad_errors(
            [row[:2] for row in reference if row[2] == "S"],
            [row[:2] for row in system if row[2] == "speech"],
            (reference[0][0], reference[-1][1]),
            from_seconds(float(case["collar_s"])),
        )
        assert errors.dcf / 100 == pytest.approx(float(case["dcf"]), abs=1e-5)
        # Where exactly 0.1 s of a gap remains, rounding in NIST's script goes either way.
        assert errors.non_speech / SECOND == pytest.approx(float(case["scored_nonspeech_s"]), abs=0.31)
