from support.driver import said


def test_score_save_and_hear_the_errors(meeting, tmp_path, monkeypatch):
    app = meeting(said(1, 3, "A", "Go left."), said(5, 7, "B", "Right, %uh, yes."), said(9, 10, "C", "No."))
    (tmp_path / "asr.stm").write_text("mix 1 x 1 3 go loft\nmix 1 x 5 7 right yes\n")
    report = tmp_path / "report.html"
    monkeypatch.setattr("PyQt6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(report), ""))

    def choose(form):
        assert not form.times["collar"].isVisible()
        app.press("Tab", "Tab")
        app.type("asr.stm")
        app.press("Return")

    def clicking(title):
        def reply(dialog):
            assert dialog.list.topLevelItem(1).text(0) == "33.33"
            next(button for button in dialog.buttons.buttons() if title in button.text()).click()

        return reply

    app.command("Score", choose, clicking("Save"), clicking("Hear"))
    assert "loft" in report.read_text("utf-8")
    assert app.view.selection == (1_000_000, 3_000_000)
    assert "left → loft" in app.space.queue.question.text()
    app.press("Return")
    assert app.view.selection == (9_000_000, 10_000_000)
