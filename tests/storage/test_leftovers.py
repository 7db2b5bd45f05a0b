import os
import subprocess
import sys

import pytest

from turnscribe.storage.atomic import write_atomically

FILE = "write_atomically(folder / 'a.stm', b'new')"
FOLDER = "write_folder(folder / 'data', {'text': b'new'})"
AUDIO = """from turnscribe.audio.export import _replacing
with _replacing(folder / "a.wav"): pass"""
SCRIPT = """
import os, pathlib, sys
from turnscribe.storage.atomic import write_atomically
from turnscribe.storage.exchange import write_folder
folder = pathlib.Path(sys.argv[1])
os.fsync = lambda _: (print(flush=True), sys.stdin.read())
"""


def begin(writing, folder):
    """A process that has stopped halfway through."""
    command = [sys.executable, "-c", SCRIPT + writing, folder]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


@pytest.mark.parametrize("writing", [FILE, FOLDER, AUDIO])
def test_the_next_write_clears_what_a_kill_left(tmp_path, writing):
    with begin(writing, tmp_path) as process:
        process.kill()
    assert len(list(tmp_path.iterdir())) == 1
    write_atomically(tmp_path / "other", b"")
    assert [path.name for path in tmp_path.iterdir()] == ["other"]


def test_an_export_under_way_is_left_alone_however_old(tmp_path):
    with begin(FILE, tmp_path):
        os.utime(next(tmp_path.iterdir()), (0, 0))
        write_atomically(tmp_path / "other", b"")
    assert (tmp_path / "a.stm").read_bytes() == b"new"


def test_another_computers_leftovers_go_only_once_they_are_old(tmp_path):
    fresh = ".a.0123abcd.00000000-99999999.saving"
    old = [".b.0123abcd.00000000-99999999.saving", ".b.0123abcd.saving", ".0123abcd0123abcd.exporting"]
    strangers = [".notes.saving", "b.0123abcd.saving"]
    for name in (fresh, *old, *strangers):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, None if name == fresh else (0, 0))
    write_atomically(tmp_path / "other", b"")
    assert {path.name for path in tmp_path.iterdir()} == {fresh, *strangers, "other"}
