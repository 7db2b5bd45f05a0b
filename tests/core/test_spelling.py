import pytest

from turnscribe.core.markup import tokenize
from turnscribe.storage.dictionaries import load_speller
from turnscribe.storage.profiles import load_profile


@pytest.fixture
def speller(tmp_path):
    return load_speller("en_US", tmp_path)


def unknown(speller, text, profile="ctr"):
    return [token.text for token in tokenize(load_profile(profile), text) if speller.misspelt(token)]


@pytest.mark.parametrize(
    "text",
    [
        "i think i'm off on friday with mcdonald",
        "IT'S FINE it’s twenty-five",
        "uh-huh mhm Mm-hmm %uh {laugh}",
        "absolu- -ord ^Xyzzq @UNPROFOR ~QZX *schlump",
        '<foreign lang="French">bonjour madamme</foreign> <redact>Xyzzq</redact>',
        "مرحبا 你好 привет",
        "b4 r&d",
    ],
)
def test_what_a_dictionary_cannot_judge_is_no_misspelling(speller, text):
    assert unknown(speller, text) == []


def test_misspellings_are_found_under_marks_that_do_not_excuse_them(speller):
    assert unknown(speller, "Teh ((recieve)) +probly twenty-fivv") == [
        "Teh",
        "recieve",
        "probly",
        "twenty-fivv",
    ]
    assert unknown(speller, "teh= the", "webtrans") == ["teh"]


def test_a_verdict_on_a_word_does_not_carry_over_to_its_marked_form(speller):
    assert unknown(speller, "^xyzzq xyzzq ^xyzzq xyzzq-") == ["xyzzq"]


def test_a_learnt_word_is_known_in_any_case_and_is_suggested(speller):
    assert unknown(speller, "Kaldi kaldi's") == ["Kaldi", "kaldi's"]
    speller.learn("Kaldi")
    assert unknown(speller, "Kaldi kaldi's") == []
    assert speller.suggestions("kaldy", 1) == ["Kaldi"]
