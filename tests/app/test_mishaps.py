"""Kills and vanishing audio. tools/stress has the long runs, and those with a full disk."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.driver import said, write_meeting

from turnscribe.app import api
from turnscribe.storage.folders import config_folder
from turnscribe.storage.shelf import shelf_for


@pytest.mark.skipif(sys.platform != "linux", reason="the script forks")
def test_killed_editors_lose_no_letter_and_leave_no_litter():
    script = Path(__file__).parents[2] / "tools" / "stress" / "kills.py"
    done = subprocess.run(
        [sys.executable, script, "--kills=4", "--segments=200"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("harm", [os.unlink, lambda path: os.truncate(path, 9000)], ids=["removed", "cut"])
def test_audio_that_goes_in_mid_work_is_named_and_work_goes_on(meeting, tmp_path, qtbot, harm):
    app = meeting(said(1, 2), said(27, 28))
    app.type("before")
    harm(tmp_path / "mic1.wav")
    app.press("Return")
    qtbot.waitUntil(lambda: "mic1.wav has been" in app.banners)
    app.type("after")
    app.press("Ctrl+S")
    app.settle()
    assert [segment.text for segment in api.read(tmp_path / "meeting.scribe").segments] == ["before", "after"]


def test_what_a_kill_leaves_of_a_version_or_the_settings_is_cleared(start_window, tmp_path):
    path = write_meeting(tmp_path)
    (shelf := shelf_for(path)).mkdir(parents=True)
    left = [shelf / f".{1:020}.version.0123abcd.saving", config_folder() / ".settings.json.0123abcd.saving"]
    for file in left:
        file.touch()
    start_window().open(path)
    assert not any(file.exists() for file in left)
