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
    """By keyword. A line that a power cut tore is passed over."""
    answers: dict[str, str] = {}
    with suppress(FileNotFoundError):
        for line in _file(document).read_bytes().splitlines():
            with suppress(msgspec.DecodeError, UnicodeError):
                answers |= msgspec.json.decode(line, type=dict[str, str])
    return answers


def add_answer(document: Path, keyword: str, answer: str) -> None:
    """It does not wait for the disk, since it is part of a key press."""
    (file := _file(document)).parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as lines:
        lines.write(b"\n" + msgspec.json.encode({keyword: answer}))


def keep_answers(document: Path, answers: dict[str, str]) -> None:
    """Only these."""
    if answers:
        write_atomically(_file(document), msgspec.json.encode(answers))
    else:
        _file(document).unlink(missing_ok=True)


def _file(document: Path) -> Path:
    return shelf_for(document) / "keyword-answers.jsonl"
