from hypothesis import given
from hypothesis import strategies as st

from turnscribe.audio.recording import Recording
from turnscribe.core.edit import Edit
from turnscribe.core.model import Kind, Segment, Speaker
from turnscribe.core.transcript import Transcript
from turnscribe.widgets.view_state import ViewState

KINDS = [Kind.SPEECH, Kind.BACKGROUND_SPEECH]
segments = st.builds(
    lambda start, speaker, channel, kind, origin: Segment(
        start, start + 2, speaker, "", channel, kind, origin=origin
    ),
    *map(st.sampled_from, (range(6), "AB", (0, 1), KINDS, ("", "sad"))),
)


@given(st.lists(segments, max_size=12), st.booleans())
def test_rows_that_follow_edits_are_those_of_a_fresh_view(qapp, tmp_path_factory, added, alone):
    transcript = Transcript(speakers=[Speaker("A", channel=0), Speaker("B", channel=1)])

    def new_view(of):
        view = ViewState(of, Recording(tmp_path_factory.getbasetemp()))
        view.set_one_speaker(alone, "A")
        return view

    view = new_view(transcript)
    for edit in [*(Edit(added=(s,)) for s in added), *(Edit((s,)) for s in added)]:
        transcript.apply(edit)
        fresh = new_view(Transcript.of(transcript.items()))
        assert view.rows == fresh.rows
        for lane in ((name, kind) for name in "AB" for kind in KINDS):
            assert view.shown.has_rows(lane) == any(row.lane == lane for row in fresh.rows)
