"""How far apart the two sides of a call are, and how well that is known."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Lag(NamedTuple):
    """Seconds by which a moment comes later in side B's file than in side A's."""

    method: Literal["start times", "crosstalk", "turn-taking"]
    certainty: Literal["sure", "likely", "unsure"]
    best: float
    low: float
    high: float
    """Any lag from `low` to `high` explains the evidence about as well as the best."""
    doubt: str = ""
    curve: Sequence[tuple[float, float]] = ()
    """For turn-taking: how well each lag keeps the talkers apart."""

    def narrowed(self, weaker: "Lag") -> "Lag":
        """An echo of one voice leaves its delay open, which turn-taking can help to settle."""
        low, high = max(self.low, weaker.low), min(self.high, weaker.high)
        if self.certainty == "sure" or weaker.certainty == "unsure":
            return self
        if low > high:
            low, high = min(self.low, weaker.low), max(self.high, weaker.high)
            return self._replace(certainty="unsure", low=low, high=high, doubt="it is at odds with the turns")
        best = self.best if low <= self.best <= high else min(max(weaker.best, low), high)
        return self._replace(best=best, low=low, high=high)
