"""The peer: Silero's sequence model, gaps under 0.3 s filled, 0.1 s of padding.

`python bench/silero.py AUDIO...` prints RTTM for every channel, using all cores.
It needs `pip install --no-deps silero-vad`, since only that package's ONNX file is used.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import soundfile
import soxr

from turnscribe.core.intervals import Span, crop, union

RATE, STEP, CONTEXT, BATCH = 16000, 512, 64, 512
FRAME = 32_000
"""Microseconds in one of Silero's frames."""


@cache
def session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def probability(samples: np.ndarray, rate: int) -> np.ndarray:
    """One value for each 32 ms."""
    if rate != RATE:
        samples = soxr.resample(samples, rate, RATE)
    padded = np.pad(samples.astype(np.float32, copy=False), (CONTEXT, -len(samples) % STEP))
    frames = np.lib.stride_tricks.sliding_window_view(padded, CONTEXT + STEP)[::STEP]
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    found = []
    for first in range(0, len(frames), BATCH):
        inputs = {"input": np.ascontiguousarray(frames[first : first + BATCH]), "h": hidden, "c": cell}
        values, hidden, cell = session().run(["speech_probs", "hn", "cn"], inputs)
        found.append(values.ravel())
    return np.concatenate(found)


def spans_of(speaking: np.ndarray, frame: int = FRAME) -> list[Span]:
    """Fills and pads a decision for each frame of `frame` microseconds."""
    edges = np.flatnonzero(np.diff(speaking, prepend=False, append=False)).reshape(-1, 2) * frame
    filled = union(map(tuple, edges.tolist()), bridge=299_999)
    return crop(((start - 100_000, end + 100_000) for start, end in filled), (0, len(speaking) * frame))


def speech(samples: np.ndarray, rate: int) -> list[Span]:
    return spans_of(probability(samples, rate) > 0.5)


def _file(path: str) -> list[list[Span]]:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda track: speech(track, rate), samples.T))


def main(paths: list[str]) -> None:
    session()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        channels = [spans for tracks in pool.map(_file, paths) for spans in tracks]
    for number, spans in enumerate(channels, 1):
        for start, end in spans:
            times = f"{start / 1e6:.3f} {(end - start) / 1e6:.3f}"
            print(f"SPEAKER {Path(paths[0]).stem} {number} {times} <NA> <NA> mic{number} <NA> <NA>")


if __name__ == "__main__":
    main(sys.argv[1:])
