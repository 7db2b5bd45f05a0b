import json

from PyQt6.QtWidgets import QFileDialog
from support.driver import said, write_meeting

from turnscribe.app.cli.main import main
from turnscribe.core.pooling import records


def write_systems(folder):
    for name in ("one", "two"):
        (folder / f"{name}.lab").write_text("1.0 3.0 speech\n20.0 21.0 speech\n")
    return [str(folder / f"{name}.lab") for name in ("one", "two")]


SEGMENTS = said(1, 3, "A", "hello"), said(5, 9, "B", "hum"), said(12, 14, "C", "mm")


def test_answer_undo_restart_and_write(start_window, tmp_path, monkeypatch):
    document, files = write_meeting(tmp_path, SEGMENTS), write_systems(tmp_path)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (files, ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.tab"), ""))
    app = start_window().open(document)
    app.command("Pool systems", lambda form: app.press("Return"))
    app.settle()
    assert app.editor.mode == "Adjudicate"
    assert app.view.selection == (5_000_000, 9_000_000)
    assert "2 of 2 systems: non-speech" in app.space.queue.question.text()
    app.press("Return", "Ctrl+Z")
    assert not records.rulings_in(app.transcript)
    app.press("1", "Ctrl+S")
    app.editor.saving.wait()
    editor = app.editor
    app.window.set_editor(None)
    editor.close(discard=False)
    for file in tmp_path.glob("*.lab"):
        file.unlink()

    app = start_window().open(document)
    app.command("Go on with the pooled")
    assert app.view.selection == (12_000_000, 14_000_000)
    app.press("2", "Shift+F5")
    assert {ruling.by for ruling in records.rulings_in(app.transcript)} == {app.editor.settings.annotator}
    app.command("Write the corrected")
    app.settle()
    rows = [row.split("\t") for row in (tmp_path / "out.tab").read_text().splitlines()]
    assert [(row[1], float(row[2]), row[4]) for row in rows if row[4] != "NS"] == [
        ("mic1", 1, "S"),
        ("mic2", 5, "RS"),
        ("mic3", 12, "RI"),
    ]
    assert "left as they were: 1" in app.banners
    assert app.texts == ["hello", "hum", "mm"]


def test_the_command_line_lists_the_spans(tmp_path, capsys):
    words = ["pool", str(write_meeting(tmp_path, SEGMENTS)), *write_systems(tmp_path)]
    assert main([*words, "--json", "--shortest", "1,5"]) == 0
    assert [(row["start"], row["against"]) for row in json.loads(capsys.readouterr().out)] == [
        (5, 2),
        (12, 2),
    ]
    assert main(words) == 0
    assert capsys.readouterr().out.count("2 of 2") == 3
