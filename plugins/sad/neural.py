"""Speech probability from pyannote's segmentation-3.0 model (MIT licence), run by onnxruntime."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..api import Progress, TurnscribeError
from ..dsp import onnx_session
from ..dsp.foreground import STEP, Foreground, audible
from ..dsp.stream import HOP, measure_frames
from .model_file import ModelUnavailable as ModelUnavailable
from .model_file import downloaded, in_folder, quickened

NAME = "pyannote segmentation-3.0"
Model = Any
_STRIDE, _FIELD = 270, 991
"""The model's frames lie this many samples apart, and each sees this many."""
_VOICES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], bool)
"""Who speaks in each of the model's classes."""
_DOUBT = 35
"""A window gets a second hearing if the model rejects this many 20 ms steps of clear vowels in it."""


def load(
    models: Path,
    folder: str = "",
    progress: Progress = lambda share: None,
    say: Callable[[str], object] = lambda text: None,
) -> Model:
    """The model in the user's `folder`, or else in `models`, to where it is downloaded the first time.

    Raises `ModelUnavailable` if the download fails, and a plain `TurnscribeError` for a wrong folder.
    """
    try:
        original = in_folder(folder) if folder.strip() else downloaded(models, progress, say)
        onnx_session.runtime()  # Before the quantiser imports it.
        path = quickened(original, models)
    except OSError as error:
        raise TurnscribeError(f"The speech model cannot be set up: {error}") from error
    return onnx_session.session(path)


def speech_probability(model: Model, blocks: Iterable[np.ndarray]) -> np.ndarray:
    """A probability for each 10 ms of a 16 kHz stream."""
    return measure_frames(blocks, partial(_measure, model), 1)[0]


def _measure(model: Model, samples: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    # By itself the model runs on through pauses of a second or two, and is unsure of steady noise.
    sound = Foreground(samples)
    heard = audible(sound.rise, reach=5)
    if not heard.any() or len(samples) < 2 * _FIELD:
        return sound.centres, [np.zeros_like(heard)]
    speech = _ask(model, samples, sound.centres)
    # Now and then it rejects a whole window of reverberant speech, which it accepts in other pieces.
    rejected = (speech < 0.5) & (sound.rise > 15)
    if rejected.sum() > _DOUBT and (sound.voicing[rejected] > 0.5).sum() > _DOUBT:
        halves = zip(np.array_split(samples, 2), np.array_split(sound.centres, 2), strict=True)
        again = [_ask(model, half, centres - centres[0] + STEP / 2) for half, centres in halves]
        speech = np.maximum(speech, np.concatenate(again))
    return sound.centres, [heard * speech]


def local_speakers(model: Model, samples: np.ndarray) -> np.ndarray:
    """Whether each of up to three voices speaks, for each 10 ms. Their order holds in this window only."""
    frames = (np.arange(len(samples) // HOP) + 0.5) * HOP
    if len(samples) < 2 * _FIELD or not samples.any():
        return np.zeros((len(frames), 3), bool)
    speaking = _VOICES[_classes(model, samples).argmax(axis=1)]
    nearest = np.rint((frames - _FIELD / 2) / _STRIDE).astype(int).clip(0, len(speaking) - 1)
    sound = Foreground(samples)
    heard = np.interp(frames, sound.centres, audible(sound.rise, reach=5)) > 0.5
    return speaking[nearest] & heard[:, None]


def _classes(model: Model, samples: np.ndarray) -> np.ndarray:
    # The model evens out gain too, but not enough for a very quiet recording.
    even = (samples - samples.mean()) / (10 * samples.std() + 1e-20)
    return model.run(None, {"input_values": even[None, None]})[0][0]


def _ask(model: Model, samples: np.ndarray, positions: np.ndarray) -> np.ndarray:
    speech = 1 - np.exp(_classes(model, samples)[:, 0])  # The first class is "nobody speaks".
    return np.interp(positions, np.arange(len(speech)) * _STRIDE + _FIELD / 2, speech)
