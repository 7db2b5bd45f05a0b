from pathlib import Path

import pytest
from support.batches import sounds, stm

from turnscribe.app.batch.planning import Plan
from turnscribe.app.batch.values import DRAFT, Request
from turnscribe.core.errors import TurnscribeError


def planned(command, *inputs, **more):
    plan = Plan(Request(command, list(inputs), Path("out"), **more))
    jobs = plan.jobs((), lambda: None)
    return plan, jobs, {job.name: job.problem or [Path(path).name for path in job.inputs] for job in jobs}


def test_sessions_have_their_microphones_in_counting_order(tmp_path):
    sounds(tmp_path, "s1/mic10.wav", "s1/mic2.wav", "s1/mix.wav", "s2/mic1.flac", "s2/.hidden/mic1.wav")
    (tmp_path / "s2" / "circle").symlink_to(tmp_path)
    found = planned("sad", tmp_path, sessions=True, match="mic*")[2]
    assert found == {"s1": ["mic2.wav", "mic10.wav"], "s2": ["mic1.flac"]}


def test_one_output_folder_never_lies_in_another(tmp_path):
    stm(tmp_path / "a.stm")
    stm(tmp_path / "a" / "text.stm")
    outer, inner = planned("convert", tmp_path, to="kaldi")[2]
    assert inner == "a/text" and outer.startswith("a-")


@pytest.mark.parametrize(
    "table",
    [
        "name\tsource\tchannel\nré\ts.wav\tA.wav\nré\ts.wav\tB.wav\n".encode(),
        b"Ours\r\n\r\nSession;Source;Channel A;Channel B;Notes\r\nr\xe9; s.wav ;A.wav;x\\B.wav;ok\r\n;;;\r\n",
        'id,"Name",channel1,channel2,source\n7,"ré","A.wav","B.wav","s.wav"\n'.encode("utf-16"),
        "name,source,channels\nré,s.wav,A.wav\nré,,B.wav\n".encode("utf-8-sig"),
    ],
)
def test_manifests_as_people_save_them(tmp_path, table):
    (tmp_path / "jobs.csv").write_bytes(table)
    assert planned("align", tmp_path / "jobs.csv")[2] == {"ré": ["s.wav", "A.wav", "B.wav"]}


def test_a_plain_list_is_a_manifest(tmp_path):
    sounds(tmp_path, "x/a, b.wav", "y/a.wav")
    (tmp_path / "list.txt").write_text("x/a, b.wav\n\ny/a.wav\ny/a.wav\n")
    assert planned("sad", tmp_path / "list.txt")[2] == {"x/a, b": ["a, b.wav"], "y/a": ["a.wav"]}


def test_cells_are_only_ever_values(tmp_path):
    (tmp_path / "jobs.tsv").write_text(
        "source\tannotation\tchannel\tlog\tcontinuous\toutput-folder\n"
        "-s.wav\ts.lab\t--force\t-o\t--output=/x\t/x\nt.wav\t\tA.wav\n"
    )
    plan, jobs, found = planned("project", tmp_path / "jobs.tsv")
    paths = [str(tmp_path / name) for name in ("-s.wav", "s.lab", "--force")]
    values = ["--continuous=--output=/x", f"--log={tmp_path / '-o'}"]
    assert plan.words(jobs[0]) == ["project", *paths, *values, "-o", DRAFT, "--json"]
    assert "line 3: the job has no annotation" in found["line 3"]
    assert plan.notes == ['Columns that are not used: "output-folder".']


def test_a_manifest_without_its_columns_names_them(tmp_path):
    (tmp_path / "jobs.tsv").write_text("gold\tsystem\na\tb\n")
    with pytest.raises(TurnscribeError, match="jobs.tsv.*reference, hypothesis"):
        planned("score wer", tmp_path / "jobs.tsv")


def test_scoring_never_guesses_between_namesakes(tmp_path):
    for name in ("ref/a.stm", "hyp/a.stm", "hyp/a.ctm", "ref/x/b.stm", "ref/y/b.stm", "hyp/b.stm"):
        stm(tmp_path / name)
    found = planned("score wer", tmp_path / "ref", tmp_path / "hyp")[2]
    assert "have the same name" in found["a"]
    assert found["x/b"] == found["y/b"] == ["b.stm", "(nothing)"]
