import shutil

import pytest
from support.driver import said

from turnscribe.app import api
from turnscribe.core.model import Kind, Label, Pass, Section


def use_profile(app, name):
    app.command("choose the profile", app.typing(name))
    app.settle()


def become(app, name):
    def reply(_):
        app.press("Alt+Y")
        app.type(name)
        app.press("Return")

    app.answer(lambda: app.press("Ctrl+,"), reply)


@pytest.mark.parametrize("name", ["qtr", "ctr", "safet-qtr", "safet-ctr", "webtrans"])
def test_a_profile_changes_no_text_and_keeps_all_its_keys(meeting, name):
    app = meeting(said(1, 2, text="{laugh} ^Bob <background>"))
    use_profile(app, name)
    assert app.editor.conventions.name == name and app.texts == ["{laugh} ^Bob <background>"]
    tags = app.editor.conventions.profile.tags
    assert [tuple(app.window.menus.keys[f"tag:{tag.name}"]) for tag in tags] == [tag.keys for tag in tags]


def test_a_labs_copy_drives_the_keys_and_a_broken_one_is_named(meeting, tmp_path):
    app = meeting(said(1, 2))
    app.command("copy the profile")
    path = tmp_path / "profiles" / "our-ctr.toml"
    path.write_text(
        path.read_text("utf-8") + '[[tags]]\nname = "Door"\nalone = ["[door]"]\nkeys = ["F11"]\n', "utf-8"
    )
    app.command("read the profile again")
    app.press("F11")
    assert app.texts == ["[door]"]
    path.write_text('title = "x"\ncolour = 3\n')
    app.command("read the profile again")
    assert "our-ctr.toml" in app.banners and "colour" in app.banners


def test_completion_of_tags_and_names(meeting):
    app = meeting(said(1, 2, text="^Margaret"), said(3, 4))
    app.type("{l")
    app.press("Down", "Return")
    app.type(" ^Ma")
    app.press("Return")
    assert app.texts == ["^Margaret", "{lipsmack} ^Margaret"]


def test_findings_show_as_you_type(meeting):
    app = meeting(said(1, 4))
    app.type("so {Laugh} we")
    assert "{laugh}" in app.space.advice.text
    app.press("Ctrl+A")
    app.type("so we")
    assert app.space.advice.text == ""


def test_three_listens_bring_a_hint(meeting):
    app = meeting(said(1, 2))
    app.press("Shift+Tab", "Shift+Tab")
    assert app.space.advice.text == ""
    app.press("Shift+Tab")
    assert "Ctrl+U writes (( ))" in app.space.advice.text
    app.press("Ctrl+U")
    assert app.texts == ["(( ))"]


def test_a_profile_can_lock_automatic_boundaries(meeting):
    app = meeting(said(1, 2, origin="detector"))
    use_profile(app, "safet-qtr")
    app.press("Alt+Left", "Ctrl+D")
    app.drag(app.at(2), app.at(3))
    app.type("words")
    assert (app.spans, app.texts) == ([(1, 2)], ["words"])


def test_a_split_closes_and_reopens_a_pair(meeting):
    app = meeting(said(1, 5, text="((one two))"))
    app.press(*["Left"] * 5, "F9", "Ctrl+Return")
    assert app.texts == ["((one))", "((two))"]


def test_structure_is_saved_and_labels_follow_typing(meeting, tmp_path):
    app = meeting(said(1, 5, text="we we go"))
    app.press("Home", "Shift+Right")
    app.answer(lambda: app.press("Alt+L"), app.typing("reparandum"))
    app.press("Home")
    app.type("so ")
    app.press("Ctrl+.", "Ctrl+.")
    app.answer(lambda: app.press("Ctrl+/"), app.typing("<b>check</b>"))
    app.answer(lambda: app.press("Ctrl+Shift+T"), app.typing(""))
    app.press("Ctrl+S")
    app.settle()
    saved = api.read(tmp_path / "meeting.scribe")
    (segment,) = saved.segments
    assert segment.labels == (Label("disfluency", "reparandum", 1, 1),)
    assert (segment.su_type, segment.comment) == ("question", "<b>check</b>")
    assert saved.ordered_sections() == [Section(1_000_000, "report")]


def test_undo_reopens_the_last_answer_of_a_queue(meeting):
    app = meeting(said(1, 2, text="one"), said(3, 4, "B", "two"), said(5, 6, "C", "three"))
    app.answer(lambda: app.press("Ctrl+Shift+R"), app.typing(""))
    app.settle()
    assert app.editor.player.channels == [0]
    app.press("Return")
    assert app.editor.player.channels == [1]
    app.press("Ctrl+Z")
    assert app.view.current.text == "one" and app.editor.listening.queue.answered == 0
    app.press("Shift+F5")
    assert app.editor.player.channels == [0, 1, 2]


@pytest.fixture
def headsets(start_window, data, tmp_path):
    """The simulated meeting's microphones, and the first turns of its reference."""
    folder = data / "meetings" / "headsets"
    app = start_window().open(
        *(tmp_path / shutil.copy(folder / f"mic{n}.flac", tmp_path) for n in range(1, 5))
    )
    become(app, "first")
    return app, api.read(folder / "reference.stm").segments[:4]


def segment_turn(app, turn):
    app.press(f"Alt+{turn.channel + 1}", "Shift+Right")
    for time in turn.span:
        app.answer(lambda: app.press("Ctrl+T"), app.typing(str(time / 1e6)))
        app.press("F4")


def test_quick_transcription_of_a_meeting_by_keyboard(headsets, tmp_path):
    app, turns = headsets
    use_profile(app, "qtr")
    for turn in turns:
        segment_turn(app, turn)
        app.type(turn.text)
    app.press("F10")
    app.answer(lambda: app.press("Ctrl+Shift+R"), app.typing(""))
    app.settle()
    for turn in turns:
        assert (app.editor.player.span, app.editor.player.channels) == (turn.span, [turn.channel])
        app.press("Return")
    assert "4 of 4 done" in app.banners
    app.press("Ctrl+S")
    app.settle()
    saved = api.read(tmp_path / "mic1.scribe")
    assert [s.text for s in saved.segments] == [*(t.text for t in turns[:3]), f"{turns[3].text} <background>"]
    assert saved.value_of("profile") == "qtr"
    assert all(Pass("second pass", "first") in segment.passes for segment in saved.segments)


def test_careful_transcription_of_a_meeting_by_keyboard(headsets, tmp_path):
    app, turns = headsets
    for turn in turns:
        segment_turn(app, turn)
    app.press("Esc", "End", "Ctrl+Shift+Left")
    app.answer(lambda: app.press("Alt+B"), app.typing(""))
    app.press("Home", "Ctrl+Shift+Right", "Alt+N")
    app.press("Down", "Return")
    for turn in turns:
        app.type(turn.text)
        app.press("Return")
    assert {kind for _, kind in app.transcript.lanes} == {
        Kind.SPEECH,
        Kind.BACKGROUND_SPEECH,
        Kind.SPEAKER_NOISE,
    }

    app.answer(lambda: app.press("Ctrl+Shift+R"), app.typing("second"))
    app.settle()
    assert "need another person" in app.status
    for person, review in (("second", "second"), ("leader", "team")):
        become(app, person)
        app.answer(lambda: app.press("Ctrl+Shift+R"), app.typing(review))
        app.settle()
        app.press("Ctrl+K" if person == "second" else "Shift+Tab", *["Return"] * 4)
    app.press("Ctrl+S")
    app.settle()
    speech = [s for s in api.read(tmp_path / "mic1.scribe").segments if s.kind == Kind.SPEECH]
    assert speech[0].text.split()[-1] == "^" + turns[0].text.split()[-1]
    assert {tuple((made.name, made.by) for made in segment.passes) for segment in speech} == {
        (
            ("segment", "first"),
            ("transcribe", "first"),
            ("second pass", "second"),
            ("team leader's pass", "leader"),
        )
    }
