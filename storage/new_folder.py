"""A folder of results that appears whole or not at all, and never replaces anything."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from .atomic import SaveError, cause


def unused(folder: Path) -> Path:
    names = (folder.with_name(f"{folder.name}-{number}") if number > 1 else folder for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_new(folder: Path) -> None:
    """An empty folder may be there already."""
    if not folder.absolute().parent.is_dir():
        raise SaveError(f"{folder.parent}: no such folder")
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise SaveError(f"{folder} already exists; name a new folder")


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Gives a draft to fill."""
    check_new(folder)
    target = folder.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
            (draft := Path(scratch, target.name)).mkdir()
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise SaveError(f"Cannot write {folder}: {cause(error)}.") from error
