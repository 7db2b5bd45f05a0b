import shutil

import pytest
from PyQt6.QtWidgets import QFileDialog, QWidget

from turnscribe.core.projection import overlapping
from turnscribe.core.time import from_seconds


def test_project_correct_project_again_and_write(start_window, data, tmp_path, monkeypatch):
    names = ["source.flac", "F.flac", "G.flac", "dead.flac", "source.lab"]
    user = start_window().open(*(tmp_path / shutil.copyfile(data / "radio" / n, tmp_path / n) for n in names))

    def fill_in(dialog):
        dialog.findChild(QWidget, "log").setText(str(data / "radio" / "button.tsv"))
        dialog.findChild(QWidget, "2").click()
        dialog.accept()

    def label(seconds, channel=1):
        time = from_seconds(seconds)
        return overlapping(user.view.projected[channel], (time, time + 1))[0].state

    count = len(user.view.rows)
    user.command("project the annotation", fill_in)
    user.settle()
    assert "2 of 3" in user.banners and "dead" in user.banners
    assert [label(time) for time in (2.5, 3.3, 5, 22)] == ["S", "NS", "NT", "RX"]
    assert len(user.view.rows) == count and label(5, channel=2) == "NS"

    user.drag(user.at(3.69, 1), user.at(4.5, 1))
    assert label(4.4) == "NS"
    user.press("Ctrl+Z")
    assert label(3.8) == "NT"
    user.drag(user.at(3.69, 1), user.at(4.5, 1))
    user.click(user.at(9.8, 1))
    user.command("label as RX")
    user.drag(user.at(15.405), user.at(15.9))
    assert (label(9.5), label(15.7), label(15.7, channel=2)) == ("RX", "S", "S")

    user.command("project the annotation", lambda dialog: dialog.accept())
    user.settle()
    assert (label(4.4), label(9.5), label(5), label(5, channel=2)) == ("NS", "RX", "NT", "NS")

    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    user.command("write the projected", lambda dialog: dialog.accept())
    user.settle()
    assert sorted(path.name for path in tmp_path.glob("*.tab")) == ["F.tab", "G.tab"]
    rows = [line.split("\t") for line in (tmp_path / "F.tab").read_text().splitlines()]
    assert [row[2] for row in rows[1:]] == [row[3] for row in rows[:-1]]
    assert (float(rows[2][3]), *rows[2][4:6]) == (pytest.approx(4.5 + 2.133, abs=0.03), "NS", "manual")

    user.press("Ctrl+S")
    user.settle()
    labels, document = user.view.projected, user.editor.document.path
    user.shut()
    assert start_window().open(document).view.projected == labels
