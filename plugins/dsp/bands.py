"""The power of several channels in bands, every 20 ms. It is kept on disk, so length costs no memory."""

import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

import numpy as np

from ..api import FRAME, SECOND, Progress, Recording, Source, thread_count

STEP = 2 * FRAME
PER_SECOND = SECOND // STEP
CHUNK = 10 * PER_SECOND
QUIETEST = 1e-13
"""Added to every power, so that digital silence has a level."""
_BIN = PER_SECOND // 2
"""Hertz between bins, at every sampling rate, since a window is two steps long."""
_EDGES = np.array([4, 7, 10, 13, 16, 20, 24, 29, 35, 42, 51, 62, 76, 94, 116, 140, 180, 230, 290])
_HARMONICS = np.arange(4, 64)
_COMBS = np.cos(2 * np.pi * _BIN * _HARMONICS[:, None] / np.geomspace(62, 400, 96)).astype(np.float32)
_BLUR = np.exp(-0.5 * ((_HARMONICS[:, None] - _HARMONICS) / 4).clip(-6, 6) ** 2).astype(np.float32)
_BLUR /= _BLUR.sum(axis=0)
_THREADS = thread_count(4)
T = TypeVar("T")


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + QUIETEST)


def shifted(values: np.ndarray, steps: int, fill: float) -> np.ndarray:
    """As many values, `steps` later."""
    padded = np.pad(values, abs(steps), constant_values=fill)
    return padded[abs(steps) - steps :][: len(values)]


def in_chunks(count: int, work: Callable[[int, int], T], progress: Progress) -> Iterator[T]:
    """What `work(first, last)` gives for each chunk of `count` steps, in order, using several cores."""
    firsts = range(0, count, CHUNK)
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for first, done in zip(
            firsts, pool.map(lambda at: work(at, min(at + CHUNK, count)), firsts), strict=True
        ):
            progress(first / count)
            yield done
    finally:
        pool.shutdown(cancel_futures=True)


class Bands:
    """Rows are the given channels, in order. Close it to free the disk."""

    def __init__(self, recording: Recording, channels: Iterable[int], progress: Progress) -> None:
        self._sources = [source for channel in channels if (source := recording.source(channel))]
        self.count = max(1, -(-max(each.time_of(each.file.frames) for each in self._sources) // STEP))
        # Only a band that every channel has can be compared.
        slowest = min(source.file.rate for source in self._sources)
        self._edges = _EDGES[: max(2, int(np.searchsorted(_EDGES * _BIN, slowest / 2)))]
        self.width = len(self._edges) - 1
        self.level = np.zeros((len(self._sources), self.count), np.float16)
        """Decibels in all bands together."""
        self.voicing = np.zeros(self.level.shape, np.float16)
        """Near 0.15 for noise, and from 0.3 to 0.7 for a vowel."""
        self.delays = np.zeros(len(self._sources), int)
        """Steps by which each row's channel is later than the row."""
        recording.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file, self._lock = tempfile.TemporaryFile(dir=recording.cache), threading.Lock()  # noqa: SIM115
        for power in in_chunks(self.count, self._measure, progress):
            self._file.write(power.data)

    def advance(self, delays: np.ndarray) -> None:
        """Moves each row earlier by its number of steps, which may be negative."""
        self.delays = delays
        for row in np.flatnonzero(delays):
            self.level[row] = shifted(self.level[row], -delays[row], 10 * np.log10(QUIETEST))
            self.voicing[row] = shifted(self.voicing[row], -delays[row], 0)

    def read(self, first: int, last: int) -> np.ndarray:
        """Power by step, row and band. Steps outside the recording are silent."""
        begin, end = first + self.delays.min(), last + self.delays.max()
        power = np.zeros((end - begin, len(self._sources), self.width), np.float32)
        with self._lock:
            self._file.seek(max(begin, 0) * power[0].nbytes)
            self._file.readinto(power[max(-begin, 0) :].reshape(-1).data)
        rows = [power[at : at + last - first, row] for row, at in enumerate(first + self.delays - begin)]
        return np.stack(rows, axis=1) + QUIETEST

    def close(self) -> None:
        self._file.close()

    def _measure(self, first: int, last: int) -> np.ndarray:
        power = np.empty((last - first, len(self._sources), self.width), np.float32)
        # Tracks of one file share a decoding.
        read = lru_cache(maxsize=1)(lambda file, start, count: file.read_narrow(start, count))
        for row, source in enumerate(self._sources):
            spectrum = _spectrum(source, first, last, max(self._edges[-1], _HARMONICS[-1] + 1), read)
            power[:, row] = np.add.reduceat(spectrum[:, : self._edges[-1]], self._edges[:-1], axis=1)
            self.level[row, first:last] = decibels(power[:, row].sum(axis=1))
            self.voicing[row, first:last] = _voicing(spectrum)
        return power


def _spectrum(source: Source, first: int, last: int, bins: int, read: Callable) -> np.ndarray:
    size = round(source.file.rate / _BIN)
    begin, end = (source.frame_at(step * STEP - STEP // 2) for step in (first, last))
    block, full_scale = read(source.file, begin, end - begin + size)
    starts = np.linspace(0, end - begin, last - first, endpoint=False).astype(np.intp)
    samples = block[:, source.channel.track].astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(samples, size)[starts]
    # A sine window is narrow enough to part the harmonics of a deep voice.
    frames *= (np.sin(np.pi * np.arange(size) / size) * 2 / full_scale).astype(np.float32)
    # With this scaling NumPy stays in single precision, which is twice as quick.
    spectrum = np.fft.rfft(frames, max(size, 2 * bins), norm="forward")[:, :bins]
    return np.square(np.abs(spectrum))


def _voicing(spectrum: np.ndarray) -> np.ndarray:
    """How well the ripple of the spectrum fits the harmonics of one pitch."""
    # Products are taken row by row, since a large one would start BLAS threads that spin beside ours.
    size = np.sqrt(spectrum[:, None, _HARMONICS[0] : _HARMONICS[-1] + 1] + QUIETEST)
    # Partly flattened, or the one hump of a breath would pass for a harmonic.
    size /= np.sqrt(size @ _BLUR)
    return ((size @ _COMBS).max(axis=2) / size.sum(axis=2))[:, 0]
