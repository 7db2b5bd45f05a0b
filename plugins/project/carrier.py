"""Finds where a receiver had no carrier, whether it then falls silent or hisses.

What an idle receiver sounds like is learnt from the channel itself. So is what it sounds like with a carrier,
separately for each loudness of the source, which tells a pause from speech that did not arrive.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..api import runs
from .sound import GRADES, Sound, averaged, placed

_FEWEST, _MOST = 20, 4000
"""Frames to learn from."""
_SUREST = 5.0
"""No frame counts for more than this many nats, so that a click or a tone decides nothing."""
_DOUBT = 0.35
"""Taken from each frame: where both states sound alike, there is a carrier."""
_SWITCH = 14.0
"""The cost of a change of state."""
_SHORTEST = 8
"""Frames. A briefer gap is a fault in the signal, not a loss of the carrier."""
_WINDOW = 20
_BLOCK = 2**15


class Noise(NamedTuple):
    """A heavy-tailed distribution of band levels."""

    centre: np.ndarray
    whitening: np.ndarray

    @classmethod
    def of(cls, bands: np.ndarray, chosen: np.ndarray) -> "Noise | None":
        at = np.flatnonzero(chosen)
        if len(at) < _FEWEST:
            return None
        rows = bands[at[:: len(at) // _MOST + 1]].astype(np.float32)
        centre = np.median(rows, axis=0)
        spread = np.maximum(1.48 * np.median(np.abs(rows - centre), axis=0), 0.5)
        usual = (rows - centre).clip(-3 * spread, 3 * spread)
        covariance = (usual.T @ usual + np.diag(spread**2) * _FEWEST) / (len(rows) + _FEWEST)
        covariance += 0.1 * np.eye(len(centre))
        return cls(centre, np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float32))

    def distance(self, rows: np.ndarray) -> np.ndarray:
        """Squared, in standard deviations."""
        white = (rows - self.centre) @ self.whitening
        return np.einsum("...i,...i->...", white, white)

    def likelihood(self, rows: np.ndarray, freedom: int = 20) -> np.ndarray:
        height = np.log(np.diag(self.whitening)).sum()
        return height - (freedom + len(self.centre)) / 2 * np.log1p(self.distance(rows) / freedom)


class Receiver:
    def __init__(self, sound: Sound, source: Sound, grades: np.ndarray) -> None:
        self.sound = sound
        self.grade = placed(grades, source.first, sound, 0)
        self.sent = placed(source.level, source.first, sound, source.level.min())

    def idleness(self, idle: np.ndarray, live: np.ndarray) -> np.ndarray:
        """How much likelier each frame is to be like the `idle` frames than the `live` ones, in nats."""
        bands, evidence = self.sound.bands, np.zeros(len(self.grade), np.float32)
        off, on = Noise.of(bands, idle), Noise.of(bands, live)
        if off is None or on is None:
            return evidence
        for grade in range(GRADES):
            graded = self.grade == grade
            like, where = Noise.of(bands, live & graded) or on, np.flatnonzero(graded)
            for at in np.split(where, range(_BLOCK, len(where), _BLOCK)):
                rows = bands.take(at, axis=0).astype(np.float32)
                evidence[at] = off.likelihood(rows) - like.likelihood(rows)
        return evidence.clip(-_SUREST, _SUREST)

    def dropouts(self, button_off: np.ndarray) -> np.ndarray:
        """The frames with no carrier, besides those in which the button is known to be off."""
        lost, tried = button_off.copy(), []
        for seed, known in self._examples(lost, button_off):
            noise = Noise.of(self.sound.bands, seed)
            if noise is None or any(other.distance(noise.centre) < 1 for other in tried):
                continue
            found = self._like(seed, lost, known)
            if known or found.any():
                tried.append(noise)
            lost |= found
        return lost & ~button_off

    def _examples(self, lost: np.ndarray, button_off: np.ndarray) -> Iterator[tuple[np.ndarray, bool]]:
        """Frames that may be of an idle receiver, and whether that is known. `lost` grows meanwhile."""
        yield button_off, True
        yield (averaged(self.grade > 1, 300) == 0) & ~lost, False
        for _ in range(2):
            yield self._least_moved(lost), False

    def _least_moved(self, lost: np.ndarray) -> np.ndarray:
        """The moment at which the source is loud, and the channel shows it least."""
        count = len(lost) // _WINDOW
        seed = np.zeros(len(lost), bool)

        def windows(values: np.ndarray) -> np.ndarray:
            return values[: count * _WINDOW].reshape(count, _WINDOW, *values.shape[1:])

        loud = np.flatnonzero((windows(self.grade).mean(axis=1) > 1.5) & ~windows(lost).any(axis=1))
        if len(loud):
            rows = windows(self.sound.bands)[loud].astype(np.float32)
            # Speech is uneven in time and across the bands, where hiss and silence are even in both.
            uneven = rows.std(axis=1).mean(axis=1) + 0.15 * rows.mean(axis=1)[:, :5].std(axis=1)
            level = rows.mean(axis=(1, 2))
            silent = level.min() < np.percentile(level, 25) - 15
            windows(seed)[loud[level.argmin() if silent else uneven.argmin()]] = True
        return seed

    def _like(self, seed: np.ndarray, lost: np.ndarray, known: bool) -> np.ndarray:
        # Short pauses between loud frames are the surest examples of a carrier with no speech.
        loud = self.grade > 1
        near = averaged(loud, 31) > 0
        found, live, evidence = seed & ~lost, ~lost, np.zeros(0)
        for _ in range(1 if known else 2):
            live = ~(lost | found) & (known | near)
            evidence = self.idleness(seed if known else found, live)
            found = _decide(np.where(lost, _SUREST, evidence - _DOUBT), lost)
            if not found.any():
                return found
        spans = runs(found)
        if known and self._distinct(seed, live):
            return found
        sudden = np.array([self._sudden(first, last, lost) for first, last in spans])
        if self._distinct(found, live & ~found) and sudden.mean() >= 0.5:
            return found
        # An idle receiver that sounds like a pause is known only by loud speech that is missing.
        found = np.zeros(len(lost), bool)
        for first, last in spans:
            found[first:last] = evidence[first:last][loud[first:last]].sum() > 20 * _SUREST
        return found

    def _distinct(self, idle: np.ndarray, live: np.ndarray) -> bool:
        """Whether an idle receiver can be told from a carrier with no speech."""
        off, pause = Noise.of(self.sound.bands, idle), Noise.of(self.sound.bands, live & (self.grade == 0))
        return bool(off and (pause is None or off.distance(pause.centre) > 2))

    def _sudden(self, first: int, last: int, lost: np.ndarray) -> bool:
        """Whether the sound changes at an edge by more than the source accounts for."""
        for inside, outside in (
            (slice(first, first + 6), slice(max(0, first - 6), first)),
            (slice(last - 6, last), slice(last, last + 6)),
        ):
            if len(lost[outside]) < 6 or lost[outside].any():
                continue
            bands = self.sound.bands
            step = bands[outside].mean(axis=0, dtype=float) - bands[inside].mean(axis=0, dtype=float)
            sent = self.sent[outside].mean(dtype=float) - self.sent[inside].mean(dtype=float)
            change = np.median(step)
            if change < min(sent, 0) - 2 or change > max(sent, 0) + 3:
                return True
        return False


def _decide(evidence: np.ndarray, lost: np.ndarray) -> np.ndarray:
    """The likeliest idle frames, by Viterbi's method on runs of evidence that points one way."""
    starts = np.flatnonzero(np.diff(evidence > 0, prepend=evidence[0] <= 0))
    lead, leads = 0.0, []
    for weight in np.add.reduceat(evidence, starts).tolist():
        lead = (_SWITCH if lead > _SWITCH else -_SWITCH if lead < -_SWITCH else lead) + weight
        leads.append(lead)
    # Going back in time, the state changes only where the other one led by more than a change costs.
    ahead = np.array(leads)
    decisive = np.append(np.flatnonzero(np.abs(ahead[:-1]) > _SWITCH), len(ahead) - 1)
    states = ahead[decisive[np.searchsorted(decisive, np.arange(len(ahead)))]] > 0
    idle = np.repeat(states, np.diff(starts, append=len(evidence))) & ~lost
    for first, last in runs(idle):
        idle[first:last] = last - first >= _SHORTEST and evidence[first:last].sum() > _SWITCH
    return idle
