"""Tables from judgments. Each is a list of rows with the same keys; None is a figure nothing can show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from statistics import fmean, stdev

from .questionnaire import NO_RESPONSE, SIDES, Judgment, Questionnaire, holds
from .scoring.agreement import kappa

Row = dict[str, str | int | float | None]
EVERYONE = "(all)"
_NUMBER = re.compile(r"-?\d{1,9}(\.\d+)?")


def results(questionnaire: Questionnaire, judgments: Iterable[Judgment]) -> dict[str, list[Row]]:
    """Every table that has rows, by name. Give complete judgments, one for each clip and auditor."""
    judgments = sorted(judgments, key=lambda judgment: (judgment.auditor, judgment.clip))
    tables = {
        "judgments": judgment_rows,
        "answers": answer_counts,
        "agreement": agreement,
        "distractors": distractor_accuracy,
        "confusions": language_confusions,
        "channels": channel_means,
    }
    return {name: rows for name, make in tables.items() if (rows := make(questionnaire, judgments))}


def cells(rows: list[Row]) -> list[list[str]]:
    """Headings, then the rows as text."""
    texts = (["" if value is None else str(value) for value in row.values()] for row in rows)
    return [list(rows[0]), *texts]


def judgment_rows(questionnaire: Questionnaire, judgments: list[Judgment]) -> list[Row]:
    names = [question.name for question in questionnaire.questions]
    columns = [*(questionnaire.columns or ["auditor_id", "audio_id"]), *names, "comment"]
    rows: list[Row] = []
    for judgment in judgments:
        values = {
            "audio_id": judgment.clip,
            **judgment.facts,
            "auditor_id": judgment.auditor,
            "comment": judgment.comment,
            "time": judgment.time,
            **{name: _meant(judgment, name) for name in names},
        }
        rows.append({column: values.get(column, "") for column in columns})
    return rows


def answer_counts(questionnaire: Questionnaire, judgments: list[Judgment]) -> list[Row]:
    """In a paired test, for each two systems."""
    rows: list[Row] = []
    for name in _choices(questionnaire):
        groups: dict[str, Counter[str]] = defaultdict(Counter)
        for judgment in judgments:
            groups[" / ".join(sorted(_systems(judgment).values()))][_meant(judgment, name)] += 1
        rows += [
            {"question": name}
            | ({"pair": pair} if questionnaire.pairs else {})
            | {"answer": value, "count": count, "percent": _percent(count, counts.total())}
            for pair, counts in sorted(groups.items())
            for value, count in counts.most_common()
        ]
    return rows


def agreement(questionnaire: Questionnaire, judgments: list[Judgment]) -> list[Row]:
    """Cohen's kappa of each two auditors, on the clips for which both answered the question."""
    shared: dict[tuple[str, str], list[Judgment]] = defaultdict(list)
    for judgment in sorted(judgments, key=lambda judgment: judgment.auditor):
        # Auditors who listen for different languages are not answering the same question.
        shared[judgment.clip, judgment.facts.get("auditor_lang", "")].append(judgment)
    rows: list[Row] = []
    for name in _choices(questionnaire):
        pairs: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
        for group in shared.values():
            given = [(each.auditor, _meant(each, name)) for each in group if name in each.answers]
            for (one, first), (other, second) in combinations(given, 2):
                pairs[one, other][first, second] += 1
        rows += [_agreement(name, *auditors, counts) for auditors, counts in sorted(pairs.items())]
        if len(pairs) > 1:
            pooled = sum(pairs.values(), Counter[tuple[str, str]]())
            # Counted both ways round, so that the order of the auditors' names cannot matter.
            both_ways = pooled + Counter({(b, a): count for (a, b), count in pooled.items()})
            rows.append(_agreement(name, EVERYONE, EVERYONE, both_ways) | {"compared": pooled.total()})
    return rows


def distractor_accuracy(questionnaire: Questionnaire, judgments: list[Judgment]) -> list[Row]:
    """How often each auditor said that a distractor is not in their language."""
    rejected: dict[str, list[bool]] = defaultdict(list)
    for judgment, accepted in _language_verdicts(questionnaire, judgments):
        if judgment.facts.get("audit_type") == "distractor":
            rejected[judgment.auditor].append(not accepted)
    return [
        {"auditor": auditor, "distractors": len(all_), "rejected": sum(all_), "accuracy": _share(all_)}
        for auditor, all_ in sorted(rejected.items())
    ]


def language_confusions(questionnaire: Questionnaire, judgments: list[Judgment]) -> list[Row]:
    """How often listeners for one language took each language's clips for their own."""
    taken: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for judgment, accepted in _language_verdicts(questionnaire, judgments):
        if language := judgment.facts.get("language_code"):
            taken[judgment.facts.get("auditor_lang", ""), language].append(accepted)
    return [
        {"auditor_lang": own, "language_code": heard}
        | {"judged": len(all_), "accepted": sum(all_), "percent": _share(all_)}
        for (own, heard), all_ in sorted(taken.items())
    ]


def channel_means(questionnaire: Questionnaire, judgments: list[Judgment]) -> list[Row]:
    """For questions whose answers are all numbers. The deviation is that of a sample."""
    rows: list[Row] = []
    for question in questionnaire.questions:
        scale = question.values if all(map(_NUMBER.fullmatch, question.values)) else []
        scores: dict[str, list[float]] = defaultdict(list)
        for judgment in judgments:
            if (value := judgment.answers.get(question.name, "")) in scale:
                scores[judgment.facts.get("channel", "")].append(float(value))
        rows += [
            {"question": question.name, "channel": channel, "judged": len(all_)}
            | {"mean": round(fmean(all_), 4), "stdev": round(stdev(all_), 4) if all_[1:] else None}
            for channel, all_ in sorted(scores.items())
        ]
    return rows


def _choices(questionnaire: Questionnaire) -> list[str]:
    return [question.name for question in questionnaire.questions if question.answers]


def _systems(judgment: Judgment) -> dict[str, str]:
    return {side: system for side in SIDES if (system := judgment.facts.get(f"played_as_{side.lower()}"))}


def _meant(judgment: Judgment, name: str) -> str:
    """One listener's A is another's B, so those answers stand for the system that was played."""
    value = judgment.answers.get(name, NO_RESPONSE)
    return _systems(judgment).get(value, value) if value in SIDES else value


def _language_verdicts(
    questionnaire: Questionnaire, judgments: list[Judgment]
) -> list[tuple[Judgment, bool]]:
    condition = questionnaire.in_language
    asked = (each for each in judgments if condition and condition.keys() <= each.answers.keys())
    return [(each, holds(condition, each.answers)) for each in asked]


def _agreement(question: str, one: str, other: str, counts: Counter[tuple[str, str]]) -> Row:
    agreed = sum(count for (first, second), count in counts.items() if first == second)
    figure = kappa(counts)
    return {
        "question": question,
        "auditor": one,
        "other": other,
        "compared": counts.total(),
        "agreed": _percent(agreed, counts.total()),
        "kappa": None if figure is None else round(figure, 4),
    }


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2)


def _share(marks: list[bool]) -> float:
    return _percent(sum(marks), len(marks))
