"""An open transcript with its files, lock, journal and earlier versions."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..core.edit import Edit
from ..core.history import History
from .atomic import SaveError as SaveError
from .atomic import remove_drafts, remove_drafts_in
from .journal import Change, Journal, Start, pack_values
from .loading import Draft
from .lock import Holder, Lock
from .saving import Conflict as Conflict
from .saving import Save as Save
from .shelf import remove_if_unused, shelf_for
from .versions import Version as Version
from .versions import keep, versions_in


class Document:
    """Made by `open_document`. Use it from one thread; only `Save.run` belongs on another."""

    def __init__(
        self, path: Path, draft: Draft, lock: Lock, holder: Holder | None, reload: Callable[[], Draft]
    ) -> None:
        self.path = path
        self.transcript = draft.transcript
        self.history = History(self.transcript)
        self.holder = str(holder or "")
        """Who is editing the document, when we are not."""
        self.tiered: Path | None = None
        """An opened file whose tiers can be chosen among."""
        self._lock, self._reload = lock, reload
        self._journal: Journal | None = None
        self._save: Save | None = None
        self._begin(draft)
        self.transcript.listeners.append(self._record)

    @property
    def title(self) -> str:
        return self.path.stem

    @property
    def tdf(self) -> Path | None:
        return self.path.with_name(self._origin.tdf) if self._origin.tdf else None

    @property
    def shared(self) -> tuple[Path, ...]:
        """The files that it came from, where they also hold other recordings."""
        return self._origin.shared(self.path)

    @property
    def read_only(self) -> bool:
        return bool(self.holder)

    @property
    def journal_problem(self) -> str:
        """Why unsaved work would not outlive the process, or empty."""
        return self._journal.problem if self._journal else ""

    def take_over(self, force: bool = True) -> bool:
        """Tries to become the editor, which brings in the last holder's work and empties the history.

        `force` breaks a lock held on another machine, so it is for an explicit request only.
        """
        if not self.read_only:
            return True
        if holder := self._lock.acquire(force):
            self.holder = str(holder)
            return False
        try:
            draft = self._reload()
            if self.dirty:
                keep(shelf_for(self.path), "Edited while read-only", "rescued", self.transcript.items())
        except BaseException:
            self._lock.release()
            raise
        self.transcript.apply(Edit.between(self.transcript.items(), draft.transcript.items()))
        self.history.end_gesture()
        self.history.done.clear()
        self.history.undone.clear()
        self.holder = ""
        self._begin(draft)
        return True

    def prepare_save(self, path: Path | None = None, overwrite: bool = False) -> "Save":
        """Takes a snapshot. With a `path` this is Save As."""
        if self._save and not self._save.settle(wait=False):
            raise SaveError("The last save is still being written.")
        if self.read_only and path is None:
            raise SaveError(f"{self.path.name} is being edited by {self.holder}. Save it under another name.")
        self._save = Save(self, Path(os.path.normpath(Path(path or self.path).absolute())), overwrite)
        return self._save

    def save(self, path: Path | None = None, overwrite: bool = False) -> None:
        save = self.prepare_save(path, overwrite)
        save.run()
        save.finish()

    def versions(self) -> list[Version]:
        return versions_in(shelf_for(self.path))

    def close(self, discard: bool = False) -> None:
        """Unsaved work is there at the next opening, unless it is discarded."""
        if self._record not in self.transcript.listeners:
            return
        if self._save:
            self._save.settle(wait=True)
        self.transcript.listeners.remove(self._record)
        if self._journal:
            self._journal.close(delete=discard or not self.dirty)
        self._lock.release()
        remove_if_unused(shelf_for(self.path))

    def _begin(self, draft: Draft) -> None:
        self._origin, self._known = draft.origin, draft.known
        self.notices = draft.notices
        self.dirty = draft.unsaved and not self.read_only
        if self.read_only:
            return
        if draft.recovered:
            self.notices.insert(0, "Your unsaved work from last time is recovered.")
        shelf = shelf_for(self.path)
        for file in filter(None, (self.path, self.tdf)):
            remove_drafts(file)
        remove_drafts_in(shelf)
        for file in draft.damaged_journals:
            with suppress(OSError):
                file.replace(file.with_suffix(".damaged"))
        for title, reason, items, digest in draft.keepsakes:
            try:
                keep(shelf, title, reason, items, digest, origin=self._origin)
            except SaveError as error:
                if reason == "rescued":  # Going on would drop the journal that holds the only copy.
                    raise
                self.notices.append(f"No earlier version could be kept. {error}")
        start = Start(str(self.path.parent), self._origin, self._known, self.dirty)
        self._journal = Journal(shelf, start, pack_values(self.transcript.items()))
        self._journal.take_over()

    def _record(self, edit: Edit) -> None:
        if not edit:
            return
        self.dirty = True
        if self._journal:
            self._journal.append(Change(edit))
        if self._save and not self._save.over:
            self._save.later_edits.append(edit)
