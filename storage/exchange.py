"""Imports and exports: transcripts in any format, from and to paths."""

import gzip
import os
import shutil
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from ..audio.scratch import scratch_folder
from ..core.model import Channel, Property, replace
from ..core.transcript import Transcript
from ..formats import registry
from ..formats.base import Format
from ..formats.errors import FormatError
from ..formats.shared.channels import AUDIO_SUFFIXES
from ..formats.source import MAX_BYTES, Source, check_size
from ..formats.tiers import Role
from .atomic import SaveError, write_atomically, write_together
from .inputs import inputs
from .outgoing import prepared

PRIVATE = ("document.", "adjudication.")
"""Properties that belong to one working file. Compared versions may hold what the transcript redacts."""
_KALDI_FILES = ("segments", "utt2spk", "wav.scp", "text")
_OPTIONAL_KALDI_FILES = {"spk2gender", "reco2dur"}


def main_file(path: Path) -> Path:
    """A folder stands for the Kaldi data in it."""
    if not path.is_dir():
        return path
    if inside := next((path / name for name in _KALDI_FILES if (path / name).is_file()), None):
        return inside
    raise FormatError("this is a folder, and not one of Kaldi data; choose the files in it", file=str(path))


def replaced_by(path: Path) -> list[Path]:
    """The files that an export to `path` may replace or remove."""
    return [path / name for name in (*_KALDI_FILES, *_OPTIONAL_KALDI_FILES)] if path.is_dir() else [path]


def source_at(path: Path, roles: Mapping[str, Role] | None = None) -> Source:
    path = main_file(path)
    inputs().add([path])
    check_size(path.stat().st_size, str(path))
    with path.open("rb") as file:
        # A pipe does not tell its size.
        data = file.read() if path.is_file() else file.read(MAX_BYTES + 1)
    return source_of(data, path, roles)


def source_of(data: bytes, path: Path, roles: Mapping[str, Role] | None = None) -> Source:
    def neighbours(pattern: str) -> list[Source]:
        return [source_at(other) for other in sorted(path.absolute().parent.glob(pattern)) if other.is_file()]

    return Source(data, str(path), roles, neighbours)


def format_of(source: Source) -> Format:
    try:
        return registry.recognise(source)
    except FormatError:
        path = Path(source.name)
        if not source.data or path.suffix.lower() not in AUDIO_SUFFIXES:
            raise
    from ..audio.files import is_audio

    cause = (
        "this is audio, where a transcript is needed"
        if is_audio(path)
        else "this is not audio in a known format; it may be damaged, or misnamed"
    )
    raise FormatError(cause, file=source.name)


def read_transcript(path: Path, roles: Mapping[str, Role] | None = None) -> tuple[Format, Transcript]:
    source = source_at(path, roles)
    found = format_of(source)
    return found, found.read_source(source)


def export(
    transcript: Transcript, path: Path, format: Format, audio_folder: Path, profile: str | None = None
) -> list[str]:
    """Replaces `path` atomically, without the redacted words. Returns sentences on what is left out.

    `audio_folder` is the transcript's own: relative audio paths start there, and it may have `profiles`.
    """
    transcript, sentences = prepared(transcript, format, audio_folder, profile)
    folder = path if format.write_folder else path.parent
    ready = Transcript.of(
        _seen_from(folder, item, audio_folder) if isinstance(item, Channel) else item
        for item in transcript.items()
        if not (isinstance(item, Property) and item.name.startswith(PRIVATE))
    )
    if format.write:
        data = format.write(ready)
        write_atomically(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
    elif format.write_folder:
        write_folder(path, format.write_folder(ready))
    else:
        raise FormatError(f"{format.title} can be read but not written", file=str(path))
    return sentences


def write_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """A new folder appears whole or not at all. In one that exists, other programs' files are left alone."""
    if path.is_dir():
        write_together({path / name: data for name, data in files.items()})
        for name in _OPTIONAL_KALDI_FILES - files.keys():
            (path / name).unlink(missing_ok=True)
        return
    try:
        with scratch_folder(path.parent) as scratch:
            (draft := Path(scratch, path.name)).mkdir()
            write_folder(draft, files)
            shutil.move(draft, path)
    except OSError as error:
        raise SaveError(f"{path} could not be written: {error.strerror}.") from error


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
