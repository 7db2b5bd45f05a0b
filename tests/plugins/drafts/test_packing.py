from collections import Counter

import numpy as np
import pytest

pytest.importorskip("faster_whisper", reason="drafts need turnscribe[drafts]")

from turnscribe.plugins.drafts import packing  # noqa: E402
from turnscribe.plugins.drafts.clips import Clip  # noqa: E402
from turnscribe.plugins.drafts.hearing import Hearing  # noqa: E402
from turnscribe.plugins.drafts.inventions import is_invented, without_loops  # noqa: E402
from turnscribe.plugins.drafts.whisper import RATE, Heard, Reading  # noqa: E402


def clip(seconds, segment=0, voice=1.0):
    return Clip(segment, 0, np.ones(int(seconds * RATE), np.float32), np.full(int(seconds * 31), voice), 0)


def said(text, start=0.0, confidence=0.9):
    return [
        Heard(f" {word}", start + n * 0.3, start + (n + 1) * 0.3, confidence)
        for n, word in enumerate(text.split())
    ]


def text_of(words):
    return "".join(word.text for word in words).strip()


class Scripted:
    """Stands in for Whisper, and gives the readings in turn."""

    def __init__(self, *readings, language="en"):
        self.readings, self.heard_as = list(readings), language

    def encode(self, samples):
        return samples

    def language(self, encoded, span=None):
        return self.heard_as, 0.99

    def read(self, encoded, seconds, language, prompt):
        return Reading(self.readings.pop(0), False, 0.0)


def test_packs_keep_the_order_and_fit_the_window():
    packs = list(packing.packs(clip(seconds, n) for n, seconds in enumerate([2] * 12 + [28, 1])))
    assert [[c.segment for c in pack] for pack in packs] == [list(range(9)), [9, 10, 11], [12], [13]]
    assert max(len(packing.sound(pack)) for pack in packs) <= 30 * RATE


def test_words_go_to_their_own_clips_even_when_stretched_over_the_gap():
    words = [*said("Good morning.", 0.5), Heard(" Hello", 1.1, 3.8, 0.9), *said("there.", 3.8)]
    shares, unsure = packing.share_out([clip(2), clip(1)], words)
    assert list(map(text_of, shares)) == ["Good morning.", "Hello there."] and not unsure


def test_a_sentence_that_opens_just_before_a_gap_is_not_trusted():
    words = [*said("I am Ann. Hi,", 0.5), *said("my name is Bo.", 3.0)]
    assert packing.share_out([clip(1.4), clip(1.4)], words)[1] == {0, 1}


def test_a_strayed_word_and_a_skipped_clip_are_heard_again():
    first = [*said("Fine.", 0.5), *said("What", 2.7), *said("day is it?", 4.5)]
    whisper = Scripted(first, said("Monday.", 2.5), said("What day is it?", 0.5), [])
    pack = [clip(1, 0), clip(1, 1, voice=0.5), clip(1, 2), clip(1, 3)]
    outcomes = Hearing(whisper, [], lambda: None, Counter()).hear(pack, "en")
    assert {o.segment: text_of(o.words) for o in outcomes} == {0: "Fine.", 2: "What day is it?", 3: "Monday."}


def test_speech_that_was_passed_over_is_read_again():
    whisper = Scripted([Heard(" Bye.", 0, 2.5, 0.9)], said("This is the bank. Bye.", 0.9))
    (outcome,) = Hearing(whisper, [], lambda: None, Counter()).hear([clip(2)], "en")
    assert text_of(outcome.words) == "This is the bank. Bye."


@pytest.mark.parametrize("confidence, language", [(0.4, "en"), (0.9, "tl")])
def test_another_language_must_read_better_than_the_usual_one(confidence, language):
    whisper = Scripted(
        said("Halong ba ang ka.", 0.8, confidence), said("Hello, the bank here.", 0.8, 0.6), language="tl"
    )
    (outcome,) = Hearing(whisper, [], lambda: None, Counter(en=50)).hear([clip(2)], "")
    assert outcome.language == language


def test_loops_are_cut_but_people_may_repeat_themselves():
    once = without_loops(said("So " + "thank you, " * 9 + "bye."))
    assert text_of(once) == "So thank you, bye." and once[1].confidence == 0
    for text in ("no no no no", "zero zero zero zero zero zero one", "I was I was I was going"):
        assert text_of(without_loops(said(text))) == text


def test_stock_phrases_are_dropped_only_where_the_sound_does_not_bear_them_out():
    assert is_invented(clip(2, voice=0.4), said("Thanks for watching!"), 0.0, "")
    assert is_invented(clip(2, voice=0.4), said("Thank you."), 0.8, "")
    assert is_invented(clip(2), said("Ann, Bob, Cy, Di.", 0, 0.6), 0.0, "Ann, Bob, Cy, Di. Um.")
    assert not is_invented(clip(2), said("Thanks for watching!"), 0.0, "")
    assert not is_invented(clip(2), said("Thank you."), 0.1, "")
