"""What an audit asks, which questions an answer skips, and what the auditor said."""

import re
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

NO_RESPONSE = "NO RESPONSE"
SIDES = ("A", "B")
_PLACEHOLDER = re.compile(r"\{(\w+)(?:\|([^{}]*))?\}")

Name = Annotated[str, Meta(pattern=r"^\w+$")]
Condition = dict[str, list[str]]
"""Holds when each question named has one of the values listed."""


def holds(condition: Condition, answers: Mapping[str, str]) -> bool:
    return all(answers.get(name) in values for name, values in condition.items())


class Clip(Struct, frozen=True):
    """What one round of questions is about."""

    id: str
    paths: tuple[str, ...]
    """Absolute. Usually one audio file; A and B in a paired test; or all the clips of a call."""
    reference: str = ""
    """An audio file to compare with."""
    facts: dict[str, str] = {}
    """Such as `language_code`, `auditor_lang`, `audit_type` and `channel`. Shown only if a question asks."""


class Judgment(Struct, frozen=True):
    clip: str
    auditor: str
    answers: dict[str, str] = {}
    """Values by question name, in the order given. Skipped questions are absent."""
    comment: str = ""
    facts: dict[str, str] = {}
    """Those of the clip."""
    time: str = ""
    """Of the last change, in ISO 8601."""
    seconds: float = 0.0
    """How long the auditor had the clip on the screen."""


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    key: Annotated[str, Meta(pattern=r"^\S$")]
    value: Annotated[str, Meta(min_length=1)]
    label: str = ""
    """What the auditor reads, if not the value."""


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    """Its column in the results."""
    text: str
    answers: Annotated[list[Answer], Meta(max_length=20)] = []
    """With none, the answer is typed."""
    only_if: Condition = {}
    needs_reference: bool = False

    def __post_init__(self) -> None:
        keys = {answer.key.casefold() for answer in self.answers}
        if len(keys) < len(self.answers) or len(set(self.values)) < len(self.answers):
            raise ValueError(f"two answers to {self.name} have the same key or value")

    @property
    def values(self) -> list[str]:
        return [answer.value for answer in self.answers]

    @property
    def needed_facts(self) -> list[str]:
        return [match[1] for match in _PLACEHOLDER.finditer(self.text) if match[2] is None]

    def wording(self, facts: Mapping[str, str]) -> str:
        """Fills in each `{fact}` or `{fact|words for when it is unknown}`."""
        return _PLACEHOLDER.sub(lambda match: facts.get(match[1]) or match[2] or "?", self.text)


class Questionnaire(Struct, frozen=True, forbid_unknown_fields=True):
    """docs/auditing.md describes the fields."""

    title: str
    questions: Annotated[list[Question], Meta(min_length=1, max_length=200)]
    name: str = ""
    """That of its file."""
    instructions: str = ""
    hear_all: bool = False
    blind: bool = False
    seed: int = 0
    columns: list[Name] = []
    folders: list[Name] = []
    together: str = ""
    reference: str = ""
    once: str = ""
    pairs: str = ""
    follows: str = ""
    passes: Condition = {}
    in_language: Condition = {}

    def __post_init__(self) -> None:
        earlier: dict[str, Question] = {}
        for question in self.questions:
            if question.name in earlier:
                raise ValueError(f"two questions are called {question.name}")
            _check(question.only_if, earlier, f"only_if of {question.name}")
            earlier[question.name] = question
        _check(self.passes, earlier, "passes")
        _check(self.in_language, earlier, "in_language")
        if sum(map(bool, (self.together, self.once, self.pairs))) > 1:
            raise ValueError("only one of together, once and pairs can be set")
        if self.pairs and not self.blind:
            raise ValueError("pairs needs blind = true")

    def next_question(self, answers: Mapping[str, str], has_reference: bool = False) -> Question | None:
        """None when the judgment is complete."""
        for question in self.questions:
            wanted = holds(question.only_if, answers) and (has_reference or not question.needs_reference)
            if wanted and question.name not in answers:
                return question
        return None

    def is_complete(self, judgment: Judgment) -> bool:
        return self.next_question(judgment.answers, bool(judgment.facts.get("reference"))) is None


def _check(condition: Condition, questions: Mapping[str, Question], place: str) -> None:
    for name, values in condition.items():
        if name not in questions:
            raise ValueError(f"{place} names {name}, which is not an earlier question")
        if unknown := [value for value in values if value not in questions[name].values]:
            raise ValueError(f"{place} names {unknown[0]}, which is not an answer to {name}")
