import pytest
from support.driver import said
from support.voices import voice, write_talk

from turnscribe.core.edit import Edit
from turnscribe.core.model import Kind, Property, Speaker
from turnscribe.core.statistics import ACTIVE_SECONDS


@pytest.fixture
def talk(start_window, tmp_path):
    """A speaks at 1-4, 4.5-7 and 12-14 s, and B at 8-11 s."""
    voices = voice(16, (1, 4), (4.5, 7), (12, 14)), voice(16, (8, 11)), voice(16)
    return lambda *segments: start_window().open(write_talk(tmp_path, segments, *voices))


def run(app, name, *replies):
    app.answer(lambda: app.window.run(name), *replies)
    app.settle()


def test_speaker_verification(meeting):
    app = meeting(said(1, 2), said(3, 4), said(5, 6), said(7, 8, "B"))
    app.editor.do("add speaker", Edit(added=(Speaker("Zed", 12),)))
    run(app, "verify_speaker", app.typing(""))
    app.press("Return", "3")
    app.answer(lambda: app.press("9"), app.typing("zed"))
    assert [segment.speaker for segment in app.transcript.segments] == ["A", "C", "Zed", "B"]
    assert "3 of 3 done" in app.banners


def test_a_random_sample(meeting):
    app = meeting(*(said(n, n + 0.5) for n in range(20)))
    run(app, "verify_speaker", lambda dialog: app.press("Tab", "Down", "Return"))
    assert len({entry.segment_id for entry in app.editor.listening.queue.entries}) == 5


def test_the_silence_checker_hears_every_channel_unless_told_otherwise(talk):
    app = talk(said(1, 7), said(8, 11, "B"))
    run(app, "check_silences", app.typing(""))
    assert {entry.detail for entry in app.editor.listening.queue.entries} >= {0, 1}


def test_the_silence_checker_makes_segments(talk):
    app = talk(said(1, 7), said(8, 11, "B"))
    run(app, "check_silences", lambda _: app.press("Down", "Return"))
    assert app.view.selection == pytest.approx((11.9e6, 14.1e6), abs=20_000)
    assert app.view.heard_channels() == [0]
    app.view.point(12_000_000, (12_000_000, 14_500_000))
    app.press("1", "3")
    made = [(s.kind, s.speaker, s.channel) for s in app.transcript.segments]
    assert (app.spans[-1], made[-1]) == ((12, 14.5), (Kind.SPEECH, "A", 0))
    assert (Kind.BACKGROUND_SPEECH, "B", 0) in made


def test_one_key_moves_a_cutting_edge(talk):
    app = talk(said(1, 6.6), said(8, 11, "B"), said(12, 14))
    run(app, "check_edges", app.typing(""))
    start, end = app.editor.listening.span
    assert start < 6_600_000 < end
    app.press("1")
    assert app.spans[0] == pytest.approx((1, 7.05), abs=0.011)
    assert "1 of 1 done" in app.banners


def test_uncertain_words_are_selected_even_after_an_earlier_one_is_corrected(meeting):
    app = meeting(said(1, 2, text="a (( )) b ((east door)) c"), said(3, 4, text="sure"))
    run(app, "hear_uncertain")
    app.type("much longer")
    app.press("Return")
    app.type("west")
    assert app.texts[0] == "a much longer b ((west)) c"
    app.press("Return")
    assert "2 of 2 done" in app.banners


def test_the_offered_split_is_accepted_by_the_split_key(talk):
    app = talk(said(1, 7, text="one two six ten and for the end"))
    app.press("Ctrl+Shift+Return")
    app.settle()
    assert app.editor.transport.playing
    assert app.window.menus.key("split") in app.status
    app.press("Ctrl+Return")
    assert app.texts == ["one two six ten", "and for the end"]
    assert app.spans[0] == pytest.approx((1, 4.25), abs=0.03)


def test_statistics_give_active_time_as_a_multiple(meeting):
    app, shown = meeting(said(1, 4)), []
    app.transcript.apply(Edit(added=(Property(ACTIVE_SECONDS + "first", "75"),)))

    def read(dialog):
        items = map(dialog.list.topLevelItem, range(dialog.list.topLevelItemCount()))
        shown.extend([item.text(column) for column in range(3)] for item in items)
        app.press("Esc")

    run(app, "statistics", read)
    assert ["first", "1:15.0", "2.50"] in shown
