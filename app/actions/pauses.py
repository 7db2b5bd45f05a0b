"""Offers a place to split a long segment."""

from ...audio.levels import read_levels
from ...audio.pauses import best_pause, speech_share
from ...core.errors import EditError
from ...core.progress import Progress
from ...core.split_point import likeliest_caret
from ...core.time import SECOND, Time, clock
from ..commands import Menu
from ..editor import Editor

LEAD_IN: Time = 2 * SECOND


@Menu("Segment", first_group=2).command(
    "Find the best pause to split at", "Ctrl+Shift+Return", "Ctrl+Shift+Enter"
)
def offer_split(editor: Editor) -> None:
    segment, recording = editor.current, editor.view.recording
    if not recording.available(segment.channel):
        raise EditError("This segment's channel has no audio.")

    def search(progress: Progress) -> tuple[Time, float] | None:
        span = max(0, segment.start), min(segment.end, recording.duration)
        levels = read_levels(recording, [segment.channel], span, progress).get(segment.channel)
        if levels and (pause := best_pause(levels)):
            return (time := sum(pause) // 2), speech_share(levels, time)
        return None

    def offer(found: tuple[Time, float] | None) -> None:
        window, view = editor.window, editor.view
        # Someone who has gone on working must not have the caret taken from them.
        if view.current != segment:
            return
        if found is None:
            window.status.say("There is no pause in this segment.", problem=True)
            return
        time, share = found
        editor.transport.stop()
        view.point(time)
        editor.transport.play((max(segment.start, time - LEAD_IN), time), moves_cursor=False)
        view.reveal(time, time)
        editor.focus_text()
        caret = likeliest_caret(editor.conventions.profile, segment, time, share)
        editor.space.text.select(caret, caret)
        window.status.say(
            f"Pause at {clock(time)}. {window.menus.key('split')} splits here; "
            "first move the caret if it is not after the last word heard."
        )

    editor.window.jobs.start("Finding a pause", search, offer, owner=editor)
