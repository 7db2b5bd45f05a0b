import random
import time

import pytest

from turnscribe.storage.journal import journals
from turnscribe.storage.shelf import shelf_for

ROW = ("a.wav", 0, 0, 1, "Ann", "one")


def test_work_that_was_never_saved_outlives_a_kill_and_a_move(desk):
    desk.crash(
        "say('one'); say('oops'); document.history.undo()", desk.audio("x/a.wav"), desk.audio("x/b.wav")
    )
    (desk / "x").rename(desk / "y")
    document = desk.open("y/b.wav", "y/a.wav")
    assert (desk.texts(document), document.dirty, document.read_only) == (["one"], True, False)
    assert document.notices == ["Your unsaved work from last time is recovered."]
    assert [channel.path for channel in document.transcript.ordered_channels()] == [
        str(desk / "y/a.wav"),
        str(desk / "y/b.wav"),
    ]


@pytest.mark.parametrize("step", range(1, 7))
def test_a_kill_at_each_step_of_a_save(desk, step):
    code = f"""
say('two')
save = document.prepare_save()
say('three')
count, replace = iter(range(1, 99)), Path.replace
def die():
    if next(count) == {step}:
        os._exit(9)
Path.replace = lambda old, new: (die(), replace(old, new))
save.run(); die(); save.finish(); die()
"""
    assert desk.editor(code, desk.tdf("t.tdf", ROW), desk.audio("a.wav")).wait(30) == 9
    document = desk.open("t.tdf")
    assert desk.texts(document) == ["one", "two", "three"]
    assert "changed" not in "".join(document.notices)
    document.save()
    document.close()
    assert desk.files() == ["a.wav", "t.scribe", "t.tdf"]


def test_kills_at_random_moments_lose_no_edit(desk):
    code = """
import threading
def more():
    say(str(len(document.transcript.segments)))
    print(len(document.transcript.segments), flush=True)
while True:
    save = document.prepare_save()
    worker = threading.Thread(target=save.run)
    worker.start()
    for _ in range(5):
        more()
    worker.join()
    save.finish()
    more()
"""
    desk.tdf("t.tdf", (*ROW[:5], "0"))
    chance = random.Random(1)
    for _ in range(5):
        process = desk.editor(code, "t.tdf")
        first = process.stdout.readline()
        time.sleep(chance.uniform(0, 0.1))
        process.kill()
        typed = int((first + process.communicate()[0]).split()[-1])
        desk.processes.remove(process)
        document = desk.open("t.tdf")
        assert desk.texts(document)[:typed] == [str(number) for number in range(typed)]
        assert "changed" not in "".join(document.notices)
        document.close()


def left_unsaved(desk, *texts):
    document = desk.open(desk.audio("a.wav"))
    for text in texts:
        desk.say(document, text)
    document.close()
    return journals(shelf_for(document.path))[-1]


@pytest.mark.parametrize("tail", [b"", b"\0" * 4096])
def test_a_torn_last_record_costs_only_itself(desk, tail):
    journal = left_unsaved(desk, "one", "two")
    journal.write_bytes(journal.read_bytes()[:-9] + tail)
    document = desk.open("a.wav")
    desk.say(document, "three")
    document.close()
    assert desk.texts(desk.open("a.wav")) == ["one", "three"]


def test_damage_in_the_middle_is_reported_and_the_journal_kept(desk):
    journal = left_unsaved(desk, "one", "second", "three")
    journal.write_bytes(journal.read_bytes().replace(b"second", b"SECOND"))
    document = desk.open("a.wav")
    assert desk.texts(document) == ["one"]
    assert "damaged" in "".join(document.notices)
    assert b"three" in journal.with_suffix(".damaged").read_bytes()


def test_discarding_returns_to_the_last_save(desk):
    desk.saved("one", desk.audio("a.wav"))
    document = desk.open("a.wav")
    desk.say(document, "two")
    document.close(discard=True)
    assert desk.texts(desk.open("a.wav")) == ["one"]


@pytest.mark.parametrize("name", ["t.scribe", "t.tdf"])
def test_files_that_changed_under_the_journal_leave_the_work_as_a_version(desk, name):
    desk.saved("two", desk.tdf("t.tdf", ROW))
    document = desk.open("t.tdf")
    desk.say(document, "unsaved")
    document.close()
    (desk / name).write_text((desk / name).read_text().replace("two", "theirs"))
    document = desk.open("t.tdf")
    assert desk.texts(document) == ["one", "theirs"]
    assert "earlier version" in "".join(document.notices)
    assert ["one", "two", "unsaved"] in desk.versions(document)


def test_a_journal_without_room_says_so_and_catches_up(desk, size_limit):
    document = desk.open(desk.audio("a.wav"))
    with size_limit(1000):
        desk.say(document, "x" * 2000)
        assert "not protected" in document.journal_problem
    desk.say(document, "half a pair \ud83d")
    assert document.journal_problem == ""
    document.close()
    assert desk.texts(desk.open("a.wav")) == ["x" * 2000, "half a pair ?"]


def test_a_large_edit_and_the_typing_after_it_outlive_a_kill_in_their_order(desk):
    code = """
import threading
from turnscribe.core.model import replace
many = tuple(Segment(n, n + 1, text="many") for n in range(5000))
document.history.do("Import", Edit(added=many))
document.history.do("Type", Edit(many[:1], (replace(many[0], text="typed"),)))
[thread.join() for thread in threading.enumerate() if isinstance(thread, threading.Timer)]
"""
    desk.crash(code, desk.audio("a.wav"))
    assert desk.texts(desk.open("a.wav")) == ["typed"] + ["many"] * 4999
