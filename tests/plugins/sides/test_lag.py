from contextlib import closing

import numpy as np
import pytest
import soundfile
from support.talkers import call

from turnscribe.core.edit import Edit
from turnscribe.core.progress import no_progress
from turnscribe.plugins import sides
from turnscribe.plugins.api import Alignment, Job, Segment, TurnscribeError
from turnscribe.plugins.sides.start_times import lag_from_start_times
from turnscribe.storage.profiles import profile_of
from turnscribe.storage.session import load_session

A, B = call(150)


@pytest.fixture
def line_up(tmp_path):
    def run(a, b, segments=(), **settings):
        for name, side in (("a.wav", a), ("b.wav", b)):
            soundfile.write(tmp_path / name, side, 8000)
        transcript, recording = load_session([tmp_path / "a.wav", tmp_path / "b.wav"])
        transcript.apply(Edit(added=tuple(segments)))
        with closing(recording):
            job = Job(transcript, recording, profile_of(transcript, tmp_path), tmp_path, no_progress)
            return sides.run(job, sides.Parameters(**settings))

    return run


def late(side, seconds):
    return np.roll(side, round(seconds * 8000))


def test_turn_taking_finds_the_lag_and_leaves_a_good_call_alone(line_up):
    result = line_up(A, late(B, -2.5))
    assert result.data["method"] == "turn-taking"
    assert result.alignments[0].offset == pytest.approx(-2.5e6, abs=0.3e6)
    result = line_up(A, B)
    assert not result.alignments and "fit as they are" in result.report


@pytest.mark.parametrize("other", [call(150, seed=1)[1], B * 0], ids=["another call", "silence"])
def test_no_lag_is_made_up(line_up, other):
    result = line_up(A, other)
    assert result.data["certainty"] == "unsure" and not result.alignments


def test_the_delays_of_two_echoes_cancel(line_up):
    data = line_up(A + 0.05 * late(B, 0.1), late(B + 0.05 * late(A, 0.1), 1.7)).data
    assert data["method"] == "crosstalk" and data["range"][0] <= 1.7 <= data["range"][1]
    assert data["lag"] == pytest.approx(1.7, abs=0.002)


def test_an_echo_alone_does_not_move_a_good_call(line_up):
    result = line_up(A, B + 0.05 * late(A, 0.3))
    assert result.data["method"] == "crosstalk" and not result.alignments


def test_a_side_with_segments_is_never_moved(line_up):
    on_a, on_b = (Segment(0, 10**6, "x", "hello", channel) for channel in (0, 1))
    times = {"a_started": "2", "b_started": "0"}
    assert line_up(A, B, [on_b], **times).alignments == [Alignment(0, -2_000_000)]
    assert line_up(A, B, [on_a, on_b], **times).alignments == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("1,5", " 0 "),
        ("1464703393.5", "1464703392"),
        ("0:00:00.5", "23:59:59"),
        ("2016-05-31 14:03:13,5", "2016-05-31t14:03:12"),
        ("2016-05-31T14:03:13.5Z", "2016-05-31T22:03:12+08:00"),
    ],
)
def test_start_times_as_people_write_them(a, b):
    assert lag_from_start_times(a, b).best == pytest.approx(1.5)


@pytest.mark.parametrize(("a", "b"), [("noon", "1"), ("14:03", "14:04"), ("14:03:12", "5"), ("9000", "1")])
def test_doubtful_start_times_are_refused(a, b):
    with pytest.raises(TurnscribeError, match=a):
        lag_from_start_times(a, b)


def test_one_echo_at_odds_with_the_turns_moves_nothing(line_up):
    result = line_up(A, B + 0.05 * late(A, 6))
    assert result.data["certainty"] == "unsure" and not result.alignments
