import csv
import re

import pytest

from turnscribe.core.model import Word
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.formats.base import FormatError
from turnscribe.storage.exchange import read_transcript

FILES = {
    "words/M1.A.words.xml": """
    <w nite:id="a0" starttime="1" endtime="2">Hello</w><w nite:id="a1" punc="true">,</w>
    <disfmarker nite:id="a2"/><w nite:id="a3" starttime="2" endtime="3" trunc="true">wor</w>
    <w nite:id="a4">world</w><vocalsound nite:id="a5" starttime="8" endtime="9" type="laugh"/>""",
    "words/M1.B.words.xml": '<w nite:id="b0" starttime="2" endtime="4">Hi</w>',
    "words/M10.A.words.xml": '<w nite:id="c0" starttime="2" endtime="4">Elsewhere</w>',
    "segments/M1.A.segments.xml": """
    <segment channel="2" transcriber_start="0" transcriber_end="5">
    <nite:child href="M1.A.words.xml#id(a0)..id(a4)"/></segment>""",
    "corpusResources/meetings.xml": """<meeting observation="M1">
    <speaker nxt_agent="A" channel="2" global_name="FEE001"/></meeting>""",
}


def lay_out(folder, flat=False, files=FILES):
    for name, content in files.items():
        path = folder / (name.partition("/")[2] if flat else name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'<nite:root xmlns:nite="http://nite.sourceforge.net/">{content}</nite:root>')


def rows(path):
    transcript = read_transcript(path)[1]
    return [
        (s.start / SECOND, s.end / SECOND, s.speaker, transcript.channels[s.channel].index, s.text)
        for s in transcript.segments
    ]


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("name", ["M1.A.words.xml", "M1.B.words.xml", "M1.A.segments.xml"])
def test_any_file_opens_the_meeting(tmp_path, flat, name):
    lay_out(tmp_path, flat)
    assert rows(next(tmp_path.rglob(name))) == [
        (0, 5, "FEE001", 2, "Hello, wor- world"),
        (2, 4, "B", 1, "Hi"),
        (8, 9, "FEE001", 2, "{laugh}"),
    ]


def test_words_alone_are_divided_at_pauses(tmp_path):
    lay_out(tmp_path, True, {name: FILES[name] for name in ["words/M1.A.words.xml"]})
    first, second = read_transcript(tmp_path / "M1.A.words.xml")[1].segments
    assert (first.text, second.text) == ("Hello, wor- world", "{laugh}")
    assert first.words == (Word("Hello,", SECOND, 2 * SECOND), Word("wor-", 2 * SECOND, 3 * SECOND))


def test_segments_alone_have_no_text(tmp_path):
    lay_out(tmp_path, True, {name: FILES[name] for name in ["segments/M1.A.segments.xml"]})
    assert rows(tmp_path / "M1.A.segments.xml") == [(0, 5, "A", 2, "")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("id(a4)", "id(a9)", "A.segments.xml, line 3: the words file has nothing at"),
        ('starttime="8"', 'starttime="x"', "A.words.xml, line 4: the starttime"),
        ("world", "&", "A.words.xml, line 4: the XML is damaged"),
    ],
)
def test_a_fault_names_the_file_that_has_it(tmp_path, old, new, message):
    lay_out(tmp_path, files={name: content.replace(old, new) for name, content in FILES.items()})
    with pytest.raises(FormatError, match=message):
        rows(tmp_path / "words/M1.B.words.xml")


def test_real_files(data):
    with (data / "formats/MANIFEST.tsv").open(encoding="utf-8") as manifest:
        files = [row for row in csv.DictReader(manifest, delimiter="\t") if row["format"] == "ami_nxt"]
    assert files
    for row in files:
        path = data / "formats" / row["path"]
        if not row["last_end_s"]:
            with pytest.raises(FormatError, match=r"line \d+: .*no words or segments"):
                read_transcript(path)
            continue
        speakers = (transcript := read_transcript(path)[1]).speakers.values()
        assert len(speakers) == 4
        [name] = [s.name for s in speakers if s.extra["nxt.nxt_agent"] == path.name.split(".")[1]]
        found = [segment for segment in transcript.segments if segment.speaker == name]
        if ".words." in path.name:
            found = [word for segment in found for word in segment.words]
            typed = "".join(re.findall(r">([^<]*)</w>", path.read_text())).replace("&#39;", "'")
            assert re.findall(r"\w", typed) == re.findall(r"\w", "".join(word.text for word in found))
        assert len(found) == int(row["n_nonempty_timed_segments"])
        assert min(item.start for item in found) == from_seconds(float(row["first_start_s"]))
        assert max(item.end for item in found) == from_seconds(float(row["last_end_s"]))


def test_a_word_that_segments_share_is_kept_once(tmp_path):
    name = "segments/M1.A.segments.xml"
    lay_out(tmp_path, files=FILES | {name: FILES[name] * 2})
    assert [row[-1] for row in rows(tmp_path / name)[:2]] == ["Hello, wor- world", ""]
    lay_out(tmp_path, files=FILES | {name: FILES[name] * 11})
    with pytest.raises(FormatError, match="over 10 segments"):
        rows(tmp_path / name)
