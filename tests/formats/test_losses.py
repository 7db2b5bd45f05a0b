from turnscribe.core.model import Channel, Kind, Label, Section, Segment, Speaker, Word
from turnscribe.core.transcript import Transcript
from turnscribe.formats.base import Feature, Format
from turnscribe.formats.losses import losses

TRANSCRIPT = Transcript(
    [
        Segment(
            0, 20_000, "Ann Lee", "a\nb", 0, words=(Word("a", 0, 1), Word("b", 1, 2)), su_type="question"
        ),
        Segment(
            10_000, 30_001, "Ben", "c", 1, labels=(Label("gloss", "x"),), comment="sure?", draft="whisper"
        ),
        Segment(40_000, 50_000, channel=2, kind=Kind.BACKGROUND_NOISE),
    ],
    [Speaker("Ben", native=False)],
    [Channel(0, "a", 0, offset=5), Channel(1, "a", 1), Channel(2, "b", 0)],
    [Section(0, "report", "news")],
)


def holding(features, precision=1):
    return Format(name="x", title="X", suffixes=(".x",), features=frozenset(features), precision=precision)


def test_each_missing_feature_gives_one_sentence():
    assert losses(TRANSCRIPT, holding(Feature)) == []
    for feature in Feature:
        assert len(losses(TRANSCRIPT, holding(set(Feature) - {feature}))) == 1


def test_sentences_count_what_is_lost():
    lost = losses(TRANSCRIPT, holding([], precision=10_000))
    assert lost[:2] == ["X cannot carry the text of 2 segments.", "X cannot carry the names of 2 speakers."]
    assert "X cannot carry 1 comment." in lost
    assert lost[-1] == "X rounds the times of 1 segment to 10 ms."


def test_what_the_transcript_lacks_is_not_mentioned():
    assert losses(Transcript([Segment(0, 10_000)]), holding([], precision=10_000)) == []
