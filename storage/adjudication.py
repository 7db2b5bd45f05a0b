"""Reads the versions to compare, and writes what came of adjudicating them."""

from collections.abc import Sequence
from pathlib import Path

from ..core.adjudication.records import Version
from ..core.transcript import Transcript
from .channel_names import distinct
from .exchange import read_transcript
from .importing import fitted
from .recordings import joining


def version_names(paths: Sequence[Path]) -> list[str]:
    """What tells the files apart: `human` and `asr`, or else their folders."""
    parts = [path.name.split(".") for path in paths]
    common = set(parts[0]).intersection(*parts[1:])
    folders = {path.absolute().parent for path in paths}
    names: list[str] = []
    for path, pieces in zip(paths, parts, strict=True):
        own = [piece for piece in pieces[:-1] if piece not in common] or [
            piece for piece in pieces if piece not in common
        ]
        fallback = path.stem if len(folders) == 1 else path.absolute().parent.name
        names.append(distinct(".".join(own) or fallback, set(names)))
    return names


def read_versions(
    session: Transcript, paths: Sequence[Path], wanted: list[str] | None = None
) -> list[Version]:
    """Puts each on the channels of `session`, which gains any that it lacks."""
    versions = []
    for name, path in zip(version_names(paths), paths, strict=True):
        other = read_transcript(path)[1]
        if session.channels:
            other = fitted(session, other, wanted)
        session.apply(joining(session, Transcript(channels=other.channels.values())))
        versions.append(Version(name, other.segments, other.ordered_speakers()))
    return versions
