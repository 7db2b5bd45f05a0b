import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.checks import Rule, check, segment_findings, text_flaws
from turnscribe.core.checks.fixes import fixing, still_there
from turnscribe.core.model import Kind, Label, Segment, Word, replace
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.storage.dictionaries import load_speller
from turnscribe.storage.exchange import read_transcript
from turnscribe.storage.profiles import load_profile

CTR = load_profile("ctr")
# Text, the one rule that it breaks, and the text after its safe fix.
FAULTS = [
    ("go { laugh } on", "malformed-tag", "go {laugh} on"),
    ("<foreign lang=French>oui</foreign>", "malformed-tag", '<foreign lang="French">oui</foreign>'),
    ("<foreign lang=“Thai”>a</foreign>", "malformed-tag", '<foreign lang="Thai">a</foreign>'),
    ("go [laugh] on", "malformed-tag", None),
    ("go <background> on", "malformed-tag", None),
    ("go {laguh} on", "unknown-tag", "go {laugh} on"),
    ("go {door slams} on", "unknown-tag", None),
    ("go %uhm on", "unknown-tag", None),
    ("go {Laugh} %UH", "tag-case", "go {laugh} %uh"),
    ("<Redact>Zxq</redact>", "tag-case", "<redact>Zxq</redact>"),
    ("go ((on", "unbalanced", None),
    ("go on))", "unbalanced", None),
    ("go {laugh on", "unbalanced", None),
    ("go (on) now", "unbalanced", None),
    ("((go <redact>on)) now</redact>", "crossed", None),
    ('((<foreign lang="French">oui</foreign>))', "foreign-in-guess", None),
    ("you & me", "illegal-character", None),
    ("go ^ on", "illegal-character", None),
    ("go - on", "illegal-character", None),
    ("go\u200bon", "illegal-character", None),
    ("it’s on", "illegal-character", "it's on"),
    ("go\u200f on", "illegal-character", "go on"),
    ("door 12", "digit", None),
    ("باب ٣", "digit", None),
    (" go  on\u00a0now ", "spacing", "go on now"),
    ("yes ,no", "spacing", "yes, no"),
    ("yes , no?go,on", "spacing", "yes, no? go, on"),
    ("go{laugh} {cough}on", "spacing", "go {laugh} {cough} on"),
    ("in{cough}side", "spacing", None),
    ("((in))side", "spacing", None),
    ("the dooor", "spelling", None),
]
CLEAN = [
    "%uh so ((the east)) door, (( )) absolu- -- ^Zxq's ~FBI @NATO +probably *schlump {laugh}. [noise]",
    '<foreign lang="French">(( oui ))</foreign>? <redact>^Ann Zxq</redact>, uh-huh',
    "می\u200cخواهم بروم، چرا؟",
    "كَتَبَ नमस्ते ที่นี่ cafe\u0301",
    "我们{laugh}去((东门))，好吗？二〇",
]
PIECES = [
    *"ab.,?(){}<>%’1- \u00a0",
    " ",
    " ",
    "((",
    "))",
    "{Laugh}",
    "{cough}",
    "<redact>",
    "</redact>",
    "%uh",
    "我",
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.fixture
def speller(tmp_path):
    speller = load_speller("en_US", tmp_path)
    for word in ("side", "café", "oui"):
        speller.learn(word)
    return speller


def said(start, end, text="yes", speaker="A", **more):
    return Segment(from_seconds(start), from_seconds(end), speaker, text, **more)


def found(*segments, duration=0, speller=None):
    transcript = Transcript(segments)
    findings = check(transcript, CTR, duration, speller)
    one_by_one = [segment_findings(transcript, CTR, s, duration, speller) for s in transcript.segments]
    assert findings == [finding for some in one_by_one for finding in some]
    return findings


def fixed(segment):
    return next(iter(fixing(found(segment)).added), segment)


@pytest.mark.parametrize(("text", "rule", "after"), FAULTS)
def test_a_seeded_fault_is_found_and_fixed_only_where_safe(text, rule, after, speller):
    assert {finding.rule for finding in found(said(0, 5, text), speller=speller)} == {rule}
    assert fixed(said(0, 5, text)).text == (after or text)


@pytest.mark.parametrize("text", CLEAN)
def test_good_text_in_any_script_has_no_findings(text, speller):
    assert found(said(0, 5, text), speller=speller) == []


def test_faults_of_time():
    findings = found(
        said(0, 9),
        said(1, 2),
        said(3, 4, channel=1),
        said(5, 6, speaker="B"),
        said(9, 10, ""),
        said(11, 10),
        said(11.2, 11.8, draft="whisper"),
        said(12, 12.5, "one two three four five"),
        said(13, 13.5, "one {laugh} {cough} {laugh} {cough}"),
        said(14, 29, "", kind=Kind.BACKGROUND_NOISE),
        said(14, 16, "", kind=Kind.BACKGROUND_SPEECH),
        said(29, 31),
        duration=30 * SECOND,
    )
    assert [(f.segment.start // SECOND, f.rule, f.severity) for f in findings] == [
        (0, "long", "warning"),
        (1, "overlap", "error"),
        (3, "overlap", "error"),
        (9, "empty", "warning"),
        (11, "reversed", "error"),
        (11, "draft", "error"),
        (12, "word-rate", "warning"),
        (29, "past-audio", "error"),
    ]
    assert {f.rule for f in findings} | {rule for _, rule, _ in FAULTS} == set(Rule)


@pytest.mark.parametrize("text", ["<REDACT>Zxq [Zxq] 5551234</REDACT>", "<redact Zxq>", "Zxq</redact>"])
def test_messages_do_not_quote_redacted_words(text, speller):
    flaws = text_flaws(CTR, text, speller)
    assert flaws
    assert not any("Zxq" in flaw.message or "555" in flaw.message for flaw in flaws)


def test_fixes_keep_word_times_and_labels():
    words = (Word("{cough}go", 1, 2), Word("on", 3, 4), Word(",", 4, 4), Word("it’s", 5, 6))
    labels = (Label("x", "first", 0, 0), Label("x", "rest", 2, 3), Label("x", "whole"))
    after = fixed(said(0, 5, "{cough}go on ,  it’s", words=words, labels=labels))
    assert after.text == "{cough} go on, it's"
    assert after.words[1:] == (Word("go", 1, 2), Word("on,", 3, 4), Word("it's", 5, 6))
    assert [(label.first, label.last) for label in after.labels] == [(0, 1), (2, 3), (None, None)]


@given(texts)
def test_fixes_change_no_letter_and_add_no_error(text):
    before = said(0, 5, text, labels=(Label("x", "y", 0, 0),))
    after = fixed(before)
    assert [*filter(str.isalnum, after.text.lower())] == [*filter(str.isalnum, text.lower())]
    assert after.labels
    errors = [sum(finding.severity == "error" for finding in found(s)) for s in (before, after)]
    assert errors[1] <= errors[0]


def test_a_label_on_any_part_of_a_spaced_tag_stays_on_the_tag():
    after = fixed(said(0, 5, "go { cough }", labels=(Label("x", "y", 2, 3),)))
    assert after.labels == (Label("x", "y", 1, 1),)


def test_a_finding_is_followed_as_its_text_shifts():
    segment = said(0, 5, "{Laugh} go {Laugh}")
    first, second = found(segment)
    now = found(replace(segment, text="well {laugh} go {Laugh}"))
    assert still_there(first, now) is None
    assert still_there(second, now).characters == (16, 23)


def test_real_ldc_transcripts_have_no_errors(data):
    files = sorted((data / "formats" / "ldc_tsv").glob("*.tsv"))
    findings = [f for file in files for f in check(read_transcript(file)[1], load_profile("webtrans"))]
    assert files
    assert [finding for finding in findings if finding.severity == "error"] == []
