"""Turnscribe from Python. These names are the ones that stay stable; docs/python.md describes them."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from ..core.errors import TurnscribeError
from ..core.model import Channel, Kind, Label, Section, Segment, Speaker, Word, replace
from ..core.time import SECOND
from ..core.transcript import Transcript
from ..formats import registry
from ..formats.base import Feature, Format, FormatError, Match, Source
from ..formats.losses import losses as _losses
from ..formats.tiers import Role, Tier
from ..storage import exchange

__all__ = [
    *("read", "write", "losses", "tiers", "formats"),
    *("Transcript", "Segment", "Speaker", "Channel", "Section", "Word", "Label", "Kind", "SECOND", "replace"),
    *("Format", "Feature", "Match", "Source", "Role", "Tier", "FormatError", "TurnscribeError"),
]


def read(path: str | PathLike[str], roles: Mapping[str, Role] | None = None) -> Transcript:
    """Any format, known by its content. `roles` chooses what becomes of tiers."""
    return exchange.read_transcript(Path(path), roles)[1]


def write(
    transcript: Transcript, path: str | PathLike[str], format: str | None = None, overwrite: bool = False
) -> list[str]:
    """Writes the named format, or the one that the suffix stands for. Returns what it could not carry."""
    path, chosen = Path(path), registry.for_output(path, format)
    if path.exists() and not overwrite:
        raise TurnscribeError(f"{path} already exists; pass overwrite=True to replace it")
    exchange.export(transcript, path, chosen, path.parent)
    return _losses(transcript, chosen)


def losses(transcript: Transcript, format: str) -> list[str]:
    return _losses(transcript, registry.named(format))


def tiers(path: str | PathLike[str]) -> list[Tier]:
    return registry.tiers(exchange.source_at(Path(path)))


def formats() -> list[Format]:
    return registry.all_formats()
