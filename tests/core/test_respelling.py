from hypothesis import given
from hypothesis import strategies as st

from turnscribe.core.model import Label, Segment, Word
from turnscribe.core.respelling import find, find_again, respelt
from turnscribe.storage.profiles import load_profile

CTR = load_profile("ctr")


def places(segment, word):
    return find(CTR, [segment], lambda token: token.text == word)


def test_a_word_that_becomes_two_shares_its_time_and_labels():
    words = (Word("so", 0, 10), Word("((don't)),", 10, 110, 0.5), Word("go", 110, 120))
    labels = (Label("a", "x", 1, 1), Label("a", "y", 2, 2), Label("b", "whole"))
    old = Segment(0, 120, text="so  ((don't)), go", words=words, labels=labels)
    (new,) = respelt(place.becoming("do not") for place in places(old, "don't")).added
    assert new.text == "so  ((do not)), go"
    assert new.words == (words[0], Word("((do", 10, 50, 0.5), Word("not)),", 50, 110, 0.5), words[2])
    assert new.labels == (Label("a", "x", 1, 2), Label("a", "y", 3, 3), labels[2])


@given(st.lists(st.sampled_from(["it's", "it's,", "+it's", "it", "is"]), max_size=8), st.data())
def test_each_of_several_equal_words_is_found_again_in_any_order(words, data):
    segment = Segment(0, 1, text=" ".join(words))
    found = places(segment, "it's")
    positions = [n for n, word in enumerate(words) if "it's" in word]
    for number in data.draw(st.permutations(range(len(found)))):
        reading = data.draw(st.sampled_from(["it is", "it has"]))
        (segment,) = respelt([find_again(CTR, found[number], segment).becoming(reading)]).added
        words[positions[number]] = words[positions[number]].replace("it's", reading)
        assert segment.text == " ".join(words)
        assert find_again(CTR, found[number], segment) is None
