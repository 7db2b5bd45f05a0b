"""The Segment menu."""

from functools import partial
from typing import Literal

from ...core import segmenting, speakers
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.intervals import Span
from ...core.model import Segment, replace
from ...core.segmenting import Edge
from ...core.tagging import split_text
from ...core.text import with_text
from ...core.time import Time, from_seconds
from ...core.transcript import Transcript, segments_in
from ...core.word_timing import time_at_caret
from ..commands import Menu
from ..editor import Editor

menu = Menu("Segment")


def _create(editor: Editor, span: Span) -> Segment:
    view, transcript = editor.view, editor.transcript
    speaker = transcript.speakers.get(view.speaker) or speakers.suggest(transcript)
    channel = speaker.channel if speaker.channel in transcript.channels else view.channel
    segment = segmenting.create(transcript, Segment(*span, speaker.name, channel=channel), view.duration)
    editor.work(
        "new segment", Edit(added=(segment,) if speaker.name in transcript.speakers else (speaker, segment))
    )
    return segment


@menu.command("Commit and play the next", "Return", "Enter")
def enter(editor: Editor) -> None:
    """On a selection, makes it a segment. In the timeline, goes to the current segment's text."""
    view, current = editor.view, editor.view.current
    if editor.transport.mark is not None:
        tap(editor)
    elif view.selection:
        create_segment(editor)
    elif current and not editor.typing:
        editor.go_to(current, editor.settings.autoplay)
    elif current and (following := view.next_speech()):
        editor.go_to(following, editor.settings.autoplay)
    elif current:
        view.choose(None)
        view.point(current.end)
        editor.transport.play_on(current.end) if editor.settings.autoplay else editor.transport.stop()
        editor.window.status.say(
            f"That was the last segment. Tap {editor.window.menus.key('tap')} to start another."
        )
    else:
        editor.window.run("next_segment")
    editor.focus_text()


@menu.command("New segment from the selection", "Ctrl+N")
def create_segment(editor: Editor) -> None:
    if not editor.view.selection:
        raise EditError("Select some sound first: drag across it, or hold Shift and use the arrow keys.")
    editor.go_to(_create(editor, editor.view.selection), editor.settings.autoplay)
    editor.focus_text()


@menu.command("Start or end a segment here", "F4")
def tap(editor: Editor) -> None:
    editor.check_writable()
    transport, view = editor.transport, editor.view
    start, now = transport.mark, transport.now
    if start is None:
        transport.mark = now
        editor.window.status.say(
            f"Segment started. {editor.window.menus.key('tap')} ends it; Esc gives it up."
        )
        return
    transport.mark = None
    view.point(now)
    view.choose(_create(editor, (min(start, now), max(start, now))))
    if not transport.playing:
        editor.focus_text()


@menu.command("End a segment and start the next", "Shift+F4")
def tap_on(editor: Editor) -> None:
    tap(editor)
    if editor.transport.mark is None:
        editor.transport.mark = editor.view.cursor


menu.separator()


def _move(editor: Editor, edge: Edge, step: int | None) -> None:
    segment = editor.current
    nudged = getattr(segment, edge) + (step or 0) * from_seconds(editor.settings.nudge)
    editor.move_edge(
        segment, edge, nudged if step else editor.transport.now, (segment.id, edge) if step else None
    )
    editor.transport.hear_edge(editor.current, edge)
    time = getattr(editor.current, edge)
    editor.view.reveal(time, time)


_MOVES: list[tuple[str, str, str, Edge, int | None]] = [
    ("start_earlier", "Nudge the start earlier", "Alt+Left", "start", -1),
    ("start_later", "Nudge the start later", "Alt+Right", "start", 1),
    ("end_earlier", "Nudge the end earlier", "Alt+Shift+Left", "end", -1),
    ("end_later", "Nudge the end later", "Alt+Shift+Right", "end", 1),
    ("start_here", "Move the start to the cursor", "Alt+Home", "start", None),
    ("end_here", "Move the end to the cursor", "Alt+End", "end", None),
]
for _name, _title, _key, _edge, _step in _MOVES:
    menu.command(_title, _key, name=_name, submenu="Edges", repeats=bool(_step))(
        partial(_move, edge=_edge, step=_step)
    )

menu.separator()


def _split_time(editor: Editor) -> Time:
    """A cursor that was put there by hand decides. One that playback left there gives way to word times."""
    segment, transport = editor.current, editor.transport
    by_hand = segment.start < transport.now < segment.end and not (transport.playing or transport.paused)
    between = None if by_hand else time_at_caret(segment, editor.space.text.selection()[1])
    return transport.now if between is None else between


@menu.command("Split at the cursor and the caret", "Ctrl+Return", "Ctrl+Enter")
def split(editor: Editor) -> None:
    text, caret = split_text(
        editor.conventions.profile, editor.space.text.text, editor.space.text.selection()[1]
    )
    edit = Edit(
        (editor.current,),
        segmenting.split(with_text(editor.current, text), _split_time(editor), caret).added,
    )
    editor.work("split", edit)
    editor.go_to(segments_in(edit.added)[-1], editor.settings.autoplay)


def _merge(editor: Editor, step: Literal[-1, 1]) -> None:
    parts, typing = editor.selected, editor.typing
    if len(parts) == 1:
        parts.append(segmenting.neighbour(editor.transcript, parts[0], step))
    editor.work("merge", segmenting.merge(editor.transcript, parts))
    editor.view.choose(
        next(editor.transcript.by_id[part.id] for part in parts if part.id in editor.transcript.by_id)
    )
    if typing:
        editor.focus_text()


@menu.command("Merge with the next, or the selected", "Ctrl+J")
def merge_next(editor: Editor) -> None:
    _merge(editor, 1)


@menu.command("Merge with the previous", "Ctrl+Shift+J")
def merge_previous(editor: Editor) -> None:
    _merge(editor, -1)


@menu.command("Delete", "Ctrl+D", "Del")
def delete(editor: Editor) -> None:
    view, row, typing = editor.view, editor.view.current_row or 0, editor.typing

    def move_on(_: Edit) -> None:
        if typing and view.rows and not view.current:
            editor.go_to(view.rows[min(row, len(view.rows) - 1)], play=False)
            editor.focus_text()
        editor.window.status.say(f"Deleted. {editor.window.menus.key('undo')} brings it back.")

    editor.work_on_selected("delete", lambda _, doomed: Edit(removed=tuple(doomed)), move_on)


menu.separator()


@menu.command("Move to the current channel")
def move_to_channel(editor: Editor) -> None:
    channel = editor.view.channel

    def moving(transcript: Transcript, segments: list[Segment]) -> Edit:
        return segmenting.exchange(transcript, segments, [replace(s, channel=channel) for s in segments])

    editor.work_on_selected("change channel", moving)
