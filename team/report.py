"""Progress, real-time rates and consistency, by person, language, data set and task."""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import groupby, pairwise, permutations
from operator import attrgetter
from typing import NamedTuple

from ..core.errors import TurnscribeError
from ..core.progress import Progress, no_progress
from ..core.scoring.agreement import Agreement, agreement
from ..core.scoring.report import Report, Row
from ..storage.profiles import profile_of
from ..storage.questionnaires import load_questionnaire
from . import rows
from .delivery import audit_tables, journeys
from .team import Team
from .values import JudgmentRow, TaskRow
from .working_copies import read_version

GROUPS = {"person": "person", "language": "language", "data_set": "data_set", "task": "stage"}
_NOTES = [
    "The real-time rate is working time over the length of the audio, for work that is done.",
    "Word disagreement and kappa are between the halves of blind pairs.",
    "Words changed is the same measure, between a version and the next pass or the adjudication.",
    "Answers agreed is among the questions that two auditors answered about one clip.",
]
_PLOTTED = {
    "percent_done": ("Done, %", ("task", "language", "data_set")),
    "real_time_rate": ("Real-time rate", ("person", "task")),
    "word_disagreement": ("Word disagreement, %", ("person", "language")),
    "percent_words_changed": ("Words changed, %", ("person",)),
    "percent_answers_agreed": ("Answers agreed, %", ("person", "language")),
}


class Bars(NamedTuple):
    title: str
    values: list[tuple[str, float]]
    full: float
    """The value of a bar that fills the width."""


class _Consistency(NamedTuple):
    """Each is by task."""

    twin: dict[int, Agreement]
    later: dict[int, Agreement]
    answers: dict[int, Counter[bool]]


def team_report(team: Team, progress: Progress = no_progress) -> Report:
    tasks, judged = [task for task in rows.tasks(team) if task.state != "withdrawn"], rows.judgments(team)
    found = _Consistency(*_compared(team, tasks, progress), _answers_agreed(judged))
    tables: dict[str, list[Row]] = {}
    for name, field in GROUPS.items():
        groups: dict[str, list[TaskRow]] = {}
        for task in tasks:
            if (key := getattr(task, field)) or field != "person":
                groups.setdefault(key, []).append(task)
        keys = list(groups) if name == "task" else sorted(groups)
        tables[f"by_{name}"] = [{name: key, **_figures(groups[key], found)} for key in keys]
    tables["problems"] = [
        {"id": t.id, "recording": t.recording, "task": t.stage, "person": t.person, "note": t.note}
        for t in tasks
        if t.state == "problem"
    ]
    audits = audit_tables(judged)
    for name in ("agreement", "distractors", "confusions"):
        tables[f"audit_{name}"] = [
            {"questionnaire": key, **row} for key, own in audits.items() for row in own.get(name, [])
        ]
    return Report("The team's work", _figures(tasks, found), tables, list(_NOTES))


def plots(report: Report) -> list[Bars]:
    return [
        Bars(f"{title}, by {group.replace('_', ' ')}", values, _full(key, values))
        for key, (title, groups) in _PLOTTED.items()
        for group in groups
        for table in [report.breakdowns[f"by_{group}"]]
        if (values := [(row[group] or "(none)", row[key]) for row in table if row[key] is not None])
    ]


def _full(key: str, values: list[tuple[str, float]]) -> float:
    return 100 if key in ("percent_done", "percent_answers_agreed") else max(n for _, n in values) or 1


def _figures(tasks: list[TaskRow], found: _Consistency) -> Row:
    def ratio(part: float, whole: float, scale: int = 1) -> float | None:
        return scale * part / whole if whole else None

    def pooled(by_task: dict[int, Agreement]) -> Agreement:
        return sum((by_task[task.id] for task in tasks if task.id in by_task), Agreement())

    done = [task for task in tasks if task.state == "done"]
    timed = [task for task in done if task.active_seconds]
    twin, answers = pooled(found.twin), sum((found.answers.get(t.id, Counter()) for t in tasks), Counter())
    return {
        "tasks": len(tasks),
        "done": len(done),
        "percent_done": ratio(len(done), len(tasks), 100),
        "audio_hours_done": sum(task.seconds for task in done) / 3600,
        "real_time_rate": ratio(sum(t.active_seconds for t in timed), sum(t.seconds for t in timed)),
        "word_disagreement": twin.word_disagreement,
        "kappa": twin.kappa,
        "percent_words_changed": pooled(found.later).word_disagreement,
        "percent_answers_agreed": ratio(answers[True], answers.total(), 100),
    }


def _compared(
    team: Team, tasks: list[TaskRow], progress: Progress
) -> tuple[dict[int, Agreement], dict[int, Agreement]]:
    """Each version against its blind twin, and against what the next stage made of it."""
    twin, later = {}, {}
    audio = {recording.name: recording.audio for recording in rows.recordings(team)}
    begun = [done for steps in journeys(tasks) if len(done := [t for t in steps if t.version]) > 1]
    for number, steps in enumerate(begun):
        progress(number / len(begun))
        read = {t.id: read_version(rows.content(team, t.version or 0), audio[t.recording]) for t in steps}
        stages = [[task.id for task in own] for _, own in groupby(steps, attrgetter("stage"))]
        for stage, following in pairwise([*stages, []]):
            version = read[stage[0]]
            profile = profile_of(version)
            # A version with no segments has nothing to compare.
            with suppress(TurnscribeError):
                if len(stage) == 2:
                    found = agreement(version, read[stage[1]], profile)
                    twin |= dict.fromkeys(stage, Agreement(found.words, found.word_errors, found.talkers))
            for task in stage if following else ():
                with suppress(TurnscribeError):
                    found = agreement(read[task], read[following[0]], profile)
                    later[task] = Agreement(found.words, found.word_errors)
    return twin, later


def _answers_agreed(judged: list[JudgmentRow]) -> dict[int, Counter[bool]]:
    shared, agreed = defaultdict(list), defaultdict(Counter)
    choices = {
        name: {question.name for question in load_questionnaire(name).questions if question.answers}
        for name in {row.questionnaire for row in judged}
    }
    for row in judged:
        shared[row.questionnaire, row.auditor_language, row.recording.name].append(row)
    for group in shared.values():
        for one, other in permutations(group, 2):
            asked = choices[one.questionnaire] & one.answers.keys() & other.answers.keys()
            agreed[one.kit].update(one.answers[name] == other.answers[name] for name in asked)
    return agreed
