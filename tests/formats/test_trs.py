import csv
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from turnscribe.core.model import Kind, Section, Segment, Speaker
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import FormatError
from turnscribe.formats.trs import FORMAT

DTD = Path(os.environ.get("TRANSCRIBER_DTD", "/etc/transcriber/trans-14.dtd"))
PEOPLE = '<Speaker id="a" name="Ann Lee" type="female" accent="Kent"/><Speaker id="b" name="Ben"/>'


def read(content, turn='speaker="a"', people=PEOPLE):
    text = f"""<Trans audio_filename="talk.wav" xml:lang="en"><Speakers>{people}</Speakers><Episode>
    <Section type="report" startTime="0" endTime="9"><Turn {turn} startTime="0" endTime="9">
    {content}</Turn></Section></Episode></Trans>"""
    return registry.read(text.encode(), "talk.xml")[1]


def rows(transcript):
    return sorted(
        (s.start / SECOND, s.end / SECOND, s.speaker, s.text, s.comment) for s in transcript.segments
    )


def again(transcript):
    return FORMAT.read(FORMAT.write(transcript))


def test_who_shares_the_stretch_and_an_empty_one_is_a_pause():
    content = '<Sync time="0"/>so<Who nb="2"/>no<Sync time="2"/><Sync time="3,5"/><Who nb="2"/>yes'
    assert rows(read(content, 'speaker="a b"')) == [
        (0, 2, "Ann Lee", "so", ""),
        (0, 2, "Ben", "no", ""),
        (3.5, 9, "Ben", "yes", ""),
    ]


def test_a_turn_without_words_awaits_its_text():
    assert rows(read('<Sync time="0"/>')) == [(0, 9, "Ann Lee", "", "")]
    assert rows(read('<Sync time="0"/>', turn="")) == []


def test_events_are_inline_tags_and_become_events_again():
    transcript = read(
        '<Event desc="door slam"/>so<Event desc="es" type="language" extent="begin"/>hola'
        '<Comment desc="quiet"/>bye<Event desc="end:x"/><Comment desc="check"/>'
    )
    text = "{door slam} so {language:begin:es} hola {comment:quiet} bye {noise:instantaneous:end:x}"
    assert rows(transcript) == rows(again(transcript)) == [(0, 9, "Ann Lee", text, "check")]
    assert b'<Event desc="es" type="language" extent="begin"/>' in FORMAT.write(transcript)


def test_a_background_does_not_divide_a_sentence():
    transcript = read(
        'one<Background time="1" type="music" level="low"/>two<Background time="4" type="other" level="off"/>'
    )
    assert (
        rows(transcript)
        == rows(again(transcript))
        == [(0, 9, "Ann Lee", "one two", ""), (1, 4, "", "{music}", "")]
    )
    assert transcript.segments[1].kind == Kind.BACKGROUND_NOISE


def test_other_attributes_are_written_back():
    written = FORMAT.write(read("so", 'speaker="a" mode="planned"')).decode()
    for attribute in ['mode="planned"', 'accent="Kent"', 'xml:lang="en"', 'audio_filename="talk"']:
        assert attribute in written


def test_namesakes_stay_apart():
    people = '<Speaker id="a" name="Ann"/><Speaker id="b" name="Ann"/>'
    assert [s.speaker for s in read('so<Who nb="2"/>no', 'speaker="a b"', people).segments] == [
        "Ann",
        "Ann (b)",
    ]


def test_only_speech_is_written_as_speech():
    transcript = Transcript([Segment(0, SECOND, "Ann", kind.name, kind=kind) for kind in Kind])
    assert [s.text for s in again(transcript).segments if s.kind == Kind.SPEECH] == ["SPEECH"]


def test_a_note_of_times_yields_to_retiming():
    assert rows(read('<Sync time="5"/><Comment desc="spoken from 1.0 to 6.0"/>so'))[0][:2] == (5, 9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<Sync time=""/>', "missing"),
        ('<Who nb="2"/>', "has 1"),
        ('<Sync time="10"/>so', "earlier"),
        ("a & b", "XML"),
    ],
)
def test_faults_are_named(content, cause):
    with pytest.raises(FormatError, match=f"talk.xml, line 3: .*{cause}"):
        read(content)


segments = st.builds(
    lambda start, length, *rest, comment: Segment(
        start * SECOND, (start + length) * SECOND, *rest, comment=comment
    ),
    st.integers(0, 20),
    st.integers(0, 5),
    st.sampled_from(["", "Ann Lee", '<"B">', "ليلى"]),
    st.sampled_from(["", "a < b & c", "{laugh}", "{ a / b }", "so {end:x} {noise:y}", "a\xa0!"]),
    comment=st.sampled_from(["", "", "check\n{this}"]),
)
sections = st.builds(
    Section, st.integers(0, 30).map(SECOND.__mul__), st.just("filler"), st.sampled_from(["", "R&D"])
)
transcripts = st.builds(
    Transcript,
    st.lists(segments, max_size=8),
    st.just([Speaker("Ann Lee", sex="child", native=False, extra={"trs.scope": "wrong"})]),
    sections=st.lists(sections, max_size=4),
)


@given(transcripts)
def test_any_overlap_comes_back_from_one_unbroken_timeline(transcript):
    assert rows(again(transcript)) == rows(transcript)
    assert transcript.sections.items() <= again(transcript).sections.items()
    root = etree.fromstring(FORMAT.write(transcript))
    for tag in ("Section", "Turn"):
        spans = [(element.get("startTime"), element.get("endTime")) for element in root.iter(tag)]
        assert [start for start, _ in spans] == ["0.0", *(end for _, end in spans[:-1])]


@pytest.mark.skipif(not DTD.is_file(), reason="needs trans-14.dtd from the transcriber package")
@given(transcripts)
def test_output_is_valid(transcript):
    etree.DTD(str(DTD)).assertValid(etree.fromstring(FORMAT.write(transcript)))


def test_real_files(data):
    with (data / "formats/MANIFEST.tsv").open(encoding="utf-8") as manifest:
        files = [row for row in csv.DictReader(manifest, delimiter="\t") if row["format"] == "trs"]
    assert files
    for row in files:
        content = (data / "formats" / row["path"]).read_bytes()
        if not row["last_end_s"]:
            with pytest.raises(FormatError, match=r"line \d+: the \w+ of the \w+ is missing"):
                registry.read(content, "unnamed")
            continue
        transcript = registry.read(content, "unnamed")[1]
        root = etree.fromstring(content)
        events = [e.get("desc") for e in root.iter("Event", "Comment")]
        # The manifest counts words and braces that were typed, but not events.
        etree.strip_tags(root, "Event", "Comment")
        spoken = [s for s in FORMAT.read(etree.tostring(root)).segments if s.text and s.kind == Kind.SPEECH]
        assert len(spoken) == int(row["n_nonempty_timed_segments"]), row["path"]
        assert spoken[0].start == from_seconds(float(row["first_start_s"]))
        assert max(s.end for s in spoken) == from_seconds(float(row["last_end_s"]))
        wanted = re.findall(r"\w+", " ".join([*root.itertext(), *events]))
        found = re.findall(r"\w+", " ".join(f"{s.text} {s.comment}" for s in transcript.segments))
        assert not Counter(wanted) - Counter(found)
        assert rows(again(transcript)) == rows(transcript), row["path"]
        assert transcript.sections.items() <= again(transcript).sections.items()
        if DTD.is_file():
            etree.DTD(str(DTD)).assertValid(etree.fromstring(FORMAT.write(transcript)))


def test_an_empty_turn_cannot_multiply_its_speakers():
    with pytest.raises(FormatError, match="at most 50 speakers"):
        read("", f'speaker="{"a " * 51}"')
