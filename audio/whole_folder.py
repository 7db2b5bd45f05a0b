"""A new folder that appears whole or not at all, and never replaces anything. For storage and plugins."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..core.errors import TurnscribeError
from .scratch import scratch_folder


def unused(folder: Path) -> Path:
    names = (folder.with_name(f"{folder.name}-{number}") if number > 1 else folder for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_new(folder: Path) -> None:
    """An empty folder may be there already."""
    if not folder.absolute().parent.is_dir():
        raise TurnscribeError(f"{folder.parent}: no such folder")
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise TurnscribeError(f"{folder} already exists; name a new folder")


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """Gives a draft to fill."""
    check_new(folder)
    target = folder.resolve()
    with scratch_folder(target.parent) as scratch:
        (draft := scratch / target.name).mkdir()
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
            target.rmdir()
        draft.rename(target)
