"""Replacing a file so that a crash or a full disk leaves either all of the old or all of the new."""

import errno
import glob
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..audio.scratch import draft_path
from ..core.errors import TurnscribeError

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your disk quota is used up",
    errno.EFBIG: "the disk does not take a file of this size",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "the folder is read-only or the file is in use",
    errno.EPERM: "the folder is read-only or the file is in use",
    errno.ENOENT: "the folder is no longer there",
}


class SaveError(TurnscribeError):
    """A file could not be written. It is as it was before."""


def cause(error: OSError) -> str:
    return _CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()


def write_atomically(path: Path, data: bytes) -> None:
    write_together({path: data})


def write_together(files: dict[Path, bytes]) -> None:
    """Replaces the files in order, once all are on the disk, so a full disk changes none of them."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            target = Path(os.path.realpath(path))
            drafts[target] = draft_path(target.parent, _draft_prefix(target))
            with _explained(path):
                _write_draft(drafts[target], target, data)
        for target, draft in drafts.items():
            with _explained(target):
                draft.replace(target)
            _sync_folder(target.parent)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def remove_drafts(path: Path) -> None:
    """Clears what a killed save left behind. Only the holder of the file's lock may call this."""
    target = Path(os.path.realpath(path))
    remove_drafts_in(target.parent, glob.escape(_draft_prefix(target)))


def remove_drafts_in(folder: Path, prefix: str = ".*.") -> None:
    """By default those of every file, which is for a folder that nobody else writes to."""
    with suppress(OSError):
        for draft in folder.glob(f"{prefix}{'?' * 8}.*saving"):
            draft.unlink()


def _draft_prefix(target: Path) -> str:
    return f".{target.name if len(os.fsencode(target.name)) < 200 else target.name[:50]}."


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(f"Cannot save {path}: {cause(error)}.") from error


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise SaveError(f"Cannot save {target}: it is a folder or a device, not a file.")
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise SaveError(f"Cannot save {target}: the file is read-only.")
    with draft.open("xb") as file:
        # Shares may refuse both. The group is what lets a team write to the file.
        if old and hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(draft, -1, old.st_gid)
        if old:
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(old.st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Makes the new name outlast a power cut. Windows and some shares cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
