"""The files that a piece of work reads. No output may replace one, since an export leaves things out."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ..core.errors import TurnscribeError

_noted: ContextVar["Inputs | None"] = ContextVar("inputs", default=None)


class Inputs:
    """Knows a file through any link, and however its path is spelt."""

    def __init__(self, paths: Iterable[Path | str] = ()) -> None:
        self._files: set[tuple[int, int]] = set()
        self._waiting = list(paths)

    def add(self, paths: Iterable[Path | str]) -> None:
        self._waiting += paths

    def check(self, output: Path | str) -> None:
        # Most outputs are new, and then a corpus's inputs need not be looked at.
        if not (identities := _identities(output)):
            return
        while self._waiting:
            self._files |= _identities(self._waiting.pop())
        if identities & self._files:
            raise TurnscribeError(f"{output} is an input, and is never replaced; write somewhere else")


@contextmanager
def noting_inputs() -> Iterator[None]:
    """Readers add to `inputs()` meanwhile, for only they know which other files a transcript brings in."""
    token = _noted.set(Inputs())
    try:
        yield
    finally:
        _noted.reset(token)


def inputs() -> Inputs:
    return _noted.get() or Inputs()


def _identities(path: Path | str) -> set[tuple[int, int]]:
    """Some readers take `..` out of a path before they follow its links, and the system does so after."""
    found = set()
    for spelling in (os.path.realpath, os.path.normpath):
        with suppress(OSError, ValueError):
            status = Path(spelling(path)).stat()
            found.add((status.st_dev, status.st_ino))
    return found
