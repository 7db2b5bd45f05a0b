"""Offers to finish a tag or a name. It never takes the keyboard, so every other key goes on working."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QListWidget, QWidget

from .text_editor import TextEditor

_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_TAKE = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Suggestions(QListWidget):
    def __init__(self, editor: TextEditor, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Suggestions")
        self._editor, self._parent = editor, parent
        self._typed = 0
        self.source: Callable[[str], tuple[int, list[str]]] = lambda before_caret: (0, [])
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._take)
        editor.key_typed.connect(self._offer)
        editor.cursorPositionChanged.connect(self.hide)
        editor.installEventFilter(self)
        self.hide()

    def _offer(self) -> None:
        editor = self._editor
        self._typed, offers = self.source(editor.text[: editor.selection()[1]])
        self.clear()
        self.addItems(offers[:30])
        self.setCurrentRow(0)
        self.setVisible(bool(offers))
        if offers:
            self.resize(self.sizeHintForColumn(0) + 40, min(6, len(offers)) * self.sizeHintForRow(0) + 4)
            caret = editor.cursorRect().translated(editor.pos())
            fits = caret.bottom() + 6 + self.height() <= self._parent.height()
            top = caret.bottom() + 6 if fits else caret.top() - 6 - self.height()
            self.move(min(caret.left(), self._parent.width() - self.width()), top)
            self.raise_()

    def _take(self) -> None:
        if item := self.currentItem():
            caret = self._editor.selection()[1]
            self._editor.select(caret - self._typed, caret)
            self._editor.insertPlainText(item.text())
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        if watched is not self._editor or self.isHidden() or not isinstance(event, QKeyEvent):
            return False
        key = Qt.Key(event.key())
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier or key not in (
            *_STEPS,
            *_TAKE,
            Qt.Key.Key_Escape,
        ):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            if key in _STEPS:
                self.setCurrentRow((self.currentRow() + _STEPS[key]) % self.count())
            else:
                self._take() if key in _TAKE else self.hide()
        return True
