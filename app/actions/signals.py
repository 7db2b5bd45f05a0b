"""Inspecting the sound, lining up and writing a call, and simulating radio channels."""

from contextlib import ExitStack
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from ...audio.export import Part, check_coding, export_parts
from ...core.errors import EditError
from ...core.intervals import crop
from ...core.progress import Progress
from ...core.time import clock
from ...core.transcript import Transcript
from ...storage import outgoing
from ...storage.overheard import redacted_audio
from ...widgets.dialogs.form import Form, ask
from ...widgets.labels import channel_name
from ..bare_audio import channels_of
from ..calls import line_up, paired
from ..commands import Menu
from ..editor import Editor
from .engines import ask_and_start, start_engine
from .exchange import ask_export_path

_FILE_TYPES = {
    ".sph pcm": "NIST SPHERE, PCM",
    ".sph alaw": "NIST SPHERE, a-law",
    ".sph ulaw": "NIST SPHERE, mu-law",
    ".flac pcm": "FLAC",
}

menu = Menu("Detect", first_group=40)


@menu.command("Inspect the sound")
def inspect_sound(editor: Editor) -> None:
    """Finds dead channels, clipping, dropouts and narrowband stretches."""
    start_engine(editor, "inspect", {}, "Signal inspection")


menu = Menu("Detect/Calls", first_group=40)


def _sides(editor: Editor) -> dict[int, str]:
    channels = [c for c in editor.transcript.ordered_channels() if editor.view.recording.available(c.id)]
    if len(channels) < 2:
        raise EditError("A call needs the audio of both sides. Choose File ▸ Add audio.")
    return {channel.id: channel_name(channel) for channel in channels}


@menu.command("Line up the sides of a call…")
def line_up_sides(editor: Editor) -> None:
    _sides(editor)
    ask_and_start(editor, "sides")


@menu.command("Write the call as one file…")
def write_call(editor: Editor) -> None:
    _write(editor, "Write the call", joining=False)


@menu.command("Join later parts to the call…")
def join_call(editor: Editor) -> None:
    _write(editor, "Join the parts of a call", joining=True)


def _ask_parts(editor: Editor, names: list[str]) -> list[Path] | None:
    """The files of the later parts, with side A's first in each."""
    parts: list[list[Path]] = []
    answer = "Add a part"
    while answer != "Write":
        if answer == "Add a part":
            title = f"Part {len(parts) + 2}: both sides, or one two-channel file"
            files = QFileDialog.getOpenFileNames(editor.window, title, str(editor.document.path.parent))[0]
            if not files:
                return None
            if len(files) > 2:
                raise EditError("Choose one part at a time: both sides, or one two-channel file.")
            parts.append(sorted(map(Path, files)))
        elif answer == "Swap the sides":
            parts[-1].reverse()
        else:
            return None
        two = len(parts[-1]) == 2
        own = (
            [path.name for path in parts[-1]] if two else [f"{parts[-1][0].name}, channel {n}" for n in "12"]
        )
        lines = [f"{name} goes on in {file}." for name, file in zip(names, own, strict=True)]
        answer = ask(editor.window, "\n".join(lines), "Write", "Add a part", *["Swap the sides"] * two)
    return [path for part in parts for path in part]


def _write(editor: Editor, title: str, joining: bool) -> None:
    names, window, recording = _sides(editor), editor.window, editor.view.recording
    note = "The sides are written as they now lie and sound. Redacted words are silenced."
    form = Form(window, title, note + " Each later part is lined up by itself." * joining)
    boxes = [form.choice(f"Side &{side}", names, number) for side, number in zip("AB", names, strict=False)]
    kind = form.choice("File &type", _FILE_TYPES, None)
    if not form.ask():
        return
    sides, (suffix, coding) = [box.currentData() for box in boxes], kind.currentData().split()
    if sides[0] == sides[1]:
        raise EditError("The two sides must be different channels.")
    later = _ask_parts(editor, [names[side] for side in sides]) if joining else []
    if later is None or not (path := ask_export_path(editor, title, f"{editor.document.title}-call", suffix)):
        return
    check_coding(path, coding)
    snapshot, home, shared = editor.transcript.items(), editor.document.path.parent, editor.document.shared
    profile = outgoing.stand_in(editor.transcript, editor.conventions.name)
    span = 0, max(source.time_of(source.file.frames) for source in map(recording.source, sides) if source)

    def work(progress: Progress) -> str:
        silenced = crop(redacted_audio(Transcript.of(snapshot), home, profile, shared).silenced, span)
        parts, news = [Part(recording, sides, span, silenced)], outgoing.silence_sentences(silenced)
        with ExitStack() as stack:
            for pair in paired(channels_of(later, progress)):
                part, result = line_up(pair, {}, stack, progress)
                start = clock(sum(earlier.span[1] for earlier in parts))
                parts.append(part)
                news.append(f"Part {len(parts)} begins at {start}. {result.report}")
            export_parts(parts, path, False, progress, coding)
        return " ".join([f"Wrote {path}.", *news])

    window.jobs.start(title, work, lambda news: window.banners.say(news, topic="engine"), owner=editor)


menu = Menu("Detect", first_group=50)


@menu.command("Simulate radio channels…")
def simulate_channels(editor: Editor) -> None:
    # The last folder is no longer empty.
    editor.settings.engines.get("simulate", {}).pop("folder", None)
    ask_and_start(editor, "simulate")
