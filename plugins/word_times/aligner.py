"""Lays words along a stretch of sound with PocketSphinx's US English model."""

import math
import re
from typing import NamedTuple

import numpy as np
import soxr

from ..api import SECOND, Time, TurnscribeError, install_advice, word_timing
from .pronouncing import guess, pieces

RATE = 16000
FRAME: Time = SECOND // 100
LONGEST: Time = 300 * SECOND
"""The search grows faster than the sound, so longer segments get estimates."""
_BEAMS = ((1e-100, LONGEST), (1e-300, LONGEST // 5))
"""A narrow search is quick, but can lose its way. Each goes with the longest sound that it is tried on."""
_UNSPELT = "_noise"
_LONGEST_WORD = 40
_EVEN_SCORE, _SCORE_SPREAD = -42.0, 6.0
"""A frame's acoustic score at which a word is as likely wrong as right, and how soft that edge is."""


class Heard(NamedTuple):
    start: Time
    end: Time
    fit: float


class Aligner:
    def __init__(self) -> None:
        try:
            from pocketsphinx import Decoder  # pyright: ignore[reportAttributeAccessIssue]
        except ImportError as error:
            raise TurnscribeError(f"word times need PocketSphinx. {install_advice('drafts')}") from error
        self._decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL")
        self._decoder.add_word(_UNSPELT, "+SPN+", False)
        self._decoder.add_word(f"{_UNSPELT}(2)", "+NSN+", False)

    def align(self, samples: np.ndarray, rate: int, words: list[list[str]]) -> list[Heard] | None:
        """A time for each group of words, from the first sample; None if they cannot be laid there."""
        entries = [[entry for word in group for entry in self._entries(word)] for group in words]
        wanted = [entry for group in entries for entry in group]
        duration = len(samples) * SECOND // rate
        unreadable = sum(bool(word) and not pieces(word) for group in words for word in group)
        if not samples.any() or 2 * unreadable > len(wanted) or 3 * FRAME * len(wanted) > duration:
            return None
        sound = soxr.resample(np.nan_to_num(samples), rate, RATE)
        sound *= 16000 / max(np.abs(sound).max(), 1e-6)
        # The model has never met digital silence, or a telephone's empty upper band.
        sound += np.random.default_rng(0).normal(0, 2, len(sound))
        data = sound.astype(np.int16).tobytes()
        for beam, longest in _BEAMS:
            if duration <= longest and len(found := self._search(data, wanted, beam)) == len(wanted):
                rest = iter(found)
                groups = [[next(rest) for _ in group] for group in entries]
                return [Heard(g[0].start, g[-1].end, min(heard.fit for heard in g)) for g in groups]
        return None

    def _entries(self, word: str) -> list[str]:
        """The word as entries of the dictionary, which gains those that it lacks."""
        if word == word_timing.NOISE or len(word) > _LONGEST_WORD or not (parts := pieces(word)):
            return [_UNSPELT]
        if self._decoder.lookup_word(word.lower()):
            return [word.lower()]
        for part in parts:
            if not self._decoder.lookup_word(part):
                self._decoder.add_word(part, guess(part), False)
        return parts

    def _search(self, data: bytes, wanted: list[str], beam: float) -> list[Heard]:
        decoder = self._decoder
        for name in ("beam", "pbeam", "wbeam"):
            decoder.config[name] = beam
        # Otherwise the noise of the last segment, perhaps on another microphone, is taken out of this one.
        decoder.reinit_feat()
        decoder.set_align_text(" ".join(wanted))
        decoder.start_utt()
        decoder.process_raw(data, full_utt=True)
        decoder.end_utt()
        found: list[Heard] = []
        for part in decoder.seg() or ():
            if len(found) < len(wanted) and re.sub(r"\(\d+\)$", "", part.word) == wanted[len(found)]:
                frames = part.end_frame + 1 - part.start_frame
                score = decoder.logmath.log(part.ascore) / frames
                # A noise has no right way to sound, so it counts neither for the text nor against it.
                fit = word_timing.POOR if wanted[len(found)] == _UNSPELT else _fit(score)
                found.append(Heard(part.start_frame * FRAME, (part.end_frame + 1) * FRAME, fit))
        return found


def _fit(score: float) -> float:
    """Never 0, which marks an estimate."""
    return max(0.01, round(0.5 + math.tanh((score - _EVEN_SCORE) / _SCORE_SPREAD / 2) / 2, 2))
