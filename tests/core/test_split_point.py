import pytest

from turnscribe.core.model import Segment, Word
from turnscribe.core.split_point import likeliest_caret
from turnscribe.storage.profiles import load_profile


def cut(text, share, time=0, words=()):
    caret = likeliest_caret(load_profile("ctr"), Segment(0, 100, text=text, words=words), time, share)
    return f"{text[:caret]}|{text[caret:]}"


@pytest.mark.parametrize(
    ("marked", "share"),
    [("one two |six ten", 0.45), ("one |two", 0.01), ("word|", 0.8), ("|", 0.5), ("你好，|再见", 0.5)],
)
def test_by_share_of_speech(marked, share):
    assert cut(marked.replace("|", ""), share) == marked


def test_word_times_overrule_the_share():
    words = (Word("a", 0, 60), Word("b", 70, 80))
    assert cut("a b long words follow", 0.9, 65, words) == "a |b long words follow"


def test_never_within_a_tag_or_before_punctuation():
    text = 'so (( )) , <foreign lang="Old Norse"> ja </foreign> ((well)) no'
    places = {cut(text, share / 50).index("|") for share in range(51)}
    assert places == {text.index(start) for start in ("(( ))", "<foreign", "((well", "no")}
