"""Commands that find, use and correct word times."""

from functools import partial
from weakref import WeakKeyDictionary

import msgspec

from ...core import word_timing
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.listening import Entry
from ...core.model import Segment
from ...core.progress import Progress
from ..commands import Menu
from ..editor import Editor
from ..engines import EngineProcess
from ..listening import Answer, Task

UNTIMED = "This segment has no word times. Choose Detect ▸ Find word times."
menu = Menu("Detect", first_group=30)
_done: WeakKeyDictionary[Editor, dict[int, object]] = WeakKeyDictionary()
"""How each segment stood once it was timed, so that a second run takes only those that have changed."""


def _start(editor: Editor, segments: list[Segment], afresh: bool) -> None:
    editor.check_writable()
    window, transcript, profile = editor.window, editor.transcript, editor.conventions.profile
    typed = list(filter(word_timing.has_speech, segments))
    if not typed:
        raise EditError("There is no text to time. Type some first.")
    channels, known = dict(transcript.channels), _done.setdefault(editor, {})
    with_sound = set(filter(editor.view.recording.available, channels))
    heard = [segment for segment in typed if segment.channel in with_sound]
    if not heard:
        raise EditError("There is no audio for this text. Choose File ▸ Add audio.")
    others, before = [item for item in transcript.items() if type(item) is not Segment], list[Segment]()

    def state(segment: Segment) -> object:
        return word_timing.basis(segment), channels[segment.channel]

    def work(progress: Progress) -> list[Segment]:
        before.extend(segment for segment in heard if afresh or known.get(segment.id) != state(segment))
        with EngineProcess("words", background=True) as engine:
            result = engine.run([*others, *before], profile, {"afresh": afresh}, progress)
        return msgspec.convert(result.data["timed"], list[Segment])

    def done(timed: list[Segment]) -> None:
        editor.change(
            "word times",
            lambda now: word_timing.timing(now, before, timed),
            lambda _: tell(timed),
            len(timed),
        )

    def tell(timed: list[Segment]) -> None:
        kept = [s for s in timed if (now := transcript.by_id.get(s.id)) and now.words == s.words]
        known.update((segment.id, state(segment)) for segment in kept)
        asked = [now for segment in heard if (now := transcript.by_id.get(segment.id))]
        news = word_timing.summary(asked)
        if changed := len(timed) - len(kept):
            news += f" Changed meanwhile, and left alone: {changed:,}."
        if unheard := len(typed) - len(heard):
            news += f" Left out for want of audio: {unheard:,}."
        poor = any(map(word_timing.fits_badly, asked))
        offers = {"Hear them": partial(window.run, "review_poor_fits")} if poor else {}
        window.banners.say(news, offers=offers, topic="word times")

    window.banners.clear("word times")
    window.jobs.start("Finding word times", work, done, owner=editor)


@menu.command("Find word times")
def find_word_times(editor: Editor) -> None:
    _start(editor, editor.transcript.segments, afresh=False)


@menu.command("Time the selected segments afresh")
def retime_words(editor: Editor) -> None:
    _start(editor, editor.selected, afresh=True)


@Menu("Play", first_group=40).command("Play from the word at the caret", "Alt+W")
def play_from_word(editor: Editor) -> None:
    word = word_timing.word_at_caret(editor.current, editor.space.text.selection()[1])
    if word is None:
        raise EditError(UNTIMED)
    editor.transport.play_from(editor.current, word.start)


@Menu("Segment/Edges", first_group=1).command("Move a word's edge to the cursor", "Alt+Shift+W")
def move_word_edge(editor: Editor) -> None:
    """The edge that the mouse holds, or else the nearest."""
    segment, held = editor.current, editor.space.lanes.held_word
    time = editor.view.cursor if held else editor.transport.now
    if not (nearest := word_timing.nearest_edge(segment, time)):
        raise EditError(UNTIMED)
    place, edge = (held.place, held.edge) if held else nearest[:2]
    moved = word_timing.move_word_edge(segment, place, edge, time)
    editor.do("move a word's edge", Edit.between([segment], [moved]), held)


@Menu("Review", first_group=40).command("Text that fits the sound badly")
def review_poor_fits(editor: Editor) -> None:
    timed = [segment for segment in editor.view.rows if segment.words]
    poor = sorted(filter(word_timing.fits_badly, timed), key=lambda s: word_timing.fit(s) or 0)
    editor.listening.start(
        Task(
            "Text that fits badly",
            "Worst first. Are the words, the edges and the microphone right? Correct them in place.",
            [Entry.of(segment) for segment in poor],
            Answer("Done with this one"),
            typing=True,
            summary=lambda _: "Detect ▸ Find word times weighs your corrections.",
            nothing="No text fits its sound badly." if timed else "Choose Detect ▸ Find word times first.",
        )
    )
