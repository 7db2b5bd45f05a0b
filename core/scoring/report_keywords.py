"""The report of a keyword search."""

from ..time import to_seconds
from .keywords import KeywordScore
from .report import Mistake, Report, Timeline, Unit, by_kind, channel_lane, figures, timeline
from .stretches import ErrorSpan


def keyword_report(units: list[Unit], score: KeywordScore) -> Report:
    """ATWV does not add up over recordings, so `score` is of all the units together."""
    homes = {c.recording: unit.name for unit in units for side in unit[1:] for c in side.channels.values()}
    errors: dict[str, list[ErrorSpan]] = {unit.name: [] for unit in units}
    for error in score.errors:
        errors[homes[error.recording]].append(error)

    def counted(own: list[ErrorSpan]) -> dict[str, int]:
        misses = sum(error.kind == "missed" for error in own)
        return {"misses": misses, "false_alarms": len(own) - misses}

    def timelines() -> list[Timeline]:
        return [
            timeline(
                unit,
                (
                    Mistake(e.start, e.end, e.kind, channel_lane(unit.reference, *e[:2]), e.speaker)
                    for e in errors[unit.name]
                ),
                by_speaker=False,
            )
            for unit in units
        ]

    amounts: dict[str, int] = dict(
        zip(("missed", "false alarm"), counted(score.errors).values(), strict=True)
    )
    breakdowns = {
        "by_kind": by_kind(amounts, "count"),
        "by_recording": [{"recording": name, **counted(own)} for name, own in errors.items()],
        "by_keyword": [
            {
                "keyword": own.text,
                "kwid": kwid,
                **figures(own, "targets correct misses false_alarms twv"),
            }
            for kwid, own in score.by_keyword.items()
        ],
    }
    totals = figures(score, "atwv miss false_alarm")
    totals |= {"keywords": len(score.scored), "duration": to_seconds(score.duration)}
    notes = ["Keywords that the reference never says are in no rate."]
    return Report("Keyword search", totals, breakdowns, notes, tuple(amounts), timelines)
