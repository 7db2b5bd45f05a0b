"""Which files a document came from, and how to tell that they have changed."""

import hashlib
import os
from pathlib import Path

import msgspec

from ..core.errors import TurnscribeError
from ..core.transcript import Transcript
from .atomic import cause

LARGEST = 500_000_000


class OpenError(TurnscribeError):
    """A file that cannot be opened."""


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    sources: dict[str, str] = {}
    """The digest of each transcript file when it was last read or written, by file name."""
    tdf: str = ""
    """The source beside the document that is rewritten at each save."""
    recordings: tuple[str, ...] = ()
    """Set when the sources also hold other recordings. Their digests are then of these rows alone."""

    def shared(self, document: Path) -> tuple[Path, ...]:
        """The sources that also hold other recordings."""
        return tuple(document.parent / name for name in self.sources if self.recordings)

    def having(self, name: str, digest: str) -> "Origin":
        return msgspec.structs.replace(self, sources={**self.sources, name: digest})


def checked_path(path: Path) -> Path:
    """The absolute path of a file that can be opened. Links stay as named, for the name is what matches."""
    path = Path(os.path.normpath(Path(path).absolute()))
    try:
        str(path).encode()
        if path.is_dir():
            raise OpenError(f"{path}: this is a folder. Choose the files in it.")
        if not path.is_file():
            raise OpenError(f"{path}: there is no such file.")
    except UnicodeError as error:
        raise OpenError(
            f"{str(path)!a}: the name is not valid Unicode. Rename the file or folder."
        ) from error
    except OSError as error:
        raise OpenError(f"{path}: {error.strerror}.") from error
    return path


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST:
            raise OpenError(
                f"{path}: not audio, and too large for a transcript (over {LARGEST // 10**6} MB)."
            )
        return path.read_bytes()
    except PermissionError as error:
        raise OpenError(f"{path}: you may not read this file.") from error
    except OSError as error:
        raise OpenError(f"{path}: {cause(error)}.") from error


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def digest_of_rows(transcript: Transcript, recordings: tuple[str, ...]) -> str:
    """Stays the same while someone works on the file's other recordings."""
    ours = {c.id: (c.recording, c.index) for c in transcript.channels.values() if c.recording in recordings}
    rows = (
        repr((ours[s.channel], s.span, s.speaker, s.text, s.kind, s.su_type))
        for s in transcript.segments
        if s.channel in ours
    )
    return digest_of("\n".join([repr(transcript.ordered_sections()), *sorted(rows)]).encode())
