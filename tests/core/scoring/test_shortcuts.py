"""Quick ways for ordinary text give what the general ones do."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from turnscribe.core.adjudication.units import _starts, _starts_by_chunk
from turnscribe.core.model import Segment
from turnscribe.core.profile import Meaning, Profile, Tag
from turnscribe.core.scoring.alignment import align
from turnscribe.core.scoring.network import Network
from turnscribe.core.scoring.plain import plain_steps
from turnscribe.core.scoring.wording import Wording, WordOptions
from turnscribe.core.scoring_text import as_hypothesis, as_reference
from turnscribe.core.transcript import Transcript
from turnscribe.storage.profiles import load_profile

ODD = Profile(
    "odd",
    (
        Tag("pause", Meaning.FILLED_PAUSE, alone=("um", "you know")),
        Tag("doubt", Meaning.UNCERTAIN, alone=("xxx",), open="BEGIN", close="END"),
    ),
)
PROFILES = [ODD, *(load_profile(name, Path()) for name in ("ctr", "qtr"))]
CHUNKS = ["a", "So", "it's", "well,", "--", "ab-", "%uh", "~FBI", "^Ann", "我ok", "", "(a)", "((", "))", "/"]
CHUNKS += ["um", "you", "know", "xxx", "BEGIN", "END", "{laugh}"]
words = st.lists(st.sampled_from("abc"), max_size=9)


@settings(derandomize=True, max_examples=500)
@given(words, words)
def test_plain_words_break_ties_as_the_table_does(ours, theirs):
    assert plain_steps(ours, theirs) == [step for _, _, step in align(Network([ours]), Network([theirs]))]


def test_notation_is_not_plain():
    for word in ("(a)", "@", "{", "ab-", "-ab"):
        assert plain_steps([word], ["a"]) is plain_steps(["a"], [word]) is None


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(st.sampled_from(PROFILES), st.lists(st.sampled_from(CHUNKS), max_size=4).map(" ".join))
def test_text_reads_the_same_by_chunk_as_whole(profile, text):
    segment = Segment(0, 1, text=text)
    transcript = Transcript([segment])
    for hypothesis, rewrite in enumerate((as_reference, as_hypothesis)):
        wording = Wording(transcript, transcript, WordOptions(profile), bool(hypothesis))
        assert wording.segments([segment]) == [rewrite(profile, segment)]
    assert _starts_by_chunk(profile, text) == _starts(profile, text)
