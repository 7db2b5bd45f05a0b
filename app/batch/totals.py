"""Corpus totals from each job's score. Errors and reference amounts are added up, never the rates."""

import json
from collections import Counter
from collections.abc import Iterator

from ...core.sad_score import SadErrors
from ...core.scoring.counts import Counts
from ...core.scoring.der import SpeakerTimes
from ...core.scoring.report import Row, figures
from ...core.time import from_seconds, to_seconds
from .values import Outcome

_COUNTS = "correct substitutions deletions insertions"


def totals(command: str, outcomes: list[Outcome]) -> Row:
    """Empty for a command that has none."""
    printed = [outcome.printed for outcome in outcomes if outcome.printed]
    results, metric = map(json.loads, printed), command.removeprefix("score ")
    if not printed:
        return {}
    if command == "check":
        found = Counter(row["severity"] for rows in results for row in rows)
        return {"errors": found["error"], "warnings": found["warning"]}
    if metric == command:
        return {}
    if metric in ("wer", "cer", "cpwer"):
        counts = Counts(*_summed([result[key] for key in _COUNTS.split()] for result in results))
        return {metric: counts.wer if counts.words else None} | figures(counts, f"words {_COUNTS}")
    if metric == "der":
        times = SpeakerTimes(
            *_summed(_times(r, ["scored", "missed", "false alarm", "confusion"]) for r in results)
        )
        return figures(times, "der missed false_alarm confusion") | {"scored": to_seconds(times.scored_time)}
    if metric == "sad":
        errors = SadErrors(
            *_summed(_times(r, ["missed", "false alarm", "speech", "non_speech"]) for r in results)
        )
        amounts = {"speech": to_seconds(errors.speech), "non_speech": to_seconds(errors.non_speech)}
        return figures(errors, "dcf miss false_alarm") | amounts
    if len(outcomes) == 1:
        return {key: value for key, value in next(results).items() if not isinstance(value, list)}
    return {}


def _times(result: Row, keys: list[str]) -> list[int]:
    """Under the name of a kind of error, the result itself has a rate. `by_kind` has the time."""
    seconds = {key: result.get(key) for key in ("scored", "speech", "non_speech")}
    seconds |= {row["kind"]: row["seconds"] for row in result["by_kind"]}
    return [from_seconds(seconds.get(key) or 0) for key in keys]


def _summed(rows: Iterator[list[int]]) -> list[int]:
    return list(map(sum, zip(*rows, strict=True)))
