import pytest

from turnscribe.core.model import Channel, Segment
from turnscribe.core.scoring.pairing import pairs
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry


def stm(*places):
    rows = "".join(f"{place} x 0 1 {place.replace(' ', ':')}\n" for place in places)
    return registry.read(rows.encode(), "a.stm")[1]


def matched(reference, hypothesis):
    texts = (
        [" ".join(sorted(s.text for s in side)) for side in pair[:2]] for pair in pairs(reference, hypothesis)
    )
    return sorted(map(tuple, texts))


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (["a 1", "b 1"], ["B.wav 1", "A 1"], [("a:1", "A:1"), ("b:1", "B.wav:1")]),
        (["a A", "a B"], ["a 2", "a 1"], [("a:A", "a:1"), ("a:B", "a:2")]),
        (["a A", "a B"], ["a A"], [("a:A", "a:A"), ("a:B", "")]),
        (["a 1"], ["other 2"], [("a:1", "other:2")]),
        (["a 1", "b 1"], ["c 1"], [("", "c:1"), ("a:1", ""), ("b:1", "")]),
        (["a 1", "b 1"], ["a.Mix 1"], [("a:1", "a.Mix:1"), ("b:1", "")]),
        (["a.x 1", "a.y 1"], ["a.x 1", "a.z 1"], [("", "a.z:1"), ("a.x:1", "a.x:1"), ("a.y:1", "")]),
    ],
)
def test_pairs(ours, theirs, expected):
    assert matched(stm(*ours), stm(*theirs)) == expected


def test_a_file_with_no_channel_field_is_about_the_mix():
    mix = Transcript([Segment(0, 1, text="all")], channels=[Channel(0, "a")])
    assert matched(stm("a A", "a B"), mix) == [("a:A a:B", "all")]
