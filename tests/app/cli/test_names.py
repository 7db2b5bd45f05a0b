import json
import shutil
from contextlib import closing

import pytest

from turnscribe.app.cli.main import main
from turnscribe.core.edit import Edit
from turnscribe.core.model import Channel, Segment, replace
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import for_output
from turnscribe.storage.opening import open_document


def write(path, *texts):
    """Each text is a recording of its own."""
    path.parent.mkdir(exist_ok=True)
    segments = [Segment(0, 10**6, "A", text, n) for n, text in enumerate(texts)]
    channels = [Channel(n, f"{path.stem}{n}") for n in range(len(texts))]
    path.write_bytes(for_output(path).write(Transcript(segments, channels=channels)))
    return path


@pytest.fixture
def names(capsys):
    def run(*words):
        status = main(["names", *map(str, words), "--json"])
        out, err = capsys.readouterr()
        return status, json.loads(out or "null"), err

    return run


def counts(names, *paths):
    return {row["name"]: row["count"] for row in names(*paths)[1]}


def test_three_spellings_across_files_are_found_and_unified(tmp_path, names):
    scribe, tdf = (
        write(tmp_path / "day 2" / "a.scribe", "ask ^Jon's boss"),
        write(tmp_path / "b.tdf", "ask Jhon or ^John"),
    )
    (tmp_path / "README.txt").write_text("Notes by Mary\n")
    status, rows, _ = names(tmp_path)
    assert status == 0 and rows[1] == {
        "name": "^John",
        "count": 1,
        "files": {str(tdf): 1},
        "similar": ["Jhon", "^Jon"],
    }
    assert names(tmp_path, "--unify", "Jon", "Jhon", "--to", "^John")[0] == 0
    assert "ask ^John or ^John" in tdf.read_text("utf-8") and "^John's" in scribe.read_text("utf-8")
    # The TDF now has a document beside it, and the two count once.
    assert counts(names, tmp_path, tdf) == {"^John": 3}
    with closing(open_document([scribe])) as document:
        assert "ask ^Jon's boss" in [version.read().segments[0].text for version in document.versions()]


def test_files_that_must_not_change_are_reported_and_the_rest_are_done(tmp_path, names):
    locked, unsaved, imported, free = (
        write(tmp_path / name, "ask Jon") for name in ("a.scribe", "b.scribe", "c.eaf", "d.scribe")
    )
    with closing(open_document([unsaved])) as document:
        (old,) = document.transcript.segments
        document.history.do("typing", Edit((old,), (replace(old, text="ask Jon now"),)))
    before = [path.read_bytes() for path in (locked, unsaved, imported)]
    with closing(open_document([locked])):
        status, rows, _ = names(tmp_path, "--unify", "Jon", "--to", "John")
    problems = {row["file"]: row["problem"] for row in rows}
    assert status == 1 and [path.read_bytes() for path in (locked, unsaved, imported)] == before
    assert "being edited" in problems[str(locked)] and "unsaved work" in problems[str(unsaved)]
    assert "only imported" in problems[str(imported)] and "ask John" in free.read_text("utf-8")
    with closing(open_document([unsaved])) as document:
        assert document.transcript.segments[0].text == "ask Jon now"


def test_a_failed_save_leaves_nothing_to_recover(tmp_path, names):
    path = write(tmp_path / "a.scribe", "ask Jon")
    path.chmod(0o444)
    status, (row,), _ = names(path, "--unify", "Jon", "--to", "John")
    assert status == 1 and row["changed"] == 0 and "read-only" in row["problem"]
    with closing(open_document([path])) as document:
        assert not document.dirty and document.transcript.segments[0].text == "ask Jon"


def test_a_tdf_of_unrelated_recordings_is_counted_once_and_changed_throughout(tmp_path, names):
    tdf = write(tmp_path / "all.tdf", "ask Jon", "ask Mary", "tell Jon")
    assert names(tmp_path, "--unify", "Jon", "--to", "John")[1] == [
        {"file": str(tdf), "changed": 2, "problem": ""}
    ]
    assert counts(names, tmp_path) == counts(names, tdf) == {"John": 2, "Mary": 1}
    assert names(tmp_path, "--unify", "Mary", "--to", "Marie")[0] == 0
    assert counts(names, tmp_path) == counts(names, tdf) == {"John": 2, "Marie": 1}


def test_bad_input_is_named_and_changes_nothing(tmp_path, names):
    path = write(tmp_path / "a.scribe", "ask Jon")
    for words, cause in [
        (["--unify", "Jon"], "go together"),
        (["--unify", "Jon", "Jhon", "--to", "John"], "spelling Jhon"),
        (["--profile", "nothing"], "no profile"),
        ([tmp_path / "gone.tdf"], "no such file"),
    ]:
        status, _, error = names(path, *words)
        assert status == 2 and cause in error
    (tmp_path / "broken.eaf").write_text("<ANNOTATION_DOCUMENT>")
    status, rows, error = names(tmp_path)
    assert status == 1 and "broken.eaf" in error and [row["name"] for row in rows] == ["Jon"]


def test_a_real_transcript_has_its_names_listed(data, tmp_path, names):
    shutil.copy(data / "formats/ldc_tsv/penn__human_DiPalma.tsv", tmp_path)
    found = counts(names, tmp_path, "--profile", "webtrans")
    assert len(found) > 3 and "I" not in found
