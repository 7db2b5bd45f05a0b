"""The Detect menu's projection: running it, correcting its labels, and writing its tables."""

from collections import Counter
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog

from ...core import projection
from ...core.errors import EditError
from ...core.intervals import Span
from ...core.projection import MEANINGS, Setup, State, Stretch
from ...core.transcript import Transcript
from ...formats import registry
from ...storage import outgoing
from ...storage.projected_tables import table_paths, write_tables
from ...widgets.dialogs.form import Form, ask
from ...widgets.dialogs.parameters import ask_parameters
from ...widgets.labels import channel_name
from ..commands import Menu
from ..editor import Editor
from .engines import start_engine

menu = Menu("Detect", first_group=50)
LABELS = "Label the projected stretch"


@menu.command("Project the annotation onto the channels…")
def project_annotation(editor: Editor) -> None:
    editor.check_writable()
    transcript = editor.transcript
    if len(transcript.channels) < 2:
        raise EditError("Add the channels that received this source first: File ▸ Add audio.")
    counts = Counter(segment.channel for segment in transcript.segments)
    setup = projection.last_setup(transcript) or Setup(max(transcript.channels, key=counts.__getitem__))
    names = {channel.id: channel_name(channel) for channel in transcript.ordered_channels()}
    fields = {
        "source": {"title": "Annotated source", "format": "channel", "default": setup.source},
        "log": {"title": "Button log, if any", "type": "string", "format": "file", "default": setup.log},
        **{
            str(n): _tick(f"{name} transmits continuously", n in setup.continuous)
            for n, name in names.items()
        },
        "realign": _tick("Line up again channels that have an offset", False),
    }
    summary = "Lines the other channels up with the source, and finds where each received nothing."
    if chosen := ask_parameters(editor.window, "Project the annotation", summary, fields, {}, names):
        continuous = [number for number in names if chosen.pop(str(number), False)]
        log = str(editor.document.path.parent / Path(chosen["log"]).expanduser()) if chosen["log"] else ""
        start_engine(editor, "project", chosen | {"log": log, "continuous": continuous}, "Projection")


def _tick(title: str, value: bool) -> dict[str, object]:
    return {"title": title, "type": "boolean", "default": value}


def _target(editor: Editor) -> tuple[int, Span]:
    """The selection, or else the stretch at the cursor, on the current channel."""
    view, reception = editor.view, projection.receptions(editor.transcript).get(editor.view.channel)
    if not reception or reception.failure:
        raise EditError("Click in a projected channel first. The source's labels follow its segments.")
    here = projection.overlapping(
        view.projected.get(view.channel, []), view.selection or (view.cursor, view.cursor + 1)
    )
    if not here:
        raise EditError("This channel has no sound here.")
    return view.channel, view.selection or (here[0].start, here[0].end)


def _label(editor: Editor, state: State) -> None:
    channel, span = _target(editor)
    editor.do(f"label as {state}", projection.correcting(editor.transcript, channel, [Stretch(*span, state)]))


for _state, _meaning in MEANINGS.items():
    menu.command(f"Label as {_state}: {_meaning}", name=f"label_{_state.lower()}", submenu=LABELS)(
        partial(_label, state=_state)
    )


@menu.command("Label as projected again", submenu=LABELS)
def label_as_projected(editor: Editor) -> None:
    """Takes back the corrections here."""
    editor.do("label as projected", projection.uncorrecting(editor.transcript, *_target(editor)))


@menu.command("Write the projected tables…")
def write_projected_tables(editor: Editor) -> None:
    window, transcript, document = editor.window, editor.transcript, editor.document
    found, home = projection.receptions(transcript), document.path.parent
    if not found:
        raise EditError("Nothing is projected yet. Choose Detect ▸ Project the annotation onto the channels.")
    left_out = [
        f"{channel_name(transcript.channels[number])} gets no table: {each.failure}."
        for number, each in found.items()
        if each.failure
    ]
    good = [number for number, each in found.items() if not each.failure]
    if not good:
        raise EditError(" ".join(left_out))
    form = Form(window, "Write the projected tables", "One file for each channel, in its own time.")
    writable = {each.name: each.title for each in registry.all_formats() if each.writable}
    choice = form.choice("&Format", dict(sorted(writable.items(), key=lambda pair: pair[1].lower())), "rats")
    if not form.ask():
        return
    format = registry.named(choice.currentData())
    if not (folder := QFileDialog.getExistingDirectory(window, "Folder for the tables", str(home))):
        return
    paths = table_paths((transcript.channels[number] for number in good), Path(folder), format)
    if {path.resolve() for path in paths.values()} & {
        own.resolve() for own in (document.path, document.tdf) if own
    }:
        raise EditError("A table would replace the open transcript. Choose another folder.")
    taken = [path.name for path in paths.values() if path.exists()]
    if taken and not ask(window, f"The folder already has {', '.join(taken)}.", "Replace"):
        return
    snapshot, profile = transcript.items(), outgoing.stand_in(transcript, editor.conventions.name)
    news = f"Wrote {len(paths)} of {len(found)} tables to {folder}."
    window.jobs.start(
        "Writing the tables",
        lambda _: write_tables(Transcript.of(snapshot), paths, format, home, profile),
        lambda sentences: window.banners.say(" ".join([news, *left_out, *sentences]), topic="engine"),
    )
