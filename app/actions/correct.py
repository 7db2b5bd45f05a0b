"""The Detect menu's queue for correcting a segmentation."""

from functools import partial

from ...audio.levels import Levels, read_levels
from ...audio.pauses import REACH, best_pause, snap
from ...core import correction, passes, segmenting
from ...core.drafts import is_raw
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.intervals import Span, gaps
from ...core.listening import Entry
from ...core.model import Kind, Segment, new_id
from ...core.proposal import SILENT, note
from ...core.time import MINUTE, SECOND, from_seconds, to_seconds
from ...core.transcript import Transcript
from ...widgets.dialogs.form import Form
from ...widgets.labels import channel_name
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task
from .missed_speech import make_segment

LONGEST_MEASURED = 5 * MINUTE


def _segment(editor: Editor, entry: Entry) -> Segment:
    if entry.segment_id is None:
        raise EditError("This is a gap. Adjust the selection if need be, and press 1 to make it a segment.")
    return editor.current


def _levels(editor: Editor, channel: int, span: Span) -> Levels:
    if span[1] - span[0] > LONGEST_MEASURED or not editor.view.recording.available(channel):
        raise EditError("This needs the channel's audio, and a segment of under five minutes.")
    return read_levels(editor.view.recording, [channel], (max(0, span[0]), span[1]))[channel]


def _accept(editor: Editor, entry: Entry) -> None:
    if entry.segment_id is None:
        editor.do("no speech", Edit(added=(note(SILENT, new_id(), entry.detail, editor.listening.span),)))
    elif (
        accepted := passes.stamped(editor.current, passes.SEGMENT, editor.settings.annotator)
    ) != editor.current:
        editor.work("accept", Edit((editor.current,), (accepted,)))


def _reject(editor: Editor, entry: Entry) -> bool:
    """A rejected gap has speech."""
    if entry.segment_id is None:
        return make_segment(editor, Kind.SPEECH, entry)
    segment = editor.current
    if segment.text.strip() and not is_raw(segment):
        raise EditError(
            f"This segment has text. {editor.window.menus.key('delete')} deletes it all the same."
        )
    editor.work("reject", Edit((segment,), (note(SILENT, new_id(), segment.channel, segment.span),)))
    return True


def _mark(editor: Editor, kind: Kind, entry: Entry) -> bool:
    if entry.segment_id is None:
        return make_segment(editor, kind, entry)
    segment, transcript = editor.current, editor.transcript
    others = {s.speaker for s in transcript.overlapping(*segment.span) if s.kind == Kind.SPEECH} - {
        segment.speaker
    }
    heard = others.pop() if kind == Kind.BACKGROUND_SPEECH and len(others) == 1 else ""
    editor.work(f"mark as {kind}", segmenting.change_kind(transcript, [segment], kind, heard))
    return True


def _snap(editor: Editor, entry: Entry) -> None:
    segment, padding = _segment(editor, entry), from_seconds(editor.settings.snap_padding)
    levels = _levels(
        editor, segment.channel, (segment.start - REACH - 3 * SECOND, segment.end + REACH + 3 * SECOND)
    )
    for edge in ("start", "end"):
        if (time := snap(levels, getattr(segment, edge), edge, padding)) is not None:
            editor.move_edge(editor.current, edge, time, gesture="snap")


def _split(editor: Editor, entry: Entry) -> None:
    """Where playback was paused, or else at the best pause."""
    segment, time = _segment(editor, entry), editor.view.cursor
    if not (editor.transport.paused and segment.start < time < segment.end):
        if not (pause := best_pause(_levels(editor, segment.channel, segment.span))):
            raise EditError("There is no pause in this segment. Pause the playback where it should be split.")
        time = sum(pause) // 2
    editor.work("split", segmenting.split(segment, time, len(segment.text)))


def _merge(editor: Editor, entry: Entry) -> None:
    segment = _segment(editor, entry)
    editor.work(
        "merge",
        segmenting.merge(editor.transcript, [segment, segmenting.neighbour(editor.transcript, segment, 1)]),
    )


def _arrive(editor: Editor, entry: Entry) -> None:
    """A gap may have shrunk, or closed, since the queue was made."""
    if entry.segment_id is not None:
        return
    free = gaps(correction.accounted_for(editor.transcript, entry.detail, entry.span), entry.span)
    span = max(free, key=lambda span: span[1] - span[0], default=None)
    if span is None or span[1] - span[0] < correction.SHORTEST_GAP // 2:
        editor.listening.answer(Answer("Closed"))
    elif span != entry.span:
        editor.view.point(span[0], span)
        editor.transport.play(span)


@Menu("Detect").command("Correct the segments…")
def correct_segments(editor: Editor) -> None:
    editor.check_writable()
    transcript, view, profile = editor.transcript, editor.view, editor.conventions.profile
    if profile.lock_automatic_boundaries:
        raise EditError(f"{profile.title} leaves automatic segments as they are.")
    worn = {each.channel for each in (*transcript.speakers.values(), *transcript.segments)}
    names = {channel.id: channel_name(channel) for channel in view.shown_channels() if channel.id in worn}
    form = Form(editor.window, "Correct the segments", "What you have been through already is left out.")
    channel = form.choice("&Channel", {None: "All, one after another", **names}, None)
    order = form.choice("O&rder", {False: "By time", True: "Least certain first"}, False)
    with_gaps = form.choice(
        "&Hear", {True: "Segments and the gaps between them", False: "Only segments"}, True
    )
    padding = form.number("&Padding when snapping", editor.settings.snap_padding * 1000, 0, 500, "ms", 0)
    if not form.ask():
        return
    editor.settings.snap_padding = padding.value() / 1000
    channels = list(names) if channel.currentData() is None else [channel.currentData()]
    items, duration, curves = transcript.items(), view.duration, view.curves
    gaps_too, least_certain_first = with_gaps.currentData(), order.currentData()

    def make() -> Task:
        copy = Transcript.of(items)
        stretches = list(correction.waiting(copy, channels, duration, gaps_too))
        if least_certain_first:
            stretches.sort(key=lambda stretch: -correction.doubt(stretch, curves))
        entries = [_entry(stretch, names[stretch.channel]) for stretch in stretches]
        return _task(editor, entries, "" if entries else correction.changes(copy))

    editor.listening.prepare("Listing the segments", make)


def _entry(stretch: correction.Stretch, channel_name: str) -> Entry:
    (start, end), number, segment = stretch
    text = f"{channel_name}: {'speech' if segment else 'gap'}, {to_seconds(end - start):.1f} s"
    return (
        Entry.of(segment, text, detail=number)
        if segment
        else Entry(stretch.span, text, number, detail=number)
    )


def _task(editor: Editor, entries: list[Entry], changes: str) -> Task:
    key = editor.window.menus.key
    return Task(
        "Segment correction",
        "Is a segment the wearer's speech, and a gap free of it? "
        f"{key('start_earlier')} nudges the start, and {key('end_later')} the end.",
        entries,
        Answer("Accept", partial(_accept, editor)),
        [
            Answer("Reject (a gap becomes speech)", partial(_reject, editor)),
            Answer("Background speech", partial(_mark, editor, Kind.BACKGROUND_SPEECH)),
            Answer("Noise", partial(_mark, editor, Kind.BACKGROUND_NOISE)),
            Answer("Snap the edges to the speech", partial(_snap, editor), advance=False),
            Answer("Split", partial(_split, editor), advance=False),
            Answer("Merge with the next", partial(_merge, editor), advance=False),
        ],
        mode="Segment",
        nothing=f"Everything has been corrected. {changes}",
        summary=lambda _: correction.changes(editor.transcript),
        arrived=partial(_arrive, editor),
    )
