from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from support.batches import install_engine, sounds, stm, visible
from support.driver import said

from turnscribe.app.actions.batch import Watch


def set_up(app, command, source, output):
    def fill(form):
        form.command.setCurrentIndex(form.command.findData(command))
        app.press("Alt+I")
        app.type(str(source))
        form.output.setFocus()
        app.type(str(output))
        app.press("Return")

    app.command("Run a batch", fill)
    return app.window.findChild(Watch).dialog


def column(dialog, number):
    return [dialog.rows.index(row, number).data() for row in range(dialog.rows.rowCount())]


def test_results_open_by_key_and_by_mouse(start_window, tmp_path):
    stm(tmp_path / "in" / "a.stm", "first")
    stm(tmp_path / "in" / "b.stm", "second")
    (tmp_path / "in" / "c.eaf").write_text("<broken")
    app = start_window()
    dialog = set_up(app, "convert", tmp_path / "in", tmp_path / "out")
    app.settle()
    names = column(dialog, 0)
    assert dict(zip(names, column(dialog, 1), strict=True)) == {"a": "Done", "b": "Done", "c": "Failed"}
    assert dialog.summary.text() == "2 done, 1 failed."
    dialog.list.selectRow(names.index("a"))
    QTest.keyClick(dialog.list, Qt.Key.Key_Return)
    app.settle()
    assert app.texts == ["first"] and "list is put away" in app.banners
    app.window.run("batch_results")
    place = dialog.list.visualRect(dialog.rows.index(names.index("b"), 0)).center()
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(dialog.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    app.settle()
    assert app.texts == ["second"]
    dialog.only_problems.click()
    assert column(dialog, 0) == ["c"] and "c.eaf" in dialog.details.toPlainText()


def test_the_window_works_on_and_can_stop_the_batch(meeting, tmp_path, monkeypatch, qtbot):
    install_engine(tmp_path / "site", monkeypatch)
    folder = sounds(tmp_path / "in", "a.wav", "b.wav")
    (folder / "b.hold").touch()
    app = meeting(said(1, 2))
    dialog = set_up(app, "run trial", folder, tmp_path / "out")
    qtbot.waitUntil(lambda: column(dialog, 0) == ["a"], timeout=60_000)
    assert (dialog.bar.value(), dialog.bar.maximum()) == (1, 2)
    app.type("typed")
    assert app.texts == ["typed"]
    QTest.mouseClick(dialog.stop, Qt.MouseButton.LeftButton)
    app.settle()
    assert "1 not run. Stopped" in dialog.summary.text()
    assert visible(tmp_path / "out") == ["a.scribe"]
