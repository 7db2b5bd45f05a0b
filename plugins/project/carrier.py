"""Finds where a receiver had no carrier, whether it then falls silent or hisses.

What an idle receiver sounds like is learnt from the channel itself. So is what it sounds like with a carrier,
separately for each loudness of the source, which tells a pause from speech that did not arrive.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..api import runs
from .sound import GRADES, Sound, averaged, likeness, placed

_FEWEST, _MOST = 20, 1500
"""Frames to learn from."""
_SUREST = 5.0
"""No frame counts for more than this many nats, so that a click or a tone decides nothing."""
_DOUBT = 0.35
"""Taken from each frame: where both states sound alike, there is a carrier."""
_SWITCH = 14.0
"""The cost of a change of state."""
_SHORTEST = 8
"""Frames. A briefer gap is a fault in the signal, not a loss of the carrier."""
_DISTINCT = 2.0
"""The squared distance beyond which two noises can be told apart."""
_STEP = 2.5
"""Decibels that make a change sudden."""
_MISSED = 8 * _SUREST
"""Evidence of missing speech that is enough where nothing else marks a dropout."""
_WINDOW, _GUESSES = 20, 3
_BLOCK = 4096
"""Frames in one product. A larger one would start BLAS threads, which cost more than they save."""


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
        covariance = (np.einsum("ni,nj->ij", usual, usual) + np.diag(spread**2) * _FEWEST) / (
            len(rows) + _FEWEST
        )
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
        self.sound, self._source = sound, source
        self.grade = placed(grades, source.first, sound, 0)
        self._near_speech = averaged(self.grade > 1, 31) > 0
        # Short pauses within speech are the surest examples of a carrier with no speech.
        self._pauses = (self.grade == 0) & (averaged(self._near_speech, 31) == 1)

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
        lost = button_off.copy()
        pause = self._pause(lost)
        tried: list[Noise] = []
        for seed, known in self._examples(lost, button_off, pause, tried):
            noise = Noise.of(self.sound.bands, seed)
            if noise and not any(other.distance(noise.centre) < 1 for other in tried):
                tried.append(noise)
                distinct = pause is None or noise.distance(pause.centre) > _DISTINCT
                if known or distinct:
                    found = self._like(seed, lost, noise if known else None)
                    # Clipped speech is as even as hiss, but stops where the source does.
                    quieter = pause is not None and noise.centre.mean() < pause.centre.mean()
                    if known or quieter or (self.grade[found] < 2).sum() > 0.15 * found.sum():
                        lost |= found
        return lost & ~button_off

    def sounds_different(self, button_off: np.ndarray) -> bool:
        """Whether the idle receiver can be told from a pause in the speech."""
        idle, pause = Noise.of(self.sound.bands, button_off), self._pause(button_off)
        return bool(idle and (pause is None or idle.distance(pause.centre) > _DISTINCT))

    def _pause(self, lost: np.ndarray) -> Noise | None:
        return Noise.of(self.sound.bands, self._pauses & ~lost)

    def _examples(
        self, lost: np.ndarray, button_off: np.ndarray, pause: Noise | None, tried: list[Noise]
    ) -> Iterator[tuple[np.ndarray, bool]]:
        """Frames that may be idle, and whether that is known. The arguments grow meanwhile."""
        yield button_off, True
        yield (averaged(self.grade > 1, 300) == 0) & ~lost, False
        count = len(lost) // _WINDOW

        def windows(values: np.ndarray) -> np.ndarray:
            return values[: count * _WINDOW].reshape(count, _WINDOW, *values.shape[1:])

        # Then moments at which the source's level moves and the channel's does not.
        moving = np.flatnonzero(windows(self.grade).std(axis=1) > 0.6)
        means = windows(self.sound.bands)[moving].mean(axis=1, dtype=np.float32)
        unrest = windows(self.sound.bands)[moving].std(axis=1, dtype=np.float32).mean(axis=1)
        for _ in range(_GUESSES):
            new = ~windows(lost)[moving].any(axis=1)
            for noise in filter(None, (pause, *tried)):
                new &= noise.distance(means) > _DISTINCT
            if new.any():
                seed = np.zeros(len(lost), bool)
                chosen = np.where(new, unrest, np.inf).argmin()
                windows(seed)[moving[chosen]], unrest[chosen] = True, np.inf
                yield seed, False

    def _like(self, seed: np.ndarray, lost: np.ndarray, known: Noise | None) -> np.ndarray:
        """The stretches that sound like the seed, if they behave like a lost carrier."""
        found = seed & ~lost
        for _ in range(1 if known else 2):
            evidence = self.idleness(
                seed if known else found, ~(lost | found) & (bool(known) | self._near_speech)
            )
            found = _decide(np.where(lost, _SUREST, evidence - _DOUBT), lost)
            spans = [slice(*span) for span in runs(found)]
            deaf = np.array([not self._follows(span) for span in spans], bool)
            sudden = deaf & np.array([self._sudden(span, lost) for span in spans], bool)
            if known:
                kept = sudden | (deaf & np.array([self._plain(s, evidence, known) for s in spans], bool))
            else:
                # An edge that falls on one of the source's goes unseen, so the others vouch for it.
                kept = deaf & (2 * sudden.sum() >= len(spans))
            for span, keep in zip(spans, kept, strict=True):
                found[span] = keep
            if not found.any():
                break
        return found

    def _plain(self, span: slice, evidence: np.ndarray, idle: Noise) -> bool:
        """Whether much speech is missing, or the sound is that of the idle receiver to the decibel."""
        mean, count = self.sound.bands[span].mean(axis=0, dtype=np.float32), span.stop - span.start
        same = idle.distance(mean) < 0.25 + 20 / count
        return evidence[span][same | (self.grade[span] > 1)].sum() > _MISSED

    def _follows(self, span: slice) -> bool:
        """Whether the level rises with the source's, as it still does in a fade."""
        inner = slice(span.start + 2, span.stop - 2)
        grade = self.grade[inner]
        return likeness(grade, self.sound.level[inner]) > 0.15 + 3 / np.sqrt(len(grade))

    def _sudden(self, span: slice, lost: np.ndarray) -> bool:
        """Whether the sound changes at an edge by more than the source accounts for."""
        for edge in (span.start, span.stop):
            if _SHORTEST <= edge <= len(lost) - _SHORTEST and not lost[edge - 1 : edge + 1].any():
                step = _step(self.sound, edge)
                sent = _step(self._source, edge + self.sound.first - self._source.first)
                count = min(len(step), len(sent))
                step, sent = step[:count], sent[:count]
                excess = np.abs(step - step.clip(np.minimum(sent, 0), np.maximum(sent, 0)))
                if np.sort(excess)[-3:].mean() > _STEP:
                    return True
        return False


def _step(sound: Sound, edge: int) -> np.ndarray:
    """How much louder each band is after a frame than before it."""
    around = sound.bands.take(np.arange(edge - _SHORTEST, edge + _SHORTEST), axis=0, mode="clip")
    return np.diff(around.reshape(2, _SHORTEST, -1).mean(axis=1, dtype=float), axis=0)[0]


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
