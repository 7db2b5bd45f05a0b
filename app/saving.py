"""Saves in the background, and asks only when a save would replace someone else's work."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import TurnscribeError
from ..storage.document import Conflict
from ..widgets.dialogs.form import ask
from .jobs import Job

if TYPE_CHECKING:
    from .editor import Editor


class Saving:
    def __init__(self, editor: "Editor") -> None:
        self._editor = editor
        self._job: Job | None = None

    def start(self, path: Path | None = None, overwrite: bool = False) -> None:
        self.wait()
        window, document = self._editor.window, self._editor.document

        def done(_: object) -> None:
            save.finish()
            self._editor.view.set_read_only(document.read_only)
            window.banners.clear("save")
            if not document.read_only:
                window.banners.clear("lock")
            if path:
                window.remember([document.path])
            window.refresh()
            names = " and ".join(file.name for file in (document.path, document.tdf) if file)
            window.status.say(f"Saved {names} in {document.path.parent}")

        def failed(error: Exception) -> None:
            if isinstance(error, Conflict):
                answer = ask(window, str(error), "Save under another name…", "Replace it")
                if answer == "Replace it":
                    self.start(path, overwrite=True)
                elif answer:
                    window.run("save_as")
            elif isinstance(error, TurnscribeError):
                window.banners.say(str(error), True, {"Save as…": lambda: window.run("save_as")}, "save")
            else:
                window.jobs.report(error)

        if document.dirty:
            self._editor.activity.record(self._editor.settings.annotator)
        try:
            save = document.prepare_save(path, overwrite)
        except TurnscribeError as error:
            failed(error)
            return
        self._job = window.jobs.start("Saving", lambda _: save.run(), done, failed)

    def wait(self) -> None:
        while job := self._job:
            self._job = None
            self._editor.window.jobs.wait(job)
