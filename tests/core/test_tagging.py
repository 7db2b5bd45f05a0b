import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.markup import Part, tokenize, unclosed
from turnscribe.core.profile import Meaning
from turnscribe.core.tagging import apply_tag, completions, split_text
from turnscribe.storage.profiles import load_profile

CTR = load_profile("ctr")


@pytest.mark.parametrize(
    ("meaning", "before", "after"),
    [
        (Meaning.UNCERTAIN, "one t|wo thr|ee four", "one ((two three))| four"),
        (Meaning.UNCERTAIN, "one two|", "one ((two))|"),
        (Meaning.UNCERTAIN, "one |", "one (( ))|"),
        (Meaning.UNCERTAIN, "one ((tw|o)).", "one two|."),
        (Meaning.NAME, "to |new york|.", "to ^new ^york|."),
        (Meaning.NAME, "to ^Bo|b", "to Bob|"),
        (Meaning.PARTIAL, "absolu |", "absolu- |"),
        (Meaning.NOISE, "on|e two", "one {laugh} |two"),
        (Meaning.REDACTION, "a |b ((c| d)) e", "a <redact>b ((c d))</redact>| e"),
        (Meaning.FOREIGN, "so |", 'so <foreign lang="Farsi">|</foreign>'),
    ],
)
def test_tag_keys_work_on_whole_words(meaning, before, after):
    start, end = before.index("|"), before.rindex("|") - (before.count("|") - 1)
    text, caret = apply_tag(CTR, CTR.tag_for(meaning), before.replace("|", ""), start, end, "Farsi")
    assert text[:caret] + "|" + text[caret:] == after


NESTED = 'a <redact>b <foreign lang="Modern Greek">((c d)) e</foreign></redact> {laugh} (( )) f'


@given(st.integers(0, len(NESTED)))
def test_paired_tags_survive_a_split_anywhere(caret):
    text, cut = split_text(CTR, NESTED, caret)
    halves = [tokenize(CTR, half.strip()) for half in (text[:cut], text[cut:])]
    assert not any(map(unclosed, halves))
    assert not any(token.part is Part.UNKNOWN for half in halves for token in half)

    def words(tokens):
        return [(token.text, token.inside) for token in tokens if token.part is Part.WORD]

    assert words(halves[0] + halves[1]) == words(tokenize(CTR, NESTED))


def test_completion_stops_once_a_tag_is_whole():
    assert completions(CTR, "so {L", []) == (2, ["{laugh}", "{lipsmack}"])
    assert completions(CTR, "<redact>a </", []) == (2, ["</redact>"])
    assert completions(CTR, "so %uh", []) == completions(CTR, "so", []) == (0, [])
