"""Which files a save writes, with what in them, and whose work is in their way."""

from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import TurnscribeError
from ..core.model import Item, replace
from ..core.transcript import Transcript
from ..formats import registry
from . import companion, scribe_file
from .atomic import SaveError
from .finding import exists
from .origin import OpenError, Origin, digest_of, digest_of_rows, read_bytes
from .recordings import only, recordings_of
from .versions import keep, keep_unreadable


@dataclass
class Plan:
    """The files of one save."""

    origin: Origin
    files: dict[Path, bytes] = field(default_factory=dict)
    digests: set[str] = field(default_factory=set)
    foreign: dict[Path, bytes] = field(default_factory=dict)
    """Files in the way whose content the document has not seen."""


def destination(target: Path, path: Path, origin: Origin) -> tuple[Path, Origin]:
    """The .scribe file and the origin of a document at `path` that is saved as `target`."""
    if target == path or origin.tdf and target == path.with_name(origin.tdf):
        return path, origin
    suffix = target.suffix.lower()
    if suffix not in (".scribe", ".tdf"):
        if registry.for_suffix(target):
            raise SaveError(f"Cannot save as {target.name}: choose .scribe or .tdf, or export instead.")
        return destination(Path(f"{target}.scribe"), path, origin)
    # The former TDF must not resume a document that no longer writes to it.
    origin = replace(origin, tdf="", sources={n: d for n, d in origin.sources.items() if n != origin.tdf})
    if suffix == ".tdf":
        return target.with_suffix(".scribe"), replace(origin, tdf=target.name)
    return target, origin


def plan(path: Path, items: list[Item], origin: Origin, known: set[str]) -> Plan:
    result = Plan(origin)
    # The TDF goes first: after a crash between the two, it is the newer and is taken in at the next opening.
    if origin.tdf:
        _plan_tdf(result, path.with_name(origin.tdf), Transcript.of(items), known)
    result.files[path] = scribe_file.encode(path, items, result.origin)
    result.digests.add(digest_of(result.files[path]))
    if (present := _present(path)) and digest_of(present) not in known:
        result.foreign[path] = present
    return result


def _plan_tdf(result: Plan, path: Path, transcript: Transcript, known: set[str]) -> None:
    data, present = companion.write(transcript), _present(path)
    digest, found = digest_of(data), digest_of(present)
    if before := result.origin.recordings:
        written = companion.read(data, path.name)
        recordings = tuple(dict.fromkeys([*before, *recordings_of(written)]))
        result.origin = replace(result.origin, recordings=recordings)
        digest = digest_of_rows(written, recordings)
        if file := _parsed(present, path):
            found = digest_of_rows(only(file, recordings), recordings)
            data = companion.with_other_rows(data, file, recordings)
    if present and found not in known:
        result.foreign[path] = present
    result.files[path] = data
    result.digests.add(digest)
    result.origin = result.origin.having(path.name, digest)


def keep_overwritten(shelf: Path, foreign: dict[Path, bytes]) -> None:
    for path, data in foreign.items():
        transcript = _parsed(data, path)
        if transcript:
            scribe_file.take_origin(path, transcript)
            keep(shelf, f"Overwritten {path.name}", "rescued", transcript.items())
        else:
            keep_unreadable(shelf, path.name, data)


def _present(path: Path) -> bytes:
    try:
        return read_bytes(path) if exists(path) else b""
    except OpenError as error:
        raise SaveError(f"Cannot save {error}") from error


def _parsed(data: bytes, path: Path) -> Transcript | None:
    try:
        return registry.read(data, path.name)[1]
    except TurnscribeError:
        return None
