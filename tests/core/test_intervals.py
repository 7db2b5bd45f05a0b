from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import intervals
from turnscribe.core.time import clock, from_frame, parse_clock, to_frame

spans = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=8)


def points(some):
    return {point for start, end in some for point in range(start, end)}


@given(spans)
def test_operations_agree_with_sets_of_points(some):
    joined = intervals.union(some)
    assert points(joined) == points(some)
    assert all(one[1] < other[0] for one, other in zip(joined, joined[1:], strict=False))
    assert points(intervals.crop(some, (5, 30))) == points(some) & set(range(5, 30))
    assert points(intervals.gaps(some, (5, 30))) == set(range(5, 30)) - points(some)
    assert intervals.total(some) == len(points(some))


@given(st.integers(0, 10**10), st.sampled_from([8000, 11025, 44100, 192000]))
def test_a_sample_survives_becoming_a_time(frame, rate):
    assert to_frame(from_frame(frame, rate), rate) == frame


def test_clock_times():
    assert clock(59_999_600) == "1:00.000"
    assert clock(3_723_250_000, 1) == "1:02:03.3"
    assert parse_clock("1:02:03,25") == 3_723_250_000
