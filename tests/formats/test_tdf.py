import csv
import io

import pytest

from turnscribe.core.model import Channel, Kind, Section, Segment, replace
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import FormatError
from turnscribe.formats.tdf import FORMAT
from turnscribe.formats.tdf.columns import HEADER

META = ";;MM sectionTypes\t[u'report', u'nontrans', None]\n;;MM sectionBoundaries\t[0.0, 4.5, 9999999.0]\n"
ROWS = (
    "dir/a.sph\t1\t1.23456789012\t2.5\tAnn Lee\tFemale\tnonnative\t"
    ' she said "no", café \t0\t0\t-1\treport\tstatement\n'
    'dir/a.sph\t0\t2.0\t3.0\tBen\tunknown\tnative\t"yes"\t0\t7\t1\t\t\n'
    "b.Mix\t0\t5.0\t5.0\tBen\tmale\tnative\tno length\t1\t8\t1\tnontrans\t\n"
    "b.Mix\t0\t7.0\t6.0\t\tunknown\t\tbackwards\t1\t9\t2\tnontrans\t\n"
)
FILE = f"{HEADER}\n{META}{ROWS}"


def read(text):
    return registry.read(text.encode(), "a.tdf")[1]


def rewritten(text):
    return FORMAT.write(read(text)).decode()


def changed(transcript, change):
    return Transcript.of(map(change, transcript.items()))


def test_the_real_sample_opens_whole_and_keeps_every_value(data):
    original = (data / "formats/tdf/sppas__sample-irish.tdf").read_bytes()
    format, transcript = registry.read(original, "no suffix")
    segments = transcript.segments
    assert (len(segments), segments[0].start, segments[-1].end) == (10, 5_798_747, 26_206_044)
    scribe = registry.named("scribe")
    assert format.write(scribe.read(scribe.write(transcript))) == original + b"\t\t\n"


def test_values_are_understood():
    transcript = read(FILE)
    assert transcript.ordered_sections() == [Section(0, "report"), Section(4_500_000, "nontrans")]
    ann = transcript.speakers["Ann Lee"]
    assert (ann.sex, ann.native) == ("female", False)
    channels = [transcript.channels[segment.channel] for segment in transcript.segments[:3]]
    assert [(c.recording, c.index, c.path, c.track) for c in channels] == [
        ("a", 1, "dir/a.sph", 1),
        ("a", 0, "dir/a.sph", 0),
        ("b.Mix", 0, "", 0),
    ]
    assert [segment.text for segment in transcript.segments[1:]] == ['"yes"', "no length", "backwards"]


def test_every_value_is_written_back():
    assert rewritten(FILE) == FILE


def test_edits_outdate_kept_values():
    def edit(item):
        if isinstance(item, Segment):
            return replace(item, start=item.start + 1000)
        return replace(item, sex="child") if hasattr(item, "sex") else item

    rows = [row.split("\t") for row in FORMAT.write(changed(read(FILE), edit)).decode().splitlines()[3:]]
    assert rows[0][2] == "1.235568"
    assert [row[5] for row in rows] == ["child", "child", "child", "unknown"]


def test_other_meta_lines_and_comments_follow_the_rows():
    remarks = ";;MM audioBinding\t[(u'a.sph', 0)]\n;; checked\n"
    assert rewritten(f"{HEADER}\n{remarks}{META}{ROWS}") == FILE + remarks


def test_unknown_columns_are_written_back():
    text = f"{HEADER}\tmood;unicode\n{META}" + ROWS.replace("\n", "\tcalm\n")
    assert rewritten(text) == text


def test_meta_lines_are_optional():
    transcript = read(f"{HEADER}\n{ROWS}")
    assert (len(transcript.segments), transcript.sections) == (4, {})


def test_the_faulty_header_of_an_old_converter():
    cells = HEADER.split("\t")
    header = "\t".join(cells[:4] + [cell.replace(";", ":") for cell in cells[4:]])
    assert rewritten(f"{header}\n{META.replace(';;', '')}{ROWS}") == FILE


@pytest.mark.parametrize("separator", "\t;,")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_a_spreadsheet_saves_it(separator, quoting, encoding):
    rows = [line.split("\t") for line in FILE.splitlines()]
    rows[0] = [cell.upper() for cell in rows[0]]
    for row in rows[3:]:
        row[2:4] = [cell.replace(".", ",") for cell in row[2:4]]
    out = io.StringIO()
    padded = [row + [""] * (13 - len(row)) for row in [["Monday's calls"], [], *rows[:4], [], *rows[4:]]]
    csv.writer(out, delimiter=separator, quoting=quoting).writerows(padded)
    assert FORMAT.write(registry.read(out.getvalue().encode(encoding), "a.csv")[1]).decode() == FILE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("\t2.5\t", "\tx\t"), 'a.tdf, line 4: the end time "x" is not a number'),
        (FILE.replace("\t2.0\t", "\tnan\t"), 'line 5: the start time "nan" is not a number'),
        (FILE.replace("\t3.0\t", "\t1e30\t"), "line 5: .* beyond the limit of 1000 hours"),
        (FILE.replace("sph\t1", "sph\tleft"), 'line 4: the channel "left"'),
        (FILE.replace("no length", "no\tlength"), "line 6: .* tab in the text"),
        (FILE.replace("no length", "no\nlength"), "line 7: the row has 6 of the 8"),
        (FILE.replace("4.5, ", ""), "line 3: there are 3 section types for 2"),
        (FILE.replace("u'report'", "print('x')"), "line 2: sectionTypes is not a complete list"),
        (FILE[: FILE.index("wards")], "line 7: the file is cut short"),
        (FILE[: FILE.index("4.5")], "line 3: sectionBoundaries is not a complete list"),
        (FILE[:30], "line 1: the file is cut short"),
        (FILE[:130], "line 1: the file is cut short"),
        (ROWS, "line 1: the TDF header is missing"),
        ("", "the file is empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults_are_named(text, message):
    with pytest.raises(FormatError, match=message):
        read(text)


def test_channels_from_audio_are_named_by_file_and_track():
    paths = ["/x/call.wav", "/x/ann/mic.wav", "/x/ben/mic.wav"]
    channels = [Channel(at, "r", at, path, track=1) for at, path in enumerate(paths)]
    segments = [Segment(at, at + SECOND, channel=at) for at in range(3)]
    lines = FORMAT.write(Transcript(segments, channels=channels)).decode().splitlines()
    assert lines[1:3] == [";;MM sectionTypes\t[None, None]", ";;MM sectionBoundaries\t[0.0, 9999999.0]"]
    assert [line.split("\t")[:2] for line in lines[3:]] == [
        ["call.wav", "1"],
        ["ann/mic.wav", "1"],
        ["ben/mic.wav", "1"],
    ]


def test_a_kind_needs_no_further_field_or_line():
    data = FORMAT.write(Transcript([Segment(0, SECOND, kind=Kind.BACKGROUND_NOISE)]))
    assert [line.count(b"\t") for line in data.splitlines()] == [12, 1, 1, 12]
    assert FORMAT.read(data).segments[0].kind == Kind.BACKGROUND_NOISE


def test_odd_sections_come_back():
    sections = [Section(SECOND, 'it\'s "新", \\ \t😀'), Section(2 * SECOND)]
    assert FORMAT.read(FORMAT.write(Transcript(sections=sections))).ordered_sections() == sections


def test_text_that_looks_like_quoting_stays_as_typed():
    once = FORMAT.write(Transcript([Segment(0, SECOND, text='"a ""b"""')]))
    assert FORMAT.read(once).segments[0].text == '"a ""b"""'
    assert FORMAT.write(FORMAT.read(once)) == once


def test_columns_in_another_order():
    rows = [(line.split("\t") + [""] * 13)[:13] for line in FILE.splitlines()]
    assert rewritten("".join("\t".join(reversed(row)) + "\n" for row in rows)) == FILE


def test_files_joined_end_to_end():
    transcript = read(FILE + FILE)
    assert (len(transcript.segments), transcript.properties) == (8, {})
