import pytest

from turnscribe.core import names
from turnscribe.core.errors import EditError
from turnscribe.core.model import Segment
from turnscribe.core.respelling import respelt
from turnscribe.storage.profiles import load_profile

CTR = load_profile("ctr")


def listed(*texts):
    tallies = {str(n): names.tally(CTR, [Segment(0, 1, text=text)]) for n, text in enumerate(texts)}
    return {name.spelling: name for name in names.listed(tallies)}


def test_marked_and_capitalised_words_are_listed_with_unmarked_spellings():
    found = listed(
        "Then ^Jon's dog met Mary. Mary said I'm ~A a fan", "NATO told jon and ^Jon", "ALL IN CAPITALS"
    )
    assert {spelling: name.files for spelling, name in found.items()} == {
        "~A": {"0": 1},
        "^Jon": {"0": 1, "1": 1},
        "jon": {"1": 1},
        "Mary": {"0": 2},
        "NATO": {"1": 1},
    }


def test_redacted_and_partial_names_are_not_listed():
    assert list(listed("ask <redact>^Smith or Jones</redact> or ^Jo- ^Joe")) == ["^Joe"]


def test_near_duplicates_come_most_alike_first():
    found = listed("^Steven ^Stephen steven ^Stevens ^Mary")
    assert found["^Steven"].similar == ["steven", "^Stevens", "^Stephen"] and found["^Mary"].similar == []


@pytest.mark.parametrize(
    "profile, new, result",
    [
        ("ctr", "John", "+^John's ((John)), jon Jonas"),
        ("ctr", "^John", "+^John's ((^John)), jon Jonas"),
        ("ctr", "Jo Ann", "+^Jo ^Ann's ((Jo Ann)), jon Jonas"),
        ("qtr", "^John", "+^Jon's ((John)), jon Jonas"),
    ],
)
def test_unifying_keeps_endings_and_writes_only_marks_that_the_profile_has(profile, new, result):
    segment = Segment(0, 1, text="+^Jon's ((Jhon)), jon Jonas")
    old = ["^Jon", "Jhon"] if profile == "ctr" else ["Jhon"]
    assert respelt(names.unifying(load_profile(profile), [segment], old, new)).added[0].text == result


@pytest.mark.parametrize("new", ["", " ", "^", "((John", "a <b>"])
def test_a_new_spelling_must_be_words(new):
    with pytest.raises(EditError):
        names.checked_name(new)
