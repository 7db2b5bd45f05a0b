"""Reads a folder's transcripts, each once, and changes them through the lock, save and versions."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, Self

from ..core.edit import Edit
from ..core.errors import TurnscribeError
from ..core.progress import Progress, no_progress
from ..core.transcript import Transcript
from ..formats import registry
from .document import Document
from .loading import Source, load
from .opening import open_document
from .origin import Origin, checked_path
from .recordings import WhichRecordings, only, recordings_of
from .walking import transcripts_in


class Member(NamedTuple):
    """One transcript of the folder."""

    path: Path
    format: str
    recordings: tuple[str, ...] = ()
    """Set when the file's other recordings have documents of their own."""
    shared: tuple[Path, ...] = ()
    """The files that list it along with other recordings."""


class Folder:
    def __init__(self, paths: Sequence[Path], deep: bool = True) -> None:
        """`paths` are files and folders."""
        self.unread: list[str] = []
        """What is wrong with each file that was found in a folder but cannot be read."""
        self._named = {checked_path(path) for path in paths if not path.is_dir()}
        self._taken: dict[Path, set[str] | None] = {}
        """Files that have been dealt with: in part, as these recordings, or in whole."""
        inside = (
            file for path in paths if path.is_dir() for file in transcripts_in(path, self.unread.append, deep)
        )
        files = {*self._named, *(Path(os.path.normpath(file.absolute())) for file in inside)}
        # Documents come first, because they stand for the files that they were made from.
        self._files = sorted(files, key=lambda file: (file.suffix.lower() != ".scribe", file))

    @classmethod
    def beside(cls, document: Document) -> Self:
        """The rest of an open document's folder, less the files that the document was made from."""
        folder = cls([document.path.parent], deep=False)
        folder._taken[document.path.resolve()] = None
        folder._take_sources(document.path, document._origin)
        return folder

    def read(self, progress: Progress = no_progress) -> Iterator[tuple[Member, Transcript]]:
        for number, path in enumerate(self._files):
            progress(number / len(self._files))
            taken = self._taken.get(path.resolve(), set())
            self._taken[path.resolve()] = None
            if taken is None:
                continue
            try:
                source = Source.read(path)
                if source.format == "scribe":
                    draft = load(path, {path: source})
                    self._take_sources(path, draft.origin)
                    yield Member(path, source.format, shared=draft.origin.shared(path)), draft.transcript
                elif not taken:
                    yield Member(path, source.format), source.transcript
                elif rest := tuple(name for name in recordings_of(source.transcript) if name not in taken):
                    yield Member(path, source.format, rest, (path,)), only(source.transcript, rest)
            except TurnscribeError as error:
                if path in self._named:
                    raise
                self.unread.append(str(error))

    def _take_sources(self, document: Path, origin: Origin) -> None:
        for name in origin.sources:
            path = (document.parent / name).resolve()
            taken = self._taken.get(path, set())
            self._taken[path] = (
                {*taken, *origin.recordings} if origin.recordings and taken is not None else None
            )


def change(member: Member, title: str, edit_for: Callable[[Transcript], Edit]) -> Iterator[Path]:
    """Yields each document as it is saved: a TDF of unrelated recordings has one for each.

    Raises a `TurnscribeError` that says why, when one must be left as it is.
    """
    if member.format not in ("scribe", "tdf"):
        raise TurnscribeError(f"{registry.named(member.format).title} is only imported, never saved over.")
    try:
        for recordings in [[name] for name in member.recordings] or [None]:
            with closing(open_document([member.path], recordings=recordings)) as document:
                if document.read_only:
                    raise TurnscribeError(f"It is being edited by {document.holder}.")
                if document.dirty:
                    raise TurnscribeError(
                        "It has unsaved work or outside changes. Open it and save it first."
                    )
                if edit := edit_for(document.transcript):
                    _save(document, title, edit)
                    yield document.path
    except WhichRecordings as several:
        yield from change(member._replace(recordings=tuple(several.names)), title, edit_for)


def _save(document: Document, title: str, edit: Edit) -> None:
    try:
        document.history.do(title, edit)
        document.save()
    finally:
        # A failed save must not come back as recovered work.
        document.close(discard=True)
