"""What a batch is asked to do, its jobs, and what comes of each."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

PATIENCE_SECONDS = 300.0
FAILED = 2
"""The exit status of a command that could not do its work."""
DRAFT = "(draft)"
"""In a command's words, stands for the place where the worker has it write."""
NOTHING = "(nothing)"
"""In a command's words, stands for a hypothesis in which nobody speaks."""

Stamp = list[int]
"""A file's size and time of change. Empty for one that is not there."""
Status = Literal["done", "findings", "failed"]


class Request(NamedTuple):
    command: str
    """A key of `recipes()`."""
    inputs: list[Path]
    output: Path | None = None
    options: tuple[str, ...] = ()
    """The command's own, as the user typed them."""
    to: str = ""
    sessions: bool = False
    match: str = ""
    force: bool = False
    again: bool = False
    workers: int = 0
    """0 for one on each core."""
    scheduler: str = ""
    timeout: float = PATIENCE_SECONDS
    folder: Path = Path()
    """Where relative paths start."""
    background: bool = False


class Job(NamedTuple):
    name: str
    """Unique in its batch. With a suffix, it is the output's path within the output folder."""
    origin: str
    """The file, session folder or manifest that it comes from."""
    inputs: list[str]
    """Absolute, so that none can pass for an option."""
    values: tuple[tuple[str, str], ...] = ()
    """Options that the recipe names, with this job's values."""
    problem: str = ""
    """Why it cannot be run."""


class Call(NamedTuple):
    """All that a worker is told."""

    words: list[str]
    inputs: list[str]
    output: str
    """Empty if nothing is written. The worker writes a draft beside it, and never the output itself."""
    writes: str
    folder: str
    timeout: float


class Reply(NamedTuple):
    status: int
    """The command's exit status."""
    printed: str
    said: str
    """Standard output and standard error."""
    read: dict[str, Stamp] = {}
    """Files that the command found for itself, such as a transcript's audio or a profile."""
    draft: str = ""
    digests: dict[str, str] = {}
    """Of the draft's files."""


class Outcome(NamedTuple):
    job: Job
    status: Status
    output: str = ""
    message: str = ""
    printed: str = ""
    """JSON, kept as text because that is several times smaller."""
    skipped: bool = False
    """Whether this is the result of an earlier run."""


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return []
    return [status.st_size, status.st_mtime_ns]
