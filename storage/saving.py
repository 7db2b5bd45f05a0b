"""One save, in three steps, so that the slow one can run while the user types."""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.edit import Edit
from .atomic import SaveError, write_together
from .finding import exists
from .journal import Journal, Start, Writing, pack_values, recover
from .lock import Lock
from .origin import digest_of
from .save_plan import Plan, destination, keep_overwritten, plan
from .shelf import remove_if_unused, set_landmark, set_successor, shelf_for
from .versions import copy_versions, keep

if TYPE_CHECKING:
    from .document import Document


class Conflict(SaveError):
    """Ask the user, then save again with `overwrite`."""


class Save:
    """One save: `run` on any thread, then `finish` on the document's. An error needs no cleaning up."""

    def __init__(self, document: "Document", target: Path, overwrite: bool) -> None:
        self.path, self._origin = destination(target, document.path, document._origin)
        self.later_edits: list[Edit] = []
        self.over = False
        self._document, self._overwrite = document, overwrite
        self._items = document.transcript.items()
        self._moving = shelf_for(self.path) != shelf_for(document.path)
        self._lock = Lock(self.path) if self._moving or document.read_only else document._lock
        self._written: tuple[Plan, Journal] | None = None
        self._running = threading.Lock()

    def run(self) -> None:
        with self._running:
            if self.over:
                raise SaveError("This save was overtaken by a later one, or the document was closed.")
            try:
                self._written = self._write()
            except BaseException:
                self.over = True
                if self._lock is not self._document._lock:
                    self._lock.release()
                raise

    def finish(self) -> None:
        if self.over or not self._written:
            return
        self.over = True
        document, (written, journal) = self._document, self._written
        previous, old_lock, old_path = document._journal, document._lock, document.path
        journal.take_over(previous, self.later_edits)
        if old_lock is not self._lock:
            journal.settle()  # The old journal has to be gone before anyone else opens the old name.
            old_lock.release()
        if self._moving and not (exists(old_path) or document.tdf or document.read_only):
            set_successor(old_path, self.path)
        document.path, document.holder, document.dirty = self.path, "", bool(self.later_edits)
        document._origin, document._known = written.origin, written.digests
        document._journal, document._lock, document._save = journal, self._lock, None

    def settle(self, wait: bool) -> bool:
        """Finishes the save if it was written and cancels it if it never began. False while it runs."""
        if not self._running.acquire(blocking=wait):
            return False
        try:
            self.finish()
            self.over = True
        finally:
            self._running.release()
        return True

    def _write(self) -> tuple[Plan, Journal]:
        document, shelf = self._document, shelf_for(self.path)
        ours = self._lock is document._lock
        if holder := self._lock.acquire():
            raise SaveError(f"{self.path.name} is being edited by {holder}. Save under another name.")
        with ExitStack() as cleanup:
            if self._origin.tdf and self._origin.recordings:
                shared = Lock(self.path.with_name(self._origin.tdf))  # Others save their recordings to it.
                cleanup.callback(remove_if_unused, shelf_for(shared.document))
                cleanup.callback(shared.release)
                if holder := shared.acquire():
                    raise SaveError(f"{self._origin.tdf} is just being saved by {holder}. Try again.")
            result = plan(self.path, self._items, self._origin, document._known)
            if result.foreign and not self._overwrite:
                raise Conflict(self._conflict(list(result.foreign)))
            if self._moving:
                copy_versions(shelf_for(document.path), shelf)
            keep_overwritten(shelf, result.foreign)
            if not ours and (left := recover(shelf)[0]) and left.start.unsaved:
                keep(shelf, "Unsaved work", "rescued", left.items)
            document._known = document._known | result.digests
            if document._journal:
                document._journal.append(Writing(result.digests))
            write_together(result.files)
        set_landmark(self.path, self.path)
        values = pack_values(self._items)
        with suppress(SaveError):  # The save itself is done, and the journal reports a full state folder.
            keep(
                shelf,
                "Saved",
                "saved",
                self._items,
                digest_of(result.files[self.path]),
                values,
                result.origin,
            )
        return result, Journal(
            shelf, Start(str(self.path.parent), result.origin, result.digests, False), values
        )

    def _conflict(self, files: list[Path]) -> str:
        document, names = self._document, " and ".join(file.name for file in files)
        if document._known and set(files) <= {document.path, document.tdf}:
            return f"Something else has changed {names} since this document was opened or saved."
        return f"This document did not come from {names}, which would be replaced."
