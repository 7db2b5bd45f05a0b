import pytest

from turnscribe.core.model import Channel, Label, Segment, Word
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats.eaf import FORMAT
from turnscribe.formats.errors import FormatError


def document(*tiers, header="", slots=(0, 1000, 2000, 3000)):
    """The slots are on line 2, and the tiers from line 3."""
    values = ["" if time is None else f' TIME_VALUE="{time}"' for time in slots]
    order = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{at}"{value}/>' for at, value in enumerate(values))
    lines = [
        f'<ANNOTATION_DOCUMENT AUTHOR="Lab"><HEADER>{header}</HEADER>',
        f"<TIME_ORDER>{order}</TIME_ORDER>",
    ]
    return "\n".join([*lines, *tiers, "</ANNOTATION_DOCUMENT>"]).encode()


def tier(name, *annotations, parent="", who=""):
    return f'<TIER TIER_ID="{name}" PARENT_REF="{parent}" PARTICIPANT="{who}">{"".join(annotations)}</TIER>'


def annotation(tag, place, text, name):
    value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
    return f'<ANNOTATION><{tag} ANNOTATION_ID="{name}" {place}>{value}</{tag}></ANNOTATION>'


def timed(first, last, text, name="a"):
    return annotation(
        "ALIGNABLE_ANNOTATION", f'TIME_SLOT_REF1="t{first}" TIME_SLOT_REF2="t{last}"', text, name
    )


def ref(target, text, name="r", after=""):
    return annotation(
        "REF_ANNOTATION", f'ANNOTATION_REF="{target}" PREVIOUS_ANNOTATION="{after}"', text, name
    )


def medium(url, more="", mime="audio/x-wav"):
    return f'<MEDIA_DESCRIPTOR MEDIA_URL="{url}" MIME_TYPE="{mime}" {more}/>'


def test_words_on_reference_tiers_become_text_and_layers():
    content = document(
        tier("pos@A", ref("w2", "N"), parent="word@A", who="A"),
        tier("ref@A", timed(0, 1, "story-001"), who="A"),
        tier("ft@A", ref("a", "le chat"), parent="ref@A", who="A"),
        tier("orth@A", ref("a", "The cat.", "o"), parent="ref@A", who="A"),
        tier("word@A", ref("o", "cat", "w2", after="w1"), ref("o", "the", "w1"), parent="orth@A", who="A"),
    )
    (segment,) = FORMAT.read(content).segments
    assert (segment.speaker, segment.text) == ("A", "The cat.")
    assert set(segment.labels) == {
        *(Label("ref", "story-001"), Label("ft", "le chat")),
        *(Label("word", "the", 0, 0), Label("word", "cat", 1, 1), Label("pos", "N", 1, 1)),
    }


def test_a_spoken_number_is_not_taken_for_an_id():
    content = document(tier("A", timed(0, 1, "42")), tier("translation", ref("a", "forty-two"), parent="A"))
    assert [s.text for s in FORMAT.read(content).segments] == ["42"]


def test_the_komi_words_are_the_text(data):
    content = (data / "formats/eaf/fst__kpv_izva20140404IgusevJA-fragment.eaf").read_bytes()
    segments = FORMAT.read(content).segments
    assert (len(segments), segments[0].speaker, segments[0].text[:13]) == (23, "JAI-M-1939", "Значит, турун")


def test_two_tiers_of_one_participant_stay_apart():
    content = document(tier("speech", timed(0, 1, "hi"), who="A"), tier("hand", timed(0, 2, "wave"), who="A"))
    assert [s.speaker for s in FORMAT.read(content).segments] == ["speech", "hand"]


def test_unaligned_words_get_no_invented_times():
    words = tier("w", timed(0, 1, "a"), timed(1, 2, "b"), timed(2, 3, "c"), parent="A")
    (segment,) = FORMAT.read(
        document(tier("A", timed(0, 3, "a b c")), words, slots=(0, None, 2000, 3000))
    ).segments
    assert (segment.words, segment.labels) == ((Word("c", 2 * SECOND, 3 * SECOND),), ())


def test_unaligned_segments_lie_between_their_neighbours():
    content = document(tier("A", timed(0, 1, "a"), timed(2, 3, "b")), slots=(0, None, None, 3000))
    assert [s.span for s in FORMAT.read(content).segments] == [(0, SECOND), (2 * SECOND, 3 * SECOND)]


def test_times_are_those_of_the_first_sound_file():
    header = (
        medium("file:///v.mpg", 'TIME_ORIGIN="9000"', "video/mpeg")
        + medium("file:///a.wav", 'TIME_ORIGIN="2000"')
        + medium("file:///b.wav", 'TIME_ORIGIN="5000"')
    )
    transcript = FORMAT.read(document(tier("A", timed(0, 1, "a")), header=header))
    for each in (transcript, FORMAT.read(FORMAT.write(transcript))):
        assert each.segments[0].span == (2 * SECOND, 3 * SECOND)
        assert [(c.recording, c.offset) for c in each.ordered_channels()] == [("a", 0), ("b", 3 * SECOND)]


@pytest.mark.parametrize(
    ("link", "path"),
    [
        (medium("file:///old/a.wav", 'RELATIVE_MEDIA_URL="../sound/a b.wav"'), "../sound/a b.wav"),
        (medium("file:///old/a.wav", 'RELATIVE_MEDIA_URL="file:/./a.wav"'), "a.wav"),
        (medium("file:///D:/Data/a%20b.wav"), "D:/Data/a b.wav"),
        (medium("file:/old/a.wav"), "/old/a.wav"),
        (medium("file://server.invalid/share/a.wav"), "a.wav"),
        (medium("https://server.invalid/a.wav"), "a.wav"),
    ],
)
def test_media_links_become_local_paths(link, path):
    assert FORMAT.read(document(header=link)).channels[0].path == path


@pytest.mark.parametrize("path", ["a b.wav", "../100%20 & é.flac", "/data/a.wav", "C:/data/a.wav"])
def test_audio_paths_come_back(path):
    transcript = Transcript([Segment(0, SECOND)], channels=[Channel(0, path=path)])
    assert FORMAT.read(FORMAT.write(transcript)).channels[0].path == path


def test_author_licence_and_properties_are_written_back():
    licence, fact = '<LICENSE LICENSE_URL="cc">BY</LICENSE>', '<PROPERTY NAME="URN">urn:1</PROPERTY>'
    written = FORMAT.write(FORMAT.read(document(licence, header=fact))).decode()
    assert all(part in written for part in ('AUTHOR="Lab"', licence, fact))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (document(tier("A", timed(0, 9, "a"))), 'line 3: there is no time slot "t9"'),
        (document(tier("A", timed(1, 0, "a"))), "line 3: the annotation ends before it starts"),
        (document(tier("A", timed(0, 1, "a")), slots=(None, None)), "line 2: the annotations have no times"),
        (document(slots=(0, "soon")), 'line 2: the time value "soon" is not a number'),
        (document(tier("A"), tier("B", ref("x", "b"), parent="A")), 'line 4: .* no annotation "x"'),
        (document(tier("A", parent="B"), tier("B", parent="A")), "line 3: .* in a circle"),
        (document().replace(b"<HEADER", b'<HEADER TIME_UNITS="PAL-frames"'), "line 1: .*PAL-frames"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message):
    with pytest.raises(FormatError, match=message):
        FORMAT.read(content)
