"""Playback, the speaker in view, and the clock."""

from typing import TYPE_CHECKING

import qtawesome
from PyQt6.QtCore import QSize, Qt, QTimer, pyqtSlot
from PyQt6.QtGui import QAction, QFontDatabase, QResizeEvent
from PyQt6.QtWidgets import QComboBox, QSizePolicy, QToolBar, QToolButton, QWidget

from ..core.time import clock
from ..widgets.labels import menu_text, plain_label
from ..widgets.text_size import larger_font
from ..widgets.theme import colours
from .actions.play import SPEEDS
from .modes import MODES

if TYPE_CHECKING:
    from .window import MainWindow

_GROUPS = (
    {"open_files": "folder-open-outline", "save": "content-save-outline", "undo": "undo", "redo": "redo"},
    {
        "tap": "flag-plus-outline",
        "split": "content-cut",
        "merge_next": "set-merge",
        "delete": "trash-can-outline",
    },
    {
        "zoom_out": "magnify-minus-outline",
        "zoom_in": "magnify-plus-outline",
        "spectrogram": "gradient-vertical",
    },
    {"one_speaker": "account-group-outline"},
)
_TRANSPORT = {"replay": "replay", "play_pause": "play", "loop": "repeat"}


class Toolbar(QToolBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("Toolbar")
        self._window = window
        self._icons: dict[str, tuple[str, int]] = {}
        self.setObjectName("toolbar")
        self.setAccessibleName("Toolbar")
        self._captions = "", ""
        self.setMovable(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        actions = window.menus.actions
        for mode in MODES:
            self._add_text_button(actions[f"mode_{mode.lower()}"])
            actions[f"mode_{mode.lower()}"].setIconText(mode)
        self._groups: list[list[QAction]] = []
        for group in _GROUPS:
            self._groups.append([line := QAction(self), *(actions[name] for name in group)])
            line.setSeparator(True)
            self.addActions(self._groups[-1])
        self._shown = len(_GROUPS) - 1
        """How many groups of icons there is room for. The last group, the speaker's, always stays."""
        if isinstance(button := self.widgetForAction(actions["one_speaker"]), QToolButton):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._add_text_button(actions["choose_profile"])
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.addActions([actions[name] for name in _TRANSPORT])
        self.speed = QComboBox()
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setToolTip("Playback speed")
        self.speed.setAccessibleName("Playback speed")
        self.speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.speed.activated.connect(self._set_speed)
        self.addWidget(self.speed)
        self.clock = plain_label()
        self.clock.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self.clock)
        self.fit()

    def fit(self) -> None:
        """Follows the text size."""
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(larger_font(1.4).pointSizeF())
        self.clock.setFont(font)
        metrics = self.clock.fontMetrics()
        self.clock.setFixedSize(metrics.horizontalAdvance("00:00:00.0000"), metrics.height() + 4)
        self.setIconSize(QSize(1, 1) * max(20, metrics.height() - 4))
        # The buttons take their new sizes through the event queue.
        if self.isVisible():
            QTimer.singleShot(0, self._share_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    @pyqtSlot()
    def _share_width(self) -> None:
        """Left to itself, Qt would drop the clock and playback first. Icons are missed less."""
        if not self.isVisible() and not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            return
        while self._shown < len(_GROUPS) - 1 and self.sizeHint().width() < self.width():
            self.insertActions(self._groups[-1][0], self._groups[self._shown])
            self._shown += 1
        while self._shown and self.sizeHint().width() > self.width():
            self._shown -= 1
            for action in self._groups[self._shown]:
                self.removeAction(action)

    def _add_text_button(self, action: QAction) -> None:
        self.addAction(action)
        if isinstance(button := self.widgetForAction(action), QToolButton):
            button.setMinimumHeight(28)

    def _set_speed(self, index: int) -> None:
        if self._window.editor:
            self._window.editor.player.speed = SPEEDS[index]

    def show_time(self) -> None:
        editor, audit = self._window.editor, self._window.audit_in_view
        now = audit.sound.now if audit else editor.view.now if editor else None
        self.clock.setText("" if now is None else clock(now, hours=True))

    def refresh(self) -> None:
        audit, actions = self._window.audit_in_view, self._window.menus.actions
        editor = None if audit else self._window.editor
        playing = audit.sound.playing if audit else editor and editor.transport.playing
        alone = editor is not None and editor.view.one_speaker
        icons = {name: icon for group in (*_GROUPS, _TRANSPORT) for name, icon in group.items()}
        icons["play_pause"] = "pause" if playing else "play"
        if alone:
            icons["one_speaker"] = "account-outline"
        for name, icon in icons.items():
            if self._icons.get(name) != (icon, colours().text.rgb()):
                self._icons[name] = icon, colours().text.rgb()
                actions[name].setIcon(qtawesome.icon(f"mdi6.{icon}", color=colours().text))
                actions[name].setIconVisibleInMenu(False)
        who = f"Only {editor.view.speaker[:30]}" if editor and alone else "Everyone"
        profile = f"Profile: {editor.conventions.name[:30]}" if editor else "Profile"
        if (who, profile) != self._captions:
            self._captions = who, profile
            actions["one_speaker"].setIconText(menu_text(who))
            actions["choose_profile"].setIconText(menu_text(profile))
            self._share_width()
        self.speed.setEnabled(editor is not None)
        self.speed.setCurrentIndex(SPEEDS.index(editor.player.speed if editor else 1.0))
        self.show_time()
