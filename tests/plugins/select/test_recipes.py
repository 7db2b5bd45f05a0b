from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import intervals
from turnscribe.core.time import SECOND
from turnscribe.plugins.select import recipes


def timed(*spans):
    return [(round(start * SECOND), round(end * SECOND)) for start, end in spans]


def spans(clips):
    return [(start / SECOND, end / SECOND) for clip in clips for start, end in clip.parts]


def amount(speech, span):
    return intervals.total(intervals.crop(speech, span))


talk = st.lists(st.tuples(st.integers(0, 380), st.integers(1, 20)), max_size=30).map(
    lambda pairs: intervals.union(timed(*((start, start + length) for start, length in pairs)))
)


def test_mls_keeps_pauses_and_takes_two():
    assert spans(recipes.mls_call(timed((5, 25), (40, 300)))) == [(5, 53), (53, 86)]


def test_mls_limits_are_exact():
    assert spans(recipes.mls_call(timed((0, 33)))) == [(0, 33)]
    assert spans(recipes.mls_call(timed((0, 20), (77, 90)))) == [(0, 90)]
    assert not recipes.mls_call(timed((0, 20), (77.001, 90.001)))
    assert not recipes.mls_call(timed((0, 32.999)))
    assert not recipes.mls_call([])


@given(talk)
def test_mls_finds_two_whenever_a_search_of_every_second_does(speech):
    windows = [(start * SECOND, (start + 90) * SECOND) for start in range(400)]
    full = [window[0] for window in windows if amount(speech, window) >= 33 * SECOND]
    clips = [clip.parts[0] for clip in recipes.mls_call(speech)]
    assert len(clips) == (1 + (full[-1] >= clips[0][1]) if full else 0)
    for clip in clips:
        assert amount(speech, clip) == 33 * SECOND and clip[1] - clip[0] <= 90 * SECOND


def test_broadcast_clips_are_wholly_narrowband_and_far_apart():
    speech, narrow = timed((0, 1000)), timed((10, 30), (35, 55), (100, 200), (500, 600), (800, 900))
    assert spans(recipes.mls_broadcast(speech, narrow)) == [(100, 133)]
    assert spans(recipes.mls_broadcast(speech, narrow, 2)) == [(100, 133), (867, 900)]
    assert spans(recipes.mls_broadcast(speech, timed((100, 165)), 2)) == [(100, 133)]
    assert not recipes.mls_broadcast(speech, narrow[:2], 2)


def test_call_my_net_with_short_calls():
    def chosen(seconds):
        return spans(recipes.call_my_net([], (0, round(seconds * SECOND))))

    assert chosen(210) == [(0, 15), (30, 90), (90, 150), (150, 210)]
    assert chosen(209.9) == [(0, 15), (0, 209.9)]
    assert chosen(9) == [(0, 9)]


@given(talk)
def test_call_my_net_takes_the_densest_minute_of_each_third(speech):
    clips = recipes.call_my_net(speech, (0, 390 * SECOND))
    for first, ((start, end),) in zip((30, 150, 270), (clip.parts for clip in clips[1:]), strict=True):
        best = max(amount(speech, timed((at, at + 60))[0]) for at in range(first, first + 61))
        assert amount(speech, (start, end)) == best
        assert first * SECOND <= start == end - 60 * SECOND <= (first + 60) * SECOND


def test_rats_joins_two_minutes_and_drops_the_rest():
    clips = recipes.rats(timed((0, 100), (110, 300)))
    assert [clip.parts for clip in clips] == [timed((0, 100), (110, 130)), timed((130, 250))]
    assert not recipes.rats(timed((0, 119.9)))


def test_safe_t_leaves_out_the_sparsest_section():
    speech = timed((100, 280), (400, 600), (610, 620), (900, 1800))
    clips = recipes.safe_t(speech, (0, 1800 * SECOND))
    assert [clip.label for clip in clips] == ["AB", "C", "E", "F", "G"]
    assert spans(clips) == [(100, 280), (400, 580), (900, 1080), (1200, 1380), (1500, 1680)]
    assert [clip.label for clip in recipes.safe_t(speech, (0, 479 * SECOND))] == ["AB"]
    assert not recipes.safe_t([], (0, 1800 * SECOND))
