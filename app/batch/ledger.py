"""What earlier runs finished and wrote: a line of JSON for each job, added as it ends."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from ...core.errors import TurnscribeError
from ...storage.atomic import write_atomically
from ...storage.lock import Lock
from .values import Stamp


class Record(NamedTuple):
    name: str
    """The output's path within its folder."""
    command: str
    origins: list[str]
    """Tells this job's output from that of another with the same name."""
    key: str
    """A digest of the command's words and the state of its inputs."""
    read: dict[str, Stamp]
    digests: dict[str, str]
    """Of the output's files, by their path within it."""
    earlier: dict[str, str]
    """Of the files that it replaces. The line is written first, so a crash may leave either."""
    status: int
    printed: str
    said: str


class Ledger:
    """A plain file under a plain lock, because output folders are on network shares."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.records: dict[str, Record] = {}
        self._lock = Lock(path)

    def __enter__(self) -> Self:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if holder := self._lock.acquire():
            raise TurnscribeError(f"another batch is doing this work or writing in this folder: {holder}")
        try:
            self._read()
            self._file = self.path.open("ab")
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._file.close()
        self._lock.release()

    def add(self, record: Record) -> None:
        self._file.write(_line(record))
        self._file.flush()
        self.records[record.name] = record

    def _read(self) -> None:
        count, line = 0, b"\n"
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            for line in file:
                count += 1
                with suppress(ValueError, msgspec.ValidationError):  # Cut short by a crash or a full disk.
                    record = msgspec.convert(json.loads(line), Record)
                    self.records[record.name] = record
        if count > 2 * len(self.records) or not line.endswith(b"\n"):
            write_atomically(self.path, b"".join(map(_line, self.records.values())))


def _line(record: Record) -> bytes:
    # The standard library's JSON keeps file names that are not valid Unicode.
    return json.dumps(record).encode() + b"\n"
