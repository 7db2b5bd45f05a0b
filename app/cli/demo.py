"""The user's own copy of the bundled sample meeting."""

from pathlib import Path

from ...core.errors import TurnscribeError
from ...resources import RESOURCES
from ...storage.atomic import cause, write_atomically
from ...storage.folders import state_folder

DOCUMENT = "synthetic-meeting.scribe"


def copy_demo() -> list[Path]:
    """The files to open. Only what is missing is copied, so earlier work on the demo stays."""
    folder = state_folder() / "demo"
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise TurnscribeError(f"Cannot copy the demo to {folder}: {cause(error)}.") from error
    for original in (RESOURCES / "demo").iterdir():
        copy = folder / original.name
        if not copy.exists():
            write_atomically(copy, original.read_bytes())
    return [folder / DOCUMENT]
