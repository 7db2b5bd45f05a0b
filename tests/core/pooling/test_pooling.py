import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import Channel, Kind, Segment, Word
from turnscribe.core.pooling import records
from turnscribe.core.pooling.correction import corrected
from turnscribe.core.pooling.doubts import pool
from turnscribe.core.pooling.records import Ruling, Topic, Verdict
from turnscribe.core.redaction import redact
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry


def at(start, end, speaker="", text="", **more):
    return Segment(round(start * SECOND), round(end * SECOND), speaker, text, **more)


def of(*segments):
    return Transcript(segments, channels=[Channel(0, "call")])


def systems(*outputs):
    return {f"system{n}": of(*segments) for n, segments in enumerate(outputs)}


def shown(doubts):
    return [(d.start / SECOND, d.end / SECOND, d.reference, d.systems, d.against) for d in doubts]


def ruled(reference, doubts, *verdicts):
    reference.apply(records.pooling(reference, doubts))
    for doubt, verdict in zip(doubts, verdicts, strict=False):
        reference.apply(records.answering(reference, Ruling(doubt, verdict, "me", "now")))
    return corrected(reference, redact(reference))


def table(transcript, *columns):
    rows = [row.split("\t") for row in registry.named("rats").write(transcript).decode().splitlines()]
    return [(float(row[2]), float(row[3]), *(row[n] for n in columns)) for row in rows]


def hit(start, end, text, decision="YES"):
    return at(start, end, text=text, extra={"kwslist.kwid": "K", "kwslist.decision": decision})


def test_most_contradicted_then_longest():
    outputs = systems([at(0, 2), at(10, 15), at(20, 20.1)], [at(0, 2), at(10, 15), at(20, 20.1)], [at(0, 2)])
    assert shown(pool(of(at(0, 3), at(6, 8)), outputs)) == [
        (6, 8, "speech", "", 3),
        (2, 3, "speech", "", 3),
        (10, 15, "", "speech", 2),
    ]


def test_half_is_not_most_and_unscored_time_is_not_asked_about():
    assert pool(of(at(0, 3)), systems([at(0, 3)], [])) == []
    assert pool(of(at(0, 3, kind=Kind.UNSCORED)), systems([at(0, 3)])) == []


def test_a_system_about_the_mix_is_judged_against_all_channels():
    reference = Transcript([at(0, 2), at(3, 5, channel=1)])
    assert pool(reference, systems([at(0, 2), at(3, 5)])) == []


spans = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6)), max_size=5)


def seconds(segments):
    return {t for s in segments if s.kind == Kind.SPEECH for t in range(s.start // SECOND, s.end // SECOND)}


@given(spans, st.lists(spans, min_size=3, max_size=3))
def test_siding_with_the_systems_gives_their_majority(ours, theirs):
    reference, *outputs = ([at(a, a + n) for a, n in own] for own in (ours, *theirs))
    doubts = pool(of(*reference), systems(*outputs))
    result = ruled(of(*reference), doubts, *[Verdict.SYSTEMS] * len(doubts)).transcript
    majority = {t for t in range(40) if sum(t in seconds(own) for own in outputs) >= 2}
    assert seconds(result.segments) == majority


def test_rs_and_ri_and_unanswered_spans():
    reference = of(at(0, 10, "A", "one two"), at(12, 15), at(20, 22), at(30, 31))
    doubts = pool(reference, systems([at(0, 6)]))
    correction = ruled(reference, doubts, Verdict.SYSTEMS, Verdict.UNINTELLIGIBLE, Verdict.REFERENCE)
    assert table(correction.transcript, 4, 10) == [
        (0, 6, "S", "one two"),
        (6, 10, "RS", ""),
        (10, 12, "NS", ""),
        (12, 15, "RI", ""),
        (15, 20, "NS", ""),
        (20, 22, "S", ""),
        (22, 30, "NS", ""),
        (30, 31, "S", ""),
    ]
    assert correction[1:] == (2, 1, 1, 0)
    assert not correction.transcript.properties
    assert [d.start for d in pool(correction.transcript, systems([at(0, 6)]))] == [20 * SECOND, 30 * SECOND]


def test_keywords():
    words = tuple(Word(text, n * SECOND, (n + 1) * SECOND) for n, text in enumerate(["go", "North,", "now"]))
    reference = of(at(0, 3, "A", "go North, now", words=words), at(5, 9, "A", "the east gate"))
    found = [hit(2, 3, "bridge"), hit(6, 7, "east gate"), hit(1, 2, "north", "NO")]
    doubts = pool(reference, systems(found, found, [hit(1, 2, "north")]))
    assert shown(doubts) == [(1, 2, "north", "", 2), (2, 3, "", "bridge", 2)]
    result = ruled(reference, doubts, Verdict.SYSTEMS, Verdict.SYSTEMS).transcript
    assert [(s.speaker, s.text) for s in result.segments] == [
        ("A", "go"),
        ("A", "bridge"),
        ("A", "the east gate"),
    ]


def test_clustered_speakers_are_matched_by_time():
    reference = of(at(0, 10, "Ann", "hello"), at(10, 20, "Ben"))
    doubts = pool(reference, systems([at(0, 7, "spk1"), at(7, 20, "spk0")]), Topic.SPEAKER)
    assert shown(doubts) == [(7, 10, "Ann", "Ben", 1)]
    result = ruled(reference, doubts, Verdict.SYSTEMS).transcript
    assert table(result, 6, 10) == [(0, 7, "Ann", "hello"), (7, 10, "Ben", ""), (10, 20, "Ben", "")]


def test_languages_from_a_label_file():
    reference = of(at(0, 10, extra={"rats.language": "urd"}))
    doubts = pool(reference, systems([at(0, 4, text="URD"), at(4, 10, text="pus")]), Topic.LANGUAGE)
    assert table(ruled(reference, doubts, Verdict.SYSTEMS).transcript, 8) == [(0, 4, "urd"), (4, 10, "pus")]


def test_a_correction_cannot_bring_redacted_words_back():
    reference = of(at(0, 4, "A", "ask <redact>Quimby</redact>"), at(8, 9, "A", "yes"))
    doubts = pool(reference, systems([hit(1, 2, "Quimby"), hit(20, 21, "Quimby")]))
    correction = ruled(reference, doubts, Verdict.SYSTEMS)
    assert correction.redacted == 1
    assert b"Quimby" not in registry.named("scribe").write(correction.transcript)


@pytest.mark.parametrize(
    ("outputs", "topic", "cause"),
    [
        ([[hit(0, 1, "a")], [at(0, 1)]], None, "not a list of keyword hits"),
        ([[hit(0, 1, "K")]], None, "put the kwlist"),
        ([[at(0, 1)]], Topic.SPEAKER, "no speaker labels"),
        ([[at(0, 1, text="urd")]], Topic.LANGUAGE, "no language labels"),
    ],
)
def test_outputs_that_cannot_be_pooled(outputs, topic, cause):
    with pytest.raises(TurnscribeError, match=cause):
        pool(of(at(0, 1, "Ann", "a b")), systems(*outputs), topic)
