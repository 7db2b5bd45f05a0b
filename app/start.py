"""Starts the editor."""

import os
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType

from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import QApplication

from ..core.errors import TurnscribeError
from ..resources import APPLICATION_ID, ICON
from ..storage.folders import state_folder
from .garbage import Collector
from .opening import open_paths
from .window import MainWindow

_SMALL_SCREEN = 900
"""On a screen with fewer pixels than this from top to bottom, the first window takes all of it."""


def start(paths: list[Path]) -> tuple[QApplication, MainWindow]:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise TurnscribeError("the editor needs a display; turnscribe --help lists what works without one")
    application = QApplication([APPLICATION_ID])
    application.setDesktopFileName(APPLICATION_ID)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ICON)))
    window = MainWindow()
    # Without a hook, an exception in a slot aborts the process.
    sys.excepthook = partial(_report_fault, window)
    # Ctrl+C in the terminal ends it at once. The journal has every edit.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Collector(application, lambda: window.editor, partial(_is_resting, window))
    screen = window.screen()
    if not window.settings.layout and screen and screen.availableSize().height() < _SMALL_SCREEN:
        window.showMaximized()
    else:
        window.show()
    if paths:
        open_paths(window, paths)
    return application, window


def _is_resting(window: MainWindow) -> bool:
    editor = window.editor
    idle = editor is not None and editor.activity.on_a_break and not editor.transport.playing
    return QApplication.activeWindow() is None or (idle and not window.audit_in_view)


def run_editor(paths: list[Path]) -> int:
    application, _window = start(paths)
    return application.exec()


def _report_fault(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    log = state_folder() / "faults.log"
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        traceback.print_exception(kind, error, trace, file=file)
    message = f"A fault in Turnscribe ({kind.__name__}: {error}). Your work is kept. Details: {log}"
    window.banners.say(message, problem=True, topic="fault")
