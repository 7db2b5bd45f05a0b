"""Lining channels up with a source."""

from ...core.errors import EditError
from ..commands import Menu
from ..editor import Editor
from .engines import ask_and_start

menu = Menu("Detect", first_group=40)


@menu.command("Line up channels with a source…")
def align_channels(editor: Editor) -> None:
    if len(editor.transcript.channels) < 2:
        raise EditError("Lining up needs two channels or more. Choose File ▸ Add audio.")
    ask_and_start(editor, "align")
