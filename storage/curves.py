"""Keeps engines' confidence curves in the cache. They can be made again, so they stay out of documents."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from ..audio.cache import entry_path
from ..core.model import Channel
from ..core.proposal import Curve
from .atomic import SaveError, write_atomically
from .folders import cache_folder


def _file(channel: Channel) -> Path:
    path = Path(channel.path)
    return entry_path(
        cache_folder(), path, path.stat(), f"curve {channel.track} {channel.offset} {channel.skew_ppm}"
    )


def keep_curve(channel: Channel, curve: Curve) -> None:
    with suppress(OSError, SaveError):
        write_atomically(_file(channel), msgspec.msgpack.encode(curve))


def kept_curves(channels: Iterable[Channel]) -> dict[int, Curve]:
    curves = {}
    for channel in channels:
        with suppress(OSError, msgspec.DecodeError):
            curves[channel.id] = msgspec.msgpack.decode(_file(channel).read_bytes(), type=Curve)
    return curves
