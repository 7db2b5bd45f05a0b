from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import intervals, passes
from turnscribe.core.edit import Edit
from turnscribe.core.model import Channel, Segment, replace
from turnscribe.core.proposal import Result, joining, remembering
from turnscribe.core.segmenting import clashes
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.storage.profiles import load_profile

CTR = load_profile("ctr")
results = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6)), min_size=1, max_size=8).map(
    lambda spans: Result(segments=[Segment(a * SECOND, (a + n) * SECOND, "A") for a, n in spans])
)


@given(
    results, results, st.lists(st.sampled_from(["type", "trim", "delete", "leave"]), min_size=8, max_size=8)
)
def test_running_again_replaces_only_what_nobody_touched(first, second, actions):
    transcript = Transcript(channels=[Channel(0)])
    transcript.apply(joining(transcript, first, "sad", []))
    touched = []
    for segment, action in zip(list(transcript.segments), actions, strict=False):
        changed = {
            "type": [replace(segment, text="x")],
            "trim": [replace(segment, end=segment.end - 9)],
            "delete": [],
        }
        if action in changed:
            edit = remembering(transcript, Edit((segment,), tuple(changed[action])))
            transcript.apply(passes.signed(edit, "me", CTR))
            touched.append(segment.span)
    theirs = [segment for segment in transcript.segments if segment.passes]
    transcript.apply(joining(transcript, second, "sad", transcript.ordered_speakers()))
    fresh = [segment.span for segment in transcript.segments if not segment.passes]
    assert [segment for segment in transcript.segments if segment.passes] == theirs
    assert intervals.total(fresh + touched) == intervals.total(fresh) + intervals.total(touched)
    wanted = [segment.span for segment in second.segments]
    assert intervals.total(fresh + wanted) == intervals.total(wanted)
    assert not any(clashes(transcript, segment) for segment in transcript.segments)
