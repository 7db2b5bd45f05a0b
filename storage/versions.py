"""Earlier versions of a document: compressed, private, and fewer the older they are."""

import gzip
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec

from ..core.edit import Edit
from ..core.model import Channel, Item, Segment
from ..core.transcript import Transcript
from .atomic import SaveError, write_atomically
from .journal import Values, pack_values, unpack
from .origin import OpenError, Origin
from .recordings import onto
from .shelf import next_file, numbered_files

RECENT = 20
"""So many of the newest saves are all kept, and as many rescues."""
BUDGET = 200_000_000
"""Bytes of saves per document."""
_HOUR, _DAY = 3600, 86_400
_SPACING = ((2 * _DAY, _HOUR), (60 * _DAY, _DAY), (float("inf"), 30 * _DAY))  # Up to this age, one in each.

Reason = Literal["opened", "saved", "rescued"]
"""Rescued work exists nowhere else: it was overwritten, or its files changed before it was saved."""


class Version(msgspec.Struct, frozen=True, omit_defaults=True):
    when: datetime
    title: str
    segments: int
    words: int
    reason: Reason
    digest: str
    """Of the file that held this version, if one did."""
    origin: Origin = Origin()
    file: str = ""

    def read(self) -> Transcript:
        try:
            packed = zlib.decompress(Path(self.file).read_bytes().partition(b"\n")[2])
            return Transcript.of(i for r in unpack(packed) if isinstance(r, Values) for i in r.items)
        except (OSError, ValueError, zlib.error) as error:
            raise OpenError(f"The version of {self.when:%Y-%m-%d %H:%M} is damaged or gone.") from error

    def restoring(self, transcript: Transcript) -> Edit:
        """The edit that goes back to this version. The channels stay as they are."""
        now = [item for item in transcript.items() if not isinstance(item, Channel)]
        return Edit.between(now, onto(transcript.ordered_channels(), self.read()))


def versions_in(shelf: Path) -> list[Version]:
    """Newest first. Reads only each file's first line."""
    found = []
    for file in reversed(numbered_files(shelf, ".version")):
        with suppress(OSError, msgspec.DecodeError, UnicodeError), file.open("rb") as lines:
            version = msgspec.json.decode(lines.readline(), type=Version)
            found.append(msgspec.structs.replace(version, file=str(file)))
    return found


def keep(
    shelf: Path,
    title: str,
    reason: Reason,
    items: Sequence[Item],
    digest: str = "",
    packed: bytes = b"",
    origin: Origin | None = None,
) -> None:
    """`packed` saves work for a caller that already has `pack_values(items)`. Raises SaveError."""
    earlier = versions_in(shelf)
    if digest and reason != "rescued" and digest in [version.digest for version in earlier[:1]]:
        return
    texts = [item.text for item in items if isinstance(item, Segment)]
    words = sum(len(text.split()) for text in texts)
    version = Version(
        datetime.now().astimezone(), title, len(texts), words, reason, digest, origin or Origin()
    )
    data = msgspec.json.encode(version) + b"\n" + zlib.compress(packed or pack_values(items), 1)
    write_atomically(next_file(shelf, ".version"), data)
    with suppress(OSError):
        for old in surplus(versions_in(shelf), time.time()):
            Path(old.file).unlink()


def keep_unreadable(shelf: Path, name: str, data: bytes) -> None:
    """For a file that is about to be overwritten and is no transcript."""
    write_atomically(shelf / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f} {name[-50:]}.gz", gzip.compress(data, 1))


def surplus(versions: list[Version], now: float) -> list[Version]:
    """The versions to thin out of a list that has the newest first."""
    first = [version for version in versions if version.reason == "opened"][-1:] + versions[-1:]
    rescued = [version for version in versions if version.reason == "rescued"][:RECENT]
    periods: set[tuple[int, float]] = set()
    size, extra = 0, []
    for rank, version in enumerate(versions):
        if version in first or version in rescued:
            continue
        moment = version.when.timestamp()
        spacing = next(spacing for age, spacing in _SPACING if now - moment < age)
        period = spacing, moment // spacing
        if rank >= RECENT and period in periods or size > BUDGET:
            extra.append(version)
        else:
            size += Path(version.file).stat().st_size
            periods.add(period)
    return extra


def copy_versions(source: Path, target: Path) -> None:
    """As far as there is room: a full disk is a common reason for Save As."""
    for file in numbered_files(source, ".version"):
        with suppress(OSError, SaveError):
            write_atomically(target / file.name, file.read_bytes())
