import shutil

import pytest

from turnscribe.core.edit import Edit
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import replace
from turnscribe.core.progress import Cancelled
from turnscribe.formats import registry
from turnscribe.storage.document import Conflict
from turnscribe.storage.opening import WhichRecordings

ROW = ("a.wav", 0, 0, 1, "Ann", "one")


def rows_in(path):
    transcript = registry.read(path.read_bytes(), path.name)[1]
    return sorted((transcript.channels[s.channel].recording, s.text) for s in transcript.segments)


@pytest.mark.parametrize(
    "again", [["id.caller.flac", "id.agent.flac"], ["id.agent.flac"], ["id.agent.scribe"]]
)
def test_the_same_audio_resumes(desk, again):
    desk.saved("hello", desk.audio("id.agent.flac"), desk.audio("id.caller.flac"))
    document = desk.open(*again)
    assert (document.path.name, desk.texts(document), document.dirty) == ("id.agent.scribe", ["hello"], False)
    assert [name for _, _, name in desk.links(document)] == ["agent", "caller"]
    assert ("Resumed" in "".join(document.notices)) == again[0].endswith(".flac")


def test_new_audio_joins_the_document(desk):
    desk.saved("hello", desk.audio("a.wav"))
    document = desk.open(desk.audio("b.wav"), "a.wav")
    assert (desk.texts(document), len(desk.links(document)), document.dirty) == (["hello"], 2, True)


def test_a_namesake_with_other_audio_is_left_alone(desk):
    desk.saved("wav", desk.audio("a.wav"))
    before = (desk / "a.scribe").read_bytes()
    assert desk.saved("flac", desk.audio("a.flac")).path.name == "a (2).scribe"
    assert (desk / "a.scribe").read_bytes() == before
    assert (desk.texts(desk.open("a.flac")), desk.texts(desk.open("a.wav"))) == (["flac"], ["wav"])


def test_audio_resumes_a_document_first_saved_under_another_name(desk):
    document = desk.open(desk.audio("a.wav"))
    desk.say(document, "hello")
    document.save(desk / "final.tdf")
    document.close()
    assert desk.open("a.wav").tdf == desk / "final.tdf"


@pytest.mark.parametrize("again", [["t.tdf"], ["t.scribe"], ["a.wav", "t.tdf", "t.scribe"]])
def test_a_tdf_is_rewritten_and_resumes(desk, again):
    desk.saved("two", desk.tdf("t.tdf", ROW), desk.audio("a.wav"))
    assert rows_in(desk / "t.tdf") == [("a", "one"), ("a", "two")]
    document = desk.open(*again)
    assert (desk.texts(document), document.tdf, document.dirty) == (["one", "two"], desk / "t.tdf", False)
    assert document.transcript.properties == {}


@pytest.mark.parametrize("again", ["t.tdf", "t.scribe"])
def test_changes_by_another_program_are_taken_in_and_comments_stay(desk, again):
    document = desk.open(desk.tdf("t.tdf", ROW))
    desk.say(document, "two", comment="check")
    desk.say(document, "three", comment="sure")
    document.save()
    document.close()
    lines = (desk / "t.tdf").read_text().replace("two", "TWO").splitlines()
    (desk / "t.tdf").write_text("\n".join(line for line in lines if "\tone\t" not in line) + "\n")
    document = desk.open(again)
    assert [(s.text, s.comment) for s in document.transcript.segments] == [
        ("TWO", "check"),
        ("three", "sure"),
    ]
    assert "changed by another program" in "".join(document.notices)
    assert ["one", "two", "three"] in desk.versions(document)
    document.save()


def test_a_tdf_replaced_by_one_of_another_recording_is_another_document(desk):
    desk.saved("two", desk.tdf("t.tdf", ROW))
    desk.tdf("t.tdf", ("b.wav", 0, 0, 1, "Ben", "other"))
    assert desk.texts(desk.open("t.tdf")) == ["other"]
    old = desk.open("t.scribe")
    assert desk.texts(old) == ["one", "two"]
    with pytest.raises(Conflict):
        old.save()


def test_a_copy_of_the_document_does_not_rewrite_the_tdf(desk):
    desk.saved("two", desk.tdf("t.tdf", ROW))
    shutil.copy(desk / "t.scribe", desk / "copy.scribe")
    desk.saved("three", "copy.scribe")
    assert len(rows_in(desk / "t.tdf")) == 2


def corpus(desk):
    return desk.tdf("c.tdf", *((f"{name}.wav", 0, 0, 9, "speaker1", name) for name in "abc"))


def test_unrelated_recordings_need_a_choice(desk):
    with pytest.raises(WhichRecordings) as question:
        desk.open(corpus(desk))
    assert question.value.names == ["a", "b", "c"]
    assert desk.texts(desk.open("c.tdf", recordings=["b"])) == ["b"]


def test_microphones_of_one_meeting_open_together(desk):
    rows = [(f"mic{n % 3}.wav", 0, 2 * n, 2 * n + 2.3, f"s{n % 3}", "x") for n in range(30)]
    assert len(desk.open(desk.tdf("m.tdf", *rows)).transcript.channels) == 3


def test_two_recordings_of_one_tdf_are_edited_side_by_side(desk):
    desk.saved("a2", corpus(desk), desk.audio("a.wav"))
    first, second = desk.open("c.tdf", "a.wav"), desk.open("c.tdf", desk.audio("b.wav"))
    speaker = first.transcript.speakers["speaker1"]
    first.history.do("Sex", Edit((speaker,), (replace(speaker, sex="female"),)))
    desk.say(second, "b2", channel=1)
    for document in (second, first, second):
        document.save()
    assert rows_in(desk / "c.tdf") == [("a", "a"), ("a", "a2"), ("b", "b"), ("b", "b2"), ("c", "c")]
    assert (desk / "c.tdf").read_text().count("female") == 1


def test_more_audio_brings_in_its_rows(desk):
    desk.saved("a2", corpus(desk), desk.audio("a.wav"))
    document = desk.open("c.tdf", "a.wav", desk.audio("b.wav"))
    assert sorted(desk.texts(document)) == ["a", "a2", "b"]
    document.save()
    assert rows_in(desk / "c.tdf") == [("a", "a"), ("a", "a2"), ("b", "b"), ("c", "c")]


def test_transcripts_of_two_sides_open_as_one_and_stay_unchanged(desk):
    files = (
        desk.tdf("a.tdf", ROW),
        desk.tdf("b.tdf", ("b.wav", 0, 1, 2, "Ben", "two")),
        desk.tdf("c.tdf", ROW),
    )
    before = [file.read_bytes() for file in files]
    document = desk.saved("three", *files)
    assert desk.texts(document) == ["one", "two", "three"]
    assert "c.tdf was not opened" in document.notices[0]
    assert [file.read_bytes() for file in files] == before


def test_an_import_that_changed_is_offered_as_a_version(desk):
    desk.saved("three", desk.tdf("a.tdf", ROW), desk.tdf("b.tdf", ("b.wav", 0, 1, 2, "Ben", "two")))
    document = desk.open("a.tdf", desk.tdf("b.tdf", ("b.wav", 0, 1, 2, "Ben", "new")))
    assert desk.texts(document) == ["one", "two", "three"]
    assert "b.tdf has changed" in "".join(document.notices)
    assert desk.versions(document)[0] == ["new"]


def test_a_cut_short_document_is_named_and_never_half_read(desk):
    desk.saved("hello", desk.audio("a.wav"))
    for name in ("a.scribe", "foreign.scribe"):
        (desk / name).write_bytes((desk / "a.scribe").read_bytes()[:-20])
    with pytest.raises(TurnscribeError, match="foreign.scribe.*cut short"):
        desk.open("foreign.scribe")
    document = desk.open("a.scribe")
    assert desk.texts(document) == ["hello"]
    assert "cut short" in document.notices[0]
    with pytest.raises(Conflict):
        document.save()


@pytest.mark.parametrize(
    ("name", "cause"), [("none.wav", "no such file"), (".", "folder"), ("empty.txt", "empty")]
)
def test_what_cannot_be_opened_says_why(desk, name, cause):
    (desk / "empty.txt").touch()
    with pytest.raises(TurnscribeError, match=cause):
        desk.open(name)


def test_cancelling_leaves_no_lock(desk):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        desk.open(desk.audio("a.wav"), progress=cancel)
    assert desk.files() == ["a.wav"]
