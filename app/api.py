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
from ..formats.tiers import Role, Tier
from ..storage import exchange, outgoing

__all__ = [
    "read", "write", "losses", "tiers", "formats", "Transcript", "Segment", "Speaker", "Channel", "Section",
    "Word", "Label", "Kind", "SECOND", "replace", "Format", "Feature", "Match", "Source", "Role", "Tier",
    "FormatError", "TurnscribeError",
]  # fmt: skip


def read(path: str | PathLike[str], roles: Mapping[str, Role] | None = None) -> Transcript:
    """Any format, known by its content. `roles` chooses what becomes of tiers."""
    return exchange.read_transcript(Path(path), roles)[1]


def write(
    transcript: Transcript,
    path: str | PathLike[str],
    format: str | None = None,
    overwrite: bool = False,
    profile: str | None = None,
) -> list[str]:
    """Writes the named format, or the one that the suffix stands for. Returns what it left out."""
    path, chosen = Path(path), registry.for_output(path, format)
    if path.exists() and not overwrite:
        raise TurnscribeError(f"{path} already exists; pass overwrite=True to replace it")
    return exchange.export(transcript, path, chosen, path.parent, profile)


def losses(transcript: Transcript, format: str, profile: str | None = None) -> list[str]:
    return outgoing.prepared(transcript, registry.named(format), Path(), profile)[1]


def tiers(path: str | PathLike[str]) -> list[Tier]:
    return registry.tiers(exchange.source_at(Path(path)))


def formats() -> list[Format]:
    return registry.all_formats()
