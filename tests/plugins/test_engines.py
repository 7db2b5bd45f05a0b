import json
import subprocess
import sys
import textwrap
from contextlib import closing
from pathlib import Path

import pytest
from PyQt6.QtWidgets import QDoubleSpinBox
from support.driver import said, write_meeting

from turnscribe.app import api, engines
from turnscribe.app.cli.main import main
from turnscribe.core.model import Kind
from turnscribe.plugins import hub, sad
from turnscribe.plugins.api import Job
from turnscribe.storage.session import load_session

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-plugin"


def put_on_path(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))


@pytest.fixture(scope="module")
def installed_example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    (source := folder / "source").mkdir()
    for name in ("pyproject.toml", "loud.py"):
        (source / name).write_bytes((EXAMPLE / name).read_bytes())
    command = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([*command, folder / "site", source], check=True, capture_output=True)
    return folder / "site"


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Installs an engine called `trial` whose `run` has the given body."""

    def install(body, on_import=""):
        (info := tmp_path / "site" / "trial-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: trial\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[turnscribe.engines]\ntrial = trial:ENGINE\n")
        (info.parent / "trial.py").write_text(
            f"import os, time\nfrom turnscribe.plugins import api\n{on_import}\ndef run(job, settings):\n"
            f"{textwrap.indent(body, '    ')}\n"
            "ENGINE = api.Engine('Trial', 'A trial.', api.Parameters, run)\n"
        )
        put_on_path(info.parent, monkeypatch)

    return install


def test_the_example_gets_a_command_line(installed_example, monkeypatch, tmp_path, capsys):
    put_on_path(installed_example, monkeypatch)
    write_meeting(tmp_path, seconds=2)
    words = [
        "run",
        "loud",
        str(tmp_path / "mic3.wav"),
        "-o",
        str(tmp_path / "out.scribe"),
        "--json",
        "--force",
    ]
    assert main([*words, "--above", "-40"]) == 0
    assert json.loads(capsys.readouterr().out)["report"] == "Found 1 loud stretches."
    assert [(s.span, s.origin) for s in api.read(tmp_path / "out.scribe").segments] == [
        ((0, 2_000_000), "loud")
    ]
    assert main([*words, "--above", "7"]) == 2
    assert "above" in capsys.readouterr().err


def test_the_example_gets_a_dialog_and_its_result_is_one_undo(installed_example, monkeypatch, meeting):
    put_on_path(installed_example, monkeypatch)
    app = meeting(said(1, 2, text="mine"))

    def fill_in(dialog):
        dialog.findChild(QDoubleSpinBox, "above").setValue(-60)
        app.press("Return")

    app.command("run an engine", app.typing("loud"), fill_in)
    app.settle()
    assert sum(segment.kind == Kind.BACKGROUND_NOISE for segment in app.transcript.segments) == 3
    app.press("Ctrl+Z")
    assert app.texts == ["mine"]


@pytest.mark.parametrize(
    ("body", "on_import", "message"),
    [
        ("print('chatter'); 1 / 0", "", "ZeroDivisionError"),
        ("os._exit(9)", "", "crashed"),
        ("time.sleep(99)", "", "no progress"),
        ("return 'nonsense'", "", "malformed"),
        ("pass", "import not_installed", "not_installed"),
    ],
)
def test_a_bad_engine_gives_one_line(plugin, tmp_path, capsys, monkeypatch, body, on_import, message):
    plugin(body, on_import)
    if message == "no progress":
        monkeypatch.setattr(engines, "PATIENCE_SECONDS", 2)
    path = write_meeting(tmp_path, seconds=1)
    assert main(["run", "trial", str(path), "-o", str(tmp_path / "out.tdf")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not (tmp_path / "out.tdf").exists()


def test_a_result_can_count_as_another_engines(plugin, tmp_path):
    plugin("return api.Result(segments=[api.Segment(0, api.SECOND, 'A')], counts_as='sad')")
    path, out = write_meeting(tmp_path, [said(0, 2, origin="sad")], seconds=2), tmp_path / "out.scribe"
    assert main(["run", "trial", str(path), "-o", str(out)]) == 0
    assert [segment.end for segment in api.read(out).segments] == [api.SECOND]


def test_an_engine_can_name_a_command_in_place_of_its_dialog(plugin, meeting):
    plugin("pass", "import functools\napi.Engine = functools.partial(api.Engine, command='mode_review')")
    app = meeting()
    app.command("Run an engine", app.typing("trial"))
    app.settle()
    assert app.editor.mode == "Review"


def test_the_speech_models_download_is_announced(tmp_path, monkeypatch, capsys):
    def download(repository, layouts, folder, progress, say=lambda text: None):
        say("Downloading it")
        raise hub.ModelUnavailable("It is not to be had.")

    def run(engine, items, profile, parameters, progress, say=None):
        job = Job(api.Transcript.of(items), recording, profile, tmp_path, progress, say)
        return sad.ENGINE.run(job, sad.ENGINE.parameters())

    monkeypatch.setattr(hub, "download", download)
    monkeypatch.setattr(engines.EngineProcess, "run", run)
    write_meeting(tmp_path, seconds=1)
    with closing(recording := load_session([tmp_path / "mic1.wav"])[1]):
        assert main(["sad", str(tmp_path / "mic1.wav"), "-o", str(tmp_path / "a.rttm")]) == 0
    assert "Downloading it" in capsys.readouterr().err


WAITING = """
while not os.path.exists(os.environ["TURNSCRIBE_HOME"] + "/go"):
    job.progress(0.5)
    time.sleep(0.01)
return api.Result(segments=[api.Segment(0, 9 * api.SECOND, "A")])
"""


def test_work_done_while_an_engine_runs_is_kept(plugin, meeting, user_folder):
    plugin(WAITING)
    app = meeting()
    app.command("run an engine", app.typing("trial"), app.typing(""))
    app.drag(app.at(3), app.at(5))
    app.type("typed meanwhile")
    app.answer(lambda: app.press("Shift+F2"), app.typing("Renamed"))
    (user_folder / "go").touch()
    app.settle()
    assert app.texts == ["", "typed meanwhile", ""]
    assert {segment.speaker for segment in app.transcript.segments} == {"Renamed"}
    assert app.view.current.text == "typed meanwhile"


def test_cancelling_ends_the_process_and_changes_nothing(plugin, meeting):
    import psutil

    plugin(WAITING)
    app = meeting()
    app.command("run an engine", app.typing("trial"), app.typing(""))
    app.qtbot.waitUntil(lambda: any(job.share for job in app.window.jobs.running), timeout=30_000)
    app.command("cancel background")
    app.settle()
    assert not app.texts
    assert not any("trial" in child.cmdline() for child in psutil.Process().children())
