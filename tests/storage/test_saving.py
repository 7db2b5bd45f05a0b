import gzip

import pytest

from turnscribe.storage.document import Conflict, SaveError
from turnscribe.storage.shelf import shelf_for

ROW = ("a.wav", 0, 0, 1, "Ann", "one")


def test_edits_during_a_save_stay_unsaved_and_journalled(desk):
    document = desk.open(desk.audio("a.wav"))
    desk.say(document, "before")
    save = document.prepare_save()
    desk.say(document, "during")
    save.run()
    save.finish()
    assert document.dirty
    assert "during" not in document.path.read_text()
    document.close()
    assert desk.texts(desk.open("a.wav")) == ["before", "during"]


def test_an_overtaken_save_never_writes(desk):
    document = desk.open(desk.audio("a.wav"))
    stale = document.prepare_save()
    desk.say(document, "newer")
    document.save()
    with pytest.raises(SaveError, match="overtaken"):
        stale.run()
    assert "newer" in document.path.read_text()


@pytest.mark.parametrize("name", ["t.scribe", "t.tdf"])
def test_a_file_changed_meanwhile_is_replaced_only_on_request_and_kept(desk, name):
    document = desk.open(desk.tdf("t.tdf", ROW))
    document.save()
    (desk / name).write_text(
        (desk / name).read_text().replace("one\t0", "theirs\t0").replace('"one"', '"theirs"')
    )
    with pytest.raises(Conflict, match=f"changed {name}"):
        document.save()
    assert "theirs" in (desk / name).read_text()
    document.save(overwrite=True)
    assert "theirs" not in (desk / name).read_text()
    assert ["theirs"] in desk.versions(document)


def test_save_as_asks_before_replacing_and_keeps_even_what_it_cannot_read(desk):
    document = desk.open(desk.audio("a.wav"))
    (desk / "notes.tdf").write_text("my notes")
    with pytest.raises(Conflict, match="did not come from notes.tdf"):
        document.save(desk / "notes.tdf")
    assert desk.files() == [".a.scribe.lock", "a.wav", "notes.tdf"]
    document.save(desk / "notes.tdf", overwrite=True)
    assert [gzip.decompress(f.read_bytes()) for f in shelf_for(document.path).glob("*.gz")] == [b"my notes"]


def test_save_as_moves_lock_journal_and_versions(desk):
    document = desk.open(desk.tdf("t.tdf", ROW))
    desk.say(document, "two")
    document.save(desk / "new.scribe")
    desk.say(document, "three")
    assert (document.tdf, desk.versions(document)) == (None, [["one", "two"], ["one"]])
    old = desk.open("t.tdf")
    assert (desk.texts(old), old.read_only, desk.open("new.scribe").read_only) == (["one"], False, True)
    document.close()
    assert desk.texts(desk.open("new.scribe")) == ["one", "two", "three"]


def test_a_full_disk_loses_nothing(desk, size_limit):
    desk.saved("two", desk.tdf("t.tdf", ROW))
    before = [(desk / name).read_bytes() for name in ("t.tdf", "t.scribe")]
    document = desk.open("t.tdf")
    desk.say(document, "x" * 5000)
    with size_limit(4000), pytest.raises(SaveError, match="Cannot save .*disk"):
        document.save()
    assert document.dirty
    document.close()
    assert [(desk / name).read_bytes() for name in desk.files()[::-1]] == before
    assert desk.texts(desk.open("t.tdf"))[-1] == "x" * 5000


def test_a_document_opens_on_a_full_disk(desk, size_limit):
    desk.tdf("t.tdf", ROW)
    with size_limit(0):
        document = desk.open("t.tdf")
        desk.say(document, "two")
        assert document.journal_problem
    document.save()
    document.close()
    assert desk.texts(desk.open("t.tdf")) == ["one", "two"]


def test_a_read_only_folder_is_edited_with_a_journal_and_saved_elsewhere(desk, read_only):
    read_only(desk.audio("corpus/a.wav").parent)
    document = desk.open("corpus/a.wav")
    desk.say(document, "one")
    assert (document.read_only, desk.open("corpus/a.wav").read_only) == (False, True)
    with pytest.raises(SaveError, match="folder is read-only"):
        document.save()
    document.close()
    document = desk.open("corpus/a.wav")
    document.save(desk / "mine.scribe")
    document.close()
    assert desk.texts(desk.open("corpus/a.wav")) == ["one"]
