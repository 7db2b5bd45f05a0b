"""The Detect menu's engines."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...core.errors import EditError
from ...core.listening import Entry
from ...core.model import Kind
from ...core.progress import Progress
from ...core.proposal import Result, aligning, joining
from ...core.time import SECOND
from ...plugins.messages import Description
from ...storage.curves import keep_curve
from ...widgets.dialogs.parameters import ask_parameters
from ...widgets.dialogs.picker import Picker
from ...widgets.dialogs.plots import load_library, show_plots
from ...widgets.labels import channel_name
from ..cli.main import COMMANDS as SUBCOMMANDS
from ..commands import Menu
from ..editor import Editor
from ..engines import EngineProcess, engine_names
from ..listening import Answer, Task

menu = Menu("Detect")
CONTEXT = SECOND // 2
Chosen = Callable[[dict[str, Any], str], object]
"""Gets the parameters that were chosen, and the engine's title."""


def start_engine(editor: Editor, name: str, parameters: dict[str, Any], title: str) -> None:
    editor.check_writable()
    if not editor.view.recording.duration:
        raise EditError("There is no audio. Choose File ▸ Add audio.")
    window, transcript = editor.window, editor.transcript
    items, speakers, channels = transcript.items(), transcript.ordered_speakers(), dict(transcript.channels)
    profile = editor.conventions.profile

    def work(progress: Progress) -> Result:
        with EngineProcess(name, background=True) as engine:
            result = engine.run(items, profile, parameters, progress, window.jobs.say)
        result.curves = [curve for curve in result.curves if curve.channel in channels and curve.step > 0]
        for curve in result.curves:
            keep_curve(channels[curve.channel], curve)
        return result

    def done(result: Result) -> None:
        editor.change(
            title.lower(),
            lambda now: aligning(now, result, channels).then(joining(now, result, name, speakers)),
            lambda _: tell(result),
            len(transcript.segments) + len(result.segments),
        )

    def tell(result: Result) -> None:
        editor.view.set_curves({curve.channel: curve for curve in result.curves})
        editor.view.set_findings(
            [finding for finding in result.findings if finding.channel in channels], name
        )
        editor.plots = (title, result.report, result.plots) if result.plots else editor.plots
        offers = {
            label: partial(window.run, command)
            for label, command, wanted in (
                ("Correct them", "correct_segments", result.curves),
                ("Hear the findings", "hear_findings", result.findings),
                ("Show the plots", "show_engine_plots", result.plots),
            )
            if wanted
        }
        window.banners.say(result.report or f"{title} has finished.", offers=offers, topic="engine")
        first = next(
            (row for row in editor.view.rows if row.kind == Kind.SPEECH and not row.transcribed), None
        )
        # Someone who went on working meanwhile stays where they are.
        if (
            result.curves
            and first
            and not (editor.view.current or editor.view.selection or editor.transport.playing)
        ):
            editor.switch_mode("Segment")
            editor.go_to(first, play=False)
            editor.focus_text()

    window.banners.clear("engine")
    window.banners.clear("empty")
    window.jobs.start(title, work, done, owner=editor)


def ask_and_start(editor: Editor, name: str) -> None:
    def described(description: Description) -> None:
        if description.command in editor.window.menus.commands:
            editor.window.run(description.command)
        else:
            _ask(editor, name, description, partial(start_engine, editor, name))

    _describe(editor, name, described)


def ask_for_parameters(
    editor: Editor, name: str, then: Chosen, amend: Callable[[Description], object] | None = None
) -> None:
    """`amend` may change what is shown."""

    def described(description: Description) -> None:
        if amend:
            amend(description)
        _ask(editor, name, description, then)

    _describe(editor, name, described)


def _describe(editor: Editor, name: str, then: Callable[[Description], object]) -> None:
    def work(progress: Progress) -> Description:
        with EngineProcess(name) as engine:
            return engine.describe(progress)

    editor.check_writable()
    editor.window.jobs.start(f"Starting {name}", work, then, owner=editor)


def _ask(editor: Editor, name: str, description: Description, then: Chosen) -> None:
    names = {channel.id: channel_name(channel) for channel in editor.transcript.ordered_channels()}
    fields, last = description.parameters, editor.settings.engines.get(name, {})
    chosen = ask_parameters(editor.window, description.title, description.summary, fields, last, names)
    if chosen is not None:
        # Channels and files belong to this recording, and would be wrong for the next.
        editor.settings.engines[name] = {
            key: v for key, v in chosen.items() if fields[key].get("format") in (None, "folder")
        }
        editor.settings.save()
        then(chosen, description.title)


@menu.command("Find the speech", "Ctrl+Shift+D")
def detect_speech(editor: Editor) -> None:
    """With the settings that were chosen last."""
    start_engine(editor, "sad", editor.settings.engines.get("sad", {}), "Speech detection")


@menu.command("Find the speech, with settings…")
def detect_speech_with(editor: Editor) -> None:
    ask_and_start(editor, "sad")


menu = Menu("Detect", first_group=80)


@menu.command("Hear the engines' findings")
def hear_findings(editor: Editor) -> None:
    channels = editor.transcript.channels
    findings = sorted(
        (f for own in editor.view.findings.values() for f in own if f.channel in channels),
        key=lambda f: (f.channel, f.span),
    )
    entries = [
        Entry(
            (max(0, f.span[0] - CONTEXT), f.span[1] + CONTEXT),
            f"{channel_name(channels[f.channel])}: {f.label}",
            f.channel,
        )
        for f in findings
    ]
    question = "Each is marked along the top of its lane."
    editor.listening.start(
        Task(
            "Findings in the sound",
            question,
            entries,
            Answer("Heard"),
            mode="Segment",
            nothing="No engine has found anything.",
        )
    )


@menu.command("Show the last engine's plots")
def show_engine_plots(editor: Editor) -> None:
    if editor.plots is None:
        raise EditError("No engine has made a plot.")
    window, plots = editor.window, editor.plots
    window.jobs.start(
        "Preparing the plots", lambda _: load_library(), lambda _: show_plots(window, *plots), owner=editor
    )


@menu.command("Run an engine…")
def run_engine(editor: Editor) -> None:
    names = engine_names()
    # An engine describes itself only once its process has started, which is too slow for a list.
    rows = [[name, SUBCOMMANDS.get(name, "")] for name in names]
    row = Picker(editor.window, "Run an engine", ["Engine", "Use it to"], rows).pick()
    if row is not None:
        ask_and_start(editor, names[row])
