"""Makes Ctrl+letter keys work on X11 when the only keyboard layout has no Latin letters."""

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QApplication

# X11's codes for the three rows of letters, as on a US keyboard.
_LETTERS = {
    first + n: Qt.Key(ord(letter))
    for first, row in ((24, "QWERTYUIOP"), (38, "ASDFGHJKL"), (52, "ZXCVBNM"))
    for n, letter in enumerate(row)
}
_LAST_LATIN, _FIRST_SPECIAL = 0x24F, 0x1000000


def as_latin(event: QKeyEvent) -> QKeyEvent | None:
    """The same press as a US keyboard would give it, or None if it needs no such help."""
    foreign = _LAST_LATIN < event.key() < _FIRST_SPECIAL and QApplication.platformName() == "xcb"
    if (
        foreign
        and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        and event.nativeScanCode() in _LETTERS
    ):
        return QKeyEvent(QEvent.Type.KeyPress, _LETTERS[event.nativeScanCode()], event.modifiers())
    return None
