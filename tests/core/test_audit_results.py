import pytest

from turnscribe.core.audit_results import results
from turnscribe.core.questionnaire import Judgment
from turnscribe.storage.questionnaires import load_questionnaire


def tables(name, judgments):
    return results(load_questionnaire(name), judgments)


def test_kappa_is_cohens_and_leaves_out_skipped_questions():
    pairs = [("Yes", "Yes")] * 20 + [("Yes", "No")] * 5 + [("No", "Yes")] * 10 + [("No", "No")] * 15
    judgments = [
        Judgment(
            str(clip), who, {"mostly_speech": value} | ({"speech_clarity": "clear"} if value == "Yes" else {})
        )
        for clip, pair in enumerate(pairs)
        for who, value in zip("ab", pair, strict=True)
    ]
    speech, clarity = tables("mls-language", judgments)["agreement"]
    # Observed 0.7, by chance 0.5.
    assert (speech["compared"], speech["agreed"], speech["kappa"]) == (50, 70, 0.4)
    assert (clarity["compared"], clarity["kappa"]) == (20, None)


def test_distractors_and_confusions():
    def judged(clip, kind, language, answer):
        facts = {"audit_type": kind, "language_code": language, "auditor_lang": "pol"}
        answers = {"mostly_speech": "Yes", "all_target_lang": answer} if answer else {"mostly_speech": "No"}
        return Judgment(str(clip), "a", answers, facts=facts)

    given = [("distractor", "cmn", answer) for answer in ("No", "No", "No", "Yes", "")]
    given += [("confusable", "rus", "Yes"), ("confusable", "rus", "No"), ("target", "pol", "Yes")]
    found = tables("mls-language", [judged(n, *each) for n, each in enumerate(given)])
    assert found["distractors"] == [{"auditor": "a", "distractors": 4, "rejected": 3, "accuracy": 75}]
    assert {row["language_code"]: row["percent"] for row in found["confusions"]} == {
        "cmn": 25,
        "pol": 100,
        "rus": 50,
    }
    assert " ".join(found["judgments"][0]) == (
        "auditor_id audit_type auditor_lang audio_id language_code all_target_lang off_target_lang "
        "mostly_speech speech_clarity single_speaker native_speaker speaker_sex comment"
    )


def test_listeners_for_different_languages_are_not_compared():
    judgments = [Judgment("x", who, {"language": "non-speech"}, facts={"auditor_lang": who}) for who in "ab"]
    assert "agreement" not in tables("rats-language", judgments)


def test_mean_and_deviation_per_channel():
    scores = [("A", "1"), ("A", "3"), ("A", "5"), ("B", "4")]
    judgments = [
        Judgment(str(n), "a", {"intelligibility": score}, facts={"channel": channel})
        for n, (channel, score) in enumerate(scores)
    ]
    rows = tables("rats-intelligibility", judgments)["channels"]
    assert [(row["channel"], row["mean"], row["stdev"]) for row in rows] == [("A", 3, 2), ("B", 4, None)]


def test_listeners_who_prefer_one_system_agree_whichever_side_it_was_on():
    sides = {"a": ("old", "new", "B"), "b": ("new", "old", "A"), "c": ("new", "old", "B")}
    judgments = [
        Judgment("x", who, {"preferred": side}, facts={"played_as_a": a, "played_as_b": b})
        for who, (a, b, side) in sides.items()
    ]
    found = tables("ab-test", judgments)
    assert [row["agreed"] for row in found["agreement"]] == [100, 0, 0, 33.33]
    # Fleiss's kappa of one item that is rated two to one.
    assert found["agreement"][-1]["kappa"] == pytest.approx(-0.5)
    assert [(row["answer"], row["count"]) for row in found["answers"]] == [("new", 2), ("old", 1)]
