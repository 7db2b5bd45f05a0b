"""The text box of the current segment."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QMimeData, Qt, pyqtSignal
from PyQt6.QtGui import QGuiApplication, QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent, QTextCursor
from PyQt6.QtWidgets import QFrame, QTextEdit, QWidget

from ...core.bidi import Shown, from_qt, qt_length
from ...core.text import clean
from ..timers import delay
from .text_layout import direction, text_option

_COMMAND_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_CONTROL = Qt.KeyboardModifier.ControlModifier
_VERTICAL = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
_SIDEWAYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)
_ERASING = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)


class TextEditor(QTextEdit):
    """Positions given to and taken from this class count characters of the stored text."""

    typed = pyqtSignal(str)
    key_typed = pyqtSignal()
    """A key changed the text, and the caret has come to rest."""
    grew = pyqtSignal()
    entered = pyqtSignal()
    """The caret went into a ghost text, which is now edited in place."""
    stepped_out = pyqtSignal(int)
    """Up was pressed on the first line (-1), or Down on the last (1)."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text = ""
        self.ghost = False
        """The text is only on offer: typing replaces all of it. Still true while that is reported."""
        self._quiet = False
        self._composing = ""
        self.setAccessibleName("Text of the current segment")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptRichText(False)
        self.setAcceptDrops(False)
        self.setUndoRedoEnabled(False)
        self.setPlaceholderText("Type what you hear")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setCursorWidth(2)
        document = self.document()
        assert document
        self.page = document
        self.page.setDocumentMargin(0)
        # The document must not be changed from inside its own signal.
        self._later = delay(self, 0, self._add_marks)
        self.textChanged.connect(self._report)
        self._height = 0.0
        self._waiting: list[Callable[[], object]] = []

    def later(self, act: Callable[[], object]) -> None:
        """Acts as soon as the document is not in the middle of a change."""
        self._waiting.append(act)
        self._later.start()

    def load(self, text: str, caret: int | None = None, ghost: bool = False) -> None:
        self.text, self.ghost = clean(text), ghost
        caret = 0 if ghost else len(self.text) if caret is None else caret
        self._display(caret, caret)

    def selection(self) -> tuple[int, int]:
        """The anchor and the caret."""
        cursor, shown = self.textCursor(), self.page.toRawText()
        return from_qt(shown, cursor.anchor()), from_qt(shown, cursor.position())

    def select(self, anchor: int, caret: int) -> None:
        self._enter()
        self._display(anchor, caret)

    @property
    def composing(self) -> bool:
        return bool(self._composing)

    def _enter(self) -> None:
        if self.ghost:
            self.ghost = False
            self.entered.emit()

    def _give_way(self) -> None:
        if self.ghost and not self.isReadOnly():
            self.selectAll()

    def finish_composing(self) -> None:
        """Keeps what an input method is still composing, even if the method drops it when asked to commit."""
        pending, method = self._composing, QGuiApplication.inputMethod()
        if not pending or not method:
            return
        method.commit()
        if self._composing:
            method.reset()
            event = QInputMethodEvent()
            event.setCommitString(pending)
            self.inputMethodEvent(event)

    def _display(self, anchor: int, caret: int, marks: bool = True) -> None:
        shown = Shown(self.text)
        wanted = shown.text if marks else shown.plain
        cursor = self.textCursor()
        self._quiet = True
        if wanted != self.page.toRawText():
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(wanted)
        block = cursor.blockFormat()
        if block.layoutDirection() != direction(shown):
            block.setLayoutDirection(direction(shown))
            block.setAlignment(text_option(shown).alignment())
            cursor.setBlockFormat(block)
        for index, mode in (
            (anchor, QTextCursor.MoveMode.MoveAnchor),
            (caret, QTextCursor.MoveMode.KeepAnchor),
        ):
            cursor.setPosition(shown.to_qt(index) if marks else qt_length(shown.plain[:index]), mode)
        self.setTextCursor(cursor)
        self._quiet = False

    def _report(self) -> None:
        text = clean(self.page.toRawText())
        if not self._quiet and text != self.text:
            self.text = text
            self._later.start()
            self.typed.emit(text)

    def _add_marks(self) -> None:
        self._later.stop()
        if not self._composing:
            self._display(*self.selection())
        while self._waiting:
            self._waiting.pop()()
        if self.page.size().height() != self._height:
            self._height = self.page.size().height()
            self.grew.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            standard = QKeySequence.StandardKey
            # On X11 a text box also claims Emacs's keys, such as Ctrl+D and Ctrl+K, which are commands here.
            lettered = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z and event.modifiers() & _CONTROL
            ours = any(map(event.matches, (standard.Cut, standard.Copy, standard.Paste, standard.SelectAll)))
            altgr = event.modifiers() & Qt.KeyboardModifier.AltModifier
            if (
                event.key() in _COMMAND_KEYS
                or event.matches(standard.Undo)
                or event.matches(standard.Redo)
                or (lettered and not ours and not altgr)
            ):
                event.ignore()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _COMMAND_KEYS:
            return
        if step := _VERTICAL.get(Qt.Key(event.key())):
            move = QTextCursor.MoveOperation.Down if step > 0 else QTextCursor.MoveOperation.Up
            if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier and (
                self.ghost or not self.textCursor().movePosition(move)
            ):
                self.stepped_out.emit(step)
                return
        # Keys act on the text without its invisible marks, so that none is stepped over or deleted.
        elif not self._composing and self.page.toRawText() != self.text:
            self._display(*self.selection(), marks=False)
        before = self.text
        self._press_in_ghost(event) if self.ghost else super().keyPressEvent(event)
        self._add_marks()
        if self.text != before:
            self.key_typed.emit()

    def _press_in_ghost(self, event: QKeyEvent) -> None:
        # Windows reports AltGr as Ctrl+Alt. Ctrl alone makes a command, and not a letter.
        held = event.modifiers() & (_CONTROL | Qt.KeyboardModifier.AltModifier)
        typing = clean(event.text()) and held != _CONTROL
        if typing or event.key() in _ERASING:
            self._give_way()
        super().keyPressEvent(event)
        if event.key() in _SIDEWAYS and self.selection() == (0, 0):
            # Going backwards starts from the end, whichever way the script runs.
            self.moveCursor(QTextCursor.MoveOperation.End)
            super().keyPressEvent(event)
        if self.selection() != (0, 0) or event.key() == Qt.Key.Key_Home:
            self._enter()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._enter()
        super().mousePressEvent(event)

    def insertPlainText(self, text: str | None) -> None:
        self._give_way()
        super().insertPlainText(text)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.preeditString() or event.commitString():
            self._give_way()
        self._composing = event.preeditString()
        super().inputMethodEvent(event)
        self._add_marks()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(clean(source.text()))

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(clean(self.textCursor().selectedText()))
        return data
