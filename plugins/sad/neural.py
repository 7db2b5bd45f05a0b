"""Speech probability from pyannote's segmentation-3.0 model (MIT licence), run by onnxruntime."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ..api import Progress, TurnscribeError
from ..dsp.stream import HOP, RATE, frame_count, windows
from .model_file import ModelUnavailable as ModelUnavailable
from .model_file import downloaded, in_folder

NAME = "pyannote segmentation-3.0"
Model = Any
WINDOW, OVERLAP = 10 * RATE, RATE
_STRIDE, _FIELD = 270, 991
"""The model's frames lie this many samples apart, and each sees this many."""
_THREADS = min(os.cpu_count() or 1, 8)


def load(models: Path, folder: str = "", progress: Progress = lambda share: None) -> Model:
    """The model in the user's `folder`, or else in `models`, to where it is downloaded the first time.

    Raises `ModelUnavailable` if the download fails, and a plain `TurnscribeError` for a wrong folder.
    """
    path = in_folder(folder) if folder else downloaded(models, progress)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise TurnscribeError(f"{path} is not an ONNX model.") from error


def speech_probability(model: Model, blocks: Iterable[np.ndarray]) -> np.ndarray:
    """A probability for each 10 ms of a 16 kHz stream."""
    parts = [np.zeros(0, np.float32)]
    done = 0
    for start, values in _answers(model, blocks):
        shared = min(done - frame_count(start), len(parts[-1]))
        keep = shared // 2
        parts[-1] = parts[-1][: len(parts[-1]) - keep]
        parts.append(values[done - keep - frame_count(start) :])
        done = frame_count(start) + len(values)
    return np.concatenate(parts)


def _answers(model: Model, blocks: Iterable[np.ndarray]) -> Iterator[tuple[int, np.ndarray]]:
    waiting: deque[tuple[int, Future[np.ndarray]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for start, samples in windows(blocks, WINDOW, WINDOW - OVERLAP):
            waiting.append((start, pool.submit(_run, model, start, samples)))
            if len(waiting) > 2 * _THREADS:
                start, answer = waiting.popleft()
                yield start, answer.result()
        for start, answer in waiting:
            yield start, answer.result()


def _run(model: Model, start: int, samples: np.ndarray) -> np.ndarray:
    centres = (np.arange(frame_count(start), frame_count(start + len(samples))) + 0.5) * HOP - start
    spread = samples.std()
    if not spread or len(samples) < 2 * _FIELD:
        return np.zeros(len(centres), np.float32)
    (scores,) = model.run(None, {"input_values": (samples * (0.1 / spread))[None, None]})
    speech = 1 - np.exp(scores[0, :, 0])
    return np.interp(centres, np.arange(len(speech)) * _STRIDE + _FIELD / 2, speech).astype(np.float32)
