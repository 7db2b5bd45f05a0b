import json
import shutil

import numpy as np
import pytest
import soundfile
from PyQt6.QtWidgets import QFileDialog
from support.postgres import PASSWORD, Lab, postgres, server_lab  # noqa: F401
from support.stand_in_engines import stand_in

from turnscribe.app.cli.main import main
from turnscribe.app.teamwork import teamwork
from turnscribe.core.edit import Edit
from turnscribe.core.model import Segment, replace
from turnscribe.storage.exchange import read_transcript
from turnscribe.team import pipelines, planning, rows, supervising
from turnscribe.team.values import Recording

CALLS = ("0002f70f7386445b", "0091a706bc604188", "00d676d7058c49bb")


def run(app, name, *replies):
    app.answer(lambda: (app.window.run(name), app.settle()), *replies)
    app.settle()


def filling(app, *fields):
    """Types into one field after another, and presses Enter."""

    def reply(dialog):
        for text in fields:
            if text is not None:
                app.press("Ctrl+A")
                app.type(text)
            app.press("Tab")
        app.press("Return")

    return reply


@pytest.fixture
def person(start_window, tmp_path_factory, monkeypatch):
    """A window of someone who has joined. Only the newest one's home folder is in force."""
    homes = {}

    def start(address, name, command="join_team"):
        if name not in homes:
            homes[name] = tmp_path_factory.mktemp(name)
        monkeypatch.setenv("TURNSCRIBE_HOME", str(homes[name]))
        app = start_window()
        app.home, app.window.settings.autoplay = homes[name], False
        if "://" in address:
            run(app, command, filling(app, address), app.typing(PASSWORD))
        else:
            run(app, command, filling(app, address, name))
        assert f"You are {name}" in app.banners
        return app

    return start


def tone(path, seconds=2.0):
    soundfile.write(path, 0.2 * np.sin(np.arange(int(8000 * seconds))), 8000)
    return path


def one_recording(lab, blind=False):
    planning.add_files(lab.boss, [tone(lab.folder / "talk.wav")], Recording("", (), "English"), False)
    planning.start_pipeline(lab.boss, blind, "ctr")


def segment_and_type(app, text):
    app.drag(app.at(0.3), app.at(1.5))
    app.type(text) if text else app.press("Return")


def test_three_calls_go_through_blind_transcription_to_an_adjudicated_release(
    person, data, tmp_path, monkeypatch, capsys
):
    (shared := tmp_path / "shared").mkdir()
    audio = [
        shutil.copy(file, shared) for call in CALLS for file in sorted(data.glob(f"calls/{call}.*.flac"))
    ]
    address = str(shared / "team.sqlite")
    boss = person(address, "sue", "create_team")
    for name in ("ann", "ben", "sue"):
        run(boss, "team_person", filling(boss, name, "English"))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (audio, ""))
    run(boss, "team_recordings", filling(boss, "English", "calls", None, " "))
    run(boss, "team_pipeline", lambda _: boss.press("Down", "Return"))
    assert "blind pass, adjudication: 3" in boss.banners

    # The corpus's own transcripts stand in for typing: people's for one half, a recogniser's for the other.
    said = {}
    for name, source in (("ann", "human"), ("ben", "asr")):
        app = person(address, name)
        for call in CALLS:
            run(app, "next_assignment")
            assert app.editor.document.title == call and app.editor.document.path.is_relative_to(app.home)
            assert not app.texts and app.view.recording.duration and len(app.transcript.channels) == 2
            other = read_transcript(data / "calls" / f"{call}.{source}.stm")[1]
            speakers = app.transcript.ordered_speakers()
            typed = [
                Segment(s.start, s.end, who.name, " ".join(words), who.channel)
                for s in other.segments
                for who in [speakers[other.channels[s.channel].recording.endswith("caller")]]
                if (words := [word for word in s.text.split() if word.isalpha()])
            ]
            app.editor.work("typing", Edit(added=tuple(typed)))
            app.editor.activity._uncounted = 600
            said[name, call] = " ".join(s.text for s in typed if s.channel == speakers[0].channel)
            run(app, "hand_in")
            assert app.editor is None
        run(app, "next_assignment")
        assert "nothing for you" in app.banners
    assert {file.suffix for file in shared.iterdir()} == {".flac", ".sqlite"}

    app = person(address, "sue")
    for _ in CALLS:
        run(app, "next_assignment")
        assert app.space.comparison.headings == ["1  ann", "2  ben"]
        run(app, "hand_in")
        assert "Decide every difference" in app.banners
        app.press(*"1" * len(app.editor.listening.queue.entries))
        run(app, "hand_in")
        assert app.editor is None
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "release"), ""))
    run(app, "team_release")
    assert len(list(tmp_path.glob("release/audio/*.flac"))) == 6
    for call in CALLS:
        released = read_transcript(tmp_path / "release" / "transcripts" / f"{call}_1.tsv")[1]
        assert " ".join(segment.text for segment in released.segments) == said["ann", call]

    assert main(["team", "report", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    ann, ben, _ = report["by_person"]
    assert (report["tasks"], report["done"]) == (9, 9)
    assert ann["word_disagreement"] == ben["word_disagreement"] == ben["percent_words_changed"] > 0
    assert ann["percent_words_changed"] == 0
    seconds = sum(max(soundfile.info(f).duration for f in audio if call in f) for call in CALLS)
    assert ann["real_time_rate"] == pytest.approx(1800 / seconds, rel=0.01)
    run(app, "team_dashboard", lambda dialog: (dialog.grab(), dialog.reject()))


@pytest.mark.parametrize("blind", [True, False])
def test_the_halves_of_a_blind_pair_get_no_drafts(person, tmp_path, monkeypatch, blind):
    lab = Lab(tmp_path)
    lab.join("ann")
    planning.add_files(lab.boss, [tone(tmp_path / "talk.wav")], Recording("", (), "English"), False)
    first, judging = pipelines.double_blind()
    stages = [replace(first, name="typing"), judging] if blind else [replace(first, name="typing", copies=1)]
    supervising.add_pipeline(lab.boss, "own", stages)
    supervising.start(lab.boss, "own", ["talk"])
    stand_in(monkeypatch, tmp_path, others=False)
    app = person(lab.address("ann"), "ann")
    app.window.settings.engines["draft"], app.window.settings.draft_ahead = {}, True
    run(app, "next_assignment")
    segment_and_type(app, "")
    app.qtbot.waitUntil(lambda: not app.editor.drafting.busy)
    assert app.texts == (["made up words"] if not blind else [""])
    if blind:
        for ask in (lambda: app.press("Ctrl+Shift+H"), lambda: app.command("Draft everything")):
            ask()
            assert "blind" in app.status and not app.editor.drafting.busy
        assert app.window.settings.draft_ahead


def test_each_pass_opens_in_its_mode_under_the_persons_name(person, tmp_path):
    lab = Lab(tmp_path)
    for name in ("ann", "ben"):
        lab.join(name)
    one_recording(lab)
    app = person(lab.address("ann"), "ann")
    run(app, "next_assignment")
    assert app.editor.mode == "Segment"
    segment_and_type(app, "")
    run(app, "hand_in")
    run(app, "next_assignment")
    assert app.editor.mode == "Transcribe" and app.texts == [""]
    run(app, "hand_in", app.clicking("Cancel"))
    app.type("Hello there.")
    run(app, "hand_in")
    run(app, "next_assignment")
    assert "nothing for you" in app.banners
    app = person(lab.address("ben"), "ben")
    run(app, "next_assignment")
    assert app.editor.listening.task.review_pass == "second pass"
    app.press("Return")
    (segment,) = app.transcript.segments
    assert [made.by for made in segment.passes] == ["ann", "ann", "ben"]
    run(app, "hand_in")
    assert [task.state for task in rows.tasks(lab.boss)] == ["done", "done", "done", "open"]


def test_missing_audio_can_be_reported_and_the_task_offered_again(person, tmp_path):
    lab = Lab(tmp_path)
    lab.join("ann")
    one_recording(lab)
    (tmp_path / "talk.wav").unlink()
    app = person(lab.address("ann"), "ann")
    run(app, "next_assignment")
    assert "talk.wav" in app.banners
    run(app, "report_problem", app.typing("no audio"))
    assert [(task.state, task.note) for task in rows.tasks(lab.boss)][0] == ("problem", "no audio")
    tone(tmp_path / "talk.wav")
    boss = person(lab.address("sue"), "sue")
    run(boss, "team_tasks", boss.typing("no audio"), boss.clicking("Offer"))
    app = person(lab.address("ann"), "ann")
    run(app, "next_assignment")
    run(app, "skip_assignment", app.typing(""))
    run(app, "next_assignment")
    assert app.editor is None and "nothing for you" in app.banners


def add_clips(lab, counts):
    for language, count in counts.items():
        clips = [tone(lab.folder / f"{language}{n}.wav", 0.2) for n in range(count)]
        planning.add_files(lab.boss, clips, Recording("", (), language), False)


def judge(app, key):
    app.settle()
    app.press(key)


@pytest.fixture
def one_question(tmp_path):
    (path := tmp_path / "language.toml").write_text("""
        title = "Language"
        in_language = { mine = ["Yes"] }
        [[questions]]
        name = "mine"
        text = "Is it {auditor_lang|yours}?"
        answers = [{ key = "1", value = "Yes" }, { key = "2", value = "No" }]
    """)
    return str(path)


def test_a_kit_goes_through_two_auditors_to_an_agreement_table(person, tmp_path, one_question, capsys):
    lab = Lab(tmp_path)
    add_clips(lab, {"Iraqi Arabic": 32, "Egyptian Arabic": 2, "Polish": 1})
    for name in ("ann", "ben"):
        lab.join(name, "Iraqi Arabic")
    boss = person(lab.address("sue"), "sue")
    run(boss, "team_kits", filling(boss, one_question))
    assert "Kits made: 2, with 40 clips." in boss.banners
    for name in ("ann", "ben"):
        app = person(lab.address(name), name)
        run(app, "next_assignment")
        run(app, "hand_in")
        assert "Still to judge: 20" in app.status
        while clip := app.window.auditing.clip:
            assert clip.facts == {"auditor_lang": "Iraqi Arabic", "reference": ""}
            judge(app, "1" if name == "ann" and "Iraqi" in clip.paths[0] else "2")
        run(app, "hand_in")
    assert main(["team", "report", "--json", "--as", "sue"]) == 0
    report = json.loads(capsys.readouterr().out)
    # They share two dual clips, on which they differ, and three in other languages, which both reject.
    assert report["done"] == 2 and report["percent_answers_agreed"] == 60
    (agreement,) = report["audit_agreement"]
    assert [agreement[key] for key in ("auditor", "other", "compared", "agreed")] == ["ann", "ben", 5, 60]
    assert [row["accuracy"] for row in report["audit_distractors"]] == [100, 100]


def test_work_goes_on_while_the_server_is_down_and_is_handed_in_once_it_is_back(person, server_lab, qtbot):  # noqa: F811
    lab = server_lab
    lab.join("ann")
    one_recording(lab, blind=True)
    app = person(lab.address("ann"), "ann")
    teamwork(app.window).retry.setInterval(50)
    run(app, "next_assignment")
    with lab.server.down():
        segment_and_type(app, "Said in the dark.")
        app.press("Ctrl+S", "Ctrl+W")
        run(app, "next_assignment")
        assert app.texts == ["Said in the dark."]
        run(app, "hand_in")
        assert "Your work waits here" in app.banners
    qtbot.waitUntil(lambda: "Your work waits here" not in app.banners)
    (version,) = rows.versions(lab.boss)
    assert version.person == "ann" and b"Said in the dark." in rows.content(lab.boss, version.id)
    assert not any(PASSWORD.encode() in file.read_bytes() for file in app.home.rglob("*") if file.is_file())


def test_judgments_outlast_both_the_server_and_the_program(person, server_lab, one_question):  # noqa: F811
    lab = server_lab
    lab.join("ann")
    add_clips(lab, {"English": 3})
    planning.deal_kits(lab.boss, one_question)
    app = person(lab.address("ann"), "ann")
    run(app, "next_assignment")
    judge(app, "1")
    app.settle()
    with lab.server.down():
        judge(app, "2")
        judge(app, "1")
        run(app, "hand_in")
        app.shut()
    assert len(rows.judgments(lab.boss)) == 1
    person(lab.address("ann"), "ann")
    assert [row.answers["mine"] for row in rows.judgments(lab.boss)] == ["Yes", "No", "Yes"]
    assert [task.state for task in rows.tasks(lab.boss)] == ["done"]
