"""Python collects on whichever thread allocates, but Qt objects must be destroyed on the window's."""

import gc
import sys
import threading
import time
from collections.abc import Callable

from PyQt6.QtCore import QObject, QTimer

from ..core.giving_way import give_way

_AT_ONCE = 1000
_BULK = 50_000
"""Walking this many objects takes about as long as a key press may."""


def let_go(things: list[object]) -> None:
    """Frees plain data bit by bit, on another thread. Millions of objects at once would hold every thread."""

    def free() -> None:
        while things:
            time.sleep(0.004)
            give_way()
            for _ in range(min(len(things), _AT_ONCE)):
                thing = things.pop()
                # Only this function still has it. Its parts are kept, to be freed in their turn.
                if not isinstance(thing, tuple) and sys.getrefcount(thing) <= 2:
                    things.extend(gc.get_referents(thing))

    threading.Thread(target=free, name="letting go", daemon=True).start()


class Collector(QTimer):
    """What is made in bulk is set aside unwalked, until another document is open and nobody is working."""

    def __init__(self, parent: QObject, document: Callable[[], object], resting: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._document, self._resting = document, resting
        self._set_aside_for: set[int] = set()
        self._survivors = 0
        gc.disable()
        gc.freeze()
        self.timeout.connect(self.collect)
        self.start(1000)

    def collect(self) -> None:
        counts, limits, document = gc.get_count(), gc.get_threshold(), id(self._document())
        if self._set_aside_for - {document} and self._resting():
            self._set_aside_for = {document}
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        elif self._survivors + counts[0] > _BULK:
            self._set_aside_for.add(document)
            self._survivors = 0
            gc.freeze()
        elif due := [generation for generation in range(3) if counts[generation] > limits[generation]]:
            self._survivors += counts[0] - gc.collect(due[-1])
