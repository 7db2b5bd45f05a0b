"""Every edit, on disk as soon as it is made.

A journal holds the whole transcript as opened or last saved, then each edit, so it stands alone whatever
happens to the document. Each save starts a new one; the old one goes once the new one is complete.
"""

import io
import json
import os
import struct
import threading
import zlib
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from ..core.edit import Edit, key
from ..core.giving_way import give_way
from ..core.model import Item, Property
from ..core.transcript import is_bulk
from .atomic import cause
from .origin import Origin
from .shelf import next_file, numbered_files

SYNC_EVERY = 1.0
_HEAD = struct.Struct("<II")  # A record's length and checksum.
_BATCH = 2000  # Values per record: encoding more at once would hold up the window's thread.
_LONG_VALUE = 100_000
_AFTER_REPAINT = 0.1


class Start(msgspec.Struct, tag=True):
    folder: str
    origin: Origin
    known: set[str]
    """Digests of the files that this work builds on."""
    unsaved: bool


class Values(msgspec.Struct, tag=True):
    items: list[Item]


class Complete(msgspec.Struct, tag=True):
    """From here on, this journal replaces older ones."""


class Change(msgspec.Struct, tag=True):
    edit: Edit


class Writing(msgspec.Struct, tag=True):
    """Comes before a save, so that its files are known as ours even if it never ends."""

    digests: set[str]


Record = Start | Values | Complete | Change | Writing
_decode = msgspec.msgpack.Decoder(Record).decode


@dataclass
class Recovery:
    start: Start
    items: list[Item]


def _encode(value: Record | Item) -> bytes:
    try:
        return msgspec.msgpack.encode(value)
    except UnicodeEncodeError:  # Half of a surrogate pair, pasted from somewhere.
        text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
        return msgspec.msgpack.encode(json.loads(text.encode(errors="replace")))


def _one_by_one(items: Iterable[Item]) -> Any:
    encoded = []
    for number, item in enumerate(items, 1):
        encoded.append(msgspec.Raw(_encode(item)))
        if number % 300 == 0 and threading.current_thread() is not threading.main_thread():
            give_way()
    return tuple(encoded)


def _pack(record: Record) -> bytes:
    """An edit is one record, so that none is recovered in part."""
    if isinstance(record, Change):
        # Of what is removed, recovery needs only the key.
        removed = (Property(i.name, "") if type(i) is Property else i for i in record.edit.removed)
        record = Change(Edit(_one_by_one(removed), _one_by_one(record.edit.added)))
    body = _encode(record)
    return _HEAD.pack(len(body), zlib.crc32(body)) + body


def _is_large(record: Record) -> bool:
    if not isinstance(record, Change):
        return False
    edit = record.edit
    return is_bulk(edit) or any(type(i) is Property and len(i.value) > _LONG_VALUE for i in edit.added)


def pack_values(items: Sequence[Item]) -> bytes:
    return b"".join(_pack(Values(list(items[n : n + _BATCH]))) for n in range(0, len(items), _BATCH))


def unpack(data: bytes) -> Iterator[Record]:
    """Stops at a torn last record. Raises ValueError at damage that a crash does not explain."""
    position = 0
    while position + _HEAD.size <= len(data):
        length, checksum = _HEAD.unpack_from(data, position)
        position += _HEAD.size + length
        body = data[position - length : position]
        if not body or zlib.crc32(body) != checksum:
            if data[position:].strip(b"\0"):
                raise ValueError("wrong checksum")
            return
        try:
            yield _decode(body)
        except msgspec.DecodeError as error:
            raise ValueError(str(error)) from error


def journals(shelf: Path) -> list[Path]:
    return numbered_files(shelf, ".journal")


def recover(shelf: Path) -> tuple[Recovery | None, list[Path]]:
    """What the newest complete journal holds, and the journals that could not be read to their end."""
    damaged: list[Path] = []
    for file in reversed(journals(shelf)):
        start, complete = None, False
        values: dict[Hashable, Item] = {}
        try:
            for record in unpack(file.read_bytes()):
                match record:
                    case Start():
                        start = record
                    case Values(items):
                        values.update(((type(item), key(item)), item) for item in items)
                    case Complete():
                        complete = True
                    case Change(edit) if start:
                        for item in edit.removed:
                            values.pop((type(item), key(item)), None)
                        values.update(((type(item), key(item)), item) for item in edit.added)
                        start.unsaved = True
                    case Writing(digests) if start:
                        start.known |= digests
        except FileNotFoundError:
            continue
        except (OSError, ValueError):
            damaged.append(file)
        if start and complete:
            return Recovery(start, list(values.values())), damaged
    return None, damaged


class Journal:
    """What cannot be written waits in memory and is tried again, and `problem` says why."""

    def __init__(self, shelf: Path, start: Start, values: bytes) -> None:
        self._failure, self._gone = "", False
        self._older = journals(shelf)
        self._path = next_file(shelf, ".journal")
        self._previous: Journal | None = None
        self._file: io.FileIO | None = None
        self._waiting = bytearray(_pack(start) + values)
        self._unpacked: deque[Record] = deque()
        self._unsynced = False
        self._writing, self._retiring = threading.Lock(), threading.Lock()
        self._closed = threading.Event()
        self._syncer = threading.Thread(target=self._keep_synced, name="journal", daemon=True)
        self.sync()

    @property
    def problem(self) -> str:
        why = self._failure or ("the journal has been removed" if self._gone else "")
        return why and f"Unsaved work is not protected in {self._path.parent}: {why}. Save often."

    def take_over(self, previous: "Journal | None" = None, edits: Iterable[Edit] = ()) -> None:
        """Becomes the journal that counts. `edits` were made since its values were taken."""
        for edit in edits:
            self.append(Change(edit))
        self.append(Complete())
        self._previous = previous
        self._syncer.start()

    def append(self, record: Record) -> None:
        """Hands the record to the system at once, which is enough to outlive this process.

        A large edit, and any edit that follows before it is written, goes by another thread.
        """
        self._unpacked.append(record)
        if isinstance(record, Change) and any(map(_is_large, self._unpacked.copy())):
            threading.Timer(_AFTER_REPAINT, self._write).start()
        else:
            self._write()

    def sync(self) -> bool:
        """Waits for the disk. Returns whether everything is on it."""
        self._write()
        with self._writing:
            unsynced, self._unsynced = self._unsynced, False
        try:
            if unsynced and self._file:
                os.fsync(self._file.fileno())
        except OSError as error:
            self._unsynced = True
            self._failure = cause(error)
            return False
        return not self._waiting

    def close(self, delete: bool) -> None:
        self._closed.set()
        if self._syncer.is_alive():
            self._syncer.join()
        self._write()
        self._retire_older(delete or self.sync())
        if self._file:
            with suppress(OSError):
                self._file.close()
        if delete:
            with suppress(OSError):
                self._path.unlink()

    def settle(self) -> None:
        """Removes older journals, if this one is safely on the disk."""
        if self.sync():
            self._retire_older(delete=True)

    def _write(self) -> None:
        with self._writing:
            while self._unpacked:
                self._waiting += _pack(self._unpacked[0])
                self._flush()
                self._unpacked.popleft()
            if self._waiting:
                self._flush()

    def _flush(self) -> None:
        try:
            if self._file is None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._file = io.FileIO(self._path, "a")
            while self._waiting:
                del self._waiting[: os.write(self._file.fileno(), self._waiting)]
                self._unsynced = True
            self._failure = ""
        except OSError as error:
            self._failure = cause(error)

    def _keep_synced(self) -> None:
        while True:
            self.settle()
            self._gone = bool(self._file) and not os.path.lexists(self._path)
            if self._closed.wait(SYNC_EVERY):
                return

    def _retire_older(self, delete: bool) -> None:
        with self._retiring:
            if self._previous:
                self._previous.close(delete)
            for file in self._older if delete else ():
                with suppress(OSError):
                    file.unlink()
            self._previous, self._older = None, []
