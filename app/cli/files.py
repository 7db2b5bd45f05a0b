"""Reading and writing transcripts, the same way in every subcommand."""

import os
import sys
from pathlib import Path, PureWindowsPath

from ...core.errors import TurnscribeError
from ...core.model import Channel, replace
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.base import Format
from ...formats.losses import losses
from ...formats.source import MAX_BYTES, check_size
from ...storage.atomic import write_atomically


def read_transcript(path: Path) -> tuple[Format, Transcript]:
    check_size(path.stat().st_size, str(path))
    with path.open("rb") as file:
        # A pipe does not tell its size.
        data = file.read() if path.is_file() else file.read(MAX_BYTES + 1)
    return registry.read(data, str(path))


def output_format(path: Path, name: str | None, force: bool) -> Format:
    """Call this before the work, so that a refusal costs no time."""
    found = registry.named(name) if name else registry.for_suffix(path)
    if found is None:
        names = ", ".join(known.name for known in registry.all_formats() if known.write)
        raise TurnscribeError(f"{path}: the suffix names no format; add --to and one of {names}")
    if found.write is None:
        raise TurnscribeError(f"{path}: {found.title} can be read but not written")
    if not path.parent.is_dir():
        raise TurnscribeError(f"{path.parent}: no such folder")
    if os.path.lexists(path) and not force:
        raise TurnscribeError(f"{path} already exists; add --force to replace it")
    return found


def write_transcript(transcript: Transcript, path: Path, format: Format, audio_folder: Path) -> list[str]:
    """Relative audio paths start at `audio_folder`. Prints and returns what the format could not carry."""
    assert format.write, "output_format refuses the others"
    moved = Transcript.of(
        _seen_from(path.parent, item, audio_folder) if isinstance(item, Channel) else item
        for item in transcript.items()
    )
    write_atomically(path, format.write(moved))
    lost = losses(transcript, format)
    for sentence in lost:
        print(f"{path}: {sentence}", file=sys.stderr)
    return lost


def _seen_from(folder: Path, channel: Channel, audio_folder: Path) -> Channel:
    # Windows's rules know an absolute path from any system.
    named = PureWindowsPath(channel.path)
    if not channel.path or named.anchor or folder.resolve() == audio_folder.resolve():
        return channel
    audio = audio_folder.resolve() / named.as_posix()
    try:
        return replace(channel, path=Path(os.path.relpath(audio, folder.resolve())).as_posix())
    except ValueError:
        # On another drive.
        return replace(channel, path=str(audio))
