import json
import shutil
import sys
from pathlib import Path

import pytest
from support.batches import batch, stm, visible
from support.driver import write_meeting

from turnscribe.app import api
from turnscribe.app.batch import outputs, pools
from turnscribe.app.batch.crew import Crew
from turnscribe.app.batch.ledger import Ledger
from turnscribe.app.cli.main import main
from turnscribe.resources import RESOURCES
from turnscribe.storage.dictionaries import add_word
from turnscribe.storage.lock import lock_file


@pytest.fixture(scope="module")
def crew():
    crew = Crew()
    yield crew
    Crew.dismiss(crew)


@pytest.fixture(autouse=True)
def one_worker_for_all(crew, monkeypatch, tmp_path):
    """Starting a worker takes longer than any of these tests."""
    monkeypatch.setattr(crew, "dismiss", lambda: None)
    monkeypatch.setattr(pools, "Crew", lambda *_: crew)
    monkeypatch.setattr(pools, "own_cores", lambda: [0])
    monkeypatch.chdir(tmp_path)


CONVERT = ("convert", "in", "-o", "out", "--to", "tdf")


def ran(jobs):
    return sorted(name for name, job in jobs.items() if not job["skipped"])


def test_a_tree_keeps_its_layout_and_namesakes_stay_apart(capsys):
    for name in ("a.stm", "x/a.stm", "x/A.stm", "--force.stm"):
        stm(Path("in", name), f"said in {name[0]}")
    Path("in/a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nhello\n")
    Path("in/README.md").write_text("Notes")
    status, report, jobs = batch(capsys, *CONVERT)
    written = visible(Path("out"))
    assert (status, written[:3], len(written)) == (0, ["--force.tdf", "a.srt.tdf", "a.stm.tdf"], 5)
    assert len({name.casefold() for name in written}) == 5
    assert report["notes"] == ["Files of other kinds, passed over: 1."]
    assert (
        jobs["a.stm"]["result"]["output"] == jobs["a.stm"]["output"] == str(Path("out/a.stm.tdf").absolute())
    )
    assert main(["convert", "in/a.stm", "single.tdf"]) == 0
    assert Path("single.tdf").read_bytes() == Path("out/a.stm.tdf").read_bytes()


def test_a_second_run_does_only_what_changed_or_failed(capsys):
    for name in "abc":
        stm(Path(f"in/{name}.stm"))
    Path("in/bad.eaf").write_text("<ANNOTATION_DOCUMENT")
    assert batch(capsys, *CONVERT)[0] == 2
    status, _, jobs = batch(capsys, *CONVERT)
    assert (status, ran(jobs), jobs["bad"]["status"]) == (2, ["bad"], "failed")
    Path("in/bad.eaf").unlink()
    stm(Path("in/a.stm"), "go right now")
    Path("out/b.tdf").unlink()
    status, _, jobs = batch(capsys, *CONVERT)
    assert (status, ran(jobs)) == (0, ["a", "b"])
    assert "go right now" in Path("out/a.tdf").read_text()
    assert ran(batch(capsys, *CONVERT, "--profile", "qtr")[2]) == ["a", "b", "c"]
    assert ran(batch(capsys, *CONVERT, "--profile", "qtr", "--again")[2]) == ["a", "b", "c"]


def test_other_peoples_work_is_replaced_only_by_force(capsys):
    for name in "ab":
        stm(Path(f"in/{name}.stm"))
    Path("out").mkdir()
    Path("out/b.tdf").write_text("mine")
    assert "not written by this batch" in batch(capsys, *CONVERT)[2]["b"]["message"]
    Path("out/a.tdf").write_text("corrected")
    assert batch(capsys, *CONVERT)[2]["a"]["skipped"]
    stm(Path("in/a.stm"), "something new")
    for _ in range(2):
        assert "has been changed" in batch(capsys, *CONVERT)[2]["a"]["message"]
    assert [Path(f"out/{name}.tdf").read_text() for name in "ab"] == ["corrected", "mine"]
    assert batch(capsys, *CONVERT, "--force")[0] == 0
    assert "something new" in Path("out/a.tdf").read_text()
    stm(Path("other/a.stm"), "from another corpus")
    assert batch(capsys, "convert", "other", "-o", "out", "--to", "tdf")[0] == 2
    assert "something new" in Path("out/a.tdf").read_text()


def test_a_result_that_is_being_edited_is_kept(capsys):
    stm(Path("in/a.stm"))
    batch(capsys, *CONVERT)
    lock_file(Path("out/a.tdf")).touch()
    assert "open in the editor" in batch(capsys, *CONVERT, "--again")[2]["a"]["message"]


def test_a_file_saved_while_its_job_runs_is_kept(capsys, crew, monkeypatch):
    stm(Path("in/a.stm"))
    perform = crew.perform
    monkeypatch.setattr(crew, "perform", lambda call: Path("out/a.tdf").write_text("mine") and perform(call))
    assert batch(capsys, *CONVERT)[0] == 2
    assert (visible(Path("out")), Path("out/a.tdf").read_text()) == (["a.tdf"], "mine")


def test_inputs_are_never_replaced_and_outputs_are_no_inputs(capsys):
    before = stm(Path("in/a.stm")).read_bytes()
    jobs = batch(capsys, "convert", "in", "-o", "in", "--to", "stm", "--force")[2]
    assert "is an input" in jobs["a"]["message"] and Path("in/a.stm").read_bytes() == before
    for _ in range(2):
        assert list(batch(capsys, "convert", "in", "-o", "in", "--to", "tdf")[2]) == ["a"]


def test_a_stop_between_the_record_and_the_file_loses_nothing(capsys, monkeypatch):
    stm(Path("in/a.stm"))
    batch(capsys, *CONVERT)
    stm(Path("in/a.stm"), "the second version")

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(outputs, "put_in_place", interrupt)
        assert batch(capsys, *CONVERT)[0] == 130
    assert visible(Path("out")) == ["a.tdf"] and "go left" in Path("out/a.tdf").read_text()
    with Path("out/.turnscribe-batch.jsonl").open("a") as ledger:
        ledger.write('["cut sho')
    assert batch(capsys, *CONVERT)[0] == 0
    assert "the second version" in Path("out/a.tdf").read_text()
    assert ran(batch(capsys, *CONVERT)[2]) == []


def test_folders_are_replaced_without_losing_what_people_put_in_them(capsys):
    words = "convert", "in", "-o", "out", "--to", "kaldi"
    stm(Path("in/a.stm"))
    assert batch(capsys, *words)[0] == 0
    stm(Path("in/a.stm"), "the second version")
    assert batch(capsys, *words)[0] == 0
    assert "second" in Path("out/a/text").read_text()
    Path("out/a/notes").write_text("mine")
    stm(Path("in/a.stm"), "a third")
    assert batch(capsys, *words, "--force")[0] == 0
    assert "third" in Path("out/a/text").read_text() and Path("out/a/notes").read_text() == "mine"
    assert all(name.startswith("a/") for name in visible(Path("out")))


def test_relative_paths_to_audio_stay_right(capsys):
    Path("in/deep").mkdir(parents=True)
    write_meeting(Path("in/deep"), seconds=1)
    batch(capsys, "convert", "in", "-o", "out", "--to", "scribe")
    channel = api.read("out/deep/meeting.scribe").ordered_channels()[0]
    assert Path("out/deep", channel.path).samefile("in/deep/mic1.wav")


def test_findings_stay_listed_until_the_profile_or_word_list_settles_them(capsys):
    stm(Path("in/a.stm"), "Go to the zorblat.")
    shutil.copy(RESOURCES / "profiles" / "ctr.toml", "ours.toml")
    words = "check", "in", "--profile", "ours.toml"
    for skipped in (0, 1):
        status, report, jobs = batch(capsys, *words)
        assert (status, report["skipped"], sum(report["totals"].values())) == (1, skipped, 1)
        assert "zorblat" in jobs["a"]["result"][0]["message"]
    Path("ours.toml").write_text(Path("ours.toml").read_text("utf-8") + "\n", "utf-8")
    assert ran(batch(capsys, *words)[2]) == ["a"]
    add_word("zorblat", Path("in"))
    assert batch(capsys, *words)[0] == 0


@pytest.mark.parametrize("metric", ["wer", "cpwer", "der", "sad", "agreement"])
def test_totals_are_those_of_scoring_the_whole_corpus(capsys, metric):
    stm(Path("ref/long.stm"), "one two three four five six seven eight", 2, 40)
    stm(Path("hyp/long.stm"), "one two three four five six seven eight", 3, 39)
    stm(Path("ref/deep/short.stm"), "go left", 1, 3)
    stm(Path("hyp/short.stm"), "no right turn", 2, 5)
    stm(Path("ref/missed.stm"), "nobody heard this")
    stm(Path("hyp/extra.stm"))
    assert main(["score", metric, "ref", "hyp", "--json"]) == 0
    whole = json.loads(capsys.readouterr().out)
    status, report, _ = batch(capsys, "score", metric, "ref", "hyp")
    assert status == 0 and len(report["totals"]) > 4
    assert report["totals"] == pytest.approx({key: whole[key] for key in report["totals"]})
    assert metric == "agreement" or len(report["notes"]) == 2


def test_totals_say_what_they_leave_out(capsys):
    for name in ("ref/a.stm", "hyp/a.stm", "ref/b.stm"):
        stm(Path(name))
    Path("hyp/b.eaf").write_text("<broken")
    assert main(["batch", "score", "wer", "ref", "hyp"]) == 2
    printed = capsys.readouterr()
    assert "Totals" in printed.out and "b: failed:" in printed.err and "not in the totals" in printed.err


def test_a_manifest_cannot_write_outside_or_give_options(capsys, tmp_path):
    stm(Path("a.stm"))
    Path("out").mkdir()
    Path("elsewhere").mkdir()
    Path("out/link").symlink_to(tmp_path / "elsewhere")
    names = ["../up", str(tmp_path / "absolute"), "link/x", "a\\..\\..\\b", ".turnscribe-batch", "C:x"]
    rows = [*(f"{name}\ta.stm" for name in names), "option\t--force", "shell\t$(touch x)", "-o\ta.stm"]
    Path("jobs.tsv").write_text("\n".join(["name\tfile", *rows]))
    status, report, _ = batch(capsys, "convert", "jobs.tsv", "-o", "out", "--to", "tdf")
    assert (status, report["failed"]) == (2, 8)
    assert visible(tmp_path) == ["a.stm", "jobs.tsv", "out/-o.tdf"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("convert in --to tdf", "add -o DIR"),
        ("convert in -o out", "add --to"),
        ("convert nowhere -o out --to tdf", "no such file"),
        ("convert in -o out --to tdf --colour red", "unrecognized arguments: --colour"),
        ("convert in -o busy --to tdf", "another batch"),
        ("sad in -o out", "nothing here for sad"),
        ("score in in", "wer, cer"),
        ("align in", "source, channel"),
        ("team in", "cannot run this"),
        ("check in --scheduler tcp://127.0.0.1:1", "Install the cluster extra"),
    ],
)
def test_bad_usage_gets_one_line(capsys, monkeypatch, words, cause):
    monkeypatch.setitem(sys.modules, "distributed", None)
    stm(Path("in/a.stm"))
    with Ledger(Path("busy/.turnscribe-batch.jsonl").absolute()):
        assert main(["batch", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
