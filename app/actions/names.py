"""The Review menu's list of names: hear them, and unify them across the folder."""

from functools import partial
from pathlib import Path

from ...core import names
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.listening import Entry
from ...core.names import Name
from ...core.progress import Progress
from ...core.respelling import Change, respelt
from ...core.transcript import Transcript
from ...storage.folder_edits import Folder
from ...storage.folder_names import FolderNames, Outcome
from ...widgets.dialogs.names import NameList, ask_to_unify
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer
from ..word_queue import WordQueue

HERE = ""
"""Stands for the open transcript among the files."""


@Menu("Review", first_group=15).command("Names and acronyms…")
def list_names(editor: Editor) -> None:
    document, profile, segments = (
        editor.document,
        editor.conventions.profile,
        list(editor.transcript.segments),
    )

    def work(progress: Progress) -> tuple[FolderNames, list[Name]]:
        others = FolderNames(Folder.beside(document), usual=editor.conventions.name)
        others.read(progress)
        return others, names.listed({HERE: names.tally(profile, segments), **others.tallies})

    editor.window.jobs.start("Finding names", work, lambda found: _show(editor, *found), owner=editor)


def _show(editor: Editor, others: FolderNames, listed: list[Name]) -> None:
    note = f"In this transcript and {len(others.tallies):,} more in its folder."
    if others.unread:
        note += f" {len(others.unread):,} could not be read, such as {others.unread[0]}"
    if not listed:
        editor.window.status.say(f"No names or acronyms found. {note}")
        return
    dialog = NameList(editor.window, listed, HERE, note)
    if (row := dialog.pick()) is None:
        return
    by_spelling = {name.spelling: name for name in listed}
    alike = [listed[row], *(by_spelling[spelling] for spelling in listed[row].similar)]
    if dialog.to_hear:
        _hear(editor, [name.spelling for name in alike])
    elif choice := ask_to_unify(editor.window, alike):
        _unify(editor, others, choice[0], names.checked_name(choice[1]))


def _hear(editor: Editor, spellings: list[str]) -> None:
    profile = editor.conventions.profile

    def respell(new: str, entry: Entry) -> None:
        place = words.place(entry)
        editor.do("name", respelt(names.renaming(profile, [place], new)))

    words = WordQueue(
        editor,
        "Names",
        names.mentions(profile, editor.view.rows, spellings),
        "Is “{}” the right spelling here?",
        lambda _: [Answer(spelling, partial(respell, spelling)) for spelling in spellings],
        f"{spellings[0]} is only in other transcripts.",
    )
    words.start()


def _unify(editor: Editor, others: FolderNames, old: list[str], new: str) -> None:
    if not old:
        raise EditError("No spelling was ticked, so nothing has changed.")
    window, profile, changes = editor.window, editor.conventions.profile, list[Change]()

    def unify_here(transcript: Transcript) -> Edit:
        changes[:] = names.unifying(profile, transcript.segments, old, new)
        return respelt(changes)

    def report(outcomes: list[Outcome]) -> None:
        saved, left = [o.changed for o in outcomes if o.changed], [o for o in outcomes if o.problem]
        news = f"{new}: {len(changes):,} changed here, and {sum(saved):,} in {len(saved):,} of the others."
        reasons = [str(o._replace(file=Path(o.file).name)) for o in left[:5]]
        more = [f"And {len(left) - 5:,} more not changed."] if len(left) > 5 else []
        window.banners.say("\n".join([news, *reasons, *more]), problem=bool(left), topic="names")

    def unify_others(_: Edit) -> None:
        # No owner: closing the transcript must not leave the folder half done.
        window.jobs.start("Unifying names", partial(others.unify, old, new), report)

    editor.change("unify names", unify_here, unify_others, len(editor.transcript.segments))
