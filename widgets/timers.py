"""Putting something off."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, QTimer


def delay(owner: QObject, milliseconds: int, act: Callable[[], object]) -> QTimer:
    """Each `start` begins the wait again, so many requests bring one act. It ends with its owner."""
    timer = QTimer(owner)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    timer.timeout.connect(act)
    return timer
