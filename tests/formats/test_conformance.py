"""What every registered format must do, as far as its declared features go."""

from contextlib import suppress
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.model import Channel, Kind, Label, Section, Segment, Speaker, Word
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import Feature, FormatError, Source
from turnscribe.formats.losses import losses

FORMATS = registry.all_formats()
TEXTS = [
    'she said "no", twice; ((maybe))',
    '"quoted"',
    '<foreign lang="English"> AT&T </foreign> a < b',
    "مرحبا %um {laugh} بكم",
    "你好 世界",
    "naïve café \\n it's",
]
NAMES = ["Ann Lee", "O'Neil", "李明", "ليلى"]


def each(wanted):
    chosen = [format for format in FORMATS if wanted(format)]
    return pytest.mark.parametrize("format", chosen, ids=[format.name for format in chosen])


both_ways = each(lambda format: format.writable and format.parse)
writable = each(lambda format: format.writable)


def write(format, transcript):
    """Files by name, whether the format is one file or a folder."""
    if format.write_folder:
        return format.write_folder(transcript)
    return {name_for(format): format.write(transcript)}


def source_of(files):
    """A folder is opened by its `segments` file, or else by its first."""

    def source(name):
        return Source(
            files[name], name, neighbours=lambda glob: [source(n) for n in files if fnmatchcase(n, glob)]
        )

    return source("segments" if "segments" in files else next(iter(files)))


def read(files):
    source = source_of(files)
    found = registry.recognise(source)
    return found, found.read_source(source)


def round_trip(format, transcript):
    return format.read_source(source_of(write(format, transcript)))


def build(format, rows, everything=False):
    """A transcript with all that the format declares. Rows are (gap, length, text) in tenths of a second."""

    def held(feature, value, otherwise):
        return value if everything or feature in format.features else otherwise

    names = held(Feature.SPACES_IN_NAMES, NAMES, [name.replace(" ", "_") for name in NAMES])
    places = [
        (recording, index)
        for recording in held(Feature.RECORDINGS, ["call", "meeting"], ["call"])
        for index in held(Feature.CHANNELS, [0, 1], [0])
    ]
    segments, reached = [], 0
    for at, (gap, length, text) in enumerate(rows):
        overlap = held(Feature.OVERLAP, 3 * (at % 2), 0)
        start = reached + (gap - overlap) * SECOND // 10 + format.precision
        end = start + length * SECOND // 10
        reached = max(reached, end)
        text = held(Feature.LINE_BREAKS, f"{text}\tand\nmore", text) if at == 1 else text
        timed = text.split()[: 1 if format.segmented else None]
        segments.append(
            Segment(
                start,
                end,
                speaker=held(Feature.SPEAKERS, names[at % len(names)], ""),
                text=held(Feature.TEXT, text, ""),
                channel=at % len(places),
                kind=held(Feature.KINDS, list(Kind)[at // 2 % len(Kind)], Kind.SPEECH),
                words=held(Feature.WORD_TIMES, tuple(Word(word, start, end) for word in timed), ()),
                labels=held(Feature.LAYERS, (Label("gloss", "a <b>"),), ()),
                su_type=held(Feature.SU_TYPES, "question", ""),
                comment=held(Feature.COMMENTS, 'check "this"', ""),
            )
        )
    speakers = [Speaker(names[0], sex="female", native=False), Speaker(names[1], sex="male", native=True)]
    sections = [Section(0, "report", held(Feature.TOPICS, "news", "")), Section(reached, "nontrans")]
    offset = held(Feature.AUDIO_OFFSETS, SECOND, 0)
    return Transcript(
        segments,
        held(Feature.SPEAKER_DETAILS, speakers, []),
        [Channel(at, recording, index, offset=offset) for at, (recording, index) in enumerate(places)],
        held(Feature.SECTIONS, sections, []),
    )


def sample(format, everything=False):
    return build(format, [(1, 20, text) for text in TEXTS], everything)


def meaning(transcript, format):
    """The declared features' values, without ids and other things that a format may choose for itself."""

    def values(segment):
        channel = transcript.channels[segment.channel]
        speaker = transcript.speakers.get(segment.speaker, Speaker(""))
        by_feature = {
            Feature.TEXT: segment.text,
            Feature.SPEAKERS: segment.speaker,
            Feature.SPEAKER_DETAILS: (speaker.sex, speaker.native),
            Feature.CHANNELS: channel.index,
            Feature.RECORDINGS: channel.recording,
            Feature.AUDIO_OFFSETS: channel.offset,
            Feature.WORD_TIMES: segment.words,
            Feature.LAYERS: segment.labels,
            Feature.SU_TYPES: segment.su_type,
            Feature.COMMENTS: segment.comment,
            Feature.KINDS: segment.kind,
        }
        if not format.segmented:
            return [(channel.recording, channel.index, word) for word in segment.words or [None]]
        return segment.span, {key: value for key, value in by_feature.items() if key in format.features}

    if not format.segmented:
        return {value for segment in transcript.segments for value in values(segment)}
    sections = transcript.ordered_sections() if Feature.SECTIONS in format.features else []
    return sorted(map(values, transcript.segments), key=repr), sections


def name_for(format):
    return f"call{format.suffixes[0]}"


words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)
texts = st.sampled_from(TEXTS) | st.lists(words, min_size=1, max_size=4).map(" ".join)
rows = st.lists(st.tuples(st.integers(0, 9000), st.integers(5, 300), texts), min_size=1, max_size=16)


def test_names_are_unique():
    assert len({format.name for format in FORMATS}) == len(FORMATS)


@each(lambda format: True)
def test_is_found_by_name_and_suffix(format):
    assert registry.named(format.name.upper()) is format
    assert format.suffixes[0] in registry.for_suffix(name_for(format).upper()).suffixes


@both_ways
@given(rows=rows)
def test_declared_features_come_back(format, rows):
    transcript = build(format, rows)
    assert losses(transcript, format) == ([] if format.segmented else format.caveats(transcript))
    found, again = read(write(format, transcript))
    assert found is format
    assert meaning(again, format) == meaning(transcript, format)


@both_ways
def test_a_second_round_trip_changes_nothing(format):
    once = round_trip(format, sample(format))
    assert write(format, round_trip(format, once)) == write(format, once)


@both_ways
def test_an_empty_transcript_comes_back(format):
    assert round_trip(format, Transcript()).segments == []


@writable
def test_writing_leaves_the_transcript_alone(format):
    transcript = sample(format, everything=True)
    before = repr(transcript.items())
    assert any(write(format, transcript).values())
    assert repr(transcript.items()) == before


@writable
def test_what_is_not_declared_is_reported(format):
    assert bool(losses(sample(format, everything=True), format)) == (format.features != set(Feature))


@each(lambda format: format.writable and not format.parse)
def test_a_format_that_is_only_written_shows_the_words_and_refuses_to_read(format):
    files = write(format, sample(format))
    assert all(word in b"".join(files.values()).decode() for word in ("twice", "مرحبا", "世界", "café"))
    with pytest.raises(FormatError, match="written but not read"):
        format.read_source(source_of(files))


@each(lambda format: format.writable and format.parse and Feature.TEXT in format.features)
def test_tabs_and_line_breaks_lose_no_words(format):
    text = "one\ttwo\nthree\r\nfour\u2028five"
    transcript = Transcript(
        [Segment(0, SECOND, "Ann\tLee\n", text), Segment(5 * SECOND, 6 * SECOND, "B", "six")]
    )
    again = round_trip(format, transcript)
    assert [segment.text.split() for segment in again.segments] == [text.split(), ["six"]]


@each(lambda format: format.writable and format.parse and Feature.SPEAKERS in format.features)
def test_two_speakers_never_become_one(format):
    names = ["Ann Lee", "Ann_Lee", "Ann_Lee_2", "Ann (Lee)", "Ann-Lee"]
    segments = [Segment(at * SECOND, (at + 1) * SECOND, name, "yes") for at, name in enumerate(names)]
    assert len({segment.speaker for segment in round_trip(format, Transcript(segments)).segments}) == len(
        names
    )


@both_ways
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"{text}\n\n".encode(),
        lambda text: text.rstrip("\n").encode(),
    ],
    ids=["crlf", "bom", "blank lines", "no last line end"],
)
def test_a_text_editor_does_no_harm(format, saved):
    files = {name: saved(data.decode()) for name, data in write(format, sample(format)).items()}
    assert meaning(read(files)[1], format) == meaning(sample(format), format)


def read_or_refuse(files):
    try:
        transcript = read(files)[1]
    except FormatError as error:
        assert str(error).startswith(tuple(files))
        assert str(error).isprintable()
    else:
        for target in filter(lambda format: format.writable, FORMATS):
            with suppress(FormatError):
                losses(transcript, target)
                assert all(isinstance(data, bytes) for data in write(target, transcript).values())


@both_ways
def test_a_file_cut_short_is_read_or_refused(format):
    files = write(format, sample(format))
    for name, data in files.items():
        for size in range(0, len(data), 1 + len(files) * len(data) // 150):
            read_or_refuse({**files, name: data[:size]})


noise = st.binary(max_size=6) | st.sampled_from(
    [b"\t", b"\n", b'"', b"nan", b"1e999", b"-1", b"9" * 5000, b"[" * 5000, b"\\ud800", b"\0"]
)


@both_ways
@given(changes=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), noise), min_size=1, max_size=3))
def test_a_garbled_file_is_read_or_refused(format, changes):
    files = write(format, sample(format))
    for where, length, inserted in changes:
        name = list(files)[length % len(files)]
        at = int(where * len(files[name]))
        files[name] = files[name][:at] + inserted + files[name][at + length :]
    read_or_refuse(files)


@each(lambda format: format.parse)
@given(data=st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_any_bytes_are_read_or_refused(format, data):
    read_or_refuse({name_for(format): data})
