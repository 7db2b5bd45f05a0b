import csv
import json
import shutil

import pytest
from PyQt6.QtWidgets import QFileDialog
from support.driver import said

from turnscribe.app import api
from turnscribe.app.cli.main import main
from turnscribe.core.edit import Edit

CALL = "0002f70f7386445b"


@pytest.fixture
def compare(monkeypatch):
    def compare(app, *paths, keys=()):
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path) for path in paths], ""))
        app.command("compare versions", lambda _: app.press(*keys, "Return"))
        app.settle()

    return compare


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def test_a_call_is_resolved_at_one_key_a_difference_across_a_restart(
    start_window, data, tmp_path, compare, monkeypatch
):
    audio = [
        tmp_path / shutil.copy(data / "calls" / f"{CALL}.{side}.flac", tmp_path)
        for side in ("agent", "caller")
    ]
    human, machine = (data / "calls" / f"{CALL}.{who}.stm" for who in ("human", "asr"))
    app = start_window().open(*audio)
    compare(app, human, machine)
    assert len(app.editor.listening.queue.entries) == 6
    assert app.editor.transport.playing and app.editor.player.channels == [0]
    app.press("1", "2", "Ctrl+Z", "1", "1")
    app.shut()

    app = start_window().open(*audio)
    assert "being adjudicated" in app.banners
    app.command("go through the undecided")
    app.settle()
    assert len(app.editor.listening.queue.entries) == 3
    app.press("8", "1", "1")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    app.command("write the results")
    app.settle()
    expected = [
        segment.text.replace("like to replace", "like { to / @ } replace")
        for segment in api.read(human).segments
    ]
    assert [segment.text for segment in api.read(tmp_path / "out" / "resolved.scribe").segments] == expected
    assert "like { to / @ } replace" in (tmp_path / "out" / "resolved.stm").read_text()
    log = table(tmp_path / "out" / "decisions.tsv")
    assert [row["choice"] for row in log] == ["human"] * 3 + ["either"] + ["human"] * 2
    assert all(row["by"] == app.window.settings.annotator and row["when"] for row in log)
    scores = {row["version"]: row for row in table(tmp_path / "out" / "scores.tsv")}
    assert scores["human"]["wer"] == "0.0" and scores["asr"]["substitutions"] == "6"


@pytest.fixture
def three(meeting, tmp_path):
    texts = {"x": ("We met.", "one", "red"), "y": ("we met", "won", "read"), "z": ("we met", "won", "reed")}
    for name, lines in texts.items():
        rows = (f"m 1 {name} {2 * n + 1} {2 * n + 2} {line}\n" for n, line in enumerate(lines))
        (tmp_path / f"{name}.stm").write_text("".join(rows))
    return meeting(), [tmp_path / f"{name}.stm" for name in texts]


def test_bulk_vote_and_typing_and_then_taking_the_result(three, compare):
    app, paths = three
    compare(app, *paths)
    assert not app.window.grab().isNull()
    app.command("in bulk", app.typing(""))
    app.command("majority")
    app.command("make the result", app.clicking("Cancel"))
    assert not app.texts
    app.command("go through the undecided")
    app.press("Return")
    assert len(app.editor.adjudication.decisions) == 2
    app.type("rid 2")
    app.press("Return")
    assert sorted(d.how for d in app.editor.adjudication.decisions.values()) == [
        "by majority vote",
        "in bulk",
        "one by one",
    ]
    app.command("make the result")
    assert app.texts == ["We met.", "won", "rid 2"]


def test_blind_hides_the_names_and_a_key_takes_what_its_column_shows(three, compare):
    app, paths = three
    compare(app, *paths, keys=["Tab", "Space"])
    assert (
        app.space.comparison.headings == [f"{n}  (hidden)" for n in (1, 2, 3)]
        and not app.space.lanes.rows.speakers
    )
    app.press("1", "1")
    shown = app.editor.adjudication._row(2).cells[1][0]
    app.press("2")
    app.command("make the result")
    assert app.texts[2] == shown


def test_stored_versions_never_leave_in_an_export(three, compare, tmp_path):
    app, paths = three
    compare(app, *paths)
    api.write(app.transcript, tmp_path / "export.scribe")
    assert "reed" not in (tmp_path / "export.scribe").read_text()


def test_the_log_leaves_out_what_any_version_redacts(tmp_path, capsys):
    for name, text in (("a", "I am <redact>Zed</redact>"), ("b", "I am Zed")):
        (tmp_path / f"{name}.scribe").write_bytes(
            api.formats()[0].write(api.Transcript([said(1, 2, text=text)]))
        )
    assert (
        main(["compare", str(tmp_path / "a.scribe"), str(tmp_path / "b.scribe"), "-o", str(tmp_path / "out")])
        == 1
    )
    assert "Zed" not in capsys.readouterr().out + "".join(
        file.read_text() for file in (tmp_path / "out").iterdir()
    )


def test_five_real_versions_compare_from_the_command_line(data, capsys):
    files = [data / "system-outputs" / "4386541.human.stm", *sorted((data / "system-outputs").glob("*.ctm"))]
    assert main(["compare", *map(str, files), "--kind", "words", "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert result["versions"] == ["human", "amazon", "google", "rev_kaldi", "speechmatics"]
    assert result["differences"][0]["readings"] == ["Collin", "Colin", "Colin", "collin", "Colin"]
    assert main(["compare", *map(str, files[:2]), "--json"]) == 1
    assert 5 < json.loads(capsys.readouterr().out)["agreement"][0]["word_disagreement"] < 25


@pytest.mark.parametrize("key", ["Ctrl+Z", "Esc"])
def test_backing_out_of_typing_keeps_the_decisions_and_frees_the_digits(three, compare, key):
    app, paths = three
    compare(app, *paths)
    app.press("1")
    app.type("oops")
    app.press(key, "2")
    assert [(d.choice, d.version) for d in app.editor.adjudication.decisions.values()] == [
        ("version", 0),
        ("version", 1),
    ]


def test_the_hidden_transcript_never_changes_unseen(three, compare):
    app, paths = three
    compare(app, *paths)
    app.press("Ctrl+N", "F4", "F4", "Ctrl+U")
    assert not app.texts and app.editor.mode == "Adjudicate"
    app.editor.do("engine", Edit(added=(said(1, 2),)))
    assert app.editor.mode == "Transcribe" and app.editor.view.compared is None


def test_sad_does_not_count_its_own_background_as_lost(data, tmp_path, capsys):
    audio = [str(data / "meetings" / "headsets" / f"mic{n}.flac") for n in (1, 2)]
    assert main(["sad", *audio, "-o", str(tmp_path / "x.rttm")]) == 0
    told = capsys.readouterr().err
    assert "background speech" in told and "cannot carry" not in told


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "m 1 A 0 4 we meet at noon\nm 1 B 0.1 4 yes sure",
            "m 1 y 0 4 yes sure\nm 1 x 0.1 4 we meet at noon",
        ),
        ("c A A 0 2 hello\nc B B 3 5 hi there", "d 2 x 0 2 hello\nd 1 y 3 5 hi there"),
        ("m 1 A 0 4 我们明天去北京", "m 1 A 0 4 我们 明天 去 北京"),
    ],
)
def test_the_same_words_score_no_errors(tmp_path, one, other):
    paths = [tmp_path / "a.stm", tmp_path / "b.stm"]
    for path, text in zip(paths, (one, other), strict=True):
        path.write_text(text + "\n", "utf-8")
    assert main(["compare", *map(str, paths), "-o", str(tmp_path / "out")]) == 0
    assert [row["wer"] for row in table(tmp_path / "out" / "scores.tsv")] == ["0.0", "0.0"]
