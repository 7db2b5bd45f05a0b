"""The Detect menu's engines."""

from typing import Any

from ...core.errors import EditError
from ...core.model import Kind
from ...core.progress import Progress
from ...core.proposal import Result, joining
from ...plugins.messages import Description
from ...storage.curves import keep_curve
from ...widgets.dialogs.parameters import ask_parameters
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor
from ..engines import EngineProcess, engine_names

menu = Menu("Detect")


def start_engine(editor: Editor, name: str, parameters: dict[str, Any], title: str) -> None:
    editor.check_writable()
    if not editor.view.recording.duration:
        raise EditError("There is no audio. Choose File ▸ Add audio.")
    window, transcript = editor.window, editor.transcript
    items, speakers, channels = transcript.items(), transcript.ordered_speakers(), dict(transcript.channels)
    profile = editor.conventions.profile

    def work(progress: Progress) -> Result:
        with EngineProcess(name, background=True) as engine:
            result = engine.run(items, profile, parameters, progress)
        result.curves = [curve for curve in result.curves if curve.channel in channels and curve.step > 0]
        for curve in result.curves:
            keep_curve(channels[curve.channel], curve)
        return result

    def done(result: Result) -> None:
        editor.do(title.lower(), joining(transcript, result, name, speakers))
        editor.view.set_curves({curve.channel: curve for curve in result.curves})
        offers = {"Correct them": lambda: window.run("correct_segments")} if result.segments else {}
        window.banners.say(result.report or f"{title} has finished.", offers=offers, topic="engine")
        first = next((row for row in editor.view.rows if row.kind == Kind.SPEECH and not row.text), None)
        # Someone who went on working meanwhile stays where they are.
        if first and not (editor.view.current or editor.view.selection or editor.transport.playing):
            editor.switch_mode("Segment")
            editor.go_to(first, play=False)
            editor.focus_text()

    window.banners.clear("engine")
    window.jobs.start(title, work, done, owner=editor)


def ask_and_start(editor: Editor, name: str) -> None:
    def describe(progress: Progress) -> Description:
        with EngineProcess(name) as engine:
            return engine.describe(progress)

    def ask(description: Description) -> None:
        last = editor.settings.engines.get(name, {})
        chosen = ask_parameters(
            editor.window, description.title, description.summary, description.parameters, last
        )
        if chosen is not None:
            editor.settings.engines[name] = chosen
            editor.settings.save()
            start_engine(editor, name, chosen, description.title)

    editor.check_writable()
    editor.window.jobs.start(f"Starting {name}", describe, ask, owner=editor)


@menu.command("Find the speech", "Ctrl+Shift+D")
def detect_speech(editor: Editor) -> None:
    """With the settings that were chosen last."""
    start_engine(editor, "sad", editor.settings.engines.get("sad", {}), "Speech detection")


@menu.command("Find the speech, with settings…")
def detect_speech_with(editor: Editor) -> None:
    ask_and_start(editor, "sad")


@Menu("Detect", first_group=20).command("Run an engine…")
def run_engine(editor: Editor) -> None:
    names = engine_names()
    row = Picker(editor.window, "Run an engine", ["Engine"], [[name] for name in names]).pick()
    if row is not None:
        ask_and_start(editor, names[row])
