import json
import os
import shutil
import time

import pytest

from turnscribe.storage import lock
from turnscribe.storage.document import SaveError


def forge(desk, age=0, **fields):
    """Leaves a lock like our own, with some fields changed."""
    document = desk.open(desk.audio("a.wav"))
    file = lock.lock_file(document.path)
    holder = json.loads(file.read_text())
    document.close()
    file.write_text(json.dumps(holder | fields))
    os.utime(file, (time.time() - age,) * 2)


def test_a_second_editor_reads_until_the_first_is_gone(desk):
    first = desk.editor(
        "sys.stdout.write('\\n'); sys.stdout.flush(); input(); say('one')", desk.audio("a.wav")
    )
    first.stdout.readline()
    second = desk.open("a.wav")
    assert second.read_only
    assert "since" in second.holder
    assert not second.take_over()
    with pytest.raises(SaveError, match="being edited"):
        second.save()
    first.stdin.write(b"\n")
    first.stdin.flush()
    first.stdout.readline()
    first.kill()
    first.wait()
    assert second.take_over()
    assert (desk.texts(second), second.holder, second.dirty) == (["one"], "", True)
    second.save()
    second.close()
    assert desk.files() == ["a.scribe", "a.wav"]


def test_the_order_of_the_files_does_not_get_round_the_lock(desk):
    desk.open(desk.audio("a.wav"), desk.audio("b.wav"))
    assert desk.open("b.wav", "a.wav").read_only


def test_a_reader_becomes_an_editor_by_save_as(desk):
    first, second = desk.open(desk.audio("a.wav")), desk.open("a.wav")
    desk.say(first, "first")
    second.save(desk / "b.scribe")
    assert not second.read_only
    assert desk.open("a.wav").read_only
    first.close()
    assert desk.texts(desk.open("a.wav")) == ["first"]


@pytest.mark.parametrize(
    "fields", [{"started": 1.0}, {"pid": "torn"}, {"host": "lab2", "age": lock.SILENCE + 1}]
)
def test_a_dead_holder_does_not_block(desk, fields):
    forge(desk, **fields)
    assert not desk.open("a.wav").read_only


def test_another_machines_lock_is_broken_only_on_request(desk):
    forge(desk, age=60, host="lab2", user="ann")
    document = desk.open("a.wav")
    assert document.holder.startswith("ann on lab2")
    assert not document.take_over(force=False)
    assert document.take_over()


def test_an_editor_whose_lock_was_taken_cannot_save_over_the_new_one(desk):
    document = desk.open(desk.audio("a.wav"))
    file = lock.lock_file(document.path)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"host": "lab2"}))
    with pytest.raises(SaveError, match="lab2"):
        document.save()
    document.close()
    assert file.exists()


def test_a_copied_lock_does_not_count(desk):
    desk.open(desk.audio("x/a.wav"))
    shutil.copytree(desk / "x", desk / "y")
    assert not desk.open("y/a.wav").read_only


def test_the_holder_keeps_its_lock_fresh(desk, monkeypatch):
    monkeypatch.setattr(lock, "HEARTBEAT", 0.01)
    file = lock.lock_file(desk.open(desk.audio("a.wav")).path)
    os.utime(file, (0, 0))
    for _ in range(1000):
        if file.stat().st_mtime:
            break
        time.sleep(0.01)
    assert file.stat().st_mtime
