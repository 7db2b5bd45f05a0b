import pytest

from turnscribe.core.model import Kind, Segment
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry, srt, vtt
from turnscribe.formats.errors import FormatError
from turnscribe.formats.source import Source

both = pytest.mark.parametrize("format", [srt.FORMAT, vtt.FORMAT], ids=["srt", "vtt"])
FIRST, SECOND_CUE = "00:00:01,000 --> 00:00:02,000", "00:00:03,000 --> 00:00:04,000"


def said(text):
    return [(s.speaker, s.text) for s in registry.read(text.encode(), "no suffix")[1].segments]


def subtitles(*texts, head=""):
    return head + "".join(f"00:00:0{n}.000 --> 00:00:0{n}.500\n{text}\n\n" for n, text in enumerate(texts))


def talk(*rows):
    return Transcript(Segment(n * SECOND, (n + 1) * SECOND, *row) for n, row in enumerate(rows))


@pytest.mark.parametrize(
    "text",
    [
        f"1\n{FIRST}\nit is\n42\n\n2\n{SECOND_CUE}\n7\n",
        f"{FIRST}\nit is\n42\n\n{SECOND_CUE}\n7",
        f"1\n{FIRST}\nit is\n42\n2\n{SECOND_CUE}\n7\n",
        f"My film\n\n1\n\n{FIRST}\n\nit is\n\n42\n\n2\n\n{SECOND_CUE}\n\n7\n",
        f"15\n\n{FIRST}\n\nit is\n\n42\n\n16\n\n{SECOND_CUE}\n\n7\n",
        f"8 \n{FIRST} \nit is\n42\n \n3\n00:00:03.0 -> 0:00:04\n7\n",
    ],
    ids=["plain", "no counters", "no blank lines", "double spaced", "excerpt", "typed"],
)
def test_spoken_numbers_are_told_from_counters(text):
    assert said(text) == [("", "it is 42"), ("", "7")]


@pytest.mark.parametrize(
    "timing", ["00:00:03,000 --> 00:0x:04,000", "00:00:03,000 00:00:04,000", "xx:00:03,000 --> 00:00:04,000"]
)
def test_damaged_times_are_reported_with_their_line(timing):
    with pytest.raises(FormatError, match=r"line 6: .*time"):
        said(f"1\n{FIRST}\none\n\n2\n{timing}\ntwo\n")


@pytest.mark.parametrize("head", ["", "WEBVTT\n\n"])
def test_speakers_named_in_the_text(head):
    assert said(subtitles("[SPEAKER_00]: hi", "[noise] so", head=head)) == [
        ("SPEAKER_00", "hi"),
        ("", "[noise] so"),
    ]
    named = subtitles("Ann Lee: hi", "Ben: so", "Ann Lee: yes: no", head=head)
    assert said(named) == [("Ann Lee", "hi"), ("Ben", "so"), ("Ann Lee", "yes: no")]
    assert said(subtitles("Note: hi", "so", head=head)) == [("", "Note: hi"), ("", "so")]


def test_styling_goes_and_transcription_markup_stays():
    text = subtitles('{\\an8}<i>so</i> <font color="red">we</font> <b> {laugh} <unk>')
    assert said(text) == [("", "so we <b> {laugh} <unk>")]
    text = subtitles("<c.red>so</c><00:00:00.200> &lt;b&gt; R&notes <unk>", head="WEBVTT\n\n")
    assert said(text) == [("", "so <b> R&notes <unk>")]


def test_srt_does_not_claim_webvtt():
    assert not srt.recognise(Source(subtitles("hi", head="WEBVTT\n\n").encode()))


def test_each_voice_of_a_cue_is_a_segment():
    text = subtitles("<v.loud Ann Lee>hi</v>\n<v Ben>so", head="WEBVTT\n\n")
    assert said(text) == [("Ann Lee", "hi"), ("Ben", "so")]


def test_header_notes_ids_and_settings_are_written_back():
    text = (
        "WEBVTT - talk\nLanguage: en\n\nSTYLE\n::cue { color: red }\n\nNOTE check this\n\n"
        "intro\n00:00:01.000 --> 00:00:02.000 align:start\nNOTE the date\n\n"
    )
    transcript = vtt.FORMAT.read(text.encode())
    assert [(s.text, s.comment) for s in transcript.segments] == [("NOTE the date", "check this")]
    assert vtt.FORMAT.write(transcript).decode() == text


@both
@pytest.mark.parametrize(
    "texts", [["[x]: so", FIRST, "2", ""], ["Note: a", "Note: b"], ["NOTE a", "a --> b", "", "5", "6"]]
)
def test_text_that_looks_like_structure_comes_back(format, texts):
    rows = [("", text) for text in texts]
    assert said(format.write(talk(*rows)).decode()) == rows


@both
def test_two_speakers_never_become_one(format):
    names = ["A B", "A\tB", "A  B", "[A]", "(A)", "<A>", " "]
    again = said(format.write(talk(*((name, "hi") for name in names))).decode())
    assert len({name for name, _ in again} - {""}) == len(names)
    assert {text for _, text in again} == {"hi"}


@both
def test_only_speech_is_written_from_every_channel(format):
    transcript = talk(("A", "one", 0), ("A", "cough", 0, Kind.SPEAKER_NOISE), ("B", "two", 1))
    assert said(format.write(transcript).decode()) == [("A", "one"), ("B", "two")]


AWKWARD = [("Ann Lee", 'say "a"\t<b> --> \n\n c'), ("李明", "مرحبا")]


def test_the_srt_library_reads_ours():
    cues = list(pytest.importorskip("srt").parse(srt.write(talk(*AWKWARD)).decode()))
    assert [(cue.end.total_seconds(), cue.content) for cue in cues] == [
        (1, '[Ann Lee]: say "a" <b> --> c'),
        (2, "[李明]: مرحبا"),
    ]


def test_webvtt_py_reads_ours():
    cues = pytest.importorskip("webvtt", "1.0").from_string(vtt.write(talk(*AWKWARD)).decode())
    assert [(cue.end, cue.voice, cue.text) for cue in cues] == [
        ("00:00:01.000", "Ann Lee", 'say "a" <b> --> c'),
        ("00:00:02.000", "李明", "مرحبا"),
    ]
