"""A document as a .scribe file: its transcript, with relative audio paths, and its origin."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from ..core.edit import Edit
from ..core.model import Channel, Item, Property, replace
from ..core.transcript import Transcript
from ..formats.scribe import write_items
from .origin import Origin, digest_of, read_bytes

_ORIGIN, _NAME = "document.origin", "document.name"


def encode(path: Path, items: Iterable[Item], origin: Origin) -> bytes:
    facts = [Property(_ORIGIN, msgspec.json.encode(origin).decode()), Property(_NAME, path.name)]
    portable = (relative(item, path.parent) if isinstance(item, Channel) else item for item in items)
    return write_items([*(facts if origin.sources else ()), *portable])


def take_origin(path: Path, transcript: Transcript) -> Origin:
    """Moves the origin out of a transcript that was just read."""
    text, name = transcript.value_of(_ORIGIN, "{}"), transcript.value_of(_NAME)
    transcript.apply(
        Edit(tuple(transcript.properties[n] for n in (_ORIGIN, _NAME) if n in transcript.properties))
    )
    try:
        origin = msgspec.json.decode(text, type=Origin)
    except (msgspec.DecodeError, RecursionError):
        return Origin()
    if not origin.tdf:
        return origin
    tdf = Path(origin.tdf)
    if tdf.name != origin.tdf or origin.tdf not in origin.sources:
        return Origin()
    if name == path.name:
        return origin
    # Renamed or copied. A copy must not go on rewriting the TDF of the original.
    renamed = path.with_suffix(tdf.suffix)
    if not renamed.is_file() or digest_of(read_bytes(renamed)) != origin.sources[origin.tdf]:
        return Origin()
    return Origin({renamed.name: origin.sources[origin.tdf]}, renamed.name, origin.recordings)


def relative(channel: Channel, folder: Path) -> Channel:
    if not Path(channel.path).is_absolute():
        return channel
    try:
        return replace(channel, path=Path(os.path.relpath(channel.path, folder)).as_posix())
    except ValueError:  # Another Windows drive.
        return channel
