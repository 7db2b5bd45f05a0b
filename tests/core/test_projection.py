from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import projection, segmenting
from turnscribe.core.edit import Edit
from turnscribe.core.model import Channel, Kind, Label, Segment, Word, replace
from turnscribe.core.projected_table import projected_table
from turnscribe.core.projection import Reception, Setup, State, Stretch
from turnscribe.core.time import from_seconds as us
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import named
from turnscribe.storage.projected_tables import write_tables


def said(start, end, speaker="ann", text="", **more):
    return Segment(us(start), us(end), speaker, text, **more)


def session(segments, off=(), lost=(), skew=0.0, extra=None):
    """A source of 20 s, and a channel that starts 1 s before it and ends 2 s after."""
    source, channel = Channel(0, extra=extra or {}), Channel(1, "A", offset=us(1), skew_ppm=skew)
    off, lost = ([(us(start), us(end)) for start, end in spans] for spans in (off, lost))
    found = Reception(0, "", projection.timing(source, channel), (us(-1), us(22)), (0, us(20)), off, lost)
    facts = [projection.keep_setup(Setup(0)), projection.keep_reception(1, found)]
    return Transcript(segments, channels=[source, channel], properties=facts)


def table_of(transcript):
    return projected_table(transcript, transcript.channels[1], projection.receptions(transcript)[1], "A")


def rows(transcript, *columns):
    lines = (line.split("\t") for line in named("rats").write(table_of(transcript)).decode().splitlines())
    return [(float(row[2]), float(row[3]), row[4], *(row[n] for n in columns)) for row in lines]


def test_the_five_labels_and_the_loss_of_touched_text():
    spoken = [said(2, 4, text="kept"), said(6, 9, "ben", "dropped"), said(11, 13, text="cut off")]
    assert rows(session(spoken, off=[(12, 15)], lost=[(7, 8), (14, 16)]), 6, 10) == [
        (0, 1, "T", "", ""),
        (1, 3, "NS", "", ""),
        (3, 5, "S", "ann", "kept"),
        (5, 7, "NS", "", ""),
        (7, 8, "S", "ben", ""),
        (8, 9, "RX", "", ""),
        (9, 10, "S", "ben", ""),
        (10, 12, "NS", "", ""),
        (12, 13, "S", "ann", ""),
        (13, 16, "NT", "", ""),
        (16, 17, "RX", "", ""),
        (17, 21, "NS", "", ""),
        (21, 23, "T", "", ""),
    ]


def test_what_nobody_annotated_is_t():
    assert rows(session([])) == [(0, 23, "T")]
    partly = session([said(2, 4), said(5, 6, "", kind=Kind.UNSCORED)], extra={"sad.extent": f"0 {us(8)}"})
    assert [row for row in rows(partly) if row[2] == "T"] == [(0, 1, "T"), (6, 7, "T"), (9, 23, "T")]


def test_overlap_is_a_row_of_its_own_and_keeps_every_word():
    found = rows(session([said(2, 8, text="a long turn"), said(3, 4, "ben", "mhm")]), 6, 10)
    assert [row for row in found if row[2] == "S"] == [
        (3, 4, "S", "ann", ""),
        (4, 5, "S", "ann+ben", "mhm"),
        (5, 9, "S", "ann", "a long turn"),
    ]


def test_languages_and_word_times_are_carried():
    timed = said(10, 11, text="hi", words=(Word("hi", us(10), us(11)),), labels=(Label("language", "urd"),))
    transcript = session([said(2, 4, extra={"rats.language": "fas"}), timed], lost=[(3, 3.5)], skew=1000)
    assert [row[3] for row in rows(transcript, 8) if row[2] == "S"] == ["fas", "fas", "urd"]
    assert [s.words for s in table_of(transcript).segments if s.words] == [
        (Word("hi", us(11.01), us(12.011)),)
    ]


def test_corrections_outlast_changes_to_the_source():
    first = said(2, 4, text="yes")
    transcript = session([first], lost=[(3, 3.5)])
    transcript.apply(projection.correcting(transcript, 1, [Stretch(us(3), us(3.5), State.S)]))
    held = projection.handle(1, Stretch(us(2), us(4), State.S))
    transcript.apply(segmenting.move_edge(transcript, held, "end", us(4.5), us(22)))
    transcript.apply(Edit((first,), (replace(first, end=us(3.8)), said(10, 11))))
    assert [row for row in rows(transcript, 5, 10) if row[2] == "S"] == [
        (3, 5.5, "S", "manual", "yes"),
        (11, 12, "S", "manual", ""),
    ]
    transcript.apply(projection.uncorrecting(transcript, 1, (0, us(20))))
    assert (4, 4.5, "RX") in rows(transcript)


def test_a_channel_that_was_moved_needs_projecting_again():
    transcript = session([said(2, 4)])
    transcript.apply(Edit((transcript.channels[1],), (replace(transcript.channels[1], offset=0),)))
    assert "moved" in projection.receptions(transcript)[1].failure
    assert projection.all_stretches(transcript) == {}


def test_a_redaction_holds_when_the_text_that_opens_it_is_removed(tmp_path):
    spoken = [
        said(2, 4, text="I am <redact>Ada"),
        said(5, 6, text="Byron"),
        said(7, 8, text="King</redact> ok"),
    ]
    write_tables(session(spoken, lost=[(3, 3.5), (7, 7.2)]), {1: tmp_path / "A.tab"}, named("rats"), tmp_path)
    written = (tmp_path / "A.tab").read_text()
    assert "\t6.0\t7.0\tS\t" in written and "Byron" not in written


spans = st.lists(st.tuples(st.floats(-3, 25), st.floats(-3, 25)), max_size=6)


@given(spans, spans, spans, spans, st.sampled_from(State))
def test_rows_cover_the_channel_exactly(spoken, off, lost, corrected, state):
    transcript = session([said(a, b, f"s{n}", "x") for n, (a, b) in enumerate(spoken)], off, lost)
    for start, end in map(sorted, corrected):
        transcript.apply(projection.correcting(transcript, 1, [Stretch(us(start), us(end), state)]))
    found = rows(transcript)
    assert (found[0][0], found[-1][1]) == (0, 23)
    assert all(one[0] < one[1] == other[0] for one, other in pairwise(found))
