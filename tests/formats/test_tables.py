"""What is particular to each table format."""

import pytest

from turnscribe.core.model import Channel, Kind, Segment, Speaker, Word, replace
from turnscribe.core.speakers import update
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import FormatError
from turnscribe.formats.losses import losses


def read(text, name="unknown"):
    return registry.read(text.encode(), name)[1]


def write(name, transcript):
    return registry.named(name).write(transcript).decode()


def segment(start, end, *values, **named):
    return Segment(start * SECOND, end * SECOND, *values, **named)


def test_rttm_rows_follow_a_renamed_speaker():
    transcript = read(
        "SPKR-INFO f 1 <NA> <NA> <NA> adult_female Ann <NA>\n"
        "SPEAKER f 1 1.0 2.0 <NA> <NA> Ann 0.7\n"
        "LEXEME f 1 1.5* 0.5 uh fp Ann 0.9\n"
        "IP f 1 1.5 <NA> <NA> filler Ann <NA>\n"
    )
    assert transcript.segments[0].words == (Word("uh", 1_500_000, 2 * SECOND, 0.9),)
    ann = transcript.speakers["Ann"]
    transcript.apply(update(transcript, ann, replace(ann, name="Bea")))
    assert write("rttm", transcript).splitlines() == [
        "SPKR-INFO f 1 <NA> <NA> <NA> adult_female Bea <NA> <NA>",
        "SPEAKER f 1 1.0 2.0 <NA> <NA> Bea 0.7 <NA>",
        "IP f 1 1.5 <NA> <NA> filler Bea <NA> <NA>",
        "SU f 1 1.0 2.0 <NA> unannotated Bea <NA> <NA>",
        "LEXEME f 1 1.5 0.5 uh fp Bea 0.9 <NA>",
    ]


def test_rttm_words_outside_turns_do_not_become_turns():
    transcript = read("LEXEME f 1 1.0 0.5 yes lex Ann <NA>\n")
    assert transcript.segments[0].text == "yes"
    assert "SPEAKER" not in write("rttm", transcript)


def test_stm_tells_labels_from_words():
    transcript = read(
        "f A Ann 0 1 <o,f0> { a / b } (c)\nf B Ben 1 2 <noise> yes\n"
        "f B Ben 2 3 ignore_time_segment_in_scoring\nf B inter_segment_gap 3 4\n"
    )
    assert [(s.channel, s.kind) for s in transcript.segments] == [
        (0, Kind.SPEECH),
        (1, Kind.SPEECH),
        (1, Kind.UNSCORED),
        (1, Kind.NON_SPEECH),
    ]
    assert [s.text for s in transcript.segments[:2]] == ["{ a / b } (c)", "<noise> yes"]


def test_ctm_keeps_alternatives_confidences_and_speakers():
    text = (
        "f A 0.0 0.5 x 0.9 fp Ann\nf A * * <ALT_BEGIN> NA lex Ann\nf A 0.5 0.5 x -1.0 lex Ann\n"
        "f A * * <ALT> 0.3 lex Ann\nf A 0.5 0.5 y NA lex Ann\nf A * * <ALT_END> NA lex Ann\n"
    )
    transcript = read(text)
    assert [(s.speaker, s.text) for s in transcript.segments] == [("Ann", "x { x / y }")]
    assert write("ctm", transcript) == text


def test_ctm_says_when_it_estimates_times():
    transcript = Transcript([segment(0, 4, "", "a b c", words=(Word("c", 3 * SECOND, 4 * SECOND),))])
    comment, _, *rows = write("ctm", transcript).splitlines()
    assert rows == ["recording 1 0.0 1.5 a", "recording 1 1.5 1.5 b", "recording 1 3.0 1.0 c"]
    assert "estimates" in comment
    assert "those of 2 words are estimates" in losses(transcript, registry.named("ctm"))[0]


def test_uem_scores_from_zero_except_what_is_unscored():
    transcript = Transcript(
        [segment(2, 9, "Ann"), segment(4, 5, kind=Kind.UNSCORED)], channels=[Channel(0, "f")]
    )
    assert write("uem", transcript) == "f 1 0.0 4.0\nf 1 5.0 9.0\n"


def test_opensat_rows_are_contiguous():
    transcript = Transcript([segment(1, 3), segment(2, 6), segment(4, 5, kind=Kind.UNSCORED)])
    rows = [line.split("\t")[2:5] for line in write("opensat-reference", transcript).splitlines()]
    assert rows == [
        ["0.0", "1.0", "NS"],
        ["1.0", "4.0", "S"],
        ["4.0", "5.0", "nonScorable"],
        ["5.0", "6.0", "S"],
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("opensat-output", "d|s|t|SAD|f|0.0|1.0|speech|0.9\nd|s|t|SAD|f|1.0|7.0|non-speech|0.2\n"),
        (
            "rats",
            "dev-1|f_A|0.0|1.0|NS|manual|||urd|original||\ndev-1|f_A|1.0|2.0|RI|manual|7|x|urd|original|hi|y\n"
            "dev-1|f_A|2.0|3.0|RX|automatic|||urd|original||\ndev-1|f_A|3.0|9.0|NS|manual|||urd|original||\n",
        ),
        ("safet", '0.0|1.0|Ann Lee|"""a"""" b"""\n1.0|2.0|background|\n'),
        ("webtrans", "file|beg|end|text|speaker|section|note\na.wav|0.0|1.0|hi|Ann|intro|sure?\n"),
        ("audacity", "0.5|1.0|a b\n\\|100.0|200.0\n"),
        ("lab", "0.0|1.0|non-speech\n1.0|2.0|speech\n"),
    ],
)
def test_is_known_by_content_and_written_back(name, text):
    text = text.replace("|", "\t")
    found, transcript = registry.read(text.encode(), "unknown")
    assert (found.name, write(name, transcript)) == (name, text)


@pytest.mark.parametrize(
    "name",
    [
        "rttm",
        "stm",
        "ctm",
        "webtrans",
        "safet",
        "rats",
        "opensat-reference",
        "opensat-output",
        "lab",
        "audacity",
    ],
)
def test_other_kinds_never_come_back_as_speech(name):
    segments = [segment(2 * at, 2 * at + 1, "Ann", "word", kind=kind) for at, kind in enumerate(Kind)]
    again = registry.named(name).read(write(name, Transcript(segments)).encode())
    assert [s.span for s in again.segments if s.kind == Kind.SPEECH] == [(0, SECOND)]


def test_a_spreadsheets_channel_numbers_are_understood():
    found, transcript = registry.read(b"f\t1.0\t0.0\t1.5\tS\tmanual\tX\n", "a.txt")
    assert (found.name, transcript.channels[0].index) == ("opensat-reference", 1)


def test_namesake_recordings_stay_apart():
    channels = [Channel(0, "mic", path="/ann/mic.wav"), Channel(1, "mic", path="/ben/mic.wav")]
    transcript = Transcript([segment(0, 1, "A"), segment(0, 1, "B", channel=1)], [Speaker("A")], channels)
    assert [line.split()[0] for line in write("stm", transcript).splitlines()] == ["mic", "mic_2"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Turns of Monday\n\nspeaker;f;1;1,5;1;<NA>;<NA>;Ann;<NA>;;\n", "a.csv"),
        ("start\tend\ttext\n1500\t2500\thi\n", "whisper.tsv"),
        ('Start,End,Speaker,Text\n0:01.5,0:02.5,Ann,"a, b"\n', "a.csv"),
        ("f\t0.0\t0.0\t1.5\tNS\tmanual\tX\nf\t0.0\t1.5\t2.5\tS\tmanual\tX\n", "a.txt"),
        ("15000000 25000000 ay 0.45 ; ice\n", "a.lab"),
        ("Start\tEnd\tLabel\n1,5\t2,5\thi\n", "a.txt"),
    ],
)
def test_times_as_people_save_them(text, name):
    assert [s.span for s in read(text, name).segments] == [(1_500_000, 2_500_000)]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("SPEAKER f 1 0 1 <NA> <NA> Ann Lee <NA>\n", "a.rttm", 'line 1: the confidence "Lee"'),
        ("SPEAKER f\nSPEAKER f 1 0 1 <NA> <NA> A <NA>\n", "a.rttm", "line 1: the row has 2"),
        ("f 1 A x 1 a\nf 1 A 1 2 b\n", "a.stm", 'line 1: the start time "x"'),
        ("f 1 * * <ALT_BEGIN>\nf 1 0 1 a\n", "a.ctm", "line 1: <ALT_BEGIN> has no <ALT_END>"),
        ("0 4000 a\n4000 9000 b\n", "a.lab", "line 2: the times are neither"),
        ("start\tduration\tlabel\n1.0\t2.0\ta\n", "a.txt", 'line 1: the column "duration"'),
        ("dev\tf\t0\t1\tQ\tmanual\n", "a.tab", 'line 1: "Q" is not a speech activity label'),
    ],
)
def test_faults_are_named(text, name, message):
    with pytest.raises(FormatError, match=message):
        read(text, name)


@pytest.mark.parametrize("total", ["Total\t3\t5\t\t", "TOTAL:\t\t\t\t", "total\t\t5"])
def test_a_spreadsheets_total_is_not_a_segment(total):
    rows = "file\tbeg\tend\ttext\tspeaker\na\t1\t2\thi\tAnn\na\t2\t3\ttotal\tBen\n"
    transcript = read(f"{rows}{total}\n")
    assert [s.text for s in transcript.segments] == ["hi", "total"] and len(transcript.channels) == 1


def test_the_word_total_is_kept_as_text():
    assert len(read("text\tbeg\tend\nhi\t1\t2\ntotal\t2\t3\n").segments) == 2
