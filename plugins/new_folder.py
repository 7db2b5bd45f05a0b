"""A new folder for an engine. Cancel kills an engine, so its files have no names until all are complete."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import soundfile

from ..audio.whole_folder import check_new, whole_folder
from ..audio.whole_folder import unused as unused
from ..core.errors import TurnscribeError


@contextmanager
def new_folder(folder: Path) -> Iterator[Callable[[str], IO[bytes]]]:
    """Gives a function that opens a file in it."""
    folder = Path(os.path.realpath(folder))
    files: dict[str, IO[bytes]] = {}
    try:
        check_new(folder)
        with ExitStack() as stack:

            def add(name: str) -> IO[bytes]:
                files[name] = stack.enter_context(tempfile.TemporaryFile(dir=folder.parent))  # noqa: SIM115
                return files[name]

            yield add
            with whole_folder(folder) as draft:
                for name, file in files.items():
                    with file, (draft / name).open("xb") as copy:
                        file.seek(0)
                        shutil.copyfileobj(file, copy)
    except (OSError, soundfile.SoundFileError) as error:
        cause = error.strerror if isinstance(error, OSError) else "the disk is full, or takes no more of it"
        raise TurnscribeError(f"cannot write {folder}: {cause}") from None
