"""One libsndfile handle. A handle serves one thread at a time."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

READ_ERRORS = (soundfile.SoundFileError, OSError)


class _Samples(io.FileIO):
    """A file without its header."""

    def __init__(self, path: Path, offset: int) -> None:
        super().__init__(path)
        self._offset = offset
        self.seek(0)

    def seek(self, position: int, whence: int = 0) -> int:
        return super().seek(position + (self._offset if whence == 0 else 0), whence) - self._offset

    def tell(self) -> int:
        return super().tell() - self._offset


class Decoder(soundfile.SoundFile):
    _next = 0
    _samples: _Samples | None = None

    def __init__(self, path: Path, offset: int | None = None, **layout: Any) -> None:
        """With an `offset`, ignores the header and reads from that byte to the end, as `layout` says."""
        if offset is None:
            super().__init__(str(path))
        else:
            self._samples = _Samples(path, offset)
            super().__init__(self._samples, format="RAW", **layout)

    @property
    def seeks_exactly(self) -> bool:
        return super().seekable() and not self.subtype.startswith("MPEG")

    def seekable(self) -> bool:
        """Stops soundfile from seeking after each read, which is slow in FLAC and fails at a cut."""
        return False

    def fill(self, first: int, out: np.ndarray) -> int:
        """Reads into `out` from frame `first`, and returns the number of frames read."""
        if first != self._next:
            self.seek(first)
        count = len(self.read(len(out), out=out))
        self._next = first + count
        return count

    def close(self) -> None:
        super().close()
        if self._samples:
            self._samples.close()
