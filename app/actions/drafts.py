"""Commands for making, correcting, accepting and throwing away machine drafts."""

import re
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from ...core import drafts
from ...core.edit import Edit
from ...core.errors import EditError, TurnscribeError
from ...core.intervals import crop
from ...core.time import MILLISECOND, Time
from ...core.transcript import segments_in
from ...plugins.extras import install_advice
from ...plugins.messages import Description
from ..commands import Menu
from ..drafting import ENGINE
from ..editor import Editor
from .engines import ask_for_parameters

AROUND_WORD: Time = 400 * MILLISECOND
DOWNLOADS = (
    "A model that is given by name is downloaded from Hugging Face, once: openai/whisper-small is 970 MB, "
    "openai/whisper-base 293 MB and openai/whisper-tiny 154 MB. Larger ones take up to 6 GB. "
    "A folder needs no download."
)

menu = Menu("Detect", first_group=30)


def _ask(editor: Editor, then: Callable[[], object]) -> None:
    def chosen(*_: object) -> None:
        editor.window.banners.clear(ENGINE)
        editor.drafting.start_afresh()
        then()

    _check_installed()
    ask_for_parameters(editor, ENGINE, chosen, _about_models)


def _about_models(description: Description) -> None:
    description.summary += f"\n\n{DOWNLOADS}"
    description.parameters["model"]["format"] = "folder"


def _check_installed() -> None:
    if find_spec("faster_whisper") is None:
        raise TurnscribeError(f"Drafts need Whisper. {install_advice('drafts')}")


def _once_chosen(editor: Editor, start: Callable[[], object]) -> None:
    """Nothing is downloaded before the user has seen which model it is, and its size."""
    editor.check_writable()
    if editor.drafting.blind:
        raise EditError("This is a blind pass, which is transcribed from the audio alone.")
    _check_installed()
    if not editor.view.recording.duration:
        raise EditError("There is no audio. Choose File ▸ Add audio.")
    editor.window.banners.clear(ENGINE)
    start() if ENGINE in editor.settings.engines else _ask(editor, start)


@menu.command("Draft ahead of me", "Ctrl+Shift+H", checked=lambda editor: editor.drafting.ahead)
def draft_ahead(editor: Editor) -> None:
    def switch(ahead: bool) -> None:
        editor.drafting.set_ahead(ahead)
        editor.window.status.say(f"Drafting ahead is {'on' if ahead else 'off'}.")

    switch(False) if editor.drafting.ahead else _once_chosen(editor, partial(switch, True))


@menu.command("Draft everything")
def draft_everything(editor: Editor) -> None:
    def start() -> None:
        if not editor.drafting.draft_everything():
            raise EditError("No segment is waiting for a draft.")

    _once_chosen(editor, start)


@menu.command("Drafting settings…")
def drafting_settings(editor: Editor) -> None:
    _ask(editor, lambda: editor.drafting.set_ahead(editor.settings.draft_ahead))


menu = Menu("Segment", first_group=30)
command = partial(menu.command, submenu="Draft")


@command("Accept the draft, or the selected ones", "Shift+Return", "Shift+Enter")
def accept_draft(editor: Editor) -> None:
    """Otherwise it is Enter, so that it can be the only key used."""
    if len(editor.view.selected_ids) > 1:
        editor.work_on_selected(
            "accept draft",
            lambda _, chosen: drafts.accepting(chosen),
            lambda edit: editor.window.status.say(f"Drafts accepted: {len(segments_in(edit.added)):,}."),
        )
        return
    if edit := drafts.accepting(editor.view.selected):
        editor.work("accept draft", edit)
    editor.window.run("enter")


def _throw_away(editor: Editor, edit: Edit, kept: str = "") -> None:
    if not edit:
        raise EditError(f"There is no draft to throw away.{kept}")
    news = (
        f"Drafts thrown away: {len(edit.added):,}.{kept} {editor.window.menus.key('undo')} takes that back."
    )
    editor.change("throw drafts away", lambda _: edit, lambda _: editor.window.status.say(news), edit.size)


@command("Throw the draft away, or the selected ones", "Alt+X")
def throw_draft_away(editor: Editor) -> None:
    _throw_away(editor, drafts.throwing_away(editor.selected))


@command("Throw all drafts away")
def throw_all_drafts_away(editor: Editor) -> None:
    every = list(filter(drafts.is_draft, editor.transcript.segments))
    edit = drafts.throwing_away(filter(drafts.is_raw, every))
    corrected = len(every) - len(edit.added)
    _throw_away(editor, edit, f" Kept for their corrections: {corrected:,}." if corrected else "")
    editor.drafting.halt()


def _to_doubt(editor: Editor, step: int) -> None:
    view, box = editor.view, editor.space.text
    rows, row, (left, right) = view.rows, view.current_row or 0, sorted(box.selection())
    for distance in range(len(rows) + 1 if rows and editor.transcript.tally.drafted else 0):
        segment = rows[(row + step * distance) % len(rows)]
        for (start, end), word in drafts.doubts(segment)[::step] if segment.draft else ():
            if distance or box.ghost or (end > right if step > 0 else start < left):
                if segment.id != view.current_id:
                    editor.go_to(segment, play=False)
                around = crop([(word.start - AROUND_WORD, word.end + AROUND_WORD)], segment.span)
                editor.transport.play(around[0] if around else segment.span)
                editor.focus_text()
                box.select(start, end)
                return
    raise EditError("No draft has a doubtful word.")


command("Next doubtful word", "Alt+J", name="next_doubt")(partial(_to_doubt, step=1))
command("Previous doubtful word", "Alt+Shift+J", name="previous_doubt")(partial(_to_doubt, step=-1))


def _to_word(editor: Editor, step: int) -> None:
    """Without the space after it, so that typing replaces just the word."""
    box = editor.space.text
    left, right = sorted(box.selection())
    words = [match.span() for match in re.finditer(r"\S+", box.text)][::step]
    onward = (word for word in words if box.ghost or (word[1] > right if step > 0 else word[0] < left))
    if (word := next(onward, None)) is None:
        raise EditError(f"There is no {'later' if step > 0 else 'earlier'} word in this segment.")
    editor.focus_text()
    box.select(*word)


command("Select the next word", "Alt+.", name="next_word", repeats=True)(partial(_to_word, step=1))
command("Select the previous word", "Alt+,", name="previous_word", repeats=True)(partial(_to_word, step=-1))
