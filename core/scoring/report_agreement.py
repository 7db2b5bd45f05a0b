"""The report of how well two annotators agree."""

from .agreement import Agreement
from .report import Report, Unit, figures

_KEYS = "word_disagreement kappa speech_kappa boundary_deviation median_deviation paired_boundaries"
_NOTES = [
    "Word disagreement is the errors of each version against the other, over the words of both.",
    "Kappa is on who talks at each moment, and speech kappa on whether anyone does.",
    "A boundary's deviation is from the nearest of the same speaker, if there is one within a second.",
]


def agreement_report(units: list[Unit], scores: list[Agreement]) -> Report:
    rows = [{"recording": u.name, **figures(s, _KEYS)} for u, s in zip(units, scores, strict=True)]
    return Report("Agreement", figures(sum(scores, Agreement()), _KEYS), {"by_recording": rows}, list(_NOTES))
