"""The folder that keeps what is worked out from audio files: private, bounded, and safe to delete."""

import hashlib
import os
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

MAX_BYTES = 2 * 2**30
SUFFIX = ".audiocache"
_spared: deque[Path] = deque(maxlen=8)


def entry_path(cache: Path, source: Path, status: os.stat_result, kind: str) -> Path:
    """Where the `kind` of data made from this version of `source` is kept."""
    key = ascii((str(source.absolute()), status.st_size, status.st_mtime_ns, kind))
    return cache / (hashlib.sha256(key.encode()).hexdigest()[:32] + SUFFIX)


def open_entry(path: Path) -> BinaryIO:
    """Opens an entry for reading and writing, making it if need be, and marks it as recently used."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    return path.open("r+b", buffering=0)


def spare(path: Path) -> None:
    """Keeps this process from trimming its latest copies, or a large session would be decoded twice."""
    if path not in _spared:
        _spared.append(path)


def trim(cache: Path, in_use: Collection[Path] = ()) -> None:
    """Removes the entries used longest ago until the rest fit. The newest stays, and those in use."""
    with suppress(OSError):
        entries = [(path.stat(), path) for path in cache.glob("*" + SUFFIX)]
        size = sum(status.st_size for status, _ in entries)
        for status, path in sorted(entries, key=lambda entry: entry[0].st_mtime_ns)[:-1]:
            if size <= MAX_BYTES:
                break
            if path in _spared or path in in_use:
                continue
            with suppress(OSError):  # Windows keeps files that are open.
                path.unlink()
                size -= status.st_size
