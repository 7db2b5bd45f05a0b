"""A file's lowest and highest samples in bins of three sizes, from which any wide view is drawn.

The finest bins stay on disk and are read a slice at a time. A cache entry holds them track by track,
then the coarser levels, then a checksum, which is written last and so also marks the entry complete.
"""

import io
import threading
import zlib
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..core.progress import Progress
from .cache import entry_path, open_entry
from .cores import thread_count, thread_stands_back
from .files import AudioFile

FINE, MIDDLE, COARSE = 128, 4096, 65536
"""Samples in a bin."""
_CHUNK_SAMPLES = 2**20
_PAIR_BYTES = 8


class Peaks:
    def __init__(self, file: AudioFile, cache: Path) -> None:
        self.file = file
        self.known = 0
        """Frames covered so far, from the start."""
        self.largest = np.zeros(file.tracks, np.float32)
        self.chunk = max(1, _CHUNK_SAMPLES // file.tracks // COARSE) * COARSE
        self.entry = entry_path(cache, file.path, file.status, "peaks 1")
        self._levels = {
            step: np.full((file.tracks, self._bins(step), 2), np.nan, np.float32) for step in (MIDDLE, COARSE)
        }
        self._fine_bytes = self._fine_offset(file.tracks, 0)
        self._total_bytes = self._fine_bytes + sum(level.nbytes for level in self._levels.values())
        self._store: BinaryIO = io.BytesIO()
        self._lock = threading.Lock()

    @property
    def complete(self) -> bool:
        return self.known >= self.file.frames

    def read(self, track: int, first: int, last: int, step: int) -> np.ndarray:
        """Two rows, the lows and highs of bins `first` to `last`. NaN where they are not known."""
        if step != FINE:
            return self._levels[step][track, first:last].T
        pairs = np.full((last - first, 2), np.nan, np.float32)
        count = min(last, -(-self.known // FINE)) - first
        if count > 0:
            with suppress(OSError, ValueError):
                data = self._read(self._fine_offset(track, first), count * _PAIR_BYTES)
                pairs[:count] = np.frombuffer(data, np.float32).reshape(count, 2)
        return pairs.T

    def restore(self) -> None:
        """Opens the cache entry, and takes everything from it if it is sound."""
        with suppress(OSError):
            self._replace_store(open_entry(self.entry))
            if (checksum := self._read(self._total_bytes, 4)) and checksum == self._checksum():
                offset = self._fine_bytes
                for level in self._levels.values():
                    level[:] = np.frombuffer(self._read(offset, level.nbytes), np.float32).reshape(
                        level.shape
                    )
                    offset += level.nbytes
                self.largest = np.abs(self._levels[COARSE]).max(axis=(1, 2))
                self.known = self.file.frames

    def measure(self, first: int) -> dict[int, np.ndarray]:
        """Every level of the chunk that starts at frame `first`. Any thread may call this."""
        file = self.file
        count = min(self.chunk, -(-(file.frames - first) // FINE) * FINE)
        frames, full_scale = file.read_narrow(first, count)
        fine = np.stack([_per_bin(np.minimum, frames), _per_bin(np.maximum, frames)], -1, dtype=np.float32)
        fine /= full_scale
        middle = _coarsen(fine, MIDDLE // FINE)
        return {FINE: fine, MIDDLE: middle, COARSE: _coarsen(middle, COARSE // MIDDLE)}

    def append(self, levels: dict[int, np.ndarray]) -> None:
        """Takes the next chunk's measurements."""
        try:
            self._write_fine(levels[FINE])
        except OSError:  # The disk is full: carry on in memory.
            self._replace_store(io.BytesIO(self._read(0, self._fine_bytes)))
            self._write_fine(levels[FINE])
            with suppress(OSError):
                self.entry.unlink()
        for step, level in self._levels.items():
            level[:, self.known // step : (self.known + self.chunk) // step] = levels[step]
        self.largest = np.maximum(self.largest, np.abs(levels[COARSE]).max(axis=(1, 2)))
        self.known = min(self.known + self.chunk, self.file.frames)
        # A damaged file is measured at each opening, so that its fault is found each time.
        if self.complete and not self.file.failed_reads:
            with suppress(OSError):
                self._write(self._fine_bytes, b"".join(level.tobytes() for level in self._levels.values()))
                self._write(self._total_bytes, self._checksum())

    def close(self) -> None:
        self._replace_store(io.BytesIO())

    def _bins(self, step: int) -> int:
        return -(-self.file.frames // step)

    def _fine_offset(self, track: int, first: int) -> int:
        return (track * self._bins(FINE) + first) * _PAIR_BYTES

    def _write_fine(self, fine: np.ndarray) -> None:
        for track, pairs in enumerate(fine):
            self._write(self._fine_offset(track, self.known // FINE), pairs.tobytes())

    def _replace_store(self, store: BinaryIO) -> None:
        with self._lock:
            self._store.close()
            self._store = store

    def _read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._store.seek(offset)
            return self._store.read(size)

    def _write(self, offset: int, data: bytes) -> None:
        with self._lock:
            self._store.seek(offset)
            if self._store.write(data) < len(data):
                raise OSError("short write")

    def _checksum(self) -> bytes:
        checksum = 0
        for offset in range(0, self._total_bytes, 2**19):
            checksum = zlib.crc32(self._read(offset, min(2**19, self._total_bytes - offset)), checksum)
        return checksum.to_bytes(4, "little")


def build(pyramids: Sequence[Peaks], progress: Progress) -> None:
    """Completes the pyramids side by side, from the start of the recording to its end."""
    for peaks in pyramids:
        if not peaks.known:
            progress(0.0)
            peaks.restore()
    chunks = [
        (peaks, first) for peaks in pyramids for first in range(peaks.known, peaks.file.frames, peaks.chunk)
    ]
    chunks.sort(key=lambda chunk: chunk[1] / chunk[0].file.rate)
    threads = thread_count(4)
    ahead = 2 * threads
    with ThreadPoolExecutor(threads, "peaks", thread_stands_back) as pool:
        running = deque(pool.submit(Peaks.measure, *chunk) for chunk in chunks[:ahead])
        for index, (peaks, _) in enumerate(chunks):
            peaks.append(running.popleft().result())
            progress((index + 1) / len(chunks))
            if index + ahead < len(chunks):
                running.append(pool.submit(Peaks.measure, *chunks[index + ahead]))
    progress(1.0)


def _per_bin(extreme: np.ufunc, frames: np.ndarray) -> np.ndarray:
    """Reduces (frames, tracks) to (tracks, fine bins)."""
    if frames.shape[1] == 1:
        return extreme.reduceat(frames[:, 0], np.arange(0, len(frames), FINE))[None]
    # Folding each bin in half keeps NumPy on long contiguous runs of the interleaved samples.
    bins = frames.reshape(-1, FINE, frames.shape[1])
    while half := bins.shape[1] // 2:
        bins = extreme(bins[:, :half], bins[:, half:])
    return bins[:, 0].T


def _coarsen(pairs: np.ndarray, factor: int) -> np.ndarray:
    starts = np.arange(0, pairs.shape[1], factor)
    lows, highs = np.minimum.reduceat(pairs[..., 0], starts, 1), np.maximum.reduceat(pairs[..., 1], starts, 1)
    return np.stack([lows, highs], -1)
