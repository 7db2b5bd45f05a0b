from support.driver import said


def selected(app):
    return app.space.text.text[slice(*app.space.text.selection())]


def test_entries_follow_fixes_and_typing_in_their_segment(meeting):
    app = meeting(said(1, 4, text="{ laugh } door 3 {Cough} it’s"), said(5, 6, "B", "the dooor"))
    app.command("Check the whole file", app.typing("All"))
    assert selected(app) == "{ laugh }"
    assert app.editor.transport.playing
    app.press("Alt+1")
    assert selected(app) == "3"
    app.press("Alt+1")
    assert "not an answer" in app.status
    app.type("three")
    app.press("Return")
    assert selected(app) == "{Cough}"
    app.press("Alt+1", "Ctrl+Z")
    assert selected(app) == "{Cough}"
    app.press("Alt+1", "Alt+1")
    assert app.texts[0] == "{laugh} door three {cough} it's"
    assert selected(app) == "dooor"
    app.press("Return")
    assert "5 of 5 done" in app.banners


def test_one_rule_and_entries_that_are_already_right(meeting):
    app = meeting(said(1, 4, text="1 2"), said(5, 6, text="{Laugh}"), said(7, 8, text="door 4"))
    app.command("Check the whole file", app.typing("Digit"))
    app.press("Ctrl+A")
    app.type("twelve")
    app.press("Return")
    assert selected(app) == "4"
    assert app.editor.listening.queue.answers == ["Done", "Put right", ""]


def test_safe_fixes_are_previewed_and_undone_at_once(meeting):
    before = ["{Laugh}  go 3 ", "it’s {Cough}"]
    app = meeting(said(1, 4, text=before[0]), said(5, 6, text=before[1]))

    def only_tag_case(dialog):
        assert dialog.model.rowCount() == 5
        app.press("End")
        assert [dialog.model.index(1, n).data() for n in (2, 3)] == ["it’s {Cough}", "it’s {cough}"]
        app.press("Return")

    app.command("Fix all that is safe", only_tag_case)
    app.settle()
    assert app.texts == ["{laugh}  go 3 ", "it’s {cough}"]
    app.press("Ctrl+Z")
    assert app.texts == before
    app.command("Fix all that is safe", lambda _: app.press("Return"))
    app.settle()
    assert app.texts == ["{laugh} go 3", "it's {cough}"]


def test_findings_in_the_second_half_of_a_split_are_kept(meeting):
    app = meeting(said(1, 13, text="we go on and then door 3 {Laugh}"))
    app.command("Check the whole file", app.typing("All"))
    app.space.text.select(9, 9)
    app.editor.transport.stop()
    app.view.point(7_000_000)
    app.window.run("split")
    assert len(app.texts) == 2
    seen = []
    while app.editor.listening.task:
        seen.append(selected(app))
        app.press("Return")
    assert [text for text in seen if text] == ["3", "{Laugh}"]


def test_one_rule_needs_no_choice_and_a_queue_clears_old_news(meeting):
    app = meeting(said(1, 4, text="door 3"))
    app.window.banners.say("The detector ran.", topic="engine")
    app.window.banners.say("The disk is full.", problem=True)
    app.command("Check the whole file")
    app.settle()
    assert selected(app) == "3" and app.banners == "The disk is full."
