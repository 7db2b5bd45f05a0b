"""From any mix of audio files and transcripts to one document, new or resumed."""

import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..audio.files import is_audio
from ..core.edit import Edit
from ..core.errors import TurnscribeError
from ..core.model import replace
from ..core.progress import Progress, no_progress
from ..core.speakers import one_per_channel
from ..core.transcript import Transcript
from ..formats import registry
from .document import Document
from .exchange import main_file
from .finding import Names, exists
from .journal import journals
from .linking import Linker, hint, home_microphones, is_linked, missing_audio
from .linking import add_audio as add_audio
from .linking import relink as relink
from .loading import Draft, Keepsake, Source, load, stamp
from .lock import Lock, lock_file
from .origin import OpenError, checked_path
from .recordings import WhichRecordings as WhichRecordings
from .recordings import about_the_same, choose, joining, only, recordings_of
from .shelf import follow_move, set_landmark, shelf_for, successor_of


def open_document(
    paths: list[Path], progress: Progress = no_progress, recordings: list[str] | None = None
) -> Document:
    """Raises `WhichRecordings` when a transcript holds several and nothing tells which are meant."""
    opening = _Opening(paths, recordings)
    path, before, draft = opening.find_document()
    lock = Lock(path)
    holder = lock.acquire()
    try:
        if stamp(path) != before:  # Another editor was just finishing.
            draft = load(path, {})
        opening.complete(path, draft, progress)

        def reload() -> Draft:
            again = _Opening([file for file in opening.paths if exists(file)] or paths, recordings)
            return again.complete(path, load(path, again.read), no_progress)

        if not holder:
            set_landmark(path, path if exists(path) else opening.named_after[0])
        document = Document(path, draft, lock, holder, reload)
        document.tiered = next((s.path for s in opening.sources if registry.named(s.format).tiers), None)
        return document
    except BaseException:
        lock.release()
        raise


class _Opening:
    def __init__(self, paths: list[Path], recordings: list[str] | None) -> None:
        if not paths:
            raise OpenError("There is no file to open.")
        self.paths = list(dict.fromkeys(checked_path(main_file(Path(path))) for path in paths))
        self.audio = [path for path in self.paths if is_audio(path)]
        self.wanted = recordings
        self.notices: list[str] = []
        self.read: dict[Path, Source] = {}
        self.documents: list[Path] = []
        for path in (path for path in self.paths if path not in self.audio):
            try:
                self.read[path] = Source.read(path)
            except TurnscribeError:
                if path.suffix.lower() != ".scribe":  # Loading may still have a copy to offer.
                    raise
            if path not in self.read or self.read[path].format == "scribe":
                self.documents.append(path)
        self.sources = sorted((s for s in self.read.values() if s.format != "scribe"), key=_rank)
        self.named_after = self.documents[:1] or [source.path for source in self.sources] or self.audio

    def find_document(self) -> tuple[Path, object, Draft]:
        """The document's path, its `stamp`, and what it holds so far."""
        if self.documents:
            follow_move(path := self.documents[0])
            self.notices += [
                f"{other.name} was not opened: it is a document of its own." for other in self.documents[1:]
            ]
            return path, stamp(path), load(path, self.read)
        found: list[tuple[int, Path, object, Draft]] = []
        free: list[tuple[Path, object, Draft]] = []
        for path in self._candidates():
            before = stamp(path)
            try:
                draft = load(path, self.read)
            except TurnscribeError as error:
                self.notices.append(f"{str(error).rstrip('.')}. That file is left as it is.")
                continue
            if not (draft.known or draft.unsaved):
                free.append((path, before, draft))
            elif likeness := self._likeness(path, draft):
                found.append((likeness, path, before, draft))
        if found:
            _, path, before, draft = max(found, key=lambda candidate: candidate[0])
            if exists(path):
                self.notices.append(f"Resumed {path.name}, which you saved earlier from these files.")
            return path, before, draft
        for candidate in free:  # Someone may have begun, with the files in another order, and not saved yet.
            if exists(lock_file(candidate[0])):
                return candidate
        if (usual := self.named_after[0].with_suffix(".scribe")) != free[0][0]:
            self.notices.append(f"{usual.name} holds other work, so this is saved as {free[0][0].name}.")
        return free[0]

    def _candidates(self) -> Iterator[Path]:
        """Every document that these files may have, and unused names, the best first."""
        for file in self.named_after:
            spare = 0
            for number in itertools.count(1):
                path = file.with_name(
                    f"{file.stem} ({number}).scribe" if number > 1 else f"{file.stem}.scribe"
                )
                follow_move(path)
                if (successor := successor_of(path)) and exists(successor):
                    yield successor
                used = exists(path) or bool(journals(shelf_for(path)))
                if used or not (spare or os.path.lexists(path)):
                    yield path
                spare += not os.path.lexists(path) and not used
                if spare == 4:  # Looks a little past a number whose file was deleted.
                    break

    def _likeness(self, path: Path, draft: Draft) -> int:
        """How many of the given files the document was made from."""
        if self.sources:
            return sum(self._is_source(path, draft, source) for source in self.sources)
        channels = draft.transcript.channels.values()
        linked = {os.path.realpath(channel.path) for channel in channels if is_linked(channel)}
        if not linked and not any(map(hint, channels)):
            return 1  # Its name is all there is to go by.
        given = Names(self.audio)
        named = {file for c in channels if not is_linked(c) for file in given.matching(hint(c))[:1]}
        return sum(file in named or os.path.realpath(file) in linked for file in self.audio)

    def _is_source(self, path: Path, draft: Draft, source: Source) -> bool:
        origin = draft.origin
        if source.path.name not in origin.sources:
            return False
        if origin.recordings:
            return not set(origin.recordings).isdisjoint(choose(source.transcript, self.audio, self.wanted))
        return origin.sources[source.path.name] == source.digest or (
            source.path.parent == path.parent and about_the_same(draft.transcript, source.transcript)
        )

    def complete(self, path: Path, draft: Draft, progress: Progress) -> Draft:
        """Adds the transcripts and audio that the document does not have yet."""
        resumed = bool(draft.known or draft.unsaved)
        draft.notices[:0] = self.notices
        # A document's paths are its own; those of channels that were never linked are hints.
        linked = {channel.id for channel in draft.transcript.channels.values() if channel.name}
        taken = [source for source in self.sources if self._take(source, draft)]
        transcript = draft.transcript
        linker = Linker(transcript, progress, set(transcript.channels) - linked)
        linker.give(self.audio)
        for file in [source.path for source in taken] or [path]:
            linker.search(file.parent, fallback=file.stem)
        linking = linker.edit()
        transcript.apply(linking)
        if not (resumed or transcript.speakers or transcript.segments):
            transcript.apply(Edit(added=tuple(one_per_channel(transcript))))
        if taken:
            transcript.apply(home_microphones(transcript))
            names = ", ".join(source.path.name for source in taken)
            digest = "+".join(source.digest for source in taken)
            draft.keepsakes.append(Keepsake(f"Imported {names}", "opened", transcript.items(), digest))
        if not resumed and len(taken) == 1 and taken[0].format == "tdf":
            draft.origin = replace(draft.origin, tdf=taken[0].path.name)
            draft.known |= set(draft.origin.sources.values())
        elif tdfs := [
            source.path.name
            for source in taken
            if source.format == "tdf" and source.path.name != draft.origin.tdf
        ]:
            draft.notices.append(f"Several transcripts are open as one, so Save leaves {tdfs[0]} as it is.")
        draft.unsaved |= resumed and bool(taken or self.audio and linking)
        draft.notices += linker.problems + missing_audio(transcript)
        return draft

    def _take(self, source: Source, draft: Draft) -> bool:
        """Returns whether anything was imported."""
        name, origin, transcript = source.path.name, draft.origin, draft.transcript
        known = name in origin.sources
        if (
            known
            and name != origin.tdf
            and (now := source.part(origin.recordings)).digest != origin.sources[name]
        ):
            draft.keepsakes.append(
                Keepsake(f"{name} as changed", "opened", now.transcript.items(), now.digest)
            )
            draft.notices.append(
                f"{name} has changed since it was imported. Its new content is among the earlier versions."
            )
            draft.origin = origin.having(name, now.digest)
        chosen: list[str] = []
        if not known:
            chosen = choose(source.transcript, self.audio, self.wanted)
        elif origin.recordings and (self.audio or self.wanted or not self.documents):
            with suppress(WhichRecordings):
                chosen = [
                    r
                    for r in choose(source.transcript, self.audio, self.wanted)
                    if r not in origin.recordings
                ]
        if known and not chosen:
            return False
        rows = only(source.transcript, chosen)
        if _voices(rows) & _voices(transcript):
            draft.notices.append(
                f"{name} was not opened: it transcribes the same speakers again. Open it by itself."
            )
            return False
        if transcript.channels:
            transcript.apply(joining(transcript, rows))
        else:
            draft.transcript = rows
        if origin.recordings or not origin.sources and len(chosen) < len(recordings_of(source.transcript)):
            draft.origin = replace(draft.origin, recordings=(*origin.recordings, *chosen))
        draft.origin = draft.origin.having(name, source.part(draft.origin.recordings).digest)
        if name == origin.tdf:
            draft.known.add(draft.origin.sources[name])
        return True


def _rank(source: Source) -> tuple[bool, bool]:
    """Of two transcripts of one recording, the TDF is opened, or else the one with words."""
    return source.format != "tdf", not any(segment.text for segment in source.transcript.segments)


def _voices(transcript: Transcript) -> set[tuple[str, str]]:
    pairs = {(segment.channel, segment.speaker) for segment in transcript.segments}
    return {(transcript.channels[channel].recording, speaker) for channel, speaker in pairs}
