"""Takes audio, the sound server and disk space from the running program. Mounting needs root."""

# ruff: noqa: ANN001, ANN002, ANN201, ANN202
import os
import shutil
import subprocess
import time
from contextlib import suppress

import numpy as np
import pytest
import soundfile
from app.test_real_window import display, launch, sink  # noqa: F401
from conftest import user_folder  # noqa: F401
from support.driver import RATE, said, write_meeting
from support.fake_output import wait_until

from turnscribe.app import api
from turnscribe.storage.loading import load

# The program as it is, but it also writes down what its banners say.
WATCHED = """
import sys, pathlib
from PyQt6.QtCore import QTimer
from turnscribe.app.start import start
log, *paths = map(pathlib.Path, sys.argv[1:])
application, window = start(paths)
def note():
    log.with_suffix(".new").write_text(" ".join(banner.text for banner in window.banners.shown()))
    log.with_suffix(".new").replace(log)
timer = QTimer(); timer.timeout.connect(note); timer.start(50)
application.exec()
"""


@pytest.fixture
def editor(launch, tmp_path):  # noqa: F811
    log = tmp_path / "banners"

    def start(*paths):
        log.touch()
        program = launch(log, *paths, how=("-c", WATCHED))
        program.banners = log.read_text

        def says(words):
            with suppress(AssertionError):
                wait_until(lambda: words in log.read_text(), 30)
            print(log.read_text())
            assert words in log.read_text() and "A fault" not in log.read_text()

        program.says = says
        return program

    return start


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=5m", "tmpfs", folder]).returncode:
        pytest.skip("cannot mount a tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, leaving=0):
    filler = disk / "filler"
    with suppress(OSError):  # The program may take some of the room meanwhile.
        filler.write_bytes(bytes(shutil.disk_usage(disk).free - leaving))
    return filler


def opened(editor, folder):
    path = write_meeting(folder, [said(1, 2), said(25, 26), said(27, 28)])
    program = editor(path)
    program.until_title("meeting — Turnscribe")
    program.type("before")
    return program, path


def saved(program, path):
    program.until_title("• meeting — Turnscribe")
    program.press("ctrl+s")
    program.until_title("meeting — Turnscribe")
    return [segment.text for segment in api.read(path).segments]


@pytest.mark.parametrize(
    ("harm", "message"), [(os.unlink, "moved or removed"), (lambda path: os.truncate(path, 9000), "changed")]
)
def test_audio_is_removed_or_cut(editor, tmp_path, harm, message):
    program, path = opened(editor, tmp_path)
    harm(tmp_path / "mic1.wav")
    program.press("Return")
    program.says(f"mic1.wav has been {message}")
    program.type("after")
    assert saved(program, path) == ["before", "after", ""]
    assert api.read(path).channels[0].path == "mic1.wav"


def test_the_sound_server_is_lost_and_comes_back(editor, sink, tmp_path):  # noqa: F811
    program, path = opened(editor, tmp_path)
    program.press("F5")
    time.sleep(1)
    sink.stop()
    program.says("No sound.")
    program.type(" after")
    sink.start()
    with sink.record() as take:
        program.press("shift+Tab")
        wait_until(lambda: np.any(take.samples))
    wait_until(lambda: "No sound" not in program.banners())
    assert saved(program, path) == ["before after", "", ""]


def test_the_documents_disk_is_full(editor, disk):
    program, path = opened(editor, disk)
    before, filler = path.read_bytes(), fill(disk)
    program.press("ctrl+s")
    program.says("the disk is full")
    assert path.read_bytes() == before and not list(disk.glob(".*.saving"))
    filler.unlink()
    assert saved(program, path) == ["before", "", ""]


def test_the_journals_disk_fills_up(editor, disk, monkeypatch, tmp_path):
    monkeypatch.setenv("TURNSCRIBE_HOME", str(disk))
    program, path = opened(editor, tmp_path)
    filler = fill(disk)
    program.type(" more" * 20)
    program.says("Unsaved work is not protected")
    assert saved(program, path)[0] == "before" + " more" * 20
    program.type(" last")
    filler.unlink()
    wait_until(lambda: "not protected" not in program.banners())
    program.kill()
    assert load(path, {}).transcript.segments[0].text == "before" + " more" * 20 + " last"


def test_the_disk_of_the_cache_is_full_from_the_start(editor, disk, monkeypatch, tmp_path):
    monkeypatch.setenv("TURNSCRIBE_HOME", str(disk))
    fill(disk)
    program, path = opened(editor, tmp_path)
    program.press("ctrl+s")
    program.until_title("meeting — Turnscribe")
    assert api.read(path).segments[0].text == "before"
    program.says("the disk is full")
    program.kill()
    soundfile.write(tmp_path / "packed.ogg", np.zeros(RATE), RATE)
    editor(tmp_path / "packed.ogg").says("the disk is full. Free some space")


@pytest.mark.parametrize(("command", "name"), [("Export the transcript", "a.eaf"), ("Export audio", "a.wav")])
def test_an_exports_disk_is_full(editor, disk, tmp_path, command, name):
    program, path = opened(editor, tmp_path)
    fill(disk, leaving=4096 * name.endswith("wav"))
    program.press("F1")
    program.until_title("Find a command")
    program.type(command)
    for _ in ("the command", "its form"):
        program.press("Return")
        time.sleep(2)
    program.type(str(disk / name))
    time.sleep(1)
    program.press("Return")
    program.says("the disk is full")
    assert [file.name for file in disk.iterdir()] == ["filler"]
    assert saved(program, path) == ["before", "", ""]
