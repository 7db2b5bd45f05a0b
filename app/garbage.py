"""Python collects on whichever thread allocates, but Qt objects must be destroyed on the window's."""

import gc
from collections.abc import Callable

from PyQt6.QtCore import QObject, QTimer

_BULK = 50_000
"""Walking this many new objects takes about as long as a key press may."""


class Collector(QTimer):
    """What a long job makes in bulk is set aside unwalked, until another document is open."""

    def __init__(self, parent: QObject, document: Callable[[], object]) -> None:
        super().__init__(parent)
        self._document = document
        self._set_aside_for: int | None = None
        gc.disable()
        gc.freeze()
        self.timeout.connect(self.collect)
        self.start(1000)

    def collect(self) -> None:
        counts, limits, document = gc.get_count(), gc.get_threshold(), id(self._document())
        if self._set_aside_for not in (None, document):
            self._set_aside_for = None
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        elif counts[0] > _BULK:
            self._set_aside_for = document
            gc.freeze()
        elif due := [generation for generation in range(3) if counts[generation] > limits[generation]]:
            gc.collect(due[-1])
