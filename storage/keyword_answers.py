"""The answers of an unfinished keyword review.

They are on the document's shelf and not in it, so that a read-only document can be reviewed, and words from
other transcripts stay out of this one.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from .atomic import write_atomically
from .shelf import shelf_for


def load_answers(document: Path) -> dict[str, str]:
    """By keyword."""
    with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(_file(document).read_bytes(), type=dict[str, str])
    return {}


def keep_answers(document: Path, answers: dict[str, str]) -> None:
    file = _file(document)
    if answers:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, msgspec.json.encode(answers))
    else:
        file.unlink(missing_ok=True)


def _file(document: Path) -> Path:
    return shelf_for(document) / "keyword-answers.json"
