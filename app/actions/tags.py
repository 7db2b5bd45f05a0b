"""The Tags menu: the profile, and a command for each of its tags."""

import shutil
from functools import partial

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QLineEdit

from ...core.edit import Edit
from ...core.errors import TurnscribeError
from ...core.markup import VALUE
from ...core.model import Property
from ...core.profile import Tag
from ...core.tagging import apply_tag
from ...core.text import clean
from ...storage import profiles
from ...widgets.dialogs.form import Form
from ...widgets.dialogs.picker import Picker
from ..commands import Command, Menu
from ..editor import Editor

menu = Menu("Tags", first_group=10)


def tag_command(tag: Tag) -> Command:
    title = f"{tag.example}   {tag.name}" if len(tag.example) < 14 else tag.name
    return Command(
        f"tag:{tag.name}", title, "Tags", 0, tag.keys, partial(_apply, tag=tag), False, None, False
    )


def _apply(editor: Editor, tag: Tag) -> None:
    editor.check_writable()
    segment, box = editor.current, editor.space.text
    # A tag that stands alone is typed over a ghost text, like any word. A pair goes round all of it.
    over = box.ghost and bool(tag.alone) and not tag.open
    text = "" if over else box.text
    start, end = (0, len(text)) if box.ghost and tag.open else sorted(box.selection())
    typed = apply_tag(editor.conventions.profile, tag, text, start, end, VALUE)
    if typed.text.count(VALUE) > text.count(VALUE):
        form = Form(editor.window, tag.name)
        field = form.add(tag.open.replace("&", "&&"), QLineEdit(editor.settings.tag_values.get(tag.name, "")))
        field.selectAll()
        value = clean(field.text()).translate(dict.fromkeys(map(ord, '"<>'))).strip() if form.ask() else ""
        if not value:
            return
        editor.settings.tag_values[tag.name] = value
        typed = apply_tag(editor.conventions.profile, tag, text, start, end, value)
    editor.retype(segment, typed.text, over=over)
    box.select(typed.caret, typed.caret)


def _use(editor: Editor, name: str) -> None:
    editor.do("change profile", Edit(added=(Property(profiles.PROPERTY, name),)))
    editor.settings.profile = name
    editor.settings.save()


@menu.command("Choose the profile…")
def choose_profile(editor: Editor) -> None:
    folder, rows = editor.document.path.parent, []
    for name in sorted(profiles.profile_files(folder)):
        try:
            rows.append([name, profiles.load_profile(name, folder).title])
        except TurnscribeError as error:
            rows.append([name, str(error)[-90:]])
    note = "A profile sets the tags, checks and passes. Changing it changes no text."
    row = Picker(editor.window, "Choose the profile", ["Name", "Conventions"], rows, note).pick()
    if row is not None:
        _use(editor, rows[row][0])


@menu.command("Copy the profile to edit it")
def copy_profile(editor: Editor) -> None:
    """The copy goes beside the transcript, where everyone on the project finds it."""
    folder, name = editor.document.path.parent, editor.conventions.name
    path = profiles.profile_path(name, folder)
    if path.parent != folder / "profiles":
        name, original = f"our-{name}", path
        path = folder / "profiles" / f"{name}.toml"
        path.parent.mkdir(exist_ok=True)
        if not path.exists():
            shutil.copyfile(original, path)
    _use(editor, name)
    offers = {"Open it": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))}
    editor.window.banners.say(f"Edit {path}, then choose Tags ▸ Read the profile again.", offers=offers)


@menu.command("Read the profile again")
def reload_profile(editor: Editor) -> None:
    editor.conventions.load()
