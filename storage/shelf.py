"""Each document's private folder, which holds its journal and earlier versions."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from .atomic import SaveError, write_atomically
from .folders import state_folder


class _Landmark(msgspec.Struct):
    """A file beside the document, by which its folder is known again after a move."""

    path: str
    fingerprint: str


def shelf_for(document: Path) -> Path:
    real = Path(os.path.normcase(os.path.realpath(document)))
    # Grouped by name, so that a moved document has few shelves to look through.
    name, place = (hashlib.sha256(os.fsencode(part)).hexdigest()[:16] for part in (real.name, real.parent))
    return state_folder() / "documents" / name / place


def numbered_files(shelf: Path, suffix: str) -> list[Path]:
    """Oldest first."""
    try:
        return sorted(shelf.glob("[0-9]" * 20 + suffix))
    except OSError:
        return []


def next_file(shelf: Path, suffix: str) -> Path:
    """Named after the time, but last in order even when the clock has been set back."""
    numbers = [int(file.stem) + 1 for file in numbered_files(shelf, suffix)[-1:]]
    return shelf / f"{max([time.time_ns(), *numbers]):020}{suffix}"


def set_landmark(document: Path, file: Path) -> None:
    with suppress(OSError, SaveError):
        landmark = _Landmark(str(file), _fingerprint(file))
        write_atomically(shelf_for(document) / "landmark", msgspec.json.encode(landmark))


def follow_move(document: Path) -> None:
    """Brings the shelf along if the document's folder has moved. A copy leaves it with the original."""
    shelf = shelf_for(document)
    if os.path.isdir(shelf):  # noqa: PTH112 - Path.is_dir raises for a folder that may not be entered
        return
    for file in shelf.parent.glob("*/landmark"):
        with suppress(OSError, msgspec.DecodeError):
            landmark = msgspec.json.decode(file.read_bytes(), type=_Landmark)
            old = Path(landmark.path)
            if not old.exists() and _fingerprint(document.with_name(old.name)) == landmark.fingerprint:
                file.parent.rename(shelf)
                return


def set_successor(document: Path, successor: Path) -> None:
    """Notes that a document was first saved under another name, for the next opening of the same files."""
    with suppress(SaveError):
        write_atomically(shelf_for(document) / "successor", os.fsencode(successor))


def successor_of(document: Path) -> Path | None:
    try:
        return Path(os.fsdecode((shelf_for(document) / "successor").read_bytes()))
    except OSError:
        return None


def remove_if_unused(shelf: Path) -> None:
    with suppress(OSError):
        if all(file.name == "landmark" for file in shelf.iterdir()):
            (shelf / "landmark").unlink(missing_ok=True)
            shelf.rmdir()
            shelf.parent.rmdir()


def _fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return f"{path.stat().st_size} {hashlib.sha256(file.read(1 << 16)).hexdigest()}"
