"""The installed program on a virtual screen, worked by keyboard alone and heard through a null sink."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from support.driver import said, write_meeting
from support.fake_output import wait_until
from support.null_sink import null_sink

from turnscribe.formats.registry import read


@pytest.fixture(scope="module")
def display():
    if not all(map(shutil.which, ("Xvfb", "xdotool", "openbox"))):
        pytest.skip("needs xvfb, xdotool and openbox")
    screen = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24"], stdout=subprocess.PIPE
    )
    name = f":{screen.stdout.readline().decode().strip()}"
    manager = subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": name}, stderr=subprocess.DEVNULL)
    yield name
    for process in (manager, screen):
        process.terminate()
        process.wait()


class Program:
    def __init__(self, environment, *arguments):
        self.environment = environment
        self.process = subprocess.Popen([sys.executable, *map(str, arguments)], env=environment)

    def xdotool(self, *words):
        done = subprocess.run(["xdotool", *words], env=self.environment, capture_output=True, text=True)
        return done.stdout.strip()

    def until_title(self, title):
        wait_until(lambda: self.xdotool("getactivewindow", "getwindowname") == title, 60)

    def press(self, *keys):
        self.xdotool("key", "--delay", "30", *keys)

    def type(self, text):
        self.xdotool("type", text)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def sink():
    with null_sink() as sink:
        yield sink


@pytest.fixture
def launch(display, sink):
    programs = []

    def launch(*paths, how=("-m", "turnscribe.app")):
        programs.append(Program(sink.env | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}, *how, *paths))
        return programs[-1]

    yield launch
    for program in programs:
        program.kill()


@pytest.mark.parametrize(
    "names",
    [
        ["calls/0002f70f7386445b.agent.flac", "calls/0002f70f7386445b.caller.flac"],
        [f"meetings/headsets/mic{number}.flac" for number in range(1, 5)],
    ],
    ids=["call", "meeting"],
)
def test_segment_transcribe_be_killed_reopen_and_save_a_tdf(launch, data, tmp_path, user_folder, names):
    paths = [tmp_path / name.rpartition("/")[2] for name in names]
    for name, path in zip(names, paths, strict=True):
        shutil.copy(data / name, path)
    title = f"{paths[0].stem} — Turnscribe"
    program = launch(*paths)
    program.until_title(title)
    program.press("ctrl+Right", *["ctrl+shift+Right"] * 3, "Return")
    program.type("hello this is the first side")
    program.press("Escape", "shift+Right")  # Selecting stops playback, whether or not it has ended.
    program.press("2", "Home", *["ctrl+Right"] * 3, "F4", "ctrl+Right", "ctrl+Right", "F4")
    program.type("and this is cut of")
    wait_until(
        lambda: any(
            b"is cut of" in file.read_bytes() for file in user_folder.rglob("*journal*") if file.is_file()
        )
    )
    program.kill()

    program = launch(*paths)
    program.until_title(f"• {title}")
    program.press("shift+F12")
    program.until_title("Save as")
    program.press("Return")
    program.until_title(title)
    tdf = paths[0].with_suffix(".tdf")
    saved = read(tdf.read_bytes(), tdf.name)[1]
    assert [(s.start, s.end, s.text, saved.channels[s.channel].path) for s in saved.segments] == [
        (1_000_000, 4_000_000, "hello this is the first side", paths[0].name),
        (3_000_000, 5_000_000, "and this is cut of", paths[1].name),
    ]
    assert len(saved.speakers) == 2
    program.press("ctrl+q")
    assert program.process.wait(20) == 0


def test_replay_is_heard_whole_and_alone(launch, sink, tmp_path):
    program = launch(write_meeting(tmp_path, [said(1, 2, "B")]))
    program.until_title("meeting — Turnscribe")
    with sink.record() as take:
        program.press("F2", "shift+Tab")
        program.type("typing all the while")
        wait_until(lambda: np.any(take.samples))
        time.sleep(1.3)
    loud = np.flatnonzero(np.abs(take.samples) > 0.02)
    heard = take.samples[loud[0] : loud[-1]]
    assert len(heard) / sink.rate == pytest.approx(1, abs=0.002)
    assert np.argmax(np.abs(np.fft.rfft(heard, sink.rate))) == 700
    assert np.abs(np.diff(heard)).max() < 0.03


def test_a_fault_in_a_slot_does_not_end_the_program(launch, user_folder):
    script = (
        "from PyQt6.QtCore import QTimer; from turnscribe.app.start import start;"
        "application, window = start([]); QTimer.singleShot(0, lambda: 1 / 0);"
        "QTimer.singleShot(100, lambda: application.exit(40 + len(window.banners.shown())));"
        "raise SystemExit(application.exec())"
    )
    assert launch(how=("-c", script)).process.wait(60) == 41
    assert "ZeroDivisionError" in next(user_folder.rglob("faults.log")).read_text()
