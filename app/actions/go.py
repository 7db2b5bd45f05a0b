"""The Go menu: moving among segments, and moving the cursor and the selection by keyboard."""

from bisect import bisect_left
from functools import partial
from itertools import chain

from PyQt6.QtWidgets import QLineEdit

from ...core.errors import EditError
from ...core.model import Segment
from ...core.time import clock, parse_clock
from ...widgets.dialogs.form import Form
from ..commands import Menu
from ..editor import Editor

menu = Menu("Go")


@menu.command("Between text and timeline", "Esc", "F6")
def switch_pane(editor: Editor) -> None:
    """First backs out of whatever is under way: a search, a tapped start or a selection."""
    view, space = editor.view, editor.space
    if space.find_bar.isVisible():
        space.find_bar.hide()
        editor.focus_text()
    elif view.selection or editor.transport.mark is not None:
        editor.transport.mark = None
        view.point(view.cursor)
    elif editor.typing:
        space.lanes.setFocus()
    else:
        editor.focus_text()


menu.separator()


def _beside(editor: Editor, step: int) -> Segment:
    rows, row = editor.view.rows, editor.view.current_row
    if row is None:
        row = bisect_left(rows, editor.transport.now, key=lambda segment: segment.start) - (step > 0)
    if not 0 <= row + step < len(rows):
        raise EditError(f"There is no {'later' if step > 0 else 'earlier'} segment.")
    return rows[row + step]


@menu.command("Next segment", "Alt+Down", "Down", repeats=True)
def next_segment(editor: Editor) -> None:
    editor.go_to(_beside(editor, 1), editor.settings.autoplay)


@menu.command("Previous segment", "Alt+Up", "Up", repeats=True)
def previous_segment(editor: Editor) -> None:
    editor.go_to(_beside(editor, -1), editor.settings.autoplay)


@menu.command("Next segment without text", "Ctrl+G")
def next_empty(editor: Editor) -> None:
    rows, row = editor.view.rows, editor.view.current_row
    after = 0 if row is None else row + 1
    onward = (rows[index] for index in chain(range(after, len(rows)), range(after)))
    if not (empty := next((segment for segment in onward if not segment.transcribed), None)):
        raise EditError("Every segment has text.")
    editor.go_to(empty, editor.settings.autoplay)
    editor.focus_text()


menu.separator()


@menu.command("Select the next segment too", "Alt+Shift+Down", "Shift+Down", repeats=True)
def select_next(editor: Editor) -> None:
    editor.view.select_up_to(_beside(editor, 1))


@menu.command("Select the previous segment too", "Alt+Shift+Up", "Shift+Up", repeats=True)
def select_previous(editor: Editor) -> None:
    editor.view.select_up_to(_beside(editor, -1))


@menu.command("Select all segments, or those in the selection", "Ctrl+Shift+A", "Ctrl+A")
def select_all(editor: Editor) -> None:
    view = editor.view
    segments = view.segments_between(*view.selection) if view.selection else view.rows
    view.point(view.cursor)
    ids = set(view.transcript.by_id) if segments is view.transcript.segments else {s.id for s in segments}
    view.choose(view.current if view.current_id in ids else next(iter(segments), None), ids)
    editor.window.status.say(f"{len(segments):,} selected.")


menu.separator()


def _move_cursor(editor: Editor, share: float, select: bool) -> None:
    """Steps are a share of the view, so zooming in makes them finer."""
    view = editor.view
    if not select:
        editor.transport.seek(editor.transport.now + round(view.width * share))
        return
    editor.transport.stop()
    start, end = view.selection or (view.cursor, view.cursor)
    anchor, moving = (end, start) if view.cursor == start else (start, end)
    moving += round(view.width * share)
    view.point(moving, (anchor, moving))
    view.reveal(view.cursor, view.cursor)


for _side, _sign in (("left", -1), ("right", 1)):
    for _far, _modifier, _share in (("", "", 0.005), ("far ", "Ctrl+", 0.05)):
        for _verb, _shift in (("Cursor", ""), ("Select", "Shift+")):
            _title = f"{_verb} {_far}{_side}"
            _key, _name = f"{_modifier}{_shift}{_side.title()}", _title.lower().replace(" ", "_")
            menu.command(_title, _key, name=_name, submenu="In the timeline", repeats=True)(
                partial(_move_cursor, share=_sign * _share, select=bool(_shift))
            )


@menu.command("Start of the recording", "Home")
def go_to_start(editor: Editor) -> None:
    editor.transport.seek(0)


@menu.command("End of the recording", "End")
def go_to_end(editor: Editor) -> None:
    editor.transport.seek(editor.view.duration)


@menu.command("Go to a time…", "Ctrl+T")
def go_to_time(editor: Editor) -> None:
    form = Form(editor.window, "Go to a time", "In seconds, or as 12:03.25 or 1:12:03.")
    field = form.add("&Time", QLineEdit(clock(editor.transport.now)))
    field.selectAll()
    if form.ask():
        try:
            time = parse_clock(field.text())
        except ValueError as error:
            raise EditError(f"{error}.") from error
        editor.space.lanes.setFocus()
        editor.view.choose(next(iter(editor.view.segments_between(time, time + 1)), None))
        editor.transport.seek(time)
