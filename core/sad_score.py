"""NIST's detection cost for speech activity detection."""

from collections.abc import Iterable
from dataclasses import dataclass

from .intervals import Span, crop, gaps, total
from .time import MILLISECOND, Time

SHORTEST_SCORED: Time = 100 * MILLISECOND
"""A gap is not scored at all when the collars would leave less of it than this."""


@dataclass(frozen=True)
class SadErrors:
    """Times, which add up over channels and files: `sum(errors, SadErrors())`. Rates are in percent."""

    missed: Time = 0
    false: Time = 0
    speech: Time = 0
    non_speech: Time = 0

    def __add__(self, other: "SadErrors") -> "SadErrors":
        return SadErrors(
            self.missed + other.missed,
            self.false + other.false,
            self.speech + other.speech,
            self.non_speech + other.non_speech,
        )

    @property
    def miss(self) -> float:
        return 100 * self.missed / self.speech if self.speech else 0.0

    @property
    def false_alarm(self) -> float:
        return 100 * self.false / self.non_speech if self.non_speech else 0.0

    @property
    def dcf(self) -> float:
        return 0.75 * self.miss + 0.25 * self.false_alarm


def sad_errors(
    reference_speech: Iterable[Span], hypothesis_speech: Iterable[Span], extent: Span, collar: Time = 0
) -> SadErrors:
    """Scores `extent`. The collar is taken from non-speech, on each side that touches speech."""
    speech, found = crop(reference_speech, extent), crop(hypothesis_speech, extent)
    quiet = []
    for start, end in gaps(speech, extent):
        inner = (start + collar * (start > extent[0]), end - collar * (end < extent[1]))
        if inner == (start, end) or inner[1] - inner[0] >= SHORTEST_SCORED:
            quiet.append(inner)
    return SadErrors(
        missed=total(speech + found) - total(found),
        false=total(quiet) + total(found) - total(quiet + found),
        speech=total(speech),
        non_speech=total(quiet),
    )
