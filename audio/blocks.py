"""Recently decoded audio, kept for close zooms and for playback."""

import threading
from collections import OrderedDict

import numpy as np

from .files import AudioFile

BLOCK = 16384
"""Frames decoded at a time."""
BINNED_BLOCK = 4 * BLOCK
"""Binned views are wide, and small blocks would cost more to fetch than to decode."""
MAX_BYTES = 40 * 2**20


def _block_frames(step: int) -> int:
    return BLOCK if step == 1 else BINNED_BLOCK


class Blocks:
    """Safe to use from several threads. The blocks used longest ago make room for new ones."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[AudioFile, int, int], np.ndarray] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def read(self, file: AudioFile, track: int, first: int, last: int, step: int = 1) -> np.ndarray:
        """Samples `first` to `last` in a new array.

        With a `step`, the two rows of lowest and highest values in bins of that many samples,
        which `first` and `last` then count.
        """
        size = _block_frames(step) // step
        numbers = range(first // size, max(first, last - 1) // size + 1)
        parts = [self._block(file, number, step)[track] for number in numbers]
        parts[-1] = parts[-1][..., : last - numbers[-1] * size]
        parts[0] = parts[0][..., first % size :]
        return np.concatenate(parts, axis=-1)

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
            self._bytes = 0

    def _block(self, file: AudioFile, number: int, step: int) -> np.ndarray:
        key = file, number, step
        with self._lock:
            if (block := self._kept.get(key)) is not None:
                self._kept.move_to_end(key)
                return block
        count = _block_frames(step)
        frames, full_scale = file.read_narrow(number * count, count)
        if step == 1:
            block = np.ascontiguousarray(frames.T, np.float32)
        else:
            # NumPy is far quicker across rows than along many short ones.
            bins = np.ascontiguousarray(frames.reshape(-1, step, file.tracks).transpose(1, 2, 0))
            block = np.array([bins.min(axis=0), bins.max(axis=0)], np.float32).swapaxes(0, 1)
        block /= full_scale
        # Silence that stands for a file on a lost drive must not outlast the drive's return.
        if not file.failed_reads or file.path.exists():
            self._keep(key, block)
        return block

    def _keep(self, key: tuple[AudioFile, int, int], block: np.ndarray) -> None:
        with self._lock:
            if self._kept.setdefault(key, block) is block:
                self._bytes += block.nbytes
            while self._bytes > MAX_BYTES:
                self._bytes -= self._kept.popitem(last=False)[1].nbytes
