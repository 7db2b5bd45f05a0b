import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.app.cli.main import main
from turnscribe.core.edit import Edit
from turnscribe.core.model import Segment
from turnscribe.core.time import SECOND
from turnscribe.storage.opening import open_document
from turnscribe.team import rows
from turnscribe.team.team import Team


@pytest.fixture
def team(tmp_path, monkeypatch, capsys):
    """Runs `turnscribe team` in a new team's folder, and returns all that it prints."""
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b"):
        soundfile.write(f"{name}.wav", 0.2 * np.sin(np.arange(24000)), 8000)

    def run(line, *more, status=0):
        assert main(["team", *line.split(), *more]) == status
        return "".join(capsys.readouterr()).strip()

    run("create team.sqlite --as sue")
    run("person ann English")
    return run


def write(team, text):
    document = open_document([Path(team("next --as ann").splitlines()[0])])
    old = tuple(document.transcript.segments)
    document.history.do("typing", Edit(old, (Segment(SECOND, 2 * SECOND, "speaker1", text),)))
    document.close()


def begin(team):
    Path("plain.toml").write_text(
        (Path(__file__).parents[3] / "resources/profiles/ctr.toml").read_text().replace("= true", "= false")
    )
    team("recordings a.wav --language English --data-set <b>")
    team("pipeline passes --profile plain.toml")


def test_unsaved_work_is_handed_in_and_redaction_holds_in_exports_and_releases(team):
    begin(team)
    team("person ann English --supervisor")
    for _ in range(4):
        write(team, "I am <redact>Zed</redact>.")
        team("hand-in --as ann --force")
    team("export -o finished")
    team("release -o straight")
    assert main(["release", "finished", "-o", "later"]) == 0
    assert "Zed" not in Path("finished/a.scribe").read_text()
    for release in ("straight", "later"):
        text = Path(release, "transcripts/a_1.tsv").read_text()
        sound = soundfile.read(f"{release}/audio/a_1.flac")[0]
        assert "I am" in text and "Zed" not in text
        assert sound[:4000].any() and not sound[8000:16000].any()


def test_a_hand_in_waits_while_the_teams_file_is_away(team):
    begin(team)
    assert "No speech" in (team("next --as ann") and team("hand-in --as ann", status=1))
    write(team, "")
    Path("team.sqlite").rename("away")
    assert "waits on this computer" in team("hand-in --as ann", status=1)
    Path("away").rename("team.sqlite")
    assert "first pass" in team("next --as ann")
    assert json.loads(team("report --json"))["done"] == 1


def test_work_that_was_taken_back_is_kept_and_its_author_told(team):
    begin(team)
    write(team, "")
    team("reopen 1")
    assert "gone on without it" in team("hand-in --as ann", status=1)
    assert [version.counts for version in rows.versions(Team.open("team.sqlite", "sue"))] == [False]


def test_the_report_shows_problems_and_keeps_text_as_text(team):
    begin(team)
    team("next --as ann")
    team("problem --as ann", "<script>too noisy")
    assert "too noisy" in team("report --html report.html")
    page = Path("report.html").read_text()
    assert "<svg" in page and "&lt;script&gt;too noisy" in page and "<b>" not in page
    assert "--force" in team("report --html report.html", status=2)
    assert "supervisor" in team("report --as ann", status=2)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_table_lists_clips_and_nobody_gets_their_own_call(team, separator, encoding):
    table = "Clips\r\n\r\nFile|Language|Data set|Call|People\r\n"
    table += "a.wav|ENGLISH|été|1|Ann\r\n\r\nb.wav|english|été|2|"
    Path("clips.csv").write_bytes(table.replace("|", separator).encode(encoding))
    team("recordings clips.csv")
    assert "with 1 clips. Clips with no auditor of their own: 1" in team("kits mls-language --data-set Été")
    assert "Kits made: 0" in team("kits mls-language")
    (clip,) = Team.open("team.sqlite", "ann").next_assignment().clips
    assert clip.audio[0].name == "b.wav"


def test_bad_input_is_named(team):
    Path("clips.csv").write_text("file,language\na.wav,English\nc.wav,English\n")
    assert "clips.csv, line 3" in team("recordings clips.csv", status=2)
    assert "no data set called x" in team("pipeline blind --data-set x", status=2)
    assert "one clip at a time" in team("kits ab-test", status=2)
    assert "no assignment" in team("hand-in", status=2)
