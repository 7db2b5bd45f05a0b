import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.driver import said, write_meeting

from turnscribe.app.cli.main import main
from turnscribe.core import drafts, segmenting
from turnscribe.core.edit import Edit
from turnscribe.core.history import History
from turnscribe.core.model import replace
from turnscribe.core.search import Search
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats.losses import losses
from turnscribe.formats.registry import named
from turnscribe.storage.opening import open_document

MINE, ITS = said(0, 1, text="mine"), said(1, 3, text="its words", draft="whisper-tiny")


def arrive(transcript):
    before = list(transcript.segments)
    after = [replace(segment, text="made up", draft="m") for segment in before]
    transcript.apply(drafts.filling(transcript, before, after))


@given(
    st.lists(st.sampled_from(["arrive", "undo", "redo", "type", "move", "split", "note", "throw", "accept"]))
)
def test_history_survives_arrivals(acts):
    transcript = Transcript([said(0, 1000)])
    history = History(transcript)
    for act in acts:
        last = transcript.segments[-1]
        edits = {
            "type": Edit.between([last], [drafts.typed_over(last, "mine")]),
            "move": Edit.between([last], [replace(last, end=last.end + 1)]),
            "note": Edit.between([last], [replace(last, comment=last.comment + "x")]),
            "split": segmenting.split(last, last.start + SECOND, 0),
            "throw": drafts.throwing_away([last]),
            "accept": drafts.accepting([last]),
        }
        if act in edits:
            history.do(act, edits[act])
        elif act == "arrive":
            mine, undone = [s for s in transcript.segments if s.transcribed], len(history.undone)
            arrive(transcript)
            assert mine == [s for s in transcript.segments if s.transcribed] and len(history.undone) == undone
        else:
            getattr(history, act)()
    while history.undo():
        pass
    (only,) = transcript.segments
    assert (only.span, only.comment, only.transcribed) == ((0, 1000 * SECOND), "", False)


def test_an_edit_prepared_before_a_draft_arrived_keeps_it():
    transcript = Transcript([empty := said(0, 1)])
    arrive(transcript)
    History(transcript).do("comment", Edit.between([empty], [replace(empty, comment="why")]))
    assert [(s.text, s.draft, s.comment) for s in transcript.segments] == [("made up", "m", "why")]


def test_merging_splitting_and_replacing_accept_nothing():
    (merged,) = segmenting.merge(Transcript([MINE, ITS]), [MINE, ITS]).added
    assert drafts.is_draft(merged) and not drafts.is_raw(merged)
    empty, full = segmenting.split(ITS, 2 * SECOND, 0).added
    assert drafts.wants_draft(empty) and drafts.is_raw(full)
    assert drafts.is_draft(Search("its").replace_all([ITS], "her").added[0])
    thrown = replace(MINE, text="", draft="m")
    typed = replace(ITS, draft="")
    assert segmenting.merge(Transcript([thrown, typed]), [thrown, typed]).added[0].transcribed


def again(format, *segments):
    return named(format).read(named(format).write(Transcript(segments))).segments


@pytest.mark.parametrize("format", ["scribe", "tdf"])
def test_the_mark_comes_back(format):
    assert [segment.draft for segment in again(format, MINE, ITS)] == ["", "whisper-tiny"]


def test_a_ctm_is_a_machines_unless_we_wrote_it_from_peoples_text():
    assert all(segment.transcribed for segment in again("ctm", MINE))
    assert not any(segment.transcribed for segment in again("ctm", MINE, ITS))
    (theirs,) = again("ctm", MINE)
    assert not any(s.transcribed for s in again("ctm", theirs, replace(ITS, speaker="")))


@pytest.mark.parametrize("format", ["stm", "eaf", "srt", "ctm", "tdf"])
def test_exports_say_what_becomes_of_the_mark(format):
    assert any("1 machine draft" in line for line in losses(Transcript([MINE, ITS]), named(format)))


def test_a_program_that_drops_the_mark_from_the_tdf_accepts_nothing(tmp_path):
    path = tmp_path / "talk.tdf"
    path.write_bytes(named("tdf").write(Transcript([MINE, ITS])))
    document = open_document([path])
    document.save()
    document.close()
    path.write_text(path.read_text().replace("draft:whisper-tiny", "").replace("its words", "its word"))
    document = open_document([path])
    document.close()
    assert [(s.text, s.transcribed) for s in document.transcript.segments] == [
        ("mine", True),
        ("its word", False),
    ]


def test_check_reports_a_draft_and_release_stops(tmp_path, capsys):
    path = write_meeting(tmp_path, [MINE, ITS], seconds=3)
    assert main(["check", str(path), "--json"]) == 1
    assert [(f["rule"], f["start"]) for f in json.loads(capsys.readouterr().out)] == [("draft", 1)]
    assert main(["release", str(path), "-o", str(tmp_path / "out")]) == 1
    assert "machine's draft" in capsys.readouterr().err and not (tmp_path / "out").exists()
