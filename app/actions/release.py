"""The File menu's release."""

from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from ...core.progress import Progress
from ...core.transcript import Transcript
from ...storage.outgoing import stand_in
from ...storage.release import CHECKSUMS, write_release
from ...storage.release_names import DEFAULT_TEMPLATE, SAFE_T, Naming
from ...storage.release_plan import HasErrors, Plan
from ...widgets.dialogs.form import ask
from ...widgets.dialogs.release import ReleaseChoice, ask_release
from ..commands import Menu
from ..editor import Editor

menu = Menu("File", first_group=20)
# A release that stops on errors is tried again, and nobody wants to type it all twice.
_last: WeakKeyDictionary[Editor, ReleaseChoice] = WeakKeyDictionary()


@menu.command("Make a release…")
def make_release(editor: Editor) -> None:
    window, path = editor.window, editor.document.path
    usual = ReleaseChoice(str(path.with_name(f"{editor.document.title}-release")), DEFAULT_TEMPLATE)
    choice = ask_release(
        window, _last.get(editor, usual), [DEFAULT_TEMPLATE, "<transcript>_<speaker>", SAFE_T]
    )
    if choice is None:
        return
    _last[editor] = choice
    folder = path.parent / Path(choice.folder).expanduser()
    replacing = (folder / CHECKSUMS).exists()
    if replacing and not ask(window, f"{folder.name} holds a release.", "Replace it"):
        return
    snapshot, profile = editor.transcript.items(), stand_in(editor.transcript, editor.conventions.name)
    shared = editor.document.shared

    def work(progress: Progress) -> list[str]:
        values = {name: value for name, _, value in (p.partition("=") for p in choice.values.split(","))}
        plan = Plan(
            Naming(choice.template, values, path.parent / choice.table if choice.table else None), profile
        )
        plan.add(path, Transcript.of(snapshot), progress, shared=shared)
        return write_release(plan, folder, replacing, progress)

    def done(sentences: list[str]) -> None:
        news = [sentence.removeprefix(f"{path.name}: ") for sentence in sentences]
        window.banners.say(" ".join([f"Released to {folder}.", *news]), topic="release")

    def failed(error: Exception) -> None:
        if isinstance(error, HasErrors):
            first = error.errors[0].removeprefix(f"{path}: ")
            offers = {"Go through the findings": partial(window.run, "check_file")}
            window.banners.say(f"{error} The first is at {first}", True, offers, topic="release")
        else:
            window.jobs.report(error)

    window.jobs.start("Making the release", work, done, failed, editor)
