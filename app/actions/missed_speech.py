"""The Review menu's checks that go by the sound: the silence checker, and edges that cut into speech."""

from collections.abc import Callable
from functools import partial

from ...audio.levels import read_levels
from ...audio.missed_speech import CutEdge, Microphone, cut_edges, microphones, untranscribed
from ...audio.pauses import PADDING
from ...core import segmenting
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.listening import Entry, Queue
from ...core.model import Kind, Segment
from ...core.progress import Progress
from ...core.time import MILLISECOND, Time, to_seconds
from ...core.transcript import Transcript
from ...widgets.dialogs.form import Form
from ..commands import Menu
from ..editor import Editor
from ..listening import Answer, Task
from .scans import ask_who

menu = Menu("Review", first_group=40)
ACROSS: Time = 700 * MILLISECOND


def _channel_names(editor: Editor) -> dict[int, str]:
    channels = enumerate(editor.transcript.ordered_channels(), 1)
    names = {c.id: c.name or f"channel {n}" for n, c in channels if editor.view.recording.available(c.id)}
    if not names:
        raise EditError("This check needs the audio.")
    return names


def _scan(editor: Editor, channel: int | None, make: Callable[[list[Microphone]], Task]) -> None:
    """Runs `make` off the window's thread, on one channel or all, and starts the queue that it gives."""
    items, recording, everyone = (
        editor.transcript.items(),
        editor.view.recording,
        list(_channel_names(editor)),
    )

    def work(progress: Progress) -> Task:
        levels = read_levels(
            recording, everyone, (0, recording.duration), lambda share: progress(0.8 * share)
        )
        wanted = everyone if channel is None else [channel]
        return make(
            microphones(Transcript.of(items), levels, wanted, lambda share: progress(0.8 + share / 5))
        )

    editor.window.jobs.start("Measuring the sound", work, editor.listening.start, owner=editor)


def make_segment(editor: Editor, kind: Kind, entry: Entry) -> bool:
    transcript, span, channel = editor.transcript, editor.listening.span, entry.detail
    editor.check_writable()
    if kind == Kind.BACKGROUND_NOISE:
        name = ""
    elif kind == Kind.BACKGROUND_SPEECH:
        talking = {
            s.speaker for s in transcript.overlapping(*span) if s.kind == Kind.SPEECH and s.channel != channel
        }
        name = talking.pop() if len(talking) == 1 else ""
    else:
        wearers = {speaker.name for speaker in transcript.speakers.values() if speaker.channel == channel}
        # Several people may share a microphone that is the home of only one.
        wearers |= {s.speaker for s in transcript.segments if s.channel == channel and s.kind == Kind.SPEECH}
        wearers.discard("")
        name = (
            wearers.pop()
            if len(wearers) == 1
            else ask_who(editor, "Who is it?")
            if transcript.speakers
            else ""
        )
    if name is None:
        return False
    made = segmenting.create(transcript, Segment(*span, name, "", channel, kind), editor.view.duration)
    editor.work(f"new {kind}", Edit(added=(made,)))
    return True


@menu.command("Check the silences…")
def check_silences(editor: Editor) -> None:
    names, duration, channel = _channel_names(editor), editor.view.recording.duration, None
    if len(names) > 1:
        form = Form(
            editor.window, "Check the silences", "Hear what no segment covers, the most speech-like first."
        )
        chosen = form.choice("&Channel", {None: "All channels", **names}, None)
        if not form.ask():
            return
        channel = chosen.currentData()
    kinds = [Kind.SPEECH, Kind.SPEAKER_NOISE]
    if editor.conventions.profile.background == "segments":
        kinds += [Kind.BACKGROUND_SPEECH, Kind.BACKGROUND_NOISE]
    answers = [Answer(kind.capitalize(), partial(make_segment, editor, kind)) for kind in kinds]

    def summary(queue: Queue) -> str:
        made = queue.answers.count(answers[0].label)
        return f"New segments to transcribe: {made:,}." if made else ""

    def task(mics: list[Microphone]) -> Task:
        entries = [
            Entry(
                span,
                f"{names[number]}: {holds}, {to_seconds(span[1] - span[0]):.1f} s",
                number,
                detail=number,
            )
            for span, number, holds, _ in untranscribed(mics, duration)
        ]
        return Task(
            "Silence checker",
            "Was anything missed here? A number makes the selection a segment; adjust it first if need be.",
            entries,
            Answer("Nothing missed"),
            answers,
            nothing="Segments cover all of the sound.",
            summary=summary,
        )

    _scan(editor, channel, task)


def _move(editor: Editor, entry: Entry) -> None:
    cut: CutEdge = entry.detail
    if cut.quiet is None:
        key = editor.window.menus.key(f"{cut.edge}_here")
        raise EditError(f"There is no quiet within a second. Put the cursor there and press {key}.")
    editor.move_edge(editor.current, cut.edge, cut.quiet)


@menu.command("Check edges that cut into speech…")
def check_edges(editor: Editor) -> None:
    form = Form(editor.window, "Check edges", "Hear the edges that seem to cut into speech, the worst first.")
    chosen = form.choice("&Channel", {None: "All channels", **_channel_names(editor)}, None)
    field = form.number("&Padding for moved edges", PADDING / MILLISECOND, 0, 500, "ms", 0)
    if not form.ask():
        return
    padding, locked = round(field.value() * MILLISECOND), editor.conventions.profile.lock_automatic_boundaries

    def entry(cut: CutEdge) -> Entry:
        segment, time = cut.segment, getattr(cut.segment, cut.edge)
        words = segment.text.split()
        text = f"starts: {' '.join(words[:4])}" if cut.edge == "start" else f"ends: {' '.join(words[-4:])}"
        span = max(0, time - ACROSS), time + ACROSS
        return Entry(span, f"{segment.speaker} {text}", segment.channel, segment.id, detail=cut)

    def task(mics: list[Microphone]) -> Task:
        return Task(
            "Edges in speech",
            "The edge is in the middle of what you hear. Does it cut into a word?",
            [entry(cut) for cut in cut_edges(mics, padding) if not (locked and cut.segment.origin)],
            Answer("Leave it"),
            [Answer("Move it to the quiet", partial(_move, editor))],
            nothing=f"No {'unlocked ' * locked}edge cuts into speech.",
        )

    _scan(editor, chosen.currentData(), task)
