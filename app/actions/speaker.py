"""The Speaker menu, and the Segment menu's commands that change who spoke."""

from functools import partial

from ...core import segmenting, speakers
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.model import Speaker
from ...core.text import clean
from ...widgets.dialogs.details import ask_speaker
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor

menu = Menu("Speaker")
segment_menu = Menu("Segment", first_group=10)


def _current(editor: Editor) -> Speaker:
    if editor.view.speaker not in editor.transcript.speakers:
        raise EditError("Add a speaker first.")
    return editor.transcript.speakers[editor.view.speaker]


def _ask_which(editor: Editor, title: str, note: str = "", but: str = "") -> Speaker | None:
    others = [speaker for speaker in editor.transcript.ordered_speakers() if speaker.name != but]
    rows = [[speaker.name, str(speaker.number)] for speaker in others]
    row = Picker(editor.window, title, ["Speaker", "Key"], rows, note).pick()
    return None if row is None else others[row]


def _numbered(editor: Editor, number: int) -> Speaker:
    """The first free number adds a speaker, so that a new voice costs one key."""
    transcript = editor.transcript
    if speaker := next(
        (speaker for speaker in transcript.speakers.values() if speaker.number == number), None
    ):
        return speaker
    if number != (free := next(transcript.free_numbers())):
        raise EditError(f"There is no speaker {number}. The next new speaker is {free}.")
    editor.do("add speaker", Edit(added=(speaker := speakers.suggest(transcript),)))
    return speaker


def _give(editor: Editor, speaker: Speaker) -> None:
    view, typing, row = editor.view, editor.typing, editor.view.current_row or 0
    count = len(view.selected_ids)

    def move_on(_: Edit) -> None:
        if typing and not view.current and row < len(view.rows):
            editor.go_to(view.rows[row], play=False)
            editor.focus_text()
        editor.window.status.say(f"{count:,} segment{'s' * (count > 1)} given to {speaker.name}.")

    editor.work_on_selected(
        "change speaker",
        lambda transcript, them: segmenting.reassign(transcript, them, speaker.name),
        move_on,
    )


def _turn_to(editor: Editor, speaker: Speaker) -> None:
    editor.view.pick_speaker(speaker.name)
    editor.window.status.say(f"New segments go to {speaker.name}.")


@menu.command("Only this speaker, or everyone", "F2", checked=lambda editor: editor.view.one_speaker)
def one_speaker(editor: Editor) -> None:
    view = editor.view
    # While typing, "this speaker" is the one being typed; in the timeline it is the one picked.
    typed = view.current.speaker if view.current and editor.typing else ""
    view.set_one_speaker(not view.one_speaker, typed or _current(editor).name)


menu.separator()


@menu.command("Pick a speaker…", "Alt+0")
def pick_speaker(editor: Editor) -> None:
    if speaker := _ask_which(editor, "Pick a speaker"):
        _turn_to(editor, speaker)


@segment_menu.command("Give to a speaker…", "Ctrl+R")
def reassign(editor: Editor) -> None:
    if editor.current and (speaker := _ask_which(editor, "Give to a speaker")):
        _give(editor, speaker)


def _pick_number(editor: Editor, number: int) -> None:
    _turn_to(editor, _numbered(editor, number))


def _give_number(editor: Editor, number: int) -> None:
    if editor.current:
        _give(editor, _numbered(editor, number))


for _n in range(1, 10):
    menu.command(f"Speaker {_n}", f"Alt+{_n}", str(_n), name=f"pick_speaker_{_n}", submenu="Pick by number")(
        partial(_pick_number, number=_n)
    )
    segment_menu.command(
        f"Give to speaker {_n}", f"Ctrl+{_n}", name=f"reassign_{_n}", submenu="Give by number"
    )(partial(_give_number, number=_n))

menu.separator()


def _ask_and_update(editor: Editor, title: str, old: Speaker | None) -> None:
    editor.check_writable()
    if new := ask_speaker(
        editor.window, title, editor.transcript, old or speakers.suggest(editor.transcript)
    ):
        editor.change(
            title.lower(),
            lambda transcript: speakers.update(transcript, old, new),
            lambda _: editor.view.pick_speaker(clean(new.name).strip()),
            len(editor.transcript.segments) if old and old.name != new.name else 0,
        )


@menu.command("Add a speaker…", "Ctrl+Shift+N")
def add_speaker(editor: Editor) -> None:
    _ask_and_update(editor, "Add speaker", None)


@menu.command("Rename, sex, native, microphone…", "Shift+F2")
def edit_speaker(editor: Editor) -> None:
    _ask_and_update(editor, "Edit speaker", _current(editor))


@menu.command("Merge speaker into…")
def merge_speaker(editor: Editor) -> None:
    source = _current(editor)
    if target := _ask_which(editor, "Merge speaker", f"Who is {source.name} really?", but=source.name):
        editor.change(
            "merge speakers",
            lambda transcript: speakers.merge(transcript, source, target),
            lambda _: editor.view.pick_speaker(target.name),
            len(editor.transcript.segments),
        )


@menu.command("Remove speaker")
def remove_speaker(editor: Editor) -> None:
    editor.do("remove speaker", speakers.remove(editor.transcript, _current(editor)))
