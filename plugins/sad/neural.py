"""Speech probability from pyannote's segmentation-3.0 model (MIT licence), run by onnxruntime."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..api import Progress, TurnscribeError
from ..dsp.foreground import STEP, Foreground, audible
from ..dsp.stream import measure_frames
from .model_file import ModelUnavailable as ModelUnavailable
from .model_file import downloaded, in_folder, quickened

NAME = "pyannote segmentation-3.0"
Model = Any
_STRIDE, _FIELD = 270, 991
"""The model's frames lie this many samples apart, and each sees this many."""
_DOUBT = 35
"""A window gets a second hearing if the model rejects this many 20 ms steps of clear vowels in it."""


def load(models: Path, folder: str = "", progress: Progress = lambda share: None) -> Model:
    """The model in the user's `folder`, or else in `models`, to where it is downloaded the first time.

    Raises `ModelUnavailable` if the download fails, and a plain `TurnscribeError` for a wrong folder.
    """
    # onnxruntime reports its use to Microsoft unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        original = in_folder(folder) if folder.strip() else downloaded(models, progress)
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        path = quickened(original, models)
    except OSError as error:
        raise TurnscribeError(f"The speech model cannot be set up: {error}") from error
    options = onnxruntime.SessionOptions()
    # Recurrent layers gain little from threads, so each core takes a window of its own.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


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


def _ask(model: Model, samples: np.ndarray, positions: np.ndarray) -> np.ndarray:
    # The model evens out gain too, but not enough for a very quiet recording.
    even = (samples - samples.mean()) / (10 * samples.std() + 1e-20)
    (scores,) = model.run(None, {"input_values": even[None, None]})
    speech = 1 - np.exp(scores[0, :, 0])  # The first class is "nobody speaks".
    return np.interp(positions, np.arange(len(speech)) * _STRIDE + _FIELD / 2, speech)
