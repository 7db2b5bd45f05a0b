import shutil
import subprocess
import sys

import pytest
from support.fake_output import wait_until

from turnscribe.app.cli.main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")


@pytest.fixture
def share(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path / "share"


@pytest.fixture
def entry(share, tmp_path, monkeypatch):
    """Installed for a stand-in Python that has an awkward name, and notes its arguments."""
    python = tmp_path / "a \"b\" $HOME `c` \\d 'é';"
    python.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" > {tmp_path}/a; mv {tmp_path}/a {tmp_path}/called\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    assert main(["desktop"]) == 0
    return share / "applications" / "turnscribe.desktop"


def run(*words):
    if not shutil.which(words[0]):
        pytest.skip(f"needs {words[0]}")
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def test_the_entry_is_valid(entry):
    assert run("desktop-file-validate", entry) == ""


def test_a_desktop_knows_the_file_type_and_starts_the_entry(entry, tmp_path):
    (document := tmp_path / "two words.scribe").write_text("{}")
    run("update-mime-database", "-v")
    assert "application/x-turnscribe" in run("gio", "info", "-a", "standard::content-type", document)
    run("gio", "launch", entry, document)
    wait_until((tmp_path / "called").exists)
    assert (tmp_path / "called").read_text().splitlines() == ["-P", "-m", "turnscribe.app", str(document)]


def test_what_the_entry_starts_is_the_program():
    assert run(sys.executable, "-P", "-m", "turnscribe.app", "--version").startswith("turnscribe ")


def test_removing_leaves_other_programs_alone(entry, share, capsys):
    (other := entry.with_name("other.desktop")).write_text("[Desktop Entry]\n")
    assert len(list(share.rglob("turnscribe.*"))) == 3
    assert main(["desktop", "--remove"]) == 0
    assert not list(share.rglob("*turnscribe*")) and other.exists()
    assert main(["desktop", "--remove"]) == 0 and "no desktop entry" in capsys.readouterr().out


@pytest.mark.parametrize("python", ["/a\nb/python", "/a=b/python", "/100%/python"])
def test_a_path_that_no_entry_can_hold_is_refused(share, monkeypatch, capsys, python):
    monkeypatch.setattr(sys, "executable", python)
    assert main(["desktop"]) == 2
    assert "cannot start" in capsys.readouterr().err and not share.exists()


def test_the_help_menu_installs_it(share, start_window):
    app = start_window()
    app.command("applications menu", app.clicking("Add"))
    app.settle()
    assert (share / "applications" / "turnscribe.desktop").exists() and "applications menu" in app.banners
