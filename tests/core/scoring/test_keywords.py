import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.assignment import best_pairs
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import Channel, Segment, Word
from turnscribe.core.scoring.keywords import TOLERANCE, score_keywords, searched_time, unmatched
from turnscribe.core.time import HOUR, SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.formats.base import Source
from turnscribe.formats.ecf import read_excerpts
from turnscribe.formats.kwlist import read_keywords
from turnscribe.storage.profiles import profile_of

KEYWORDS = {"1": "door", "2": "East Door", "3": "window"}


def read(text):
    return registry.read(text.encode(), "file")[1]


def lexemes(*rows):
    """Each row is a channel, start, duration, word, type and speaker."""
    return read("".join(f"LEXEME talk {row} <NA>\n" for row in rows))


def hits(*rows):
    hit = (
        '<detected_kwlist kwid="{}"><kw file="talk" channel="{}" tbeg="{}" dur="{}" score="1" decision="{}"/>'
    )
    return read(
        f"<kwslist>{''.join(hit.format(*row.split()) + '</detected_kwlist>' for row in rows)}</kwslist>"
    )


def ecf(*rows):
    excerpt = '<excerpt audio_filename="{}" channel="{}" tbeg="{}" dur="{}" source_type="{}"/>'
    text = f"<ecf>{''.join(excerpt.format(*row.split()) for row in rows)}</ecf>"
    return read_excerpts(Source(text.encode(), "a.ecf.xml"))


def counts(score):
    return [(own.targets, own.correct, own.false_alarms) for own in score.by_keyword.values()]


def test_a_worked_case():
    reference = lexemes(
        "1 10 0.5 east lex a", "1 10.5 0.5 DOOR lex a", "1 20 1 door lex a", "1 30 1 door lex a"
    )
    found = hits(
        "1 1 10.5 0.5 YES",
        "1 1 10.6 0.4 YES",  # the same occurrence again
        "1 1 21 1 YES",  # its middle is just within reach
        "1 1 30 1 NO",
        "2 1 11.02 1 YES",  # just out of reach
        "3 1 40 1 YES",
    )
    score = score_keywords(reference, found, KEYWORDS, duration=HOUR)
    assert counts(score) == [(3, 2, 1), (1, 0, 1), (0, 0, 1)]
    assert score.by_keyword["3"].twv is None
    assert score.atwv == pytest.approx((2 / 3 - 999.9 / 3597 + 0 - 999.9 / 3599) / 2)
    assert [error.start for error in score.errors if error.kind == "missed"] == [10 * SECOND, 30 * SECOND]


@pytest.mark.parametrize(
    ("rest", "occurs"),
    [
        (["1 2.5 1 door lex a"], 1),
        (["1 2.51 1 door lex a"], 0),
        (["1 2 1 door lex b"], 0),
        (["2 2 1 door lex a"], 0),
        (["1 2 1 uh fp a", "1 3 1 door lex a"], 1),
        (["1 2 1 wing lex a", "1 3 1 door lex a"], 0),
    ],
)
def test_a_phrase_is_one_speakers_unbroken_words(rest, occurs):
    score = score_keywords(lexemes("1 1 1 east lex a", *rest), hits(), KEYWORDS, duration=HOUR)
    assert score.by_keyword["2"].targets == occurs


def test_a_hit_on_the_other_channel_is_a_false_alarm():
    reference = lexemes("1 1 1 yes lex a", "2 5 1 door lex b")
    assert counts(score_keywords(reference, hits("1 1 5 1 YES"), KEYWORDS, duration=HOUR))[0] == (1, 0, 1)


def test_marked_up_text_with_some_word_times():
    words = (Word("^East", SECOND, 2 * SECOND), Word("door.", 3 * SECOND, 4 * SECOND))
    segment = Segment(0, 9 * SECOND, "Ann", "^East %uh door. {laugh} ((window))", words=words)
    reference = Transcript([segment], channels=[Channel(0, "talk")])
    found = hits("2 1 1 3 YES", "3 1 7 1 YES")
    score = score_keywords(reference, found, KEYWORDS, duration=HOUR, profile=profile_of(reference))
    assert counts(score) == [(1, 0, 0), (1, 1, 0), (1, 1, 0)]
    assert counts(score_keywords(reference, found, KEYWORDS, duration=HOUR))[0] == (1, 0, 0)


def test_the_ecf_gives_the_duration_and_limits_what_is_scored():
    excerpts = ecf("talk.sph 1 0 100 cts", "talk.sph 2 0 100 cts", "side 1 0 60 splitcts")
    assert searched_time(excerpts) == 130 * SECOND
    reference = lexemes("1 1 1 door lex a", "1 200 1 door lex a")
    assert counts(score_keywords(reference, hits("1 1 1 1 YES", "1 1 150 1 YES"), KEYWORDS, excerpts))[0] == (
        1,
        1,
        0,
    )
    with pytest.raises(TurnscribeError, match=r"a\.ecf\.xml.*1.*tbeg"):
        ecf("talk 1 soon 100 cts")


SPANS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 12)), max_size=8).map(
    lambda rows: [(start * SECOND // 4, (start + length) * SECOND // 4) for start, length in rows]
)


@given(SPANS, SPANS)
def test_as_many_hits_as_possible_are_paired(targets, claimed):
    reach = {
        (one, other): int(start - TOLERANCE <= sum(hit) / 2 <= end + TOLERANCE)
        for one, (start, end) in enumerate(targets)
        for other, hit in enumerate(claimed)
    }
    missed, false = unmatched(targets, claimed)
    assert len(targets) - len(missed) == len(claimed) - len(false) == len(best_pairs(reach))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"duration": None}, "ECF or a duration"),
        ({"duration": SECOND}, "too short"),
        ({"keywords": {"1": "roof"}}, "No keyword occurs"),
        ({"keywords": {"9": "door"}}, "has no '1'"),
        ({"hits": Transcript([Segment(0, 1)])}, "not a kwslist"),
        ({"reference": Transcript([Segment(0, 1, text="door")])}, "no word times"),
    ],
)
def test_what_cannot_be_scored_is_refused(changes, cause):
    usual = {"reference": lexemes("1 1 1 door lex a"), "hits": hits("1 1 1 1 YES"), "duration": HOUR}
    with pytest.raises(TurnscribeError, match=cause):
        score_keywords(**{**usual, "keywords": KEYWORDS, **changes})


@pytest.mark.parametrize(
    ("name", "excerpt", "expected", "atwv"),
    [
        # From F4DE's KWSEval/test/KWSEval/res_test6a.txt and res_test7a.txt.
        ("test5", "FILE01.sph 1 0 50 bnews", [(10, 10, 0), (10, 5, 0), (5, 2, 0)], 0.6333),
        ("test8.cantonese", "file 1 0 50 bnews", [(1, 1, 0), (1, 0, 0)], 0.5),
    ],
)
def test_nists_saved_results(data, name, excerpt, expected, atwv):
    reference = read((data / f"formats/rttm/f4de__{name}.rttm").read_text("utf-8"))
    found = read((data / f"formats/kws/f4de__{name}.kwslist.xml").read_text("utf-8"))
    keywords = read_keywords(Source((data / f"formats/kws/f4de__{name}.kwlist.xml").read_bytes()))
    score = score_keywords(reference, found, keywords, ecf(excerpt))
    assert [own for own in counts(score) if own[0]] == expected
    assert round(score.atwv, 4) == atwv
