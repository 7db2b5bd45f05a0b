"""What EAF and TextGrid share: real files, round trips, and the tools that must open what is written."""

import csv
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.model import Kind, Label, Segment, Word
from turnscribe.core.time import MILLISECOND, SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import eaf, registry, textgrid
from turnscribe.formats.errors import FormatError
from turnscribe.formats.source import Source
from turnscribe.formats.tiers import Role

both = pytest.mark.parametrize("format", [eaf.FORMAT, textgrid.FORMAT], ids=["eaf", "textgrid"])
TEXT = 'she said "no"\t<foreign lang="English"> مرحبا 你好'
MEETING = Transcript(
    [
        Segment(0, 2 * SECOND, "Ann Lee", TEXT, words=(Word("said", SECOND // 2, SECOND),)),
        Segment(SECOND, 3 * SECOND, "Ann Lee", "again", labels=(Label("gloss", "a & b"),)),
        Segment(4 * SECOND, 4 * SECOND, "Ben", "click"),
    ]
)
MEETING_TIERS = {
    "Ann Lee": [TEXT],
    "Ann Lee - words": ["said"],
    "Ann Lee [speech 2]": ["again"],
    "Ann Lee [speech 2] - gloss": ["a & b"],
    "Ben": ["click"],
}


def meaning(transcript):
    return sorted(
        repr((s.span, s.lane, s.text, s.words, sorted(map(repr, s.labels)), s.comment, s.su_type))
        for s in transcript.segments
    )


def real_files(data, format):
    with (data / "formats/MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if row["format"] == format.name and "binary" not in row["quirk"]]
    assert rows
    return [(row, (data / "formats" / row["path"]).read_bytes()) for row in rows]


def file_tiers(content, format):
    if format is eaf.FORMAT:
        return eaf.read_tiers(eaf.read_document(Source(content)))
    return textgrid.read_tiers(Source(content))


@both
def test_real_files_give_their_times(data, format):
    for row, content in real_files(data, format):
        assert registry.recognise(Source(content, "unnamed")) is format
        # The manifest counts every timed tier, but no points and nothing that is unaligned.
        timed = [tier for tier in file_tiers(content, format) if tier.links is None]
        source = Source(content, roles={tier.name: Role.SEGMENTS for tier in timed})
        found = [s for s in format.read_source(source).segments if s.text.strip() and s.end > s.start]
        unaligned = sum(len(tier.estimated) for tier in timed)
        expected = int(row["n_nonempty_timed_segments"]), row["first_start_s"], row["last_end_s"]
        if "declares 10 intervals but holds 11" in row["quirk"]:
            expected = 9, expected[1], 3.7
        assert len(found) - unaligned == expected[0], row["path"]
        assert len(format.tiers(source)) == int(row["n_speakers_or_tiers"]), row["path"]
        if found:
            edges = found[0].start / SECOND, max(s.end for s in found) / SECOND
            assert edges == pytest.approx(tuple(map(float, expected[1:])), abs=2e-6), row["path"]


@both
def test_real_files_lose_no_words_and_survive_both_formats(data, format):
    for row, content in real_files(data, format):
        transcript = format.read(content)
        kept = " ".join(" ".join([s.text, *(one.value for one in s.labels)]) for s in transcript.segments)
        words = {word for tier in file_tiers(content, format) for text in tier.texts for word in text.split()}
        assert [word for word in words if word.lower() not in kept.lower()] == [], row["path"]
        for target in {format, textgrid.FORMAT}:
            assert meaning(target.read(target.write(transcript))) == meaning(transcript), row["path"]


@st.composite
def segments(draw):
    names = ["", "A", "A - words", "A [speech 2]", "A -", " A", "[speech]", "A (2)", 'A"\n']
    tokens = draw(st.lists(st.sampled_from(["a", "b", "a,", '"', "{1}"]), max_size=4))
    start = draw(st.integers(0, 6)) * 10 * MILLISECOND
    end = start + draw(st.sampled_from([0, 10, 30])) * MILLISECOND
    step = 2 * MILLISECOND
    timed = enumerate(tokens) if end > start and draw(st.booleans()) else ()
    place = st.sampled_from(range(len(tokens)) or [None])
    ranges = st.just([None, None]) | st.lists(place, min_size=2, max_size=2).map(
        lambda pair: sorted(pair, key=lambda at: at or 0)
    )
    labels = st.builds(
        lambda layer, value, words: Label(layer, value, *words),
        st.sampled_from(["pos", "words", "comment", "x [2]", "a - b", "y [speech]"]),
        st.sampled_from(["a", "N V", ""]),
        ranges,
    )
    return Segment(
        start,
        end,
        draw(st.sampled_from(names)),
        " ".join(tokens),
        kind=draw(st.sampled_from([Kind.SPEECH, Kind.SPEAKER_NOISE])),
        words=tuple(Word(token, start + at * step, start + (at + 1) * step) for at, token in timed),
        labels=tuple(draw(st.lists(labels, max_size=4))),
        comment=draw(st.sampled_from(["", "check"])),
    )


@both
@given(found=st.lists(segments(), max_size=12))
def test_awkward_names_overlap_and_labels_come_back(format, found):
    transcript = Transcript(found)
    assert meaning(format.read(format.write(transcript))) == meaning(transcript)


@both
def test_words_that_share_a_time_or_have_no_length_come_back(format):
    words = (Word("New", 0, SECOND), Word("York", 0, SECOND), Word(".", SECOND, SECOND))
    transcript = Transcript(
        [Segment(0, SECOND, "A", "New York .", words=words), Segment(SECOND, 2 * SECOND, "A", "yes")]
    )
    assert meaning(format.read(format.write(transcript))) == meaning(transcript)


@both
def test_tiers_are_listed_and_the_user_can_choose(format):
    content = format.write(MEETING)
    listed = format.tiers(Source(content))
    assert [(tier.name, [tier.example]) for tier in listed] == list(MEETING_TIERS.items())
    assert [tier.role for tier in listed[:4]] == [Role.SEGMENTS, Role.WORDS, Role.SEGMENTS, Role.LAYER]
    roles = {"Ann Lee": Role.SKIP, "Ann Lee [speech 2] - gloss": Role.TEXT, "Ben": Role.SKIP}
    chosen = format.read_source(Source(content, roles=roles)).segments
    assert [(s.speaker, s.text) for s in chosen] == [("Ann Lee", "said"), ("Ann Lee", "a & b")]
    with pytest.raises(FormatError, match='"Ben" cannot be the text'):
        format.read_source(Source(content, roles={"Ben": Role.TEXT}))


def test_pympi_opens_an_eaf(tmp_path):
    pympi = pytest.importorskip("pympi")
    (path := tmp_path / "a.eaf").write_bytes(eaf.write(MEETING))
    document = pympi.Eaf(str(path))
    found = {name: document.get_annotation_data_for_tier(name) for name in document.get_tier_names()}
    assert {name: [row[2] for row in rows] for name, rows in found.items()} == MEETING_TIERS
    assert found["Ann Lee - words"] == [(500, 1000, "said")]


def test_praatio_opens_a_textgrid(tmp_path):
    praatio = pytest.importorskip("praatio.textgrid")
    (path := tmp_path / "a.TextGrid").write_bytes(textgrid.write(MEETING))
    tiers = praatio.openTextgrid(str(path), False, "error").tiers
    assert {tier.name: [entry.label for entry in tier.entries] for tier in tiers} == MEETING_TIERS


@pytest.mark.skipif(not shutil.which("praat"), reason="Praat is not installed")
@pytest.mark.parametrize("layout", ["text", "short text", "chronological text"])
@pytest.mark.parametrize("transcript", [MEETING, Transcript()], ids=["meeting", "empty"])
def test_praat_opens_a_textgrid_and_what_it_saves_comes_back(tmp_path, layout, transcript):
    (tmp_path / "ours.TextGrid").write_bytes(textgrid.write(transcript))
    script = tmp_path / "save.praat"
    script.write_text(f'Read from file: "ours.TextGrid"\nSave as {layout} file: "praat.TextGrid"\n')
    subprocess.run(["praat", "--no-pref-files", "--run", script], check=True)
    found, again = registry.read((tmp_path / "praat.TextGrid").read_bytes(), "unnamed")
    assert found is textgrid.FORMAT
    assert meaning(again) == meaning(transcript)
