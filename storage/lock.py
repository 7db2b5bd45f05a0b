"""One editor per document. A plain file beside it, because system locks are not dependable on shares."""

import os
import secrets
import socket
import sys
import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
import psutil

from .settings import login_name
from .shelf import shelf_for

HEARTBEAT = 15.0
SILENCE = 180.0
"""Seconds without a heartbeat after which a holder on another machine counts as crashed."""


class Holder(msgspec.Struct, frozen=True):
    user: str
    host: str
    pid: int
    started: float
    """Tells the process from a later one with the same number."""
    since: float
    document: str
    token: str

    def __str__(self) -> str:
        return f"{self.user} on {self.host}, since {datetime.fromtimestamp(self.since):%Y-%m-%d %H:%M}"


def lock_file(document: Path) -> Path:
    return document.with_name(f".{document.name}.lock")


class Lock:
    def __init__(self, document: Path) -> None:
        self.document = Path(os.path.realpath(document))
        # The second file guards the journal where the document's folder cannot be written.
        self._files = (lock_file(self.document), shelf_for(document) / "lock")
        pid = os.getpid()
        self._me = Holder(
            login_name(), socket.gethostname(), pid, _started(pid) or 0, time.time(),
            str(self.document), secrets.token_hex(8),
        )  # fmt: skip
        self._beating: threading.Event | None = None

    def acquire(self, force: bool = False) -> Holder | None:
        """Returns who is in the way, if anyone. `force` breaks a lock held on another machine.

        The holder may call this again, to learn whether the lock has been taken from it.
        """
        with suppress(OSError):
            self._files[1].parent.mkdir(parents=True, exist_ok=True)
        for file in self._files:
            if holder := self._claim(file, force):
                if self._beating is None:
                    self.release()
                return holder
        if self._beating is None:
            self._beating = threading.Event()
            threading.Thread(target=self._beat, args=[self._beating], name="lock", daemon=True).start()
        return None

    def release(self) -> None:
        if self._beating:
            self._beating.set()
            self._beating = None
        for file in self._files:
            with suppress(OSError):
                if _read(file) == self._me:
                    file.unlink()

    def _claim(self, file: Path, force: bool) -> Holder | None:
        # A place that takes no lock file takes no save either, so it must not stop anyone from working.
        with suppress(OSError):
            for _ in range(3):
                with suppress(FileExistsError):
                    return self._create(file)
                with suppress(FileNotFoundError):
                    holder = _read(file) or _read(file, after=0.2)  # It may be being written.
                    if holder == self._me:
                        return None
                    if holder and self._is_live(holder, file, force):
                        return holder
                    if _read(file) == holder:
                        file.unlink()
        return None

    def _create(self, file: Path) -> None:
        with file.open("xb", buffering=0) as output:
            with suppress(OSError):
                file.chmod(0o644)  # Colleagues have to read who holds it, whatever the umask.
            with suppress(OSError):
                content = msgspec.json.encode(self._me)
                if output.write(content) == len(content):
                    return
        file.unlink()

    def _is_live(self, holder: Holder, file: Path, force: bool) -> bool:
        if holder.host != self._me.host:
            return not force and time.time() - file.stat().st_mtime < SILENCE
        started = _started(holder.pid)
        running = started is not None and abs(started - holder.started) < 0.1
        # A lock file that was copied along with its folder belongs to the original.
        return running and shelf_for(Path(holder.document)) == self._files[1].parent

    def _beat(self, stop: threading.Event) -> None:
        while not stop.wait(HEARTBEAT):
            for file in self._files:
                with suppress(OSError):
                    if _read(file) == self._me:
                        os.utime(file)


def _read(file: Path, after: float = 0) -> Holder | None:
    time.sleep(after)
    try:
        return msgspec.json.decode(file.read_bytes(), type=Holder)
    except (msgspec.DecodeError, UnicodeError):
        return None


def _started(pid: int) -> float | None:
    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        # On Linux the figure moves whenever the clock is set; the time since boot does not.
        return process.create_time() - (psutil.boot_time() if sys.platform == "linux" else 0)
    except (psutil.Error, ValueError, OverflowError):
        return None
