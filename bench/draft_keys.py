"""Counts the keys that reach the human transcripts of the calls, with drafts and from nothing.

python bench/draft_keys.py DATA [--model NAME] [--calls N] [--afresh]

An ideal user works the real window by key events: they hear each segment once, never mistype, and take the
shortest way that `plan` knows. Segment times are the human ones. Drafts are cached; `--afresh` remakes them.
"""

import argparse
import heapq
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from PyQt6.QtGui import QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from turnscribe.app.opening import open_paths
from turnscribe.app.window import MainWindow
from turnscribe.core.drafts import doubts
from turnscribe.core.model import Channel, Property, Segment, Speaker, replace
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import named
from turnscribe.storage.profiles import PROPERTY

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.fake_output import FakeOutput  # noqa: E402

CACHE = Path(tempfile.gettempdir(), "turnscribe-draft-keys")
SIDES = ("agent", "caller")
PROFILE = 'title = "The calls: bare words in lower case"\npunctuation = ""\ndictionary = ""\n'
Span = tuple[int, int]
State = tuple[int, int, int]
"""The box holds `target[:done] + draft[left:]`, with `draft[left:right]` selected: done, left, right."""


class FastOutput(FakeOutput):
    """Plays at ten times the speed, since only keys are counted."""

    _asked = time.monotonic()

    def taken(self) -> int:
        with self._lock:
            then, self._asked = self._asked, time.monotonic()
            self._clock -= 9 * (self._asked - then)
            return super().taken()


def moves(draft: str, doubtful: list[Span], target: str, state: State) -> Iterator[tuple[list[str], State]]:
    """Keys that go forwards, and pass over nothing but what is right."""
    done, left, right = state

    def passing(keys: list[str], start: int, end: int) -> Iterator[tuple[list[str], State]]:
        if start >= left and target.startswith(draft[left:start], done):
            yield keys, (done + start - left, start, end)

    if done < len(target):
        yield [target[done]], (done + 1, right, right)
    if left < right:
        yield ["Del"], (done, right, right)
        yield from passing(["Right"], right, right)
    elif left < len(draft):
        yield ["Del"], (done, left + 1, left + 1)
        yield from passing(["Right"], left + 1, left + 1)
        if word := re.compile(r"[a-z]+( |$)| (?=[a-z])").match(draft, left):
            yield ["Ctrl+Del"], (done, word.end(), word.end())
            yield from passing(["Ctrl+Right"], word.end(), word.end())
    yield ["Ctrl+Shift+End"], (done, left, len(draft))
    yield from passing(["Ctrl+End"], len(draft), len(draft))
    words = [match.span() for match in re.finditer(r"\S+", draft)]
    # From inside a word these keys select the whole of it, which would be a step back.
    if draft[right : right + 1] == " ":
        for key, spans in (("Alt+.", words), ("Alt+J", doubtful)):
            if ahead := next((span for span in spans if span[1] > right), None):
                yield from passing([key], *ahead)
    for count, (start, end) in enumerate(reversed(words), 1):
        if start > right:
            yield from passing(["Ctrl+End", *["Alt+,"] * count], start, end)


def openings(draft: str, doubtful: list[Span], target: str) -> Iterator[tuple[list[str], State]]:
    """The ways into a ghost text."""
    end, words = len(draft), [match.span() for match in re.finditer(r"\S+", draft)]
    yield [target[0]], (1, end, end)
    places = [(["Home"], (0, 0)), (["Ctrl+End"], (end, end)), (["Left"], (end - 1, end - 1))]
    for key, spans in (("Alt+.", words), ("Alt+,", words[::-1]), ("Alt+J", doubtful)):
        places += [([key] * count, span) for count, span in enumerate(spans, 1)]
    for keys, (start, stop) in places:
        if target.startswith(draft[:start]):
            yield keys, (start, start, stop)


def plan(segment: Segment, target: str) -> list[str]:
    draft, doubtful = segment.text, [doubt.characters for doubt in doubts(segment)]
    if draft in ("", target):
        return [] if draft else list(target)
    queue = [(len(keys), state, keys) for keys, state in openings(draft, doubtful, target)]
    heapq.heapify(queue)
    seen = set()
    while True:
        _, state, keys = heapq.heappop(queue)
        if target[state[0] :] == draft[state[1] :]:
            return keys
        if state not in seen:
            seen.add(state)
            for more, after in moves(draft, doubtful, target, state):
                heapq.heappush(queue, (len(keys + more), after, keys + more))


def wait(condition: Callable[[], object]) -> None:
    while not condition():
        QTest.qWait(2)


def opened(window: MainWindow, transcript: Transcript, folder: Path) -> None:
    (folder / "profiles").mkdir()
    (folder / "profiles" / "calls.toml").write_text(PROFILE, "utf-8")
    (path := folder / "call.scribe").write_bytes(named("scribe").write(transcript))
    open_paths(window, [path])
    wait(lambda: window.editor and not window.jobs.running)


def shut(window: MainWindow) -> None:
    editor = window.editor
    window.set_editor(None)
    editor.close(discard=True)


def human(path: Path) -> Transcript:
    call, rows = path.name.partition(".")[0], named("stm").read(path.read_bytes()).segments
    segments = [Segment(*row.span, row.speaker, row.text, SIDES.index(row.speaker)) for row in rows]
    audio = [path.resolve().with_name(f"{call}.{side}.flac") for side in SIDES]
    channels = [Channel(n, file.stem, path=str(file), name=SIDES[n]) for n, file in enumerate(audio)]
    speakers = [Speaker(side, channel=n) for n, side in enumerate(SIDES)]
    return Transcript(segments, speakers, channels, properties=[Property(PROPERTY, "calls")])


def drafted(window: MainWindow, empty: Transcript, cache: Path, afresh: bool) -> Transcript:
    if afresh or not cache.exists():
        with tempfile.TemporaryDirectory() as folder:
            opened(window, empty, Path(folder))
            window.run("draft_everything")
            wait(lambda: not window.editor.drafting.busy)
            if problems := [banner.text for banner in window.banners.shown() if banner.problem]:
                sys.exit(problems[0])
            cache.parent.mkdir(parents=True, exist_ok=True)
            cache.write_bytes(named("scribe").write(window.editor.transcript))
            shut(window)
    return named("scribe").read(cache.read_bytes())


def replay(window: MainWindow, start: Transcript, targets: dict[tuple, str]) -> Counter[str]:
    pressed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        opened(window, start, Path(folder))
        editor = window.editor
        for number in range(len(targets)):
            segment = editor.view.current
            # Opening does not play. Every later segment is played by the Enter before it.
            for key in [
                *["Tab"] * (number == 0),
                "",
                *plan(segment, targets[segment.span, segment.speaker]),
                "Return",
            ]:
                if not key:
                    wait(lambda: not editor.transport.playing)
                elif len(key) == 1:
                    QTest.keyClicks(window.focusWidget(), key)
                else:
                    chord = QKeySequence(key)[0]
                    QTest.keyClick(window.focusWidget(), chord.key(), chord.keyboardModifiers())
                pressed[key] += bool(key)
        for segment in editor.transcript.segments:
            if (segment.text, segment.draft) != (wanted := targets[segment.span, segment.speaker], ""):
                sys.exit(f"The replay ended with {segment.text!r} ({segment.draft}), and not {wanted!r}.")
        shut(window)
    return pressed


def with_modifiers(pressed: Counter[str]) -> int:
    return sum(count * (1 + key[:-1].count("+")) for key, count in pressed.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="openai/whisper-small")
    parser.add_argument("--calls", type=int)
    parser.add_argument("--afresh", action="store_true")
    args = parser.parse_args()
    os.environ.update(QT_QPA_PLATFORM="offscreen", TURNSCRIBE_HOME=str(CACHE / "home"))
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    application = QApplication([])
    window = MainWindow(FastOutput())
    window.settings.engines["draft"] = {"model": args.model, "language": "en", "style": "plain"}
    window.resize(1400, 900)
    window.show()
    window.activateWindow()
    wait(window.isActiveWindow)
    typing, correcting, segments, right = Counter(), Counter(), 0, 0
    for path in sorted((args.data / "calls").glob("*.human.stm"))[: args.calls]:
        truth = human(path)
        targets = {(segment.span, segment.speaker): segment.text for segment in truth.segments}
        empty = Transcript.of(replace(i, text="") if isinstance(i, Segment) else i for i in truth.items())
        drafts = drafted(window, empty, CACHE / Path(args.model).name / f"{path.stem}.scribe", args.afresh)
        plain, helped = replay(window, empty, targets), replay(window, drafts, targets)
        print(f"{path.name}: {plain.total()} keys from nothing, {helped.total()} with drafts", flush=True)
        typing, correcting, segments = typing + plain, correcting + helped, segments + len(targets)
        right += sum(each.text == targets[each.span, each.speaker] for each in drafts.segments)
    print(f"{args.model}: {right} of {segments} segments needed only Enter")
    for title, count in (
        ("A chord as one key", Counter.total),
        ("Counting Ctrl, Alt and Shift", with_modifiers),
    ):
        plain, helped = count(typing), count(correcting)
        print(f"{title}: {plain} from nothing, {helped} with drafts, {helped / plain:.0%} (target: 50%)")
    application.quit()


if __name__ == "__main__":
    main()
