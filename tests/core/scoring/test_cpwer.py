import itertools
import random

import pytest
from meeteval.wer import cp_word_error_rate
from support.sclite import load, random_text

from turnscribe.core.model import Kind, Segment
from turnscribe.core.scoring import voice_match
from turnscribe.core.scoring.cpwer import score_speakers
from turnscribe.core.transcript import Transcript


@pytest.fixture(params=[0, voice_match._LONG], ids=["counting shared words first", "as usual"])
def either_start(request, monkeypatch):
    monkeypatch.setattr(voice_match, "_LONG", request.param)


def beside_meeteval(reference, hypothesis):
    def voices(transcript):
        names = dict.fromkeys(s.speaker for s in transcript.segments)
        return {n: " ".join(s.text.lower() for s in transcript.segments if s.speaker == n) for n in names}

    return score_speakers(reference, hypothesis), cp_word_error_rate(voices(reference), voices(hypothesis))


def meeting(chance, speakers):
    turns = range(chance.randint(1, 8))
    texts = [random_text(chance, "abcd", chance.randint(1, 6)) for _ in turns]
    return Transcript(Segment(at, at + 2, chance.choice(speakers), texts[at]) for at in turns)


def test_random_meetings(either_start):
    chance = random.Random(0)
    for _ in range(200):
        ours, theirs = beside_meeteval(meeting(chance, "ABC"), meeting(chance, "WXYZ"))
        assert (ours.errors, ours.words) == (theirs.errors, theirs.length)


def test_kinds_of_error_for_one_speaker():
    chance = random.Random(1)
    for _ in range(200):
        ours, theirs = beside_meeteval(meeting(chance, "A"), meeting(chance, "X"))
        assert ours.four[1:] == (theirs.substitutions, theirs.deletions, theirs.insertions)


def test_real_files(data):
    files = [
        (path, path.with_name(path.name.replace("human", "asr"))) for path in data.glob("calls/*.human.stm")
    ]
    files.append((data / "system-outputs/4386541.human.stm", data / "system-outputs/4386541.google.ctm"))
    for reference, hypothesis in files:
        ours, theirs = beside_meeteval(load(reference), load(hypothesis))
        assert ours.four[1:] == (theirs.substitutions, theirs.deletions, theirs.insertions)
        assert ours.words == theirs.length


def test_alternatives_ignored_spans_and_a_speaker_too_many():
    reference = [Segment(0, 1, "Ann", "{ a / b } (uh) c"), Segment(1, 2, "Ben", "d")]
    reference.append(Segment(2, 3, kind=Kind.UNSCORED))
    hypothesis = [Segment(0, 1, "2", "b c"), Segment(1, 2, "1", "d"), Segment(2, 3, "1", "x")]
    score = score_speakers(Transcript(reference), Transcript([*hypothesis, Segment(3, 4, "3", "y")]))
    assert {name: counts.four for name, counts in score.by_speaker.items()} == {
        "Ann": (3, 0, 0, 0),
        "Ben": (1, 0, 0, 0),
        "3 (unmatched)": (0, 0, 0, 1),
    }


def test_optional_words_and_alternatives_get_the_best_of_all_pairings(either_start):
    chance = random.Random(1)
    words = ["a", "b", "c", "abc", "(a)", "(b)", "(ab-)", "{ a / b c }", "{ c / @ }"]

    def errors(texts, others):
        sides = (
            Transcript(Segment(0, 1, f"S{n}", text) for n, text in enumerate(side))
            for side in (texts, others)
        )
        return score_speakers(*sides).errors

    for _ in range(60):
        ours, theirs = (
            [" ".join(chance.choices(words, k=chance.randint(1, 5))) for _ in range(3)] for _ in range(2)
        )
        orders = itertools.permutations(theirs)
        best = min(sum(errors([a], [b]) for a, b in zip(ours, order, strict=True)) for order in orders)
        assert errors(ours, theirs) == best
