"""Decoded copies, in the cache, of audio in which one cannot seek exactly.

An entry is a description, written last, and then the interleaved samples.
"""

import errno
import os
import secrets
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
import numpy as np

from ..core.progress import Progress
from ..core.time import clock, from_frame
from .cache import SUFFIX, entry_path, open_entry, spare, trim
from .errors import AudioError
from .limits import check_layout, check_length

_HEADER_BYTES = 512


class Description(msgspec.Struct):
    """A decoder sets the layout before its first block. `frames` counts those it has given."""

    rate: int = 0
    tracks: int = 0
    dtype: Literal["int16", "float32"] = "int16"
    frames: int = 0
    fault: str = ""
    """Follows the file's name in a sentence."""

    def clock(self, frame: int | None = None) -> str:
        return clock(from_frame(self.frames if frame is None else frame, self.rate))

    @property
    def frame_bytes(self) -> int:
        return self.tracks * np.dtype(self.dtype).itemsize


Samples = Generator[np.ndarray, None, None]
Decode = Callable[[Path, Description, Progress], Samples]


class Copy:
    """Reads like a `Decoder`, from any thread. It holds its file open, so the entry may be removed."""

    def __init__(self, file: BinaryIO, about: Description) -> None:
        self.samplerate, self.channels, self.frames = about.rate, about.tracks, about.frames
        self.subtype = "PCM_16" if about.dtype == "int16" else "FLOAT"
        self.fault = about.fault
        self._file, self._about = file, about
        self._lock = threading.Lock()

    def fill(self, first: int, out: np.ndarray) -> int:
        size = self._about.frame_bytes
        with self._lock:
            self._file.seek(_HEADER_BYTES + first * size)
            data = self._file.read(len(out) * size)
        samples = np.frombuffer(data, self._about.dtype).reshape(-1, self.channels)
        out[: len(samples)] = samples
        if samples.dtype.kind == "i" and out.dtype.kind == "f":
            out *= 2**-15
        return len(samples)

    def close(self) -> None:
        with self._lock:
            self._file.close()


def open_copy(path: Path, decode: Decode, cache: Path, progress: Progress) -> Copy:
    entry = entry_path(cache, path, path.stat(), "copy 1")
    spare(entry)
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        return _open(entry)
    # Drafts have the cache's suffix, so that trimming clears those that a crash leaves.
    draft = cache / f"draft-{secrets.token_hex(8)}{SUFFIX}"
    try:
        with open_entry(draft) as raw, open(raw.fileno(), "wb", 2**20, closefd=False) as file:
            _write(path, decode, file, progress)
        try:
            draft.replace(entry)
        except PermissionError:  # On Windows, another process was quicker and has its copy open.
            if not entry.exists():
                raise
        copy = _open(entry)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full. Free some space there and open it again" if full else error.strerror
        raise AudioError(f"{path.name} cannot be decoded into {cache}: {cause}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
    trim(cache)
    return copy


def _write(path: Path, decode: Decode, file: BinaryIO, progress: Progress) -> None:
    about = Description()
    file.seek(_HEADER_BYTES)
    with closing(decode(path, about, progress)) as blocks:
        for block in blocks:
            check_layout(path, about.rate, about.tracks)
            about.frames += len(block)
            check_length(path, about.rate, about.frames)
            file.write(np.ascontiguousarray(block).data)
    check_length(path, about.rate, about.frames)
    file.flush()
    os.fsync(file.fileno())
    file.seek(0)
    file.write(msgspec.json.encode(about).ljust(_HEADER_BYTES))


def _open(entry: Path) -> Copy:
    file = entry.open("rb")
    try:
        about = msgspec.json.decode(file.read(_HEADER_BYTES), type=Description)
        if file.seek(0, os.SEEK_END) != _HEADER_BYTES + about.frames * about.frame_bytes:
            raise OSError(errno.EIO, "the copy is incomplete")
        os.utime(entry)
    except BaseException:
        file.close()
        raise
    return Copy(file, about)
