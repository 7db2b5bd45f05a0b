"""The main window: a frame around the welcome page, an editor or an audit, where commands run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QByteArray, QEvent
from PyQt6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from ..audio.output import Output
from ..core.errors import EditError, TurnscribeError
from ..core.giving_way import ask_for_way
from ..storage.settings import Settings
from ..widgets.banner import Banners
from ..widgets.labels import Heading
from ..widgets.text_size import apply_text_size
from ..widgets.theme import apply_theme
from ..widgets.timers import delay
from ..widgets.welcome import Welcome
from ..widgets.workspace import column
from .actions.file import drop_files
from .actions.video import restore_video
from .auditing import Auditing
from .commands import Command
from .editor import Editor
from .jobs import Jobs
from .latin_keys import as_latin
from .menus import Menus
from .opening import close_document, open_paths
from .status_bar import StatusBar
from .teamwork import teamwork
from .toolbar import Toolbar


class MainWindow(QMainWindow):
    def __init__(self, output: Output | None = None) -> None:
        """`output` stands in for the sound device."""
        super().__init__()
        self.output = output
        self.settings = Settings.load()
        apply_text_size(self.settings.text_size)
        self.editor: Editor | None = None
        self.auditing: Auditing | None = None
        self._pages = QStackedWidget()
        self.jobs = Jobs()
        self.banners = Banners()
        self.menus = Menus(self)
        self.toolbar = Toolbar(self)
        self.status = StatusBar(self)
        self.welcome = Welcome()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(column(self.banners, self._pages, stretch=self._pages))
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        # For keys, which must wait neither for the disk nor for a new layout.
        self.save_settings_soon = delay(self, 300, lambda: self.settings.save())
        self.settings_changed_soon = delay(self, 300, self.settings_changed)
        self.jobs.delivered.connect(self.refresh)
        self.jobs.problem.connect(self.show_problem)
        self.welcome.command.connect(self.run)
        self.welcome.recent_chosen.connect(self.open_recent)
        self.welcome.set_recent(self.settings.recent)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self.status.show_hint)
        if hints := QApplication.styleHints():
            hints.colorSchemeChanged.connect(self.apply_settings)
        if not self.restoreGeometry(QByteArray.fromBase64(self.settings.layout.encode())) and (
            screen := self.screen()
        ):
            self.resize(screen.availableSize() * 0.85)
        self.apply_settings()
        # Work that waited for the team's server in an earlier run is sent without being asked for.
        teamwork(self)

    @property
    def audit_in_view(self) -> Auditing | None:
        return self.auditing if self.auditing and self._pages.currentWidget() is self.auditing.page else None

    def handler(self, command: Command) -> Callable[[], object] | None:
        """What the command does now, if anything. None reaches a transcript that is behind an audit."""
        if command.name == "mode_audit":
            return self.show_audit if self.auditing else partial(self.run, "audit_folder")
        audit = self.audit_in_view
        if self.editor and not audit:
            return partial(self._run_in_editor, self.editor, command)
        if command.on_window:
            return partial(command.run, self)
        if self.editor and command.name.startswith("mode_"):
            return partial(self._leave_audit_for, command.name)
        return audit.commands.get(command.name) if audit else None

    def run(self, name: str) -> None:
        if handler := self.handler(self.menus.commands[name]):
            self.attempt(handler)

    def _run_in_editor(self, editor: Editor, command: Command) -> None:
        editor.activity.notice()
        if command.menu != "Play":
            editor.space.text.finish_composing()
        if not editor.listening.intercept(command.name):
            editor.accepting.before(command.name)
            command.run(self if command.on_window else editor)

    def attempt(self, work: Callable[[], object]) -> None:
        """Shows a refusal or a failure in its place."""
        ask_for_way()
        self.status.clear()
        try:
            work()
        except EditError as error:
            self.status.say(str(error), problem=True)
        except (TurnscribeError, OSError) as error:
            self.jobs.report(error)
        self.refresh()

    def show_problem(self, message: str) -> None:
        self.banners.say(message, problem=True)

    def open_recent(self, index: int) -> None:
        open_paths(self, [Path(path) for path in self.settings.recent[index]])

    def remember(self, paths: list[Path]) -> None:
        self.settings.remember(paths)
        self.settings.save()
        self.welcome.set_recent(self.settings.recent)

    def set_auditing(self, auditing: Auditing | None) -> None:
        if self.auditing:
            self.show_audit(False)
            self._pages.removeWidget(self.auditing.page)
            self.auditing.close()
        self.auditing = auditing
        self.banners.clear("audit")
        if auditing:
            self._pages.addWidget(auditing.page)
            self.show_audit()
        self.refresh()

    def show_audit(self, shown: bool = True) -> None:
        """The audit and the transcript each wait, silent, while the other is in view."""
        if self.auditing and shown:
            if self.editor:
                self.editor.space.text.finish_composing()
                self.editor.transport.stop()
                # A hidden text box can still be given the keyboard, as when an engine's result arrives.
                self.editor.space.setEnabled(False)
            self._pages.setCurrentWidget(self.auditing.page)
            self.auditing.resume()
        elif audit := self.audit_in_view:
            audit.pause()
            self._pages.setCurrentWidget(self.editor.space if self.editor else self.welcome)
            if self.editor:
                self.editor.space.setEnabled(True)
                self.editor.focus_text()

    def _leave_audit_for(self, mode_command: str) -> None:
        self.show_audit(False)
        self.run(mode_command)

    def set_editor(self, editor: Editor | None) -> None:
        if editor:
            self.show_audit(False)
        if self.editor:
            if not self.audit_in_view:
                self._pages.setCurrentWidget(self.welcome)
            self._pages.removeWidget(self.editor.space)
        self.editor = editor
        self.banners.clear()
        if editor:
            self._pages.setCurrentIndex(self._pages.addWidget(editor.space))
            editor.space.panes = self.settings.panes
            editor.space.lay_out(self._pages.size())
            restore_video(editor)
            editor.space.command.connect(self.run)
            editor.space.menu_wanted.connect(self.menus.pop_up)
            editor.transport.changed.connect(self.toolbar.refresh)
            editor.view.chosen.connect(self.refresh)
            editor.view.edited.connect(self._show_unsaved)
            editor.view.pointed.connect(self.toolbar.show_time)
            editor.view.playhead_moved.connect(self.toolbar.show_time)
            editor.conventions.load()
            editor.begin()
        self.refresh()

    def apply_settings(self) -> None:
        apply_theme(self.settings.theme)
        apply_text_size(self.settings.text_size)
        self.menus.bind_keys()
        if self.editor:
            self.editor.apply_settings()
        if self.auditing:
            self.auditing.sound.player.device = self.settings.device
        self.refresh()

    def settings_changed(self) -> None:
        self.settings.save()
        self.apply_settings()

    def refresh(self) -> None:
        self.menus.refresh()
        self.toolbar.refresh()
        self.status.show_hint()
        self._show_unsaved()

    def _show_unsaved(self) -> None:
        document = self.editor.document if self.editor else None
        title = f"{'• ' if document.dirty else ''}{document.title} — " if document else ""
        if audit := self.audit_in_view:
            title = f"{audit.questionnaire.title} — "
        self.setWindowTitle(f"{title}Turnscribe")
        self.status.show_progress()

    def changeEvent(self, event: QEvent) -> None:
        """A new text size reaches the widgets after `apply_settings` has ended, so they measure again."""
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            for heading in self.findChildren(Heading):
                heading.fit()
            self.toolbar.fit()
            if self.editor:
                self.editor.apply_settings()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Gets only the keys that no command and no widget wanted."""
        if (latin := as_latin(event)) is None:
            event.ignore()
            return
        key = QKeySequence(latin.keyCombination()).toString()
        name = next((name for name, keys in self.menus.keys.items() if key in keys), None)
        if name and name != "select_all":
            self.run(name)
        else:
            QApplication.sendEvent(self.focusWidget(), latin)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.show_audit(False)
        self.refresh()
        drop_files(self, _dropped_files(event))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not close_document(self):
            event.ignore()
            return
        self.set_auditing(None)
        self.jobs.abandon(self)
        self.jobs.finish()
        self.save_settings_soon.stop()
        self.settings_changed_soon.stop()
        self.settings.layout = self.saveGeometry().toBase64().data().decode()
        self.settings.save()


def _dropped_files(event: QDropEvent) -> list[Path]:
    data = event.mimeData()
    return [Path(url.toLocalFile()) for url in (data.urls() if data else []) if url.isLocalFile()]
