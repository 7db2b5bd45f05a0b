"""Hidden drafts beside their targets, named so that those of a killed process can be cleared safely.

It is this far down because audio, storage and plugins all write such drafts.
"""

import os
import re
import secrets
import shutil
import socket
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

ABANDONED_SECONDS = 24 * 3600
"""How long a draft must lie unchanged, where there is no asking whether its writer still runs."""
_DRAFT = re.compile(
    r"\.(.*\.)?[0-9a-f]{8}(\.(?P<machine>[0-9a-f]{8})-(?P<pid>\d{1,9}))?\.saving"
    r"|\.[0-9a-f]{16}\.(exporting|simulating)"
)


def draft_path(folder: Path, prefix: str = ".") -> Path:
    """An unused name. What killed processes have left in the folder is cleared first."""
    _sweep(folder.absolute())
    return folder / f"{prefix}{secrets.token_hex(4)}.{_machine()}-{os.getpid()}.saving"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    (folder := draft_path(parent)).mkdir(0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@cache
def _sweep(folder: Path) -> None:
    """Once in a process, for listing a corpus's folder at each write would take quadratic time."""
    with suppress(OSError):
        for match in filter(None, map(_DRAFT.fullmatch, os.listdir(folder))):  # noqa: PTH208
            with suppress(OSError):
                if _is_abandoned(draft := folder / match[0], match):
                    shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _is_abandoned(draft: Path, name: re.Match[str]) -> bool:
    if name["machine"] == _machine():
        import psutil

        return not psutil.pid_exists(int(name["pid"]))
    changed = max(path.lstat().st_mtime for path in (draft, *draft.rglob("*")))
    return time.time() - changed > ABANDONED_SECONDS


@cache
def _machine() -> str:
    """Containers may share a host's name, and still not see its processes."""
    place = socket.gethostname() + os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    return f"{zlib.crc32(os.fsencode(place)):08x}"
