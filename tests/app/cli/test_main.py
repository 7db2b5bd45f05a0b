import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from turnscribe.app.cli import convert
from turnscribe.app.cli.main import COMMANDS, main


@pytest.fixture
def opened(monkeypatch):
    """The files of each editor that was started."""
    calls = []
    start = SimpleNamespace(run_editor=lambda paths: calls.append(paths) or 7)
    monkeypatch.setitem(sys.modules, "turnscribe.app.start", start)
    return calls


def test_files_open_the_editor(opened):
    assert (main([]), main([__file__])) == (7, 7)
    assert opened == [[], [Path(__file__)]]


def test_demo_opens_its_copy(opened, monkeypatch):
    monkeypatch.setattr("turnscribe.app.cli.demo.copy_demo", lambda: [Path("demo.scribe")])
    assert main(["demo"]) == 7
    assert opened == [[Path("demo.scribe")]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["convrt", "a", "b", "--force"], "did you mean convert?"),
        ([__file__, "gone.wav"], "gone.wav: no such file"),
        (["--colour"], "--colour"),
        (["convert", "a"], "OUT (see turnscribe convert --help)"),
        (["convert", "gone.tdf", "gone.scribe"], "gone.tdf: No such file"),
    ],
)
def test_mistakes_give_one_line_and_no_window(opened, capsys, words, message):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert (out, err.count("\n"), opened) == ("", 1, [])


@pytest.mark.parametrize("words", [["--version"], ["--help"], *([name, "--help"] for name in COMMANDS)])
def test_help_and_version(opened, capsys, words):
    assert main(words) == 0
    assert "turnscribe" in capsys.readouterr().out
    assert opened == []


def test_an_interruption_is_quiet(monkeypatch, capsys):
    def interrupted(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(convert, "run", interrupted)
    assert main(["convert", "a", "b"]) == 130
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "turnscribe.app", "--version"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")
