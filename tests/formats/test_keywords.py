import csv

import pytest

from turnscribe.core.time import SECOND, from_seconds
from turnscribe.formats.base import FormatError, Source
from turnscribe.formats.kwlist import read_keywords
from turnscribe.storage.exchange import read_transcript

HITS = """<kwslist kwlist_filename="/lab/terms[1].xml"><detected_kwlist kwid="K1">
<kw file="call" channel="2" tbeg="1" dur="2" score="0.25" decision="NO"/></detected_kwlist></kwslist>"""


def keywords(text, encoding="UTF-8"):
    return f'<kwlist encoding="{encoding}"><kw kwid="K1"><kwtext>{text}</kwtext></kw></kwlist>'.encode(
        encoding
    )


def hits(folder, text=HITS):
    (folder / "run.kwslist.xml").write_text(text)
    return read_transcript(folder / "run.kwslist.xml")[1]


def test_a_hit_keeps_what_scoring_needs(tmp_path):
    [hit] = (transcript := hits(tmp_path)).segments
    assert (hit.span, hit.text, hit.comment) == ((SECOND, 3 * SECOND), "K1", "NO, score 0.25")
    assert hit.extra == {"kwslist.kwid": "K1", "kwslist.score": "0.25", "kwslist.decision": "NO"}
    assert [(c.recording, c.index) for c in transcript.channels.values()] == [("call", 1)]


def test_the_likeliest_list_gives_the_text(tmp_path):
    for name, text, expected in [
        ("a.kwlist.xml", "only", "only"),
        ("b.kwlist.xml", "rival", "K1"),
        ("run.kwlist.xml", "namesake", "namesake"),
        ("terms[1].xml", "named", "named"),
    ]:
        (tmp_path / name).write_bytes(keywords(text))
        assert hits(tmp_path).segments[0].text == expected


def test_a_list_may_be_in_gb2312():
    assert read_keywords(Source(keywords("听到", "GB2312"))) == {"K1": "听到"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("NO", "maybe", "decision"),
        ("0.25", "high", "score"),
        ('l="2"', 'l="0"', "from 1"),
        ('r="2"', 'r="-2"', "negative"),
    ],
)
def test_faults_are_named(tmp_path, old, new, cause):
    with pytest.raises(FormatError, match=f"line 2: .*{cause}"):
        hits(tmp_path, HITS.replace(old, new))


def test_real_files(data):
    with (data / "formats/MANIFEST.tsv").open(encoding="utf-8") as manifest:
        files = [row for row in csv.DictReader(manifest, delimiter="\t") if row["path"].endswith("list.xml")]
    assert files
    for row in files:
        path = data / "formats" / row["path"]
        if not row["last_end_s"]:
            with pytest.raises(FormatError, match=f"{row['quirk']} has no times"):
                read_transcript(path)
            continue
        segments = read_transcript(path)[1].segments
        assert len(segments) == int(row["n_nonempty_timed_segments"])
        assert segments[0].start == from_seconds(float(row["first_start_s"]))
        assert max(s.end for s in segments) == from_seconds(float(row["last_end_s"]))
        assert all(s.text != s.extra["kwslist.kwid"] for s in segments)
