"""Makes a new folder of files whole or not at all."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import IO

import soundfile

from ..api import TurnscribeError


def unused(folder: Path) -> Path:
    names = (folder.with_name(f"{folder.name}-{number}") if number > 1 else folder for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def new_folder(folder: Path) -> Iterator[Callable[[str], IO[bytes]]]:
    """Gives a function that opens a file in it. An empty folder may be there already.

    Cancel kills an engine, so the files have no names until all are complete, and nothing is left behind.
    """
    folder = Path(os.path.realpath(folder))
    draft = folder.parent / f".{secrets.token_hex(8)}.simulating"
    files: dict[str, IO[bytes]] = {}
    try:
        if not folder.parent.is_dir():
            raise TurnscribeError(f"{folder.parent}: no such folder")
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise TurnscribeError(f"{folder} already exists; name a new folder")
        with ExitStack() as stack:

            def add(name: str) -> IO[bytes]:
                files[name] = stack.enter_context(tempfile.TemporaryFile(dir=folder.parent))  # noqa: SIM115
                return files[name]

            yield add
            draft.mkdir()
            for name, file in files.items():
                with file, (draft / name).open("xb") as copy:
                    file.seek(0)
                    shutil.copyfileobj(file, copy)
        if folder.exists():
            shutil.copymode(folder, draft)
            folder.rmdir()
        draft.rename(folder)
    except (OSError, soundfile.SoundFileError) as error:
        cause = error.strerror if isinstance(error, OSError) else "the disk is full, or takes no more of it"
        raise TurnscribeError(f"cannot write {folder}: {cause}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
