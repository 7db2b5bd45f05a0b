"""Turns speech into a voice print: a unit vector that lies near those of the same speaker."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..api import TurnscribeError, install_advice
from ..dsp import onnx_session
from ..dsp.stream import HOP, RATE
from . import weights

_FFT, _PIECE = 400, 160
"""Resemblyzer was trained on spectra of this many samples, and on this many of them at a time."""
_LEVEL = 10 ** (-26 / 20)


class Encoder(NamedTuple):
    name: str
    embed: Callable[[np.ndarray], np.ndarray]
    """Takes 16 kHz speech without pauses."""
    alike: float
    """The cosine above which two prints are more likely one voice than two."""


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def load(models: Path, chosen: str = "") -> Encoder:
    """`chosen` is an ONNX model, or Resemblyzer's wheel or weights, or a folder that holds either."""
    place = Path(chosen.strip().strip('"')).expanduser() if chosen.strip() else None
    if place and not place.exists():
        raise TurnscribeError(f"{place}: no such file or folder")
    if not place or place.suffix.lower() != ".onnx" or place.name == weights.KEPT_AS:
        path = place if place and place.name == weights.KEPT_AS else weights.converted(models, place)
        return Encoder("Resemblyzer", partial(_resemblyzer, _session(path)), 0.75)
    model = _session(place)
    shapes = [given.shape for given in model.get_inputs()]
    if len(shapes) != 1 or not (len(shapes[0]) == 2 or shapes[0][2:] == [80]):
        raise TurnscribeError(f"{place} must take one input: [batch, samples] or [batch, frames, 80].")
    return Encoder(place.name, partial(_own, model, place), 0.4)


def _session(path: Path) -> Any:
    onnx_session.runtime()  # A failure here is not the model's.
    try:
        return onnx_session.session(path)
    except Exception as error:  # Its errors share no narrower class.
        raise TurnscribeError(f"{path} is not an ONNX model that can be run.") from error


@cache
def _mel_filters() -> np.ndarray:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, weights.BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(_FFT, 1 / RATE)
    triangles = [np.interp(hertz, e, [0, 2 / (e[2] - e[0]), 0]) for e in sliding_window_view(edges, 3)]
    return np.array(triangles, np.float32).T


def _resemblyzer(model: Any, speech: np.ndarray) -> np.ndarray:
    even = (speech - speech.mean()) * (_LEVEL / (speech.std() + 1e-12))
    frames = sliding_window_view(np.pad(even, _FFT // 2), _FFT)[::HOP] * np.hanning(_FFT + 1)[:-1]
    bands = np.einsum("tf,fb->tb", np.abs(np.fft.rfft(frames)).astype(np.float32) ** 2, _mel_filters())
    starts = np.linspace(0, max(0, len(bands) - _PIECE), -(-len(bands) // _PIECE)).astype(int)
    pieces = np.stack([bands[start : start + _PIECE] for start in starts])
    return unit(unit(model.run(None, {"bands": pieces})[0][0]).mean(axis=0))


def _own(model: Any, path: Path, speech: np.ndarray) -> np.ndarray:
    (given,) = model.get_inputs()
    heard = speech if len(given.shape) == 2 else _filter_banks(speech)
    try:
        output = model.run(None, {given.name: heard[None]})[-1]
    except Exception as error:
        raise TurnscribeError(f"{path} could not be run: {' '.join(str(error).split())}") from error
    if np.squeeze(output).ndim != 1 or not np.isfinite(output).all():
        raise TurnscribeError(f"{path} must give one vector of numbers for a stretch of speech.")
    return unit(np.ravel(output))


def _filter_banks(speech: np.ndarray) -> np.ndarray:
    """Kaldi's, less their mean, as WeSpeaker's models take them."""
    try:
        import kaldi_native_fbank as kaldi
    except ImportError as error:
        raise TurnscribeError(f"this model needs filter banks. {install_advice('drafts')}") from error
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.frame_opts.window_type, options.mel_opts.num_bins = 0, "hamming", 80
    banks = kaldi.OnlineFbank(options)
    banks.accept_waveform(RATE, (speech * 32768).tolist())
    frames = np.array([banks.get_frame(n) for n in range(banks.num_frames_ready)], np.float32)
    return frames - frames.mean(axis=0)
