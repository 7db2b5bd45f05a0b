"""What a document holds, given its .scribe file, its TDF and its journal. Nothing is written here."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core.edit import Edit
from ..core.errors import TurnscribeError
from ..core.model import Channel, Item, replace
from ..core.transcript import Transcript
from . import companion
from .exchange import format_of, source_of
from .finding import Finder, exists
from .journal import Recovery, journals, recover
from .origin import OpenError, Origin, digest_of, digest_of_rows, read_bytes
from .recordings import about_the_same, only
from .scribe_file import relative, take_origin
from .shelf import shelf_for
from .versions import Reason, versions_in


class Keepsake(NamedTuple):
    """Becomes an earlier version, once the document is ours to change."""

    title: str
    reason: Reason
    items: list[Item]
    digest: str = ""


@dataclass
class Draft:
    transcript: Transcript = field(default_factory=Transcript)
    origin: Origin = Origin()
    known: set[str] = field(default_factory=set)
    """Digests of files whose content is accounted for, and which a save may therefore replace."""
    unsaved: bool = False
    recovered: bool = False
    notices: list[str] = field(default_factory=list)
    keepsakes: list[Keepsake] = field(default_factory=list)
    damaged_journals: list[Path] = field(default_factory=list)


class Source(NamedTuple):
    """A transcript file as it is now."""

    path: Path
    format: str
    transcript: Transcript
    digest: str

    @classmethod
    def read(cls, path: Path) -> "Source":
        source = source_of(read_bytes(path), path)
        found = format_of(source)
        return cls(path, found.name, found.read_source(source), digest_of(source.data))

    def part(self, recordings: tuple[str, ...]) -> "Source":
        """No `recordings` means all."""
        if not recordings:
            return self
        rows = only(self.transcript, recordings)
        return self._replace(transcript=rows, digest=digest_of_rows(rows, recordings))


def stamp(path: Path) -> list[tuple[int, int]]:
    """Changes whenever another editor of the document writes."""
    stamps = []
    for file in (path, *journals(shelf_for(path))):
        with suppress(OSError):
            stamps.append((file.stat().st_size, file.stat().st_mtime_ns))
    return stamps


def load(path: Path, sources: dict[Path, Source]) -> Draft:
    """A draft with no channels and nothing known means that there is no such document yet.

    `sources` has files that were just read. A damaged file raises, unless there is work to fall back on.
    """
    recovery, damaged = recover(shelf_for(path))
    saved, fault = None, None
    if exists(path):
        try:
            saved = _saved(sources.pop(path, None) or Source.read(path))
        except TurnscribeError as error:
            fault = error
    if recovery and (fault or recovery.start.unsaved) and (not saved or saved.known <= recovery.start.known):
        draft = _recovered(recovery)
        draft.keepsakes = saved.keepsakes if saved else []
    else:
        draft = saved or (_last_version(path, fault) if fault else Draft())
        if recovery and recovery.start.unsaved:
            draft.keepsakes.insert(0, Keepsake("Unsaved work", "rescued", recovery.items))
            draft.notices.append(
                f"{path.name} has changed since you left unsaved work in it. "
                "That work is kept as an earlier version."
            )
    if fault:
        draft.unsaved, draft.recovered = True, False
        draft.notices.append(f"{str(fault).rstrip('.')}. What you see is your own last copy of the document.")
    if damaged:
        draft.damaged_journals = damaged
        draft.notices.append(
            f"The journal in {damaged[0].parent} is damaged, so unsaved work may be missing."
        )
    _find_audio(draft.transcript, path.parent)
    if draft.origin.tdf and exists(tdf := path.with_name(draft.origin.tdf)):
        try:
            _follow_tdf(draft, (sources.get(tdf) or Source.read(tdf)).part(draft.origin.recordings))
        except TurnscribeError as error:
            draft.notices.append(f"{str(error).rstrip('.')}. What you see comes from {path.name}.")
    return draft


def _saved(source: Source) -> Draft:
    if source.format != "scribe":
        raise OpenError(f"{source.path}: this is not a Turnscribe document.")
    origin = take_origin(source.path, source.transcript)
    first = Keepsake("Opened", "opened", source.transcript.items(), source.digest)
    return Draft(source.transcript, origin, {source.digest}, keepsakes=[first])


def _recovered(recovery: Recovery) -> Draft:
    start = recovery.start
    items = (relative(i, Path(start.folder)) if isinstance(i, Channel) else i for i in recovery.items)
    return Draft(Transcript.of(items), start.origin, start.known, unsaved=True, recovered=True)


def _last_version(path: Path, fault: TurnscribeError) -> Draft:
    for version in versions_in(shelf_for(path)):
        if version.reason != "rescued":
            return Draft(version.read(), version.origin)
    raise fault


def _find_audio(transcript: Transcript, folder: Path) -> None:
    finder = Finder(folder)
    before = [channel for channel in transcript.channels.values() if channel.path and channel.name]
    found = {path: finder.find(path) for path in {channel.path for channel in before}}
    after = [replace(channel, path=str(found[channel.path] or channel.path)) for channel in before]
    transcript.apply(Edit.between(before, after))


def _follow_tdf(draft: Draft, tdf: Source) -> None:
    name, transcript = tdf.path.name, draft.transcript
    if tdf.digest not in {*draft.known, draft.origin.sources.get(name)}:
        if tdf.format != "tdf" or not about_the_same(transcript, tdf.transcript):
            raise OpenError(f"{name} has been replaced by another transcript")
        if draft.unsaved:
            draft.keepsakes.append(Keepsake("Unsaved work", "rescued", transcript.items()))
        count = len(transcript.segments)
        transcript.apply(companion.outside_changes(transcript, tdf.transcript, name))
        draft.notices.append(
            f"{name} was changed by another program, and is shown as it is now: "
            f"{len(transcript.segments)} segments, where you had {count}. "
            f"Your {'unsaved work' if draft.unsaved else 'last save'} is kept as an earlier version."
        )
        draft.unsaved, draft.recovered = True, False
    draft.origin = draft.origin.having(name, tdf.digest)
    draft.known.add(tdf.digest)
