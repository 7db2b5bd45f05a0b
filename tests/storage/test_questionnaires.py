import pytest

from turnscribe.core.errors import TurnscribeError
from turnscribe.storage.questionnaires import load_questionnaire, questionnaire_files

OWN = """title = "Qualité générale"
[[questions]]
name = "good"
text = "Good?"
answers = [{ key = "y", value = "yes" }, { key = "n", value = "no" }]
[[questions]]
name = "why"
text = "Why not, {speaker|friend}? {0.__class__}"
only_if = { good = ["no"] }
"""


@pytest.mark.parametrize("name", questionnaire_files())
def test_every_shipped_question_can_be_reached(name):
    questionnaire = load_questionnaire(name)

    def reached(answers):
        if question := questionnaire.next_question(answers, has_reference=True):
            yield question.name
            for value in question.values or [""]:
                yield from reached(answers | {question.name: value})

    assert set(reached({})) == {question.name for question in questionnaire.questions}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ones_own_is_found_beside_the_clips(tmp_path, encoding):
    (tmp_path / "questionnaires").mkdir()
    (tmp_path / "questionnaires" / "Own.toml").write_text(OWN, encoding, newline="\r\n")
    own = load_questionnaire("own", tmp_path)
    assert own.title == "Qualité générale" and own.next_question({"good": "yes"}) is None
    assert own.next_question({"good": "no"}).wording({}) == "Why not, friend? {0.__class__}"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('key = "n"', 'key = "Y"', "same key"),
        ('["no"]', '["No"]', "No, which is not an answer to good"),
        ("{ good", "{ why", "not an earlier question"),
        ('"why"', '"good"', "two questions"),
        ("only_if", "onlyif", "unknown field `onlyif`"),
        ('"Good?"', '"Good?', "line 4"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, cause):
    (path := tmp_path / "own.toml").write_text(OWN.replace(old, new), "utf-8")
    with pytest.raises(TurnscribeError, match=f"own.toml.*{cause}"):
        load_questionnaire(str(path))
