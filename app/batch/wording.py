"""A batch's results in words, the same for the terminal and the window."""

import json
from collections import Counter
from pathlib import PurePath

from ...core.scoring.report import Row
from ...core.time import clock, from_seconds
from .recipes import Recipe
from .running import Batch
from .values import Outcome


def counts(batch: Batch) -> dict[str, int]:
    """`findings` are among the done and the skipped."""
    found = Counter(
        "skipped" if o.skipped else "failed" if o.status == "failed" else "done" for o in batch.outcomes
    )
    return {key: found[key] for key in ("done", "skipped", "failed")} | {
        "findings": sum(outcome.status == "findings" for outcome in batch.outcomes),
        "left": len(batch.jobs) - len(batch.outcomes),
    }


def tally(batch: Batch) -> str:
    names = {"skipped": "finished earlier", "findings": "with findings", "left": "not run"}
    parts = [
        f"{n:,} {names.get(key, key)}" for key, n in counts(batch).items() if n or key in ("done", "failed")
    ]
    return ", ".join(parts) + "."


def notes(batch: Batch, totals: Row) -> list[str]:
    found, more = counts(batch), []
    if totals and (absent := found["failed"] + found["left"]):
        more.append(f"Jobs that are not in the totals, because they failed or were not run: {absent:,}.")
    if not totals and batch.plan.recipe.takes == "pairs" and found["done"] + found["skipped"] > 1:
        more.append("This measure cannot be added up from rows; give two folders for corpus totals.")
    return batch.plan.notes + more


def lines(outcome: Outcome, recipe: Recipe) -> list[str]:
    """One for each row of the command's JSON."""
    result = json.loads(outcome.printed or "[]")
    rows = result if isinstance(result, list) else [result]
    return list(filter(None, (figures_in(row, recipe.shown) for row in rows)))


def figures_in(row: Row, keys: tuple[str, ...] = ()) -> str:
    wanted = keys or [key for key in row if key not in _LONG and not key.startswith("by_")]
    return ", ".join(filter(None, (_figure(key, row.get(key)) for key in wanted)))


_LONG = ("file", "output", "notes", "unpaired", "confusions", "matches")
_PLAIN = ("speaker", "severity", "rule", "message", "status", "reason", "report")


def _figure(key: str, value: object) -> str:
    name = key.replace("_", " ")
    if value is None or value is False or value in ("", []) or isinstance(value, dict):
        return ""
    if value is True:
        return name
    if key == "file":
        return PurePath(str(value)).name
    if key in ("start", "end") and isinstance(value, float | int):
        return clock(from_seconds(value))
    if isinstance(value, float):
        return f"{name} {value:,.{4 if key in ('offset', 'atwv') else 2}f}"
    return str(value) if key in _PLAIN else f"{name} {len(value) if isinstance(value, list) else value}"
