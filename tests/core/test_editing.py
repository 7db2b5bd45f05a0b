from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core import segmenting, speakers
from turnscribe.core.edit import Edit
from turnscribe.core.errors import EditError
from turnscribe.core.history import History
from turnscribe.core.model import Channel, Label, Segment, Speaker, Word, replace
from turnscribe.core.search import Search
from turnscribe.core.text import with_text
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript, time_order

LIMIT = 20 * SECOND
times = st.integers(-4, 44).map(lambda halves: halves * SECOND // 2)
steps = st.tuples(st.integers(0, 7), st.integers(0, 50), times, times, st.sampled_from("ABC"))


def random_edit(transcript, action, pick, one, other, name):
    if action < 2 or not transcript.segments:
        wanted = Segment(min(one, other), max(one, other), name, "one two three")
        return Edit(added=(segmenting.create(transcript, wanted, LIMIT),))
    segment = transcript.segments[pick % len(transcript.segments)]
    return [
        lambda: segmenting.move_edge(transcript, segment, "start", one, LIMIT),
        lambda: segmenting.move_edge(transcript, segment, "end", one, LIMIT),
        lambda: segmenting.split(segment, (segment.start + segment.end) // 2, pick % 14),
        lambda: segmenting.merge(transcript, {s.id: s for s in (segment, transcript.segments[0])}.values()),
        lambda: segmenting.reassign(transcript, transcript.segments[pick % 3 :: 2], name),
        lambda: Edit(removed=(segment,)),
    ][action - 2]()


@given(st.lists(steps, max_size=40))
def test_random_edits_keep_the_rules_and_undo_completely(script):
    transcript = Transcript(speakers=map(Speaker, "ABC"), channels=[Channel(0)])
    history, start = History(transcript), transcript.items()
    for step in script:
        with suppress(EditError):
            history.do("edit", random_edit(transcript, *step), gesture=step[1] % 3 or None)
        assert transcript.segments == sorted(transcript.by_id.values(), key=time_order)
        assert transcript.lanes == Transcript(transcript.segments).lanes
        for lane in transcript.lanes.values():
            assert all(0 <= segment.start < segment.end <= LIMIT for segment in lane)
            assert all(one.end <= other.start for one, other in zip(lane, lane[1:], strict=False))
    end = transcript.items()
    while history.undo():
        pass
    assert transcript.items() == start
    while history.redo():
        pass
    assert transcript.items() == end


def test_an_overlap_that_a_file_came_with_can_shrink_but_not_grow():
    first, second = Segment(0, 5 * SECOND, "A"), Segment(3 * SECOND, 8 * SECOND, "A")
    transcript = Transcript([first, second], [Speaker("B")])
    assert not segmenting.move_edge(transcript, first, "end", 6 * SECOND, LIMIT)
    assert segmenting.move_edge(transcript, first, "end", 4 * SECOND, LIMIT).added[0].end == 4 * SECOND
    assert len(segmenting.reassign(transcript, [first, second], "B").added) == 2


def test_a_stale_edit_changes_nothing():
    kept, gone = Segment(0, 5), Segment(6, 9)
    transcript = Transcript([kept])
    with pytest.raises(EditError):
        transcript.apply(Edit(removed=(kept, gone)))
    assert transcript.segments == [kept]


TIMED = Segment(
    0,
    3 * SECOND,
    "A",
    "one two three",
    words=tuple(Word(text, n * SECOND, (n + 1) * SECOND) for n, text in enumerate(["one", "two", "three"])),
    labels=(Label("filler", "yes", 2, 2),),
)


def test_word_times_and_labels_follow_typing():
    changed = with_text(with_text(TIMED, "oh one two three"), "oh one too three")
    assert [(word.text, word.start) for word in changed.words] == [
        ("one", 0),
        ("too", SECOND),
        ("three", 2 * SECOND),
    ]
    assert changed.labels == (Label("filler", "yes", 3, 3),)
    assert with_text(TIMED, "one two").labels == ()


def test_merging_reverses_a_split():
    edit = segmenting.split(TIMED, SECOND, 3)
    assert [part.text for part in edit.added] == ["one", "two three"]
    assert edit.added[1].labels == (Label("filler", "yes", 1, 1),)
    assert segmenting.merge(Transcript(edit.added), edit.added).added == (TIMED,)


def test_speakers_who_talk_at_once_cannot_be_merged():
    transcript = Transcript([TIMED, replace(TIMED, speaker="B", id=1)])
    with pytest.raises(EditError, match="already has a segment"):
        speakers.merge(transcript, *transcript.ordered_speakers())


def test_search_takes_both_texts_literally():
    edit = Search("((A))").replace_all([Segment(0, 1, text="x ((a)) y")], r"\1")
    assert edit.added[0].text == r"x \1 y"


seconds = st.integers(0, 90).map(lambda n: n * SECOND)


@given(st.lists(st.tuples(seconds, seconds, st.sampled_from("AB")), max_size=12), seconds, seconds)
def test_searching_by_time_finds_long_and_short_segments(rows, start, end):
    transcript = Transcript()
    for row in rows:
        transcript.apply(Edit(added=(added := Segment(*row),)))
        expected = [s for s in transcript.segments if s.start < end and s.end > start]
        assert transcript.overlapping(start, end) == expected
        assert transcript.overlapping(start, end, added.lane) == [s for s in expected if s.lane == added.lane]
