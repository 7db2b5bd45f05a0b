"""A segment's kind, SU type, comment and layers, and the sections that segments fall in."""

from functools import partial

from PyQt6.QtWidgets import QLineEdit

from ...core import segmenting
from ...core.edit import Edit
from ...core.errors import EditError
from ...core.model import Kind, Label, Section, Segment, replace
from ...core.text import clean
from ...core.transcript import Transcript
from ...widgets.dialogs.form import Form
from ...widgets.dialogs.picker import Picker
from ..commands import Menu
from ..editor import Editor

menu = Menu("Segment", first_group=20)


def _overheard(editor: Editor) -> str | None:
    """Asks whose voice is in the background. The microphone's wearer is the least likely."""
    speakers = sorted(
        editor.transcript.ordered_speakers(), key=lambda speaker: speaker.channel == editor.view.channel
    )
    rows = [*([speaker.name, str(speaker.number)] for speaker in speakers), ["Not known", ""]]
    row = Picker(editor.window, "Whose speech is in the background?", ["Speaker", "Key"], rows).pick()
    return None if row is None else speakers[row].name if row < len(speakers) else ""


def _mark_as(editor: Editor, kind: Kind) -> None:
    """Makes the selected sound a segment of this kind, or changes the kind of the selected segments."""
    view, transcript = editor.view, editor.transcript
    editor.check_writable()
    if not view.selection:
        view.channel = editor.current.channel
        view.chosen.emit()
    name = (
        _overheard(editor)
        if kind == Kind.BACKGROUND_SPEECH
        else ""
        if kind == Kind.BACKGROUND_NOISE
        else view.speaker
    )
    if name is None:
        return
    if view.selection:
        made = segmenting.create(
            transcript, Segment(*view.selection, name, "", view.channel, kind), view.duration
        )
        editor.work(f"new {kind}", Edit(added=(made,)))
        editor.go_to(made, play=False)
    else:
        editor.work_on_selected(
            f"mark as {kind}", lambda now, them: segmenting.change_kind(now, them, kind, name)
        )


for _kind, _keys in (
    (Kind.SPEECH, ()),
    (Kind.SPEAKER_NOISE, ("Alt+N",)),
    (Kind.BACKGROUND_SPEECH, ("Alt+B",)),
    (Kind.BACKGROUND_NOISE, ("Alt+Shift+B",)),
):
    menu.command(f"Mark as {_kind}", *_keys, name=f"mark_{_kind.name.lower()}", submenu="Kind")(
        partial(_mark_as, kind=_kind)
    )


@menu.command("Next SU type (statement, question, …)", "Ctrl+.")
def su_type(editor: Editor) -> None:
    types = [*editor.conventions.profile.su_types, ""]
    chosen = (
        types[(types.index(editor.current.su_type) + 1) % len(types)]
        if editor.current.su_type in types
        else types[0]
    )
    ids = editor.view.selected_ids.copy()

    def typing(transcript: Transcript) -> Edit:
        segments = transcript.having(ids)
        return Edit.between(segments, [replace(segment, su_type=chosen) for segment in segments])

    if len(ids) == 1:
        editor.do("SU type", typing(editor.transcript), gesture=("su", editor.current.id))
    else:
        editor.change("SU type", typing, size=len(ids))


@menu.command("Comment…", "Ctrl+/")
def comment(editor: Editor) -> None:
    form, old = Form(editor.window, "Comment on the segment"), editor.current.comment
    form.setMinimumWidth(640)
    field = form.add("&Comment", QLineEdit(old))
    if form.ask():
        editor.do(
            "comment",
            Edit.between([editor.current], [replace(editor.current, comment=clean(field.text()).strip())]),
        )


def _words_selected(editor: Editor) -> tuple[int, int] | tuple[None, None]:
    """Positions in `text.split()`, or None for the whole segment when no words are selected."""
    text, (start, end) = editor.space.text.text, sorted(editor.space.text.selection())
    if not text[start:end].strip():
        return None, None
    start += len(text[start:end]) - len(text[start:end].lstrip())
    return len(text[: start + 1].split()) - 1, len(text[:end].split()) - 1


@menu.command("Label the selected words…", "Alt+L")
def add_label(editor: Editor) -> None:
    first, last = _words_selected(editor)
    used = [(label.layer, label.value) for segment in editor.transcript.segments for label in segment.labels]
    usual = [(layer.name, value) for layer in editor.conventions.profile.layers for value in layer.values]
    known = list(dict.fromkeys(usual + used))[:300]
    rows = [*([value, layer] for layer, value in known), ["New label or layer…", ""]]
    row = Picker(
        editor.window,
        "Label the words" if first is not None else "Label the segment",
        ["Label", "Layer"],
        rows,
    ).pick()
    if row is None:
        return
    if row == len(known):
        form = Form(editor.window, "New label")
        fields = form.suggest("&Layer", [layer for layer, _ in known], ""), form.suggest("L&abel", [], "")
        if not form.ask():
            return
        known.append((clean(fields[0].currentText()).strip(), clean(fields[1].currentText()).strip()))
    if not all(known[row]):
        raise EditError("A label needs a layer and a value.")
    labels = tuple(dict.fromkeys((*editor.current.labels, Label(*known[row], first, last))))
    editor.do("label", Edit.between([editor.current], [replace(editor.current, labels=labels)]))


@menu.command("Remove a label…", "Alt+Shift+L")
def remove_label(editor: Editor) -> None:
    labels = editor.current.labels
    if not labels:
        raise EditError("This segment has no labels.")
    rows = [[label.value, label.layer] for label in labels]
    row = Picker(editor.window, "Remove a label", ["Label", "Layer"], rows).pick() if len(rows) > 1 else 0
    if row is not None:
        editor.do(
            "remove label",
            Edit((editor.current,), (replace(editor.current, labels=labels[:row] + labels[row + 1 :]),)),
        )


def _section_here(editor: Editor) -> Section | None:
    time = editor.view.current.start if editor.view.current else editor.view.cursor
    return next(
        (section for section in reversed(editor.transcript.ordered_sections()) if section.start <= time), None
    )


def _ask_section(editor: Editor, title: str, section: Section) -> None:
    form = Form(editor.window, title)
    kind = form.suggest("&Type", editor.conventions.profile.section_types, section.kind)
    topic = form.add("T&opic", QLineEdit(section.topic))
    if form.ask():
        old = editor.transcript.sections.get(section.start)
        new = Section(section.start, clean(kind.currentText()).strip(), clean(topic.text()).strip())
        editor.do("section", Edit.between([old] if old else [], [new]))


@menu.command("Start a section here…", "Ctrl+Shift+T", submenu="Section")
def new_section(editor: Editor) -> None:
    start = editor.view.current.start if editor.view.current else editor.view.cursor
    _ask_section(editor, "Start a section", editor.transcript.sections.get(start, Section(start)))


@menu.command("Edit this section…", submenu="Section")
def edit_section(editor: Editor) -> None:
    _ask_section(editor, "Edit the section", _section_here(editor) or Section(0))


@menu.command("Remove this section's boundary", submenu="Section")
def remove_section(editor: Editor) -> None:
    if not (section := _section_here(editor)):
        raise EditError("No section has started yet.")
    editor.do("remove section", Edit(removed=(section,)))
