"""Faults that users of other annotation tools have reported, where no test of a feature covers them."""

import codecs
import threading

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QFileDialog, QLabel
from support.driver import RATE, said, write_meeting

from turnscribe.app import api
from turnscribe.audio.recording import Recording
from turnscribe.core.adjudication.result import resolved
from turnscribe.core.model import replace

S = 1_000_000


def test_a_segment_plays_its_new_times_after_retiming_splitting_and_retyping(meeting):
    app = meeting(said(1, 3.1, text="one two"))
    app.press("Alt+Shift+Right", "Ctrl+Left", "F9", "Ctrl+Return", "Ctrl+A")
    app.type("three")
    app.press("Shift+Tab")
    app.until_quiet()
    segment = app.view.current
    assert (segment.text, segment.end) == ("three", 3_110_000) and segment.start > S
    assert abs(np.flatnonzero(app.output.runs[-1])[-1] - (segment.end - segment.start) * RATE / S) <= 2


def test_an_edge_is_dragged_while_it_loops(meeting):
    app = meeting(said(1, 2))
    app.press("Ctrl+L", "Tab")
    app.drag(app.at(2), app.at(3))
    assert app.spans == [pytest.approx((1, 3), abs=0.03)]
    assert app.editor.player.looping and app.editor.player.span == app.view.current.span


def test_edges_stop_at_both_ends_of_the_audio(meeting):
    app = meeting(said(0.005, 29.995))
    app.press("Alt+Left", "Alt+Left", "Alt+Shift+Right", "Alt+Shift+Right")
    assert app.spans == [(0, 30)]
    app.press("Alt+Shift+Left", "Ctrl+0")
    app.drag(app.at(29.99), app.at(40))
    app.press("Shift+Tab")
    assert app.spans == [(0, 30)] and app.editor.player.span == (0, 30 * S) and not app.banners


def test_a_row_of_the_transcript_plays_when_clicked(meeting):
    app = meeting(*(said(n / 2, n / 2 + 0.4, text="words") for n in range(59)))
    canvas = app.space.transcript.canvas
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.rect().center())
    assert app.view.current.start > 0 and app.editor.player.span == app.view.current.span


def test_playing_and_typing_do_not_wait_for_the_overview(start_window, tmp_path, monkeypatch, qtbot):
    from turnscribe.app.opening import open_paths

    app, drawn = start_window(), threading.Event()
    monkeypatch.setattr(Recording, "build_peaks", lambda *_: drawn.wait(30))
    open_paths(app.window, [write_meeting(tmp_path, [said(1, 2)])])
    qtbot.waitUntil(lambda: bool(app.editor))
    app.press("Tab")
    app.type("early")
    qtbot.waitUntil(lambda: bool(app.output.played.any()))
    assert app.texts == ["early"] and app.window.jobs.running
    drawn.set()


def test_the_step_back_is_set_and_outlasts_a_restart(meeting, start_window, tmp_path, qtbot):
    def one_second(dialog):
        (label,) = (label for label in dialog.findChildren(QLabel) if "Step back" in label.text())
        label.buddy().setValue(1)
        dialog.accept()

    first = meeting(said(1, 9))
    first.answer(lambda: first.press("Ctrl+,"), one_second)
    first.shut()
    app = start_window().open(tmp_path / "meeting.scribe")
    app.press("F9", "Tab")
    qtbot.waitUntil(lambda: app.view.now > 3_020_000)
    app.press("Tab")
    paused = app.view.cursor
    app.press("Tab")
    assert app.editor.player.span == (paused - S, 9 * S)


def test_no_export_has_the_old_name_of_a_renamed_or_merged_speaker(meeting, tmp_path):
    app = meeting(said(1, 2, "Aold", "one"), said(3, 4, "Bold", "two"))
    for start, command, answer in ((1, "rename", "Chair"), (3, "merge speaker", "Chair")):
        app.command("pick a speaker", app.typing("Aold" if start == 1 else "Bold"))
        app.command(command, app.typing(answer))
    assert [segment.speaker for segment in app.transcript.segments] == ["Chair"] * 2
    for format in (format for format in api.formats() if format.writable):
        api.write(app.transcript, path := tmp_path / f"out-{format.name}", format.name)
        data = b"".join(file.read_bytes() for file in (path.iterdir() if path.is_dir() else [path]))
        assert b"Aold" not in data and b"Bold" not in data, format.name


def test_twenty_differences_across_other_boundaries_take_twenty_keys(meeting, tmp_path, monkeypatch):
    ours = [said(n, n + 1, "A", f"a{n} b{n} wrong c{n} d{n}") for n in range(20)]
    theirs = [said(n, n + 2, "A", f"{ours[n].text} {ours[n + 1].text}") for n in range(0, 20, 2)]
    api.write(api.Transcript(ours), tmp_path / "one.tdf")
    api.write(
        api.Transcript(replace(s, text=s.text.replace("wrong", "right")) for s in theirs),
        tmp_path / "two.tdf",
    )
    paths = [str(tmp_path / name) for name in ("one.tdf", "two.tdf")]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (paths, ""))
    app = meeting()
    app.command("compare versions", app.typing(""))
    app.settle()
    app.press(*["2"] * 20)
    result = resolved(app.editor.adjudication.comparison, app.editor.adjudication.decisions)[0]
    assert "20 of 20 done" in app.banners
    assert [segment.text for segment in result] == [s.text.replace("wrong", "right") for s in ours]


@pytest.mark.parametrize("suffix", ["scribe", "tdf", "eaf", "TextGrid", "stm", "rttm"])
def test_three_speakers_overlap_on_one_channel(tmp_path, suffix):
    turns = [replace(said(n, n + 3, name, "words"), channel=0) for n, name in enumerate("ABC")]
    api.write(api.Transcript(turns), path := tmp_path / f"mono.{suffix}")
    assert [(s.span, s.speaker) for s in api.read(path).segments] == [(s.span, s.speaker) for s in turns]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le"])
def test_a_label_with_quotes_and_line_breaks_goes_from_a_textgrid_into_one_tdf_row(tmp_path, encoding):
    short = (
        '"ooTextFile"\n"TextGrid"\n0\n2\n<exists>\n1\n"IntervalTier"\n"A"\n0\n2\n1\n0\n2\n"é ""so""\nnext"\n'
    )
    mark = codecs.BOM_UTF8.decode() * (encoding != "utf-8")
    (tmp_path / "short.TextGrid").write_text(mark + short, encoding)
    api.write(api.read(tmp_path / "short.TextGrid"), long := tmp_path / "long.TextGrid")
    long.write_text(mark + long.read_text("utf-8"), encoding)
    assert [segment.text for segment in api.read(long).segments] == ['é "so"\nnext']
    api.write(api.read(long), tmp_path / "a.tdf")
    assert [segment.text for segment in api.read(tmp_path / "a.tdf").segments] == ['é "so" next']
