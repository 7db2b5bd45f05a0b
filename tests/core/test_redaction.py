import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.model import Channel, Label, Segment, Word
from turnscribe.core.profile import Meaning, Tag
from turnscribe.core.redacted_text import PLACEHOLDER
from turnscribe.core.redaction import MARGIN, redact
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript


def turn(text, start=0, end=10, speaker="A", timed=False, **more):
    words = [Word(w, (start + n) * SECOND, (start + n + 1) * SECOND) for n, w in enumerate(text.split())]
    more.setdefault("words", tuple(words) if timed else ())
    return Segment(start * SECOND, end * SECOND, speaker, text, **more)


def texts(redaction):
    return [segment.text.replace(PLACEHOLDER, "X") for segment in redaction.transcript.segments]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("to <redact>Jo Quill</redact>, yes", "to X, yes"),
        ("to <REDACT>Quill</Redact> yes", "to X yes"),
        ("to < redact > Quill </ redact > yes", "to X yes"),
        ("to <redact>Quill yes", "to X"),
        ("to <redact Quill</redact yes", "to X yes"),
        ("to <redact>Quill<redact> yes", "to X"),
        ("to <redcat>Quill</redact> yes", "X yes"),
        ("to [redact]Quill[/redact] yes", "to X yes"),
        ("to &lt;redact&gt;Quill&lt;/redact&gt; yes", "to X yes"),
        ("to <redact>a <redact>b</redact> Quill</redact> yes", "to X yes"),
        ("((<redact>Quill</redact>)) yes", "((X)) yes"),
        ("to { <redact>Quill</redact> / Kwil } yes", "to X yes"),
        ("我叫<redact>王明</redact>你好", "我叫X你好"),
    ],
)
def test_tags_however_typed(text, left):
    redaction = redact(Transcript([turn(text)]))
    assert texts(redaction) == [left] and redaction.silenced == [(0, 10 * SECOND)]


def test_talk_of_redaction_is_left_alone():
    transcript = Transcript([turn("they redact it, so it says [redacted] there")])
    assert redact(transcript)[:3] == (transcript, [], [])


def test_a_pair_across_turns_takes_those_between():
    turns = [
        turn("at <redact>one", 0, 1),
        turn("two", 2, 3),
        turn("ok", 2, 3, "B"),
        turn("six</redact> bye", 4, 5),
    ]
    assert texts(redact(Transcript(turns))) == ["at X", "X", "ok", "X bye"]


def test_a_labs_own_tags():
    tags = [Tag("a", Meaning.REDACTION, open="[[", close="]]"), Tag("b", Meaning.REDACTION, prefix="$")]
    assert texts(redact(Transcript([turn("to [[Jo Quill]] and $Vex too")]), tags)) == ["to X and X too"]


@pytest.mark.parametrize("tagged_times", [True, False])
def test_word_times_narrow_the_silence_and_the_rest_follows(tagged_times):
    text = "call <redact>Jo Quill</redact> right now"
    words = turn(text if tagged_times else "call Jo Quill right now", timed=True).words
    labels = (Label("pos", "name", 1, 2), Label("pos", "adverb", 3, 4), Label("French", "appelle Plume"))
    redaction = redact(Transcript([turn(text, words=words, labels=labels)]))
    (segment,) = redaction.transcript.segments
    assert redaction.silenced == [(SECOND - MARGIN, 3 * SECOND + MARGIN)]
    assert [word.text for word in segment.words] == ["call", PLACEHOLDER, "right", "now"]
    assert segment.labels == (Label("pos", "adverb", 2, 3),)
    assert redact(redaction.transcript).silenced == redaction.silenced


def test_one_untimed_word_silences_the_segment():
    segment = turn("call <redact>Jo Quill</redact>", words=(Word("<redact>Jo", SECOND, 2 * SECOND),))
    assert redact(Transcript([segment])).silenced == [(0, 10 * SECOND)]


def test_timed_spans():
    span = turn("", 1, 2, "Redacted")
    assert texts(redact(Transcript([turn("call Quill now", timed=True), span]))) == ["call X now", ""]
    assert texts(redact(Transcript([turn("call Quill now"), span]))) == ["X", ""]
    turns = [turn("call <redact>Quill</redact> now"), turn("go on", 0, 11, "B"), span]
    assert texts(redact(Transcript(turns))) == ["call X now", "go on", ""]


def test_a_span_keeps_to_its_recording_in_a_corpus():
    turns = [turn("Quill"), turn("hello", channel=1), turn("", 1, 2, "redacted")]
    corpus = Transcript(turns, channels=[Channel(0, "one"), Channel(1, "two")])
    assert texts(redact(corpus, one_session=lambda: False)) == ["X", "hello", ""]


def test_an_echo_goes_and_a_later_mention_is_reported():
    turns = [turn("<redact>Quill</redact>"), turn("ah quill", 1, 3, "B"), turn("Quill left", 20, 22)]
    redaction = redact(Transcript(turns))
    assert texts(redaction) == ["X", "ah X", "Quill left"]
    assert "untagged in 1 segment" in redaction.sentences[-1]


def test_common_words_do_not_cost_other_comments():
    turns = [turn("<redact>the old mill</redact>"), turn("the end", 20, 21, comment="check the edge")]
    assert redact(Transcript(turns)).transcript.segments[1].comment == "check the edge"


PIECES = st.lists(st.sampled_from(["a", " ", "b ", "<redact>", "</redact>", "{ ", " }", " / ", "(("])).map(
    "".join
)


@given(PIECES, PIECES, st.booleans(), st.integers(-3, 50))
def test_a_tagged_word_never_survives(before, after, timed, end):
    redaction = redact(Transcript([turn(f"{before}<redact>Quill</redact>{after}", end=end, timed=timed)]))
    assert "Quill" not in repr(redaction.transcript.items()) and redaction.silenced


def test_a_machine_s_word_times_are_not_trusted():
    def guessed(text):
        return turn(
            text, words=tuple(Word(w.text, w.start, w.end, 0.9) for w in turn(text, timed=True).words)
        )

    ((start, end),) = redact(Transcript([guessed("ask <redact>Quill</redact> today")])).silenced
    assert start <= 0 and end >= 10 * SECOND
    span = Segment(0, SECOND // 2, "redacted")
    assert "Quill" not in " ".join(texts(redact(Transcript([guessed("ask Quill today"), span]))))
