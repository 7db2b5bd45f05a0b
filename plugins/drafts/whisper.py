"""One pass of Whisper over up to 30 s of sound: its language, and its words with times and confidence."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..api import TurnscribeError, is_unspaced

# onnxruntime, which the voice detector runs on, reports its use to Microsoft unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Threads that spin while they wait are many times slower once another program wants a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

import ctranslate2  # noqa: E402
from faster_whisper.feature_extractor import FeatureExtractor  # noqa: E402
from faster_whisper.tokenizer import Tokenizer  # noqa: E402
from faster_whisper.vad import get_vad_model  # noqa: E402
from tokenizers import Tokenizer as Vocabulary  # noqa: E402

RATE, WINDOW = 16000, 30
STEPS = 50
"""Of the encoder, in a second."""
FRAME = 512
"""Samples, of the voice detector."""
BEAMS = 5
MOST_TOKENS, LONGEST_PROMPT = 224, 120
Encoded = Any


class Heard(NamedTuple):
    """A word, or a character or two of a script without spaces. Times are seconds."""

    text: str
    """With the space before it, if any, and the punctuation after it."""
    start: float
    end: float
    confidence: float


class Reading(NamedTuple):
    words: list[Heard]
    cut_short: bool
    """Whether Whisper ran out of room for text."""
    silence: float
    """Its own estimate of the chance that nothing is said."""


def voicing(samples: np.ndarray) -> np.ndarray:
    """How sure Silero's detector is of speech in each frame. It lags, so there are a few frames more."""
    lead = 4
    padded = np.pad(samples, (lead * FRAME, lead * FRAME + -len(samples) % FRAME))
    return get_vad_model()(padded).ravel()[lead:]


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
            self._vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The tokenizer raises nothing narrower.
            raise TurnscribeError(f"the model in {folder} cannot be loaded: {error}") from error
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        marks = (re.fullmatch(r"<\|([a-z]{2,3})\|>", token) for token in self._vocabulary.get_vocab())
        self.languages = sorted(m[1] for m in marks if m) if self._model.is_multilingual else ["en"]

    def encode(self, samples: np.ndarray) -> Encoded:
        """Costs as much for one second as for thirty, and a shorter window makes Whisper stammer."""
        bands = self._features(np.pad(samples, (0, WINDOW * RATE - len(samples))))[:, : WINDOW * STEPS * 2]
        return self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(bands[None])))

    def language(self, encoded: Encoded, span: tuple[float, float] | None = None) -> tuple[str, float]:
        """The likeliest and its probability, in the whole window or a part."""
        if len(self.languages) == 1:
            return self.languages[0], 1.0
        if span:
            part = np.array(encoded)[:, int(span[0] * STEPS) : int(span[1] * STEPS)].copy()
            encoded = ctranslate2.StorageView.from_array(part)
        mark, probability = self._model.detect_language(encoded)[0][0]
        return mark.strip("<|>"), probability

    def read(self, encoded: Encoded, seconds: float, language: str, prompt: str) -> Reading:
        tokenizer = Tokenizer(self._vocabulary, self._model.is_multilingual, "transcribe", language)
        before = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")[-LONGEST_PROMPT:]] if prompt else []
        start = [*before, *tokenizer.sot_sequence]
        # Nobody speaks faster than this, and a loop would otherwise run to the end.
        room = min(MOST_TOKENS, 16 + int(seconds * (8 if language == "en" else 20)))
        (found,) = self._model.generate(
            encoded,
            [[*start, tokenizer.no_timestamps]],
            beam_size=BEAMS,
            max_length=min(2 * MOST_TOKENS, max(2 * room, len(start) + 1 + room)),
            suppress_tokens=[-1, *tokenizer.non_speech_tokens],
            return_no_speech_prob=True,
        )
        tokens = [token for token in found.sequences_ids[0] if token < tokenizer.eot]
        words = self._timed(encoded, seconds, tokenizer, start, tokens) if tokens else []
        return Reading(words, len(tokens) >= room - 1, found.no_speech_prob)

    def _timed(
        self, encoded: Encoded, seconds: float, tokenizer: Tokenizer, start: list[int], tokens: list[int]
    ) -> list[Heard]:
        frames = min(WINDOW * STEPS * 2, int(seconds * STEPS * 2))
        (aligned,) = self._model.align(encoded, start, [tokens], frames)
        path = np.array(aligned.alignments)
        reached = np.searchsorted(path[:, 0], np.arange(len(tokens) + 1)).clip(max=len(path) - 1)
        times = (path[reached, 1] / STEPS).tolist()
        words: list[Heard] = []
        at = 0
        for text, own in zip(*tokenizer.split_tokens_on_unicode(tokens), strict=True):
            first, at = at, at + len(own)
            piece = Heard(text, times[first], times[at], min(aligned.text_token_probs[first:at]))
            last = words[-1] if words else None
            if last and not (text.startswith(" ") or any(map(str.isalnum, text))):
                # Punctuation takes up the pause, and doubt about it is no doubt about the word.
                words[-1] = last._replace(text=last.text + text)
            elif last and not (text.startswith(" ") or is_unspaced(text[0]) or is_unspaced(last.text[-1])):
                words[-1] = Heard(last.text + text, last.start, piece.end, min(last[3], piece.confidence))
            elif text:
                words.append(piece)
        return words
