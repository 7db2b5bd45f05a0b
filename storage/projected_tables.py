"""Writes one annotation file for each projected channel."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import TurnscribeError
from ..core.model import Channel
from ..core.projected_table import projected_table
from ..core.projection import receptions
from ..core.transcript import Transcript
from ..formats.base import Format
from .exchange import export
from .outgoing import redacted


def table_paths(channels: Iterable[Channel], folder: Path, format: Format) -> dict[int, Path]:
    """Named after the audio files. The tracks of one file are numbered from 1."""
    channels = list(channels)
    shared = Counter(channel.path for channel in channels)
    paths, owners = {}, {}
    for channel in channels:
        name = Path(channel.path).stem + (f"-{channel.track + 1}" if shared[channel.path] > 1 else "")
        if (other := owners.setdefault(name.casefold(), channel)) is not channel:
            raise TurnscribeError(f"{other.path} and {channel.path} would both be written as {name}")
        paths[channel.id] = folder / (name + ("" if format.write_folder else format.suffixes[0]))
    return paths


def write_tables(
    transcript: Transcript, paths: dict[int, Path], format: Format, home: Path, profile: str | None = None
) -> list[str]:
    """Returns sentences on what is left out. `home` is the transcript's folder."""
    found, redaction = receptions(transcript), redacted(transcript, home, profile)
    sentences = list(redaction.sentences)
    for number, path in paths.items():
        name = path.name if format.write_folder else path.name.removesuffix(format.suffixes[0])
        name = f"recording{number + 1}" if redaction.secrets.within(name) else name
        table = projected_table(
            redaction.transcript, redaction.transcript.channels[number], found[number], name
        )
        sentences += export(table, path, format, home, profile)
    return list(dict.fromkeys(sentences))
