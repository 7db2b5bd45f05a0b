"""The page on which clips are judged: the sound, one question, and a key for each answer."""

import unicodedata

from PyQt6.QtCore import QEvent, QObject, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence, QPaintEvent
from PyQt6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from ..core.questionnaire import Answer
from .audit_waveform import ClipWaveform
from .labels import Heading, menu_text, plain_label

_COMMAND = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class _AnswerButton(QPushButton):
    """Has its text at the left. Not by a style sheet, which would not follow the theme or the text size."""

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = QStyleOptionButton()
        self.initStyleOption(look)
        with QStylePainter(self) as painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButtonBevel, look)
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextShowMnemonic
            painter.drawText(self.rect().adjusted(16, 0, -8, 0), flags, self.text())


class AuditPage(QWidget):
    answered = pyqtSignal(str)
    """The answer's value."""

    def __init__(self, title: str, instructions: str) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.buttons: list[QPushButton] = []
        self._answers: list[Answer] = []
        self.name, self.note = plain_label(wrap=True), plain_label(wrap=True)
        self.given = plain_label(wrap=True)
        self.question = Heading("", 1.8)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Clips judged")
        self.progress.setMinimumWidth(220)
        self.sounds = QTabBar()
        self.sounds.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sounds.setAccessibleName("Sounds to compare")
        self.sounds.setDrawBase(False)
        self.waveform = ClipWaveform()
        self.typed, self.comment = self._box("Type the answer, then press Enter"), self._box("Comment")
        self._choices = QVBoxLayout()
        self._choices.setSpacing(4)
        top = QHBoxLayout()
        top.addWidget(Heading(title, 1.4), 1)
        top.addWidget(self.progress)
        card = QWidget()
        card.setMaximumWidth(900)
        column = QVBoxLayout(card)
        column.setSpacing(10)
        column.addLayout(top)
        if instructions:
            column.addWidget(plain_label(instructions, wrap=True))
        column.addWidget(self.name)
        column.addWidget(self.sounds)
        column.addWidget(self.waveform, 10)
        for widget in (self.note, self.comment, self.question, self.typed):
            column.addWidget(widget)
        column.addLayout(self._choices)
        column.addWidget(self.given)
        column.addStretch(1)
        # Twenty answers, or large text, must not push the window off the screen.
        sheet, area = QWidget(), QScrollArea()
        area.setWidget(sheet)
        area.setWidgetResizable(True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusProxy(self)
        page = QVBoxLayout(self)
        page.setContentsMargins(0, 0, 0, 0)
        page.addWidget(area)
        row = QHBoxLayout(sheet)
        row.addStretch(1)
        row.addWidget(card, 100)
        row.addStretch(1)

    def _box(self, purpose: str) -> QLineEdit:
        box = QLineEdit()
        box.setPlaceholderText(purpose)
        box.setAccessibleName(purpose)
        box.installEventFilter(self)
        return box

    def show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, max(1, total))
        self.progress.setValue(done)
        self.progress.setFormat(f"{done:,} of {total:,} judged")

    def show_sounds(self, labels: list[str], current: int) -> None:
        while self.sounds.count() > len(labels):
            self.sounds.removeTab(0)
        for index, name in enumerate(labels):
            label = f"▶ {name}" if index == current else name
            if index == self.sounds.count():
                self.sounds.addTab(label)
            elif self.sounds.tabText(index) != label:
                self.sounds.setTabText(index, label)
        self.sounds.setCurrentIndex(current)
        self.sounds.setVisible(len(labels) > 1)

    def ask(self, text: str, answers: list[Answer] | None, typed: str = "") -> None:
        """With an empty list the answer is typed; with None there is no clip to ask about."""
        self.question.setText(text)
        self._answers = answers or []
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        self.buttons = [self._button(answer) for answer in self._answers]
        self.typed.setText(typed)
        self.typed.setVisible(answers == [])
        self.focus_answers()
        for widget in (self.waveform, self.comment):
            widget.setVisible(answers is not None)

    def _button(self, answer: Answer) -> QPushButton:
        button = _AnswerButton(menu_text(f"{answer.key}      {answer.label or answer.value}"))
        button.setAccessibleName(f"{answer.label or answer.value}, key {answer.key}")
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setProperty("value", answer.value)
        button.clicked.connect(self._clicked)
        self._choices.addWidget(button)
        return button

    def _clicked(self) -> None:
        if button := self.sender():
            self.answered.emit(button.property("value"))

    def focus_answers(self) -> None:
        (self if self.typed.isHidden() else self.typed).setFocus()

    def _answer_for(self, event: QKeyEvent) -> Answer | None:
        key = "" if event.modifiers() & _COMMAND else event.text()
        if len(key) == 1:
            # Arabic and Persian keyboards have digits of their own.
            key = str(unicodedata.decimal(key, key))
        return next((answer for answer in self._answers if answer.key.casefold() == key.casefold()), None)

    def event(self, event: QEvent) -> bool:
        if _is_override(event) and isinstance(event, QKeyEvent) and self._answer_for(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (answer := self._answer_for(event)):
            event.ignore()
        elif not event.isAutoRepeat():
            self.answered.emit(answer.value)

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        """A box with no typing to undo lets Ctrl+Z go back a question."""
        return (
            _is_override(event)
            and isinstance(event, QKeyEvent)
            and isinstance(box, QLineEdit)
            and event.matches(QKeySequence.StandardKey.Undo)
            and not box.isUndoAvailable()
        )


def _is_override(event: QEvent) -> bool:
    return event.type() == QEvent.Type.ShortcutOverride
